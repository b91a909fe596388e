"""Editing, quarantining and restoring by hand."""

from collections.abc import Iterable
from contextlib import suppress

from meclear_guard.core import Core
from meclear_guard.corrections import editing, rewriting
from meclear_guard.corrections.results import Correction, Said
from meclear_guard.erasure import eraser, tasks
from meclear_guard.errors import BackendError, ErasedError
from meclear_guard.ledger import Transaction, edges, events, holds, versions
from meclear_guard.lineage import cascade
from meclear_guard.memory import rebuilding, review
from meclear_guard.memory.identify import check_ids, identify
from meclear_guard.records import check_text
from meclear_guard.steps import Steps


def edit(core: Core, id: str, text: str, scope: str, author: str | None) -> Steps[Correction]:
    check_text(text, "text")
    said = Said("", author=author and check_text(author, "author"))
    ((key, memory),) = (yield from identify(core, [id], scope)).items()
    return (yield from core.ledger.write(scope, editing.edit, key, memory, text, said))


def quarantine(core: Core, ids: Iterable[str], scope: str) -> Steps[frozenset[str]]:
    roots = yield from identify(core, ids, scope)
    judged = yield from cascade.judge_onlookers(core, scope, roots)
    # If the app writes a fresh value over a held one, `restore` needs the whole of the old.
    beside = []
    with suppress(BackendError):  # `identify` has warned of it.
        beside = yield from core.storage.beside(roots.values(), scope)
    key_of = {memory.id: key for key, memory in roots.items()}

    def change(tx: Transaction) -> frozenset[str]:
        versions.note(tx, beside)
        edges.add(tx, (edges.Edge(key_of[one.id], tx.key(one), "beside") for one in beside))
        versions.note(tx, (memory for key, memory in roots.items() if key == tx.key(memory)))
        keys = cascade.spread(tx, roots, holds.MANUAL, judged=judged.repeats)
        taken = versions.ids_of(tx, keys)
        events.add(tx, "quarantined", memories=sorted(taken))
        return taken

    return (yield from core.ledger.write(scope, change))


def restore(core: Core, ids: Iterable[str], scope: str) -> Steps[frozenset[str]]:
    given = check_ids(ids)
    names, settled = [id for id in given if not tasks.is_mark(id)], list[str]()
    known = yield from core.ledger.read(scope, versions.by_id, names)
    latest = {version.memory.id: version for version in known}
    for id, version in latest.items():
        if version.erased:
            raise ErasedError(f"The memory {id!r} was erased, which cannot be undone.")
    # An id that the ledger has never seen has no hold, but it must exist.
    yield from identify(core, (id for id in names if id not in latest), scope)

    def change(tx: Transaction) -> frozenset[str]:
        lifted = {hold.subject for hold in holds.release_versions(tx, (v.key for v in known))}
        # Whoever takes back a quarantine has not looked at what screening found.
        lifted |= review.overrule(tx, {version.key for version in latest.values()} - lifted)
        settled[:] = tasks.acquit(tx, {*given, *lifted, *(version.key for version in known)})
        still_held = {hold.subject for hold in holds.on(tx, lifted)}
        rebuilding.take_back(tx, lifted, "restore")
        freed = versions.ids_of(tx, lifted - still_held)
        events.add(tx, "restored", memories=sorted(freed))
        return freed

    def held(tx: Transaction) -> set[str]:
        keys = [version.key for version in known]
        return {hold.subject for hold in (*holds.on(tx, keys), *holds.from_origins(tx, keys))}

    keys = yield from core.ledger.read(scope, held)
    freed = yield from rewriting.lifting(core, scope, keys, change, latest_only=True)
    for erasure in settled:
        yield from eraser.verify(core, erasure, scope)
    return freed
