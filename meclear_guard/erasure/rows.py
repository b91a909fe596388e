"""The backend: its rows and vectors, and the surfaces that it cleans itself."""

import copy
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from langgraph.store.base import BaseStore, Item

from meclear_guard.backends.implicit_stores import DefaultStoreBackend
from meclear_guard.backends.store import StoreBackend, on_store
from meclear_guard.core import Core
from meclear_guard.corrections.results import PREFIX
from meclear_guard.erasure import copies, files, parting
from meclear_guard.erasure.receipts import Surface
from meclear_guard.erasure.tasks import Work
from meclear_guard.erasure.traces import Found, Traces
from meclear_guard.errors import BackendError
from meclear_guard.gate import completed
from meclear_guard.ledger import Transaction, versions, wiping
from meclear_guard.records import MemoryRecord, as_utc
from meclear_guard.steps import Steps, call

NAME = "memories"


def listed(
    core: Core, scope: str, ids: Collection[str]
) -> Steps[tuple[dict[str, MemoryRecord], bool]]:
    """The backend's rows by key, and whether its listing left out one of `ids` that it has."""
    hasher = core.ledger.hasher(scope)
    found = {hasher.key(memory): memory for memory in (yield from core.storage.scan(scope))}
    count = len(found)
    for id in sorted(set(ids) - {memory.id for memory in found.values()}):
        if not id.startswith(PREFIX) and (memory := (yield from core.storage.get(id, scope))):
            found[hasher.key(memory)] = memory
    return found, len(found) > count


def read(
    core: Core, scope: str, traces: Traces, gone: Collection[str]
) -> Steps[dict[str, dict[str, Found]]]:
    """By id, the texts in the other fields of a store's rows that have something to cut or list."""
    backend, logs = core.storage.backend, {}
    if isinstance(backend, StoreBackend) and not traces.everything:
        for item in (yield from backend.rows(scope)):
            if (memory := backend.read(item, scope)).id not in gone:
                traces.redact_beside(memory.text, item.value)
                logs[memory.id] = traces._take_log()
    return logs


def scrub(core: Core, scope: str, work: Work, traces: Traces) -> Steps[None]:
    left, _ = yield from _present(core, scope, work)
    for store, item in (yield from _annotated(core, scope, traces)):
        yield from _keep_date(core, scope, item)
        yield from on_store(store, "put", item.namespace, item.key, item.value)
    rests = yield from core.ledger.read(scope, versions.by_key, work.rests.values())
    for key, memory in left.items():
        if (rest := rests.get(work.rests.get(key, ""))) and not rest.erased:
            yield from _trim(core, scope, memory, rest.memory)
        else:
            yield from core.storage.delete(memory.id, scope)
    if path := (yield from files.path_of(_store(core))):
        yield from call(lambda: files.orphan_vectors(path, remove=True))
    if "scrub" in core.storage.capabilities:
        yield from core.storage.use("scrub", _for_backend(traces), scope=scope)


def inspect(core: Core, scope: str, work: Work, traces: Traces) -> Steps[list[Surface]]:
    left, suspects = yield from _present(core, scope, work)
    found = [Surface(NAME, "erased", "Rows and their vectors.")]
    if left:
        found = [
            Surface(
                NAME,
                "remains",
                f"Still in the backend: {_some([one.id for one in left.values()])}. Erase again.",
            )
        ]
    elif work.unlisted:
        detail = "The backend's listing left out memories that it has. Erase again when it works."
        found = [Surface(NAME, "unchecked", detail)]
    elif annotated := (yield from _annotated(core, scope, traces)):
        detail = f"In other fields of {_some([item.key for _, item in annotated])}."
        found = [Surface(NAME, "remains", detail)]
    elif suspects:
        detail = f"These may repeat the fact: {_some(suspects)}. Erase or restore each."
        found = [Surface(NAME, "remains", detail)]
    elif traces.everything and not work.keys:
        found = [(yield from _nothing_found(core, scope))]
    if "inspect" in core.storage.capabilities:
        return [
            *found,
            *(yield from core.storage.use("inspect", _for_backend(traces), scope=scope)),
        ]
    is_store = isinstance(core.storage.backend, StoreBackend)
    owner = _store(core) if is_store else core.storage.backend
    return [*found, *files.beyond([owner] if owner else [])]


def paths(core: Core) -> Steps[list[Path]]:
    if "files" in core.storage.capabilities:
        return list((yield from core.storage.use("files")))
    path = yield from files.path_of(_store(core))
    return [path] if path else []


def _trim(core: Core, scope: str, old: MemoryRecord, rest: MemoryRecord) -> Steps[None]:
    storage, id, key = core.storage, old.id, core.ledger.hasher(scope).key
    if storage.can_update:
        yield from storage.edit(old, lambda text: rest.text if text == old.text else text, scope)
    elif (id := (yield from storage.add(rest, scope)).id) != old.id:
        yield from storage.delete(old.id, scope)
    # The backend may have given it another id, or a schema another shape.
    if (now := (yield from storage.get(id, scope))) and key(now) not in (key(old), key(rest)):
        moved = {key(rest): replace(rest, id=id, text=now.text)}
        yield from core.ledger.write(scope, parting.carry_over, moved, set())


def _nothing_found(core: Core, scope: str) -> Steps[Surface]:
    """The scope's memories may lie in a namespace that the guard was not told of."""
    store = _store(core)
    if store and not (yield from core.ledger.read(scope, wiping.has_versions)):
        for namespace in (yield from on_store(store, "list_namespaces", limit=2**31 - 1)):
            if scope in namespace and not core.storage.backend.scope_of(namespace, scope):  # type: ignore[attr-defined]
                advice = "If it has memories, pass namespace= to MemoryGuard and erase again."
                detail = f"Nothing was ever found, but the store has {namespace}. {advice}"
                return Surface(NAME, "unchecked", detail)
    return Surface(NAME, "erased", "None was found. If there should be some, check the backend.")


def _present(
    core: Core, scope: str, work: Work
) -> Steps[tuple[dict[str, MemoryRecord], list[str]]]:
    """The erased versions that the backend has, by key, and the ids of the suspects."""
    backend = core.storage.backend
    if work.keys and isinstance(backend, StoreBackend) and backend.store() is None:
        raise BackendError("This guard has no store. Pass the app's to MemoryGuard or wrap_store.")
    # Only the guard writes its default file, so what that lacks lies in another store.
    if work.absent and isinstance(backend, DefaultStoreBackend) and backend.uses_file:
        raise BackendError("The default store never had it. Pass the app's store to MemoryGuard.")
    known = yield from core.ledger.read(scope, versions.ids_of, work.keys)
    stored, is_short = yield from listed(core, scope, known)
    work.unlisted |= is_short
    left = yield from core.ledger.read(scope, copies.still_erased, stored.keys() & set(work.keys))
    # To delete or overwrite a suspect leaves its text in the ledger.
    suspects = yield from core.ledger.read(scope, versions.by_key, [*work.suspects, *work.doubtful])
    ids = {one.memory.id for one in suspects.values() if not one.erased}
    return {key: stored[key] for key in sorted(left)}, sorted(ids)


def _annotated(core: Core, scope: str, traces: Traces) -> Steps[list[tuple[BaseStore, Item]]]:
    """The rows that stay and have the fact beside their text, each as it should be."""
    backend, store = core.storage.backend, _store(core)
    if not isinstance(backend, StoreBackend) or store is None or traces.everything:
        return []
    found = []
    for item in (yield from backend.rows(scope)):
        text, clean = backend.read(item, scope).text, copy.copy(item)
        clean.value = traces.redact_beside(text, item.value)
        is_earlier = (as_utc(item.updated_at) or traces.before) <= traces.before
        if is_earlier and clean.value is not item.value and backend.read(clean, scope).text == text:
            found.append((store, clean))
    return found


def _keep_date(core: Core, scope: str, item: Item) -> Steps[None]:
    """A row that is put again has a new time, by which it would supersede what came after it."""

    def note(tx: Transaction, memory: MemoryRecord) -> None:
        versions.note(tx, completed(tx, {tx.key(memory): memory}), written=True)

    backend = core.storage.backend
    assert isinstance(backend, StoreBackend)
    if (memory := backend.read(item, scope)).created_at == as_utc(item.updated_at):
        yield from core.ledger.write(scope, note, memory)


def _for_backend(traces: Traces) -> Traces:
    """A backend drops all that is older than `before` when the whole scope goes."""
    if traces.everything:
        traces = copy.copy(traces)
        traces.before = traces._began
    return traces


def _store(core: Core) -> BaseStore | None:
    backend = core.storage.backend
    return backend.store() if isinstance(backend, StoreBackend) else None


def _some(ids: Collection[str]) -> str:
    return ", ".join(sorted(ids)[:10]) + (f" and {len(ids) - 10} more" if len(ids) > 10 else "")
