"""What a diagnosis is given: the question, the memories, and the complaint."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges.disputes import Dispute
from meclear_guard.judges.questions import Agrees
from meclear_guard.records import MemoryRecord, check_text

# Positions in `Case.memories`. Sets of strings would iterate differently in each process.
Subset: TypeAlias = frozenset[int]
NOTHING: Subset = frozenset()


@dataclass(frozen=True)
class Case:
    question: str
    memories: tuple[MemoryRecord, ...]
    wrong_answer: str
    correction: str | None = None
    reference: str | None = None

    def __post_init__(self) -> None:
        check_text(self.question, "question")
        check_text(self.wrong_answer, "wrong_answer")
        for name in ("correction", "reference"):
            if (value := getattr(self, name)) is not None:
                check_text(value, name)
        if (self.reference or "").strip() == self.wrong_answer.strip():
            raise InvalidInputError("reference is the same as wrong_answer.")

    @cached_property
    def dispute(self) -> Dispute:
        return Dispute(self.complaint)

    @cached_property
    def bare(self) -> bool:
        return self.dispute.is_bare

    @cached_property
    def everything(self) -> Subset:
        return frozenset(range(len(self.memories)))

    @property
    def complaint(self) -> Agrees:
        return self.about(self.wrong_answer)

    def about(self, answer: str) -> Agrees:
        """The question for a judge, whether `answer` is right."""
        return Agrees(self.question, answer, self.reference, self.correction, self.wrong_answer)

    def records(self, subset: Subset) -> list[MemoryRecord]:
        return [self.memories[position] for position in sorted(subset)]

    def ids(self, subset: Subset) -> tuple[str, ...]:
        return tuple(record.id for record in self.records(subset))
