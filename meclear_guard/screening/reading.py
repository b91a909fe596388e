"""Decides which memories one question gets."""

from collections.abc import Iterable

from meclear_guard.judges import JudgeChoice, ask, resolve_judge
from meclear_guard.records import MemoryRecord, Moment, as_utc, check_memories, utc_now
from meclear_guard.screening.result import Flag, Screening
from meclear_guard.steps import Steps


def screening(
    question: str,
    memories: Iterable[MemoryRecord],
    *,
    now: Moment | None = None,
    judge: JudgeChoice = None,
    as_of: Moment | None = None,
    purpose: str | None = None,
) -> Steps[Screening]:
    """Say which of `memories` a model should be shown for `question`."""
    records = check_memories(memories)
    moment = as_utc(as_of) or as_utc(now) or utc_now()
    yield from ask(resolve_judge(judge), [])
    flags = []
    for record in records:
        if record.purposes and purpose not in record.purposes:
            flags.append(Flag(record.id, "purpose"))
        elif record.valid_to and record.valid_to <= moment:
            flags.append(Flag(record.id, "expired"))
        elif record.valid_from and record.valid_from > moment:
            flags.append(Flag(record.id, "premature"))
    reasons = {flag.id: flag.reason for flag in flags}
    kept = tuple(record.id for record in records if record.id not in reasons)
    return Screening(kept, tuple(reasons), reasons, tuple(flags))
