"""Guarded writes, and the writes that wrappers report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from meclear_guard.core import Core
from meclear_guard.corrections import returns
from meclear_guard.errors import BackendError, ErasedError, LedgerError
from meclear_guard.ledger import Transaction, edges, events, holds, sources, versions, wiping
from meclear_guard.ledger import tombstones as tombstone_rows
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade, provenance, speakers, tombstones
from meclear_guard.lineage.setting import Setting, Source, observe
from meclear_guard.lineage.tombstones import Verdict
from meclear_guard.memory import audits, purposes
from meclear_guard.memory.identify import identify
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps
from meclear_guard.text.fingerprints import Fingerprinter

_DELETION = "deletion"


@dataclass(frozen=True)
class _Write:
    memory: MemoryRecord
    declared: Mapping[str, MemoryRecord]
    setting: Setting
    reader: Fingerprinter


@dataclass(frozen=True)
class _Findings:
    """What a write's text shows. It holds for as long as `basis` is what `_basis` gives."""

    origin: provenance.Provenance
    verdict: Verdict
    basis: object


def setting_of(
    core: Core, scope: str, given: Iterable[Source] = (), seen: Iterable[MemoryRecord] = ()
) -> Setting:
    """What is at hand for a write that is made now, in this context."""
    read = core.recent.current()
    return observe(given, [*seen, *(read.memories if read and read.scope == scope else ())])


def remember(core: Core, memory: MemoryRecord, scope: str, setting: Setting) -> Steps[MemoryRecord]:
    """Write to the backend and the ledger, or to neither. With no time, it is learnt now."""
    parents = yield from identify(core, memory.derived_from, scope)
    write = _Write(memory, parents, setting, Fingerprinter(core.ledger.hasher(scope)))
    refusal = ErasedError(
        "The memory comes from an erased one, or repeats it. It was not stored. If the user has "
        "said it again, pass their message in sources, or its time as created_at."
    )
    if (yield from core.ledger.read(scope, _consult, write)).erased:
        raise refusal
    dated = replace(memory, created_at=memory.created_at or utc_now())
    id = (yield from core.storage.add(dated, scope)).id

    def change(tx: Transaction, found: _Findings) -> MemoryRecord:
        if found.verdict.erased:  # since the look above
            raise refusal
        return _note(tx, found, replace(dated, id=id))

    try:
        write = replace(write, memory=replace(memory, id=id))
        memory, _ = yield from _commit(core, scope, write, change)
    except (LedgerError, ErasedError):
        with suppress(BackendError):
            yield from core.storage.delete(id, scope)
        raise
    yield from returns.after_write(core, scope, [memory], setting)
    yield from audits.after_write(core, scope, [memory])
    return memory


def consult(core: Core, memory: MemoryRecord, scope: str, setting: Setting) -> Steps[Verdict]:
    """What the tombstones would say about this write. It only reads."""

    def look(tx: Transaction) -> Verdict:
        latest = {one.memory.id: one for one in versions.by_id(tx, memory.derived_from)}
        parents = {one.key: one.memory for one in latest.values()}
        return _consult(tx, _Write(memory, parents, setting, Fingerprinter(tx)))

    return core.ledger.read(scope, look)


def note_write(
    core: Core, memories: Iterable[MemoryRecord], scope: str, setting: Setting
) -> Steps[dict[MemoryRecord, Verdict]]:
    """Take note of what the app has written to the backend itself. Returns what was stopped."""
    stopped, passed, reader = {}, [], Fingerprinter(core.ledger.hasher(scope))
    for given in memories:
        memory = speakers.as_said(given, setting)
        for last in (yield from core.ledger.read(scope, versions.by_id, [memory.id]))[-1:]:
            if last.memory.text == memory.text:
                memory = speakers.as_first_said(memory, last.memory, setting)
        parents = yield from identify(core, memory.derived_from, scope)
        write = _Write(memory, parents, setting, reader)
        _, verdict = yield from _commit(core, scope, write, partial(_note, memory=memory))
        if verdict.erased or verdict.stopping:
            stopped[memory] = verdict
        else:
            passed.append(memory)
    stopped |= dict.fromkeys(
        (yield from returns.after_write(core, scope, passed, setting)), Verdict()
    )
    yield from audits.after_write(core, scope, passed, setting)
    return stopped


def note_delete(core: Core, memories: Sequence[MemoryRecord], scope: str) -> Steps[None]:
    """Take note of what the app has deleted, so that what grew from it goes out of use."""
    if core.live:  # In shadow, nothing goes out of use.
        return
    turn = observe().turn

    def below(tx: Transaction, keys: set[str]) -> object:
        return set(edges.leaving(tx, keys, "derived", "carried", "seen", "shown"))

    def look(tx: Transaction) -> tuple[list[Hold], set[str], object]:
        texts = {tx.key(memory): memory.text for memory in memories}
        children = {edge.child for edge in edges.leaving(tx, texts, "carried", "seen")}
        # An app that renames a key may write the new row first.
        same = set(texts.values())
        renamed = {k for k, one in versions.by_key(tx, children).items() if one.memory.text in same}
        # An agent that merges two memories writes the new one and deletes the old in one turn.
        merged = {row.key for row in sources.of(tx, children) if turn and row.id == turn}
        found = cascade.reach(tx, texts, spared=merged | renamed)
        return cascade.holds_for(tx, found, _DELETION, "deleted"), found.all, below(tx, found.all)

    def change(tx: Transaction, held: list[Hold], keys: set[str], basis: object) -> bool:
        if basis != below(tx, keys):  # Something grew from them since the look.
            return False
        versions.note(tx, memories)
        holds.add(tx, held)
        events.add(tx, "deleted", memories=[memory.id for memory in memories])
        return True

    ledger = core.ledger
    while not (yield from ledger.write(scope, change, *(yield from ledger.read(scope, look)))):
        pass


def _consult(tx: Transaction, write: _Write) -> Verdict:
    if not write.declared and not tombstone_rows.stamp(tx):
        return Verdict()
    return _examine(tx, write).verdict


def _examine(tx: Transaction, write: _Write) -> _Findings:
    origin = provenance.trace(tx, write.reader, write.memory, write.declared, write.setting)
    verdict = tombstones.consult(tx, write.reader, write.memory, origin, write.setting)
    return _Findings(origin, verdict, _basis(tx, write.memory, origin))


def _basis(tx: Transaction, memory: MemoryRecord, origin: provenance.Provenance) -> object:
    held = holds.on(tx, [tx.key(memory), *origin.parents, *origin.seen])
    return tombstone_rows.stamp(tx), {(hold.subject, hold.cause, hold.kind) for hold in held}


def _commit(
    core: Core, scope: str, write: _Write, change: Callable[[Transaction, _Findings], MemoryRecord]
) -> Steps[tuple[MemoryRecord, Verdict]]:
    """Read the text while no lock is held, and again if a removal has come in between."""

    def attempt(tx: Transaction, found: _Findings) -> MemoryRecord | None:
        return change(tx, found) if found.basis == _basis(tx, write.memory, found.origin) else None

    while True:
        found = yield from core.ledger.read(scope, _examine, write)
        if noted := (yield from core.ledger.write(scope, attempt, found)):
            return noted, found.verdict


def _note(tx: Transaction, found: _Findings, memory: MemoryRecord) -> MemoryRecord:
    key, origin, verdict = tx.key(memory), found.origin, found.verdict
    declared = any(edge.kind == "derived" for edge in origin.edges)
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
    cascade.inherit(tx, key, origin.parents.keys() - verdict.excused, declared=declared)
    holds.add(tx, (Hold(key, one.cause, one.key, "quarantined") for one in verdict.stopping))
    events.add(tx, "stopped" if verdict.stopping else "written", memory=memory.id)
    return memory
