"""Hooks on the vector store of open-source Mem0, which offers none of its own."""

import functools
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from meclear_mem0.versions import is_v1, size_name

_LOCK = "_meclear_lock"
_PAGE = 1000

Sieve: TypeAlias = Callable[[list[Any]], list[Any]]
_sieve: ContextVar[tuple[Any, Sieve] | None] = ContextVar("meclear_sieve", default=None)


def embedded(store: Any) -> Any:
    """The Qdrant that runs inside this process, if the store has one."""
    engine = getattr(getattr(store, "client", None), "_client", None)
    return engine if type(engine).__name__ == "QdrantLocal" else None


def files(client: Any) -> list[Path]:
    """The SQLite files in which embedded Qdrant or Chroma keeps the client's memories."""
    settings = getattr(client.vector_store, "settings", None)
    if getattr(settings, "is_persistent", False):
        return [Path(settings.persist_directory, "chroma.sqlite3")]  # type: ignore[union-attr]
    engine, name = embedded(client.vector_store), client.collection_name
    collections = engine.collections if engine and engine.persistent else {}
    own = collections.keys() & {name, f"{name}_entities"}
    return [Path(collections[one].storage.location) for one in sorted(own)]


def entities(client: Any, *, thorough: bool = False) -> Any:
    """Open the entity store, if there is one: Mem0 cleans it only once it is open.

    Opening makes its table. Without spaCy only another process can have filled it, so where
    that cannot be asked, only a `thorough` caller opens it.
    """
    store, name = client.vector_store, f"{client.collection_name}_entities"
    if is_v1():
        return None
    if client._entity_store is not None:
        return client._entity_store
    is_qdrant = type(store).__name__ == "Qdrant"
    if not (store.client.collection_exists(name) if is_qdrant else thorough or find_spec("spacy")):
        return None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Payload indexes have no effect")
        return client.entity_store


def points(store: Any, filters: dict[str, str]) -> list[Any]:
    """All that match. Some stores nest the list, and none has paging."""
    limit = _PAGE
    while True:
        found = store.list(filters=filters, **{size_name(): limit}) or []
        found = found[0] if found and isinstance(found[0], list | tuple) else found
        if len(found) < limit:
            return list(found)
        limit *= 8


@contextmanager
def sifting(store: Any, sieve: Sieve) -> Iterator[None]:
    """In this context, what the store's `search` finds goes through `sieve`."""
    token = _sieve.set((store, sieve))
    try:
        yield
    finally:
        _sieve.reset(token)


def protect(store: Any) -> None:
    """Make the store safe for threads, and ready for `sifting`. Doing it again changes nothing."""
    if _LOCK in vars(store):
        return
    engine = embedded(store)
    lock = vars(store)[_LOCK] = _lock_engine(engine) if engine else threading.RLock()
    search, update = store.search, store.update

    def sifted_search(*args: Any, **kwargs: Any) -> Any:
        sifted = _sieve.get()
        if not sifted or sifted[0] is not store:
            return search(*args, **kwargs)
        wanted = limit = kwargs[size_name()]
        while True:
            found = search(*args, **kwargs | {size_name(): limit})
            if len(kept := sifted[1](found)) >= wanted or len(found) < limit:
                return kept[:wanted]
            limit *= 4

    def update_if_present(vector_id: str, *args: Any, **kwargs: Any) -> Any:
        # Mem0 reads, embeds and then upserts, which would undo a delete that came in between.
        if (old := store.get(vector_id=vector_id)) is None:
            raise ValueError(f"Memory with id {vector_id} not found")
        if "meclear" in old.payload and kwargs.get("payload"):
            # Mem0 1.x drops the metadata, and with it a memory's purposes.
            kwargs["payload"] = {"meclear": old.payload["meclear"]} | kwargs["payload"]
        return update(vector_id, *args, **kwargs)

    store.search = sifted_search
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
