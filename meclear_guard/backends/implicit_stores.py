"""The stores that the caller does not hand over: the running graph's, and the default one."""

import sqlite3
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path

from langgraph.config import get_store
from langgraph.store.base import BaseStore

from meclear_guard.backends.namespaces import Namespace
from meclear_guard.backends.store import StoreBackend
from meclear_guard.backends.values import TextReader
from meclear_guard.errors import BackendError, GuardWarning
from meclear_guard.extras import require
from meclear_guard.home import default_file


class NoStoreError(BackendError):
    """The guard has not met its store yet, which is no outage."""


def running_store() -> BaseStore | None:
    try:
        store = get_store()
    except (RuntimeError, KeyError, AttributeError):  # Outside a graph
        return None
    return unguarded(store)


def unguarded(store: BaseStore) -> BaseStore:
    """The store inside `wrap_store`, whose own filter would hide memories from the guard."""
    return getattr(store, "__wrapped__", store)


class GraphStoreBackend(StoreBackend):
    """The running graph's store. Between runs it is the one seen last."""

    def store(self, *, writing: bool = False) -> BaseStore:
        self._given = running_store() or self._given
        if self._given is None:
            raise NoStoreError(
                "memory='graph' needs a running graph that has a store. Outside one, pass the "
                "store itself."
            )
        return self._given


class DefaultStoreBackend(StoreBackend):
    """A SQLite file with a local embedder, made at the first write."""

    def __init__(
        self, namespace: Namespace | None, text: TextReader | None, schemas: Sequence[type]
    ) -> None:
        super().__init__(None, namespace, text, schemas)
        self._path = default_file("memories.db")
        self._connection: sqlite3.Connection | None = None
        self._opening = threading.Lock()

    def store(self, *, writing: bool = False) -> BaseStore | None:
        if running_store() not in (None, self._given):
            warnings.warn(
                "The graph has a store of its own, which this guard does not read. Pass the "
                "store, or 'graph', as MemoryGuard's first argument.",
                GuardWarning,
                stacklevel=2,
            )
        with self._opening:
            if self._given is None and (writing or self._path.exists()):
                self._given = self._open()
        return self._given

    @property
    def embedder(self) -> object:
        from meclear_guard.local.embeddings import LocalEmbeddings

        return super().embedder if self._given else LocalEmbeddings()

    @property
    def uses_file(self) -> bool:
        return self._connection is not None

    def stand_in(self, store: BaseStore) -> None:
        """Use a store that the app has wrapped, unless the file is in use already."""
        with self._opening:
            self._given = self._given or store

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._given = self._connection = None

    def _open(self) -> BaseStore:
        from langgraph.store.sqlite import SqliteStore

        from meclear_guard.local.embeddings import LocalEmbeddings

        embedder = LocalEmbeddings()
        self._connection = connect_for_store(self._path)
        store = SqliteStore(self._connection, index={"dims": embedder.dims, "embed": embedder})
        store.setup()
        return store


def connect_for_store(path: Path) -> sqlite3.Connection:
    kind = sqlite3.Connection if hasattr(sqlite3.Connection, "load_extension") else _Unextended
    return kind(path, check_same_thread=False, isolation_level=None, timeout=30)


class _Unextended(sqlite3.Connection):
    """Stands in for sqlite-vec where Python cannot load extensions, as on macOS and in pyenv."""

    def enable_load_extension(self, enable: bool, /) -> None:
        pass

    def load_extension(self, name: str, /, **options: object) -> None:
        numpy = require("numpy", "local")

        def distance(one: bytes, other: bytes) -> float:
            a, b = numpy.frombuffer(one, "float32"), numpy.frombuffer(other, "float32")
            return 1 - float(a @ b) / (float((a @ a) * (b @ b)) ** 0.5 or 1)

        self.create_function("vec_distance_cosine", 2, distance, deterministic=True)
