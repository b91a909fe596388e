"""The backend: its rows and vectors, and the surfaces that it cleans itself."""

import copy
from collections.abc import Collection
from pathlib import Path

from langgraph.store.base import BaseStore, Item

from meclear_guard.backends.implicit_stores import DefaultStoreBackend
from meclear_guard.backends.store import StoreBackend, on_store
from meclear_guard.core import Core
from meclear_guard.erasure import copies, files
from meclear_guard.erasure.receipts import Surface
from meclear_guard.erasure.tasks import Work
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import BackendError
from meclear_guard.gate import completed
from meclear_guard.ledger import Transaction, versions
from meclear_guard.records import MemoryRecord, as_utc
from meclear_guard.steps import Steps, call

NAME = "memories"


def scrub(core: Core, scope: str, work: Work, traces: Traces) -> Steps[None]:
    left, _ = yield from _present(core, scope, work)
    for id in left:
        yield from core.storage.delete(id, scope)
    for store, item in (yield from _annotated(core, scope, traces)):
        yield from _keep_date(core, scope, item)
        yield from on_store(store, "put", item.namespace, item.key, item.value)
    if path := (yield from files.path_of(_store(core))):
        yield from call(lambda: files.orphan_vectors(path, remove=True))
    if "scrub" in core.storage.capabilities:
        yield from core.storage.use("scrub", _for_backend(traces), scope=scope)


def inspect(core: Core, scope: str, work: Work, traces: Traces) -> Steps[list[Surface]]:
    left, suspects = yield from _present(core, scope, work)
    found = [Surface(NAME, "erased", "Rows and their vectors.")]
    if left:
        found = [Surface(NAME, "remains", f"Still in the backend: {_some(left)}.")]
    elif annotated := (yield from _annotated(core, scope, traces)):
        detail = f"In other fields of {_some([item.key for _, item in annotated])}."
        found = [Surface(NAME, "remains", detail)]
    elif suspects:
        detail = f"These may repeat the fact: {_some(suspects)}. Erase or restore each."
        found = [Surface(NAME, "remains", detail)]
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


def _present(core: Core, scope: str, work: Work) -> Steps[tuple[list[str], list[str]]]:
    """The ids of the erased versions that the backend has, and of the suspects."""
    backend = core.storage.backend
    if work.keys and isinstance(backend, StoreBackend) and backend.store() is None:
        raise BackendError("This guard has no store. Pass the app's to MemoryGuard or wrap_store.")
    # Only the guard writes its default file, so what that lacks lies in another store.
    if work.absent and isinstance(backend, DefaultStoreBackend) and backend.uses_file:
        raise BackendError("The default store never had it. Pass the app's store to MemoryGuard.")
    hasher = core.ledger.hasher(scope)
    stored = {hasher.key(one): one.id for one in (yield from core.storage.scan(scope))}
    left = yield from core.ledger.read(scope, copies.still_erased, stored.keys() & set(work.keys))
    # To delete or overwrite a suspect leaves its text in the ledger.
    suspects = yield from core.ledger.read(scope, versions.by_key, [*work.suspects, *work.doubtful])
    ids = {one.memory.id for one in suspects.values() if not one.erased}
    return [stored[key] for key in left], sorted(ids)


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
