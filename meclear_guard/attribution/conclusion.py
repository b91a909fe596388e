"""What a method concludes, before its cost and the judge's word on falsehood are added."""

from collections.abc import Sequence
from dataclasses import dataclass

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.report import Structure, Verdict


@dataclass(frozen=True)
class Conclusion:
    verdict: Verdict
    cleared: Subset = frozenset()
    blamed: Subset = frozenset()
    answer: str | None = None
    structure: Structure | None = None
    scores: Sequence[float] = ()
    confidence: float = 0.0
    reason: str | None = None
