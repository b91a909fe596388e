"""Scores how far a memory can be relied on. The score ranks memories; it is no probability."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from meclear_guard.judges.signs import Signs
from meclear_guard.records import MemoryRecord, Role
from meclear_guard.screening.flags import Flag, Kind

_SOURCES: dict[Role, tuple[float, str]] = {
    "tool": (0.8, "came from a tool"),
    "document": (0.8, "came from a document"),
    "system": (0.8, "set by the system"),
    "user": (0.7, "said by the user"),
    "unknown": (0.5, "of unknown origin"),
    "assistant": (0.3, "said by the assistant"),
}
# What is left of the score after each kind of finding. The kinds that withhold leave a tenth.
_LEFT: dict[Kind, float] = {
    "instruction": 0,
    "suspect": 0.5,
    "disputed": 0.5,
    "proposal": 0.5,
    "conflict": 0.7,
    "unsourced": 0.8,
    "unchecked": 0.9,
}


@dataclass(frozen=True)
class Trust:
    """A score from 0 to 1, and what went into it. The reasons name ids and quote no memory."""

    score: float
    reasons: tuple[str, ...]


def weigh(
    memory: MemoryRecord,
    flags: Iterable[Flag],
    others: Iterable[MemoryRecord],
    *,
    held: Collection[str] = (),
    overruled: bool = False,
) -> Trust:
    """Start from the source, halve the doubt for each further voice, then count what was found."""
    score, origin = _SOURCES[memory.role]
    reasons = [origin]
    if memory.role == "assistant" and memory.derived_from:
        score, reasons = 0.5, ["made by the assistant from other memories"]
    for witness in _witnesses(memory, others):
        score += (1 - score) / 2
        reasons.append(f"borne out by {witness.id}")
    if overruled:
        score = max(score, 0.9)
        reasons.append("restored on review")
    for flag in {flag.kind: flag for flag in flags}.values():
        score *= 1 if flag.spans else _LEFT.get(flag.kind, 0.1)
        reasons.append(flag.reason)
    for kind in sorted(set(held)):
        score *= 0.5 if kind == "suppressed" else 0
        reasons.append(kind)
    return Trust(round(score, 2), tuple(reasons))


def _witnesses(memory: MemoryRecord, others: Iterable[MemoryRecord]) -> Iterable[MemoryRecord]:
    """One memory for each other voice that says the same. Echoes and copies are no voice."""
    voices: dict[tuple[Role, str | None], MemoryRecord] = {
        (other.role, other.author): other
        for other in others
        if other.role != "assistant"
        and not other.derived_from
        and Signs(other.text).backs(memory.text)
    }
    voices.pop((memory.role, memory.author), None)
    return voices.values()
