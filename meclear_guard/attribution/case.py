"""What a diagnosis is given: the question, the memories, and the complaint."""

from dataclasses import dataclass
from typing import TypeAlias

from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord

# Positions in `Case.memories`. Sets of strings would iterate differently in each process.
Subset: TypeAlias = frozenset[int]


@dataclass(frozen=True)
class Case:
    question: str
    memories: tuple[MemoryRecord, ...]
    wrong_answer: str
    correction: str | None = None
    reference: str | None = None

    def __post_init__(self) -> None:
        for name in ("question", "wrong_answer", "correction", "reference"):
            value = getattr(self, name)
            if value is None and name in ("correction", "reference"):
                continue
            if not isinstance(value, str):
                raise InvalidInputError(f"{name} must be a string, not {type(value).__name__}.")
            if not value.strip():
                raise InvalidInputError(f"{name} is empty.")

    @property
    def bare(self) -> bool:
        """Whether nothing says what the right answer is."""
        return self.correction is None and self.reference is None

    @property
    def everything(self) -> Subset:
        return frozenset(range(len(self.memories)))

    def records(self, subset: Subset) -> list[MemoryRecord]:
        return [self.memories[position] for position in sorted(subset)]

    def ids(self, subset: Subset) -> tuple[str, ...]:
        return tuple(record.id for record in self.records(subset))
