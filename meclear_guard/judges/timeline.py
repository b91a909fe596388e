"""When a memory holds, as against when it was learnt."""

from datetime import datetime

from meclear_guard.records import MemoryRecord


def start(memory: MemoryRecord) -> datetime | None:
    return memory.valid_from or memory.created_at


def comes_after(memory: MemoryRecord, other: MemoryRecord) -> bool | None:
    """Whether it began to hold later or, failing that, was learnt later. None for a tie."""
    for mine, theirs in ((start(memory), start(other)), (memory.created_at, other.created_at)):
        if mine and theirs and mine != theirs:
            return mine > theirs
    return None
