"""What is derived from a memory is limited to that memory's purposes."""

from collections.abc import Mapping
from dataclasses import replace

from meclear_guard.gate import completed
from meclear_guard.ledger import Transaction
from meclear_guard.records import MemoryRecord

# An empty list would mean no limit at all.
_NONE_IN_COMMON = "(none in common)"


def inherit(
    tx: Transaction, memory: MemoryRecord, parents: Mapping[str, MemoryRecord]
) -> MemoryRecord:
    """The memory, limited to the purposes that it and all of its parents allow."""
    family = [memory, *completed(tx, dict(parents))] if parents else []
    if not (limits := [one.purposes for one in family if one.purposes]):
        return memory
    common = [purpose for purpose in limits[0] if all(purpose in limit for limit in limits)]
    return replace(memory, purposes=tuple(common) or (_NONE_IN_COMMON,))
