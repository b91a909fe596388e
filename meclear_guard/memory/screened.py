"""Screening inside the read path."""

from collections.abc import Sequence

from meclear_guard.memory.core import Core
from meclear_guard.records import MemoryRecord, Moment
from meclear_guard.screening import screening
from meclear_guard.steps import Steps


def sift(
    core: Core,
    scope: str,
    question: str | None,
    memories: Sequence[MemoryRecord],
    k: int,
    *,
    purpose: str | None = None,
    as_of: Moment | None = None,
) -> Steps[list[MemoryRecord]]:
    """The first `k` of the memories that screening lets through. A read by id has no question."""
    allowed = [m for m in memories if not m.purposes or purpose in m.purposes]
    if not core.screening or not question:
        return allowed[:k]
    found = yield from screening(question, allowed, judge=core.judge, as_of=as_of, purpose=purpose)
    return [memory for memory in allowed if memory.id in found.kept][:k]
