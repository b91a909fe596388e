"""Who may change what, where several people share a scope."""

from collections.abc import Sequence

from meclear_guard.judges.signs import Signs
from meclear_guard.records import MemoryRecord


def separate_lives(one: MemoryRecord, other: MemoryRecord) -> bool:
    """Whether two people spoke, and one of them spoke only of themselves."""
    if not one.author or not other.author or one.author == other.author:
        return False
    return _is_personal(one, other) or _is_personal(other, one)


def _is_personal(memory: MemoryRecord, other: MemoryRecord) -> bool:
    named = Signs(other.text).mentions(memory.author or "")
    return not named and Signs(memory.text).personal


def is_confirmed(
    change: MemoryRecord, settled: MemoryRecord, thread: Sequence[MemoryRecord]
) -> bool:
    """Whether whoever settled the matter, or else two other people, agreed in a reply."""
    agreed = {
        reply.author
        for reply in thread
        if reply.reply_to in (change.id, *change.derived_from)
        and reply.author not in (None, change.author)
        and Signs(reply.text).assents
    }
    return settled.author in agreed or len(agreed) >= 2


def needs_consent(change: MemoryRecord, settled: MemoryRecord) -> bool:
    """Whether the change is one person's word against what others hold."""
    if not change.author or not settled.author:
        return False
    new, old = Signs(change.text), Signs(settled.text)
    if new.tentative:
        return True
    if change.author == settled.author:
        return False
    elsewhere = bool(change.channel and settled.channel and change.channel != settled.channel)
    return (elsewhere or old.decided) and not new.decided
