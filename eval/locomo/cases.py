"""What the stages hand to one another."""

from datetime import datetime
from typing import Literal, get_args

from pydantic import BaseModel

from meclear_guard import MemoryRecord

Structure = Literal["direct", "redundant", "joint"]
FaultType = Literal["factual", "temporal", "conflict"]
STRUCTURES: tuple[Structure, ...] = get_args(Structure)
FAULT_TYPES: tuple[FaultType, ...] = get_args(FaultType)


class Row(BaseModel):
    """With `error`, a call failed: the row is counted as failed, and never scored."""

    error: str | None = None


class Memory(Row):
    """`id` is Mem0's. A planted memory has none."""

    id: str | None
    text: str
    created_at: datetime | None


class Asked(Row):
    """A question on the pool as it is. It is `clean` if every trial was right."""

    index: int
    question: str
    gold: str
    memories: list[Memory] = []
    answers: list[str] = []
    clean: bool = False


class Case(Row):
    """A clean question whose planted faults make the answer wrong."""

    id: str
    conversation: str
    index: int
    structure: Structure
    fault: FaultType
    source: str
    question: str
    gold: str
    correction: str
    memories: list[Memory]
    wrong_answer: str = ""

    @property
    def planted(self) -> frozenset[int]:
        return frozenset(p for p, memory in enumerate(self.memories) if memory.id is None)

    def shown(self, without: frozenset[int] = frozenset()) -> list[MemoryRecord]:
        """The memories as a method sees them: named by position, and all of one role."""
        return [
            MemoryRecord(f"m{position}", memory.text, memory.created_at)
            for position, memory in enumerate(self.memories)
            if position not in without
        ]


class Tried(Row):
    """One attempt to plant a structure. `case` is set if replay confirmed it."""

    index: int
    structure: Structure | None
    case: Case | None = None


class Finding(Row):
    """What a method made of a case. Memories are named by position.

    Attributes:
        blamed: The set that it calls harmful.
        removed: What it would take out. The paper's method takes out only part of `blamed`.
        calls: Calls of the answer and diagnosis roles that it asked for, recorded or not.
    """

    case: str = ""
    verdict: str = ""
    blamed: list[int] = []
    removed: list[int] = []
    scores: list[float] = []
    calls: int = 0
    judge_calls: int = 0
    tokens: int = 0


class Outcome(Row):
    """A case after a method's removal.

    Attributes:
        others: The conversation's other clean questions.
        broken: Those of them that are no longer right, by index.
    """

    case: str
    answers: list[str] = []
    recovered: bool = False
    others: int = 0
    broken: list[int] = []
