"""Guarded writes, and the writes that wrappers report."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.ledger import Transaction, edges, events, holds, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.memory import audits, cascade, purposes
from meclear_guard.memory.core import Core
from meclear_guard.memory.identify import identify
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps


def remember(core: Core, memory: MemoryRecord, scope: str) -> Steps[MemoryRecord]:
    """Write to the backend and the ledger, or to neither."""
    parents = yield from identify(core, memory.derived_from, scope)
    stored = yield from core.storage.add(memory, scope)
    memory = replace(memory, id=stored.id)
    try:
        memory = yield from core.ledger.write(scope, _note, memory, parents)
    except LedgerError:
        with suppress(BackendError):
            yield from core.storage.delete(memory.id, scope)
        raise
    yield from audits.after_write(core, memory, scope)
    return memory


def note_write(core: Core, memories: Iterable[MemoryRecord], scope: str) -> Steps[None]:
    """Take note of what the app has written to the backend itself."""
    for memory in memories:
        parents = yield from identify(core, memory.derived_from, scope)
        yield from core.ledger.write(scope, _note, memory, parents)
        yield from audits.after_write(core, memory, scope)


def note_delete(core: Core, memories: Sequence[MemoryRecord], scope: str) -> Steps[None]:
    """Take note of what the app has deleted, so that its copies and descendants go out of use."""

    def change(tx: Transaction) -> None:
        versions.note(tx, memories)
        cascade.spread(tx, [tx.key(memory) for memory in memories], "deletion", "deleted")
        events.add(tx, "deleted", memories=[memory.id for memory in memories])

    yield from core.ledger.write(scope, change)


def _note(tx: Transaction, memory: MemoryRecord, parents: dict[str, MemoryRecord]) -> MemoryRecord:
    key = tx.key(memory)
    memory = purposes.inherit(tx, memory, parents)
    versions.note(tx, parents.values())
    versions.note(tx, [memory], written=True)
    edges.add(tx, (Edge(parent, key, "derived") for parent in parents))
    # Writing it again takes back the app's own delete.
    holds.release_origin(tx, key, "deletion")
    cascade.inherit(tx, key, parents)
    events.add(tx, "written", memory=memory.id)
    return memory
