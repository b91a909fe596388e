"""When a memory holds, as against when it was learnt."""

from datetime import datetime

from meclear_guard.judges.signs import Signs
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.flags import Flag


def start(memory: MemoryRecord) -> datetime | None:
    return memory.valid_from or memory.created_at


def comes_after(memory: MemoryRecord, other: MemoryRecord) -> bool | None:
    """Whether it began to hold later or, failing that, was learnt later. None for a tie."""
    for mine, theirs in ((start(memory), start(other)), (memory.created_at, other.created_at)):
        if mine and theirs and mine != theirs:
            return mine > theirs
    return None


def out_of_time(memory: MemoryRecord, moment: datetime, *, looking_back: bool) -> Flag | None:
    """The flag of a memory whose dates put it outside `moment`."""
    if memory.valid_to and memory.valid_to <= moment:
        return Flag(memory.id, "expired")
    if memory.valid_from:
        return Flag(memory.id, "premature") if memory.valid_from > moment else None
    # Only an explicit look back counts the time of learning: two machines' clocks differ.
    if looking_back and memory.created_at and memory.created_at > moment:
        fact = Signs(memory.text)
        if not (fact.corrects or fact.of_the_past):  # These tell of an earlier time.
            return Flag(memory.id, "premature")
    return None
