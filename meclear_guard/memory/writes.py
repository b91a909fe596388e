"""Guarded writes, and the writes that wrappers report."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from meclear_guard.core import Core
from meclear_guard.corrections import returns
from meclear_guard.errors import BackendError, ErasedError, LedgerError
from meclear_guard.ledger import Transaction, edges, events, holds, sources, versions, wiping
from meclear_guard.ledger import tombstones as tombstone_rows
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade, provenance, tombstones
from meclear_guard.lineage.setting import Setting, Source, observe
from meclear_guard.lineage.tombstones import Verdict
from meclear_guard.memory import audits, purposes
from meclear_guard.memory.identify import identify
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.fingerprints import Fingerprinter

_DELETION = "deletion"


def setting_of(
    core: Core, scope: str, given: Iterable[Source] = (), seen: Iterable[MemoryRecord] = ()
) -> Setting:
    """What is at hand for a write that is made now, in this context."""
    read = core.recent.current()
    return observe(given, [*seen, *(read.memories if read and read.scope == scope else ())])


def remember(core: Core, memory: MemoryRecord, scope: str, setting: Setting) -> Steps[MemoryRecord]:
    """Write to the backend and the ledger, or to neither."""
    parents = yield from identify(core, memory.derived_from, scope)
    refusal = ErasedError("The memory comes from an erased one, or repeats it. It was not stored.")
    if (yield from core.ledger.read(scope, _consult, memory, parents, setting)).erased:
        raise refusal
    stored = yield from core.storage.add(memory, scope)
    memory = replace(memory, id=stored.id)

    def change(tx: Transaction) -> MemoryRecord:
        noted, verdict = _note(tx, memory, parents, setting)
        if verdict.erased:  # since the look above
            raise refusal
        return noted

    try:
        memory = yield from core.ledger.write(scope, change)
    except (LedgerError, ErasedError):
        with suppress(BackendError):
            yield from core.storage.delete(memory.id, scope)
        raise
    yield from returns.after_write(core, scope, [memory], setting)
    yield from audits.after_write(core, memory, scope)
    return memory


def consult(core: Core, memory: MemoryRecord, scope: str, setting: Setting) -> Steps[Verdict]:
    """What the tombstones would say about this write. It only reads."""

    def look(tx: Transaction) -> Verdict:
        latest = {one.memory.id: one for one in versions.by_id(tx, memory.derived_from)}
        return _consult(tx, memory, {one.key: one.memory for one in latest.values()}, setting)

    return core.ledger.read(scope, look)


def note_write(
    core: Core, memories: Iterable[MemoryRecord], scope: str, setting: Setting
) -> Steps[dict[MemoryRecord, Verdict]]:
    """Take note of what the app has written to the backend itself. Returns what was stopped."""
    stopped, passed = {}, []
    for memory in memories:
        parents = yield from identify(core, memory.derived_from, scope)
        _, verdict = yield from core.ledger.write(scope, _note, memory, parents, setting)
        if verdict.erased or verdict.stopping:
            stopped[memory] = verdict
        else:
            passed.append(memory)
    stopped |= dict.fromkeys(
        (yield from returns.after_write(core, scope, passed, setting)), Verdict()
    )
    for memory in passed:
        yield from audits.after_write(core, memory, scope)
    return stopped


def note_delete(core: Core, memories: Sequence[MemoryRecord], scope: str) -> Steps[None]:
    """Take note of what the app has deleted, so that its copies and descendants go out of use."""
    turn = observe().turn

    def change(tx: Transaction) -> None:
        versions.note(tx, memories)
        texts = {tx.key(memory): memory.text for memory in memories}
        # An agent that merges two memories writes the new one and deletes the old in one turn.
        children = (edge.child for edge in edges.leaving(tx, texts, "carried", "seen"))
        merged = {row.key for row in sources.of(tx, children) if turn and row.id == turn}
        cascade.spread(tx, texts, _DELETION, "deleted", spared=merged)
        tombstones.raise_over(tx, texts, _DELETION, "deleted", turn=turn)
        events.add(tx, "deleted", memories=[memory.id for memory in memories])

    yield from core.ledger.write(scope, change)


def _consult(
    tx: Transaction, memory: MemoryRecord, parents: Mapping[str, MemoryRecord], setting: Setting
) -> Verdict:
    if not tombstone_rows.standing(tx) and not parents:
        return Verdict()
    reader = Fingerprinter(tx)
    origin = provenance.trace(tx, reader, memory, parents, setting)
    return tombstones.consult(tx, reader, memory, origin, setting)


def _note(
    tx: Transaction, memory: MemoryRecord, declared: Mapping[str, MemoryRecord], setting: Setting
) -> tuple[MemoryRecord, Verdict]:
    key, reader = tx.key(memory), Fingerprinter(tx)
    origin = provenance.trace(tx, reader, memory, declared, setting)
    verdict = tombstones.consult(tx, reader, memory, origin, setting)
    ids = (one.id for one in origin.parents.values() if one.id != memory.id)
    memory = replace(memory, derived_from=(*memory.derived_from, *ids))
    memory = purposes.inherit(tx, memory, origin.parents)
    # An erased parent has no text left, and so not the key that it is listed under.
    context = (origin.parents | origin.seen).items()
    versions.note(tx, (one for its_key, one in context if its_key == tx.key(one)))
    versions.note(tx, [memory], written=True)
    edges.add(tx, origin.edges)
    sources.add(tx, origin.sources)
    # Writing it again takes back the app's own delete.
    holds.release_origin(tx, key, _DELETION)
    tombstone_rows.lift(tx, verdict.lifted)
    if not verdict.erased and not verdict.stopping and versions.by_key(tx, [key])[key].erased:
        wiping.revive(tx, key, memory.text)
    cascade.inherit(tx, key, origin.parents.keys() - verdict.excused, declared=bool(declared))
    holds.add(tx, (Hold(key, one.cause, one.key, "quarantined") for one in verdict.stopping))
    events.add(tx, "stopped" if verdict.stopping else "written", memory=memory.id)
    return memory, verdict
