"""Hooks on the vector store of open-source Mem0, which offers none of its own."""

import functools
import threading
from collections.abc import Callable
from typing import Any

_LOCK = "_meclear_lock"


def embedded(store: Any) -> Any:
    """The Qdrant that runs inside this process, if the store has one."""
    engine = getattr(getattr(store, "client", None), "_client", None)
    return engine if type(engine).__name__ == "QdrantLocal" else None


def protect(store: Any) -> None:
    """Make the store safe for threads. Doing it again changes nothing."""
    if _LOCK in vars(store):
        return
    engine = embedded(store)
    lock = vars(store)[_LOCK] = _lock_engine(engine) if engine else threading.RLock()
    update = store.update

    def update_if_present(vector_id: str, *args: Any, **kwargs: Any) -> Any:
        # Mem0 reads, embeds and then upserts, which would undo a delete that came in between.
        if store.get(vector_id=vector_id) is None:
            raise ValueError(f"Memory with id {vector_id} not found")
        return update(vector_id, *args, **kwargs)

    store.update = _locked(update_if_present, lock)
    store.delete = _locked(store.delete, lock)


def _lock_engine(engine: Any) -> "threading.RLock":
    """Embedded Qdrant loses writes under threads. The entity store shares this engine."""
    if _LOCK not in vars(engine):
        lock = vars(engine)[_LOCK] = threading.RLock()
        for name, member in vars(type(engine)).items():
            if callable(member) and not name.startswith("_"):
                setattr(engine, name, _locked(getattr(engine, name), lock))
    return vars(engine)[_LOCK]  # type: ignore[no-any-return]


def _locked(method: Callable[..., Any], lock: "threading.RLock") -> Callable[..., Any]:
    @functools.wraps(method)
    def locked(*args: Any, **kwargs: Any) -> Any:
        with lock:
            return method(*args, **kwargs)

    return locked
