"""Checks a guard's arguments, and builds its parts and wrappers from them."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from meclear_guard.agent.guarded_checkpointer import GuardedCheckpointer
from meclear_guard.agent.guarded_store import GuardedStore
from meclear_guard.backends.implicit_stores import DefaultStoreBackend, GraphStoreBackend, unguarded
from meclear_guard.backends.namespaces import Namespace
from meclear_guard.backends.protocol import Backend
from meclear_guard.backends.store import StoreBackend
from meclear_guard.backends.values import TextReader
from meclear_guard.core import Core, OnError
from meclear_guard.erasure.resuming import Resumer
from meclear_guard.erasure.watching import Watch
from meclear_guard.errors import InvalidInputError
from meclear_guard.home import app_file
from meclear_guard.records import check_choice

_CENTURY = timedelta(days=36525)


@runtime_checkable
class Wrapper(Protocol):
    """A client's wrapper, such as `GuardedMemory`, that has a guard of its own until given one."""

    def _guard_arguments(self) -> dict[str, Any]:
        """Its backend as `memory`, the `ledger`, `model` and `judge` given to it, and its `app`."""
        ...

    def _use_guard(self, guard: Any) -> None: ...


def check_options(suppress_for: object, keep_answers: object, on_error: object) -> None:
    check_choice(on_error, "on_error", OnError)
    if not isinstance(suppress_for, timedelta) or suppress_for <= timedelta():
        raise InvalidInputError("suppress_for must be a positive timedelta.")
    if keep_answers is not None and not (
        isinstance(keep_answers, timedelta) and timedelta() < keep_answers <= _CENTURY
    ):
        raise InvalidInputError("keep_answers must be a positive timedelta, or None for ever.")


def backend_of(
    memory: object,
    namespace: Namespace | None,
    text: TextReader | None,
    schemas: Sequence[type] = (),
) -> Backend:
    if isinstance(memory, BaseStore):
        return StoreBackend(unguarded(memory), namespace, text, schemas)
    if memory is None:
        return DefaultStoreBackend(namespace, text, schemas)
    if memory == "graph":
        return GraphStoreBackend(None, namespace, text, schemas)
    if not isinstance(memory, Backend):
        is_mem0 = type(memory).__module__.startswith("mem0.")
        raise InvalidInputError(
            "Wrap the Mem0 client first: MemoryGuard(meclear_mem0.GuardedMemory(client))."
            if is_mem0
            else "memory must be a LangGraph store, 'graph', a GuardedMemory or a Backend, "
            f"not {type(memory).__name__}."
        )
    if namespace or text or schemas:
        raise InvalidInputError("schemas, namespace and text apply only to a LangGraph store.")
    return memory


def app_of(memory: Any, wrappers: Path | None) -> Path | None:
    """Memories that end with the process, or lie beside the ledger, need no earlier start's."""
    if memory is None or isinstance(unguarded(memory), InMemoryStore):
        return None
    return wrappers if isinstance(memory, Wrapper) else app_file()


def fetch_models(core: Core, model: object) -> None:
    """Download the local models that an agent's turns will need, before the first."""
    backend = core.storage.backend
    used = [model, backend.embedder if isinstance(backend, StoreBackend) else None, core.judge]
    for one in used:
        if fetch := getattr(type(one), "_fetch_ahead", None):
            fetch(one)


def guarded_store(core: Core, resumer: Resumer, store: BaseStore, purpose: str | None) -> BaseStore:
    if not isinstance(store, BaseStore):
        raise InvalidInputError(f"Expected a LangGraph store, not {type(store).__name__}.")
    inner, backend = unguarded(store), core.storage.backend
    if isinstance(backend, DefaultStoreBackend):
        backend.stand_in(inner)
        resumer.start()
    layout = backend if isinstance(backend, StoreBackend) else StoreBackend(inner, None, None)
    return GuardedStore(inner, core, layout, purpose)


def guarded_saver(
    core: Core, resumer: Resumer, watch: Watch, saver: BaseCheckpointSaver[Any]
) -> BaseCheckpointSaver[Any]:
    if not isinstance(saver, BaseCheckpointSaver):
        raise InvalidInputError(f"Expected a LangGraph checkpointer, not {type(saver).__name__}.")
    inner = getattr(saver, "__wrapped__", saver)
    name = core.places.add_saver(inner)
    resumer.start()
    return GuardedCheckpointer(inner, watch, partial(core.places.allow, name))
