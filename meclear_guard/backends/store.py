"""The backend for any LangGraph store."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from langgraph.store.base import BaseStore, GetOp, Item

from meclear_guard.backends import values
from meclear_guard.backends.namespaces import (
    Labels,
    Namespace,
    default_namespace,
    id_of,
    owner,
    place_of,
)
from meclear_guard.backends.shapes import check_schemas, fitted
from meclear_guard.backends.values import TextReader, path_to, read_value, write_value
from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps, awaitable, blocking, call, in_thread
from meclear_guard.text.fields import fields
from meclear_guard.text.words import content_words

_PAGE = 1000


def on_store(store: BaseStore, method: str, *args: Any, **kwargs: Any) -> Steps[Any]:
    """Call a store's method. For async callers, a store that is only sync runs in a thread."""

    def run() -> Any:
        return getattr(store, method)(*args, **kwargs)

    async def arun() -> Any:
        with suppress(NotImplementedError):
            return await getattr(store, "a" + method)(*args, **kwargs)
        return await in_thread(run)

    return call(run, arun)


class StoreBackend:
    """Keeps each scope's memories in one namespace of a store, and in those below it."""

    capabilities = ()

    def __init__(
        self,
        store: BaseStore | None,
        namespace: Namespace | None,
        text: TextReader | None,
        schemas: Sequence[type] = (),
    ) -> None:
        for name, function in (("namespace", namespace), ("text", text)):
            if function is not None and not callable(function):
                raise InvalidInputError(f"{name} must be a function, not {function!r}.")
        self._given = store
        self._namespace = namespace or default_namespace
        self.text = text
        self.schemas = check_schemas(schemas)

    @property
    def embedder(self) -> object:
        return getattr(self._given, "embeddings", None)

    def store(self, *, writing: bool = False) -> BaseStore | None:
        """The store, or `None` if there is none yet and so nothing to read."""
        return self._given

    def namespace(self, scope: str) -> tuple[str, ...]:
        return tuple(self._namespace(scope))

    def scope_of(self, namespace: Labels, likely: str | None = None) -> str | None:
        """The scope whose memories are kept in this namespace or in one above it, if any."""
        return owner(self._namespace, tuple(namespace), likely)

    def id_of(self, namespace: Labels, key: str, scope: str) -> str:
        return id_of(tuple(namespace)[len(self.namespace(scope)) :], key)

    def read(self, item: Item, scope: str | None = None) -> MemoryRecord:
        scope = scope or self.scope_of(item.namespace)
        id = self.id_of(item.namespace, item.key, scope) if scope else item.key
        return read_value(id, item.value, item.updated_at, self.text)

    def nearest(
        self, query: str, *, scope: str, limit: int, below: bool = False
    ) -> Steps[list[MemoryRecord]]:
        """With `below`, in child namespaces too."""
        items = yield from self._items(query, scope, limit, below)
        all_fit = 2 * len(items) <= limit  # A recall fetches twice what it shows.
        if all_fit or any(getattr(item, "score", None) is not None for item in items):
            return [self.read(item, scope) for item in items]
        # A store with no index ignores the query, and would give every question the same memories.
        if len(items) == limit:
            items = yield from self.rows(scope, below)
        asked = content_words(query)

        def shared(item: Item) -> int:
            memory = self.read(item, scope)
            rest = below and values.beside(item.value, memory)
            return len(asked & content_words(f"{memory.text} {rest.text if rest else ''}"))

        return [self.read(item, scope) for item in sorted(items, key=shared, reverse=True)[:limit]]

    def fetch(self, ids: Iterable[str], scope: str, *, renew: bool = False) -> Steps[list[Item]]:
        """The rows that exist. With `renew`, as the app's own `get` would, which renews a TTL."""
        store = self.store()
        ops = [GetOp(*place, renew) for id in ids if (place := self._place(id, scope))]
        found = (yield from on_store(store, "batch", ops)) if store and ops else []
        return [item for item in found if item]

    def renew(self, ids: Iterable[str], scope: str) -> Steps[None]:
        store = self.store()
        if store and store.supports_ttl and (store.ttl_config or {}).get("refresh_on_read", True):
            yield from self.fetch(ids, scope, renew=True)

    def beside(self, ids: Iterable[str], scope: str) -> Steps[list[MemoryRecord]]:
        items = yield from self.fetch(ids, scope)
        return [rest for one in items if (rest := values.beside(one.value, self.read(one, scope)))]

    def edit(self, like: MemoryRecord, change: Callable[[str], str], scope: str) -> Steps[None]:
        """Stores cannot compare and set, so the put follows the get at once."""
        for item in (yield from self.fetch([like.id], scope)):
            memory, store = self.read(item, scope), self.store(writing=True)
            assert store is not None
            path = path_to(memory.text, item.value)
            if path is None and not values.is_beside(like) and memory.text != like.text:
                return  # A text that `text=` composes changes with the fields that it is made of.
            old = values.comparable(item.value, memory, like)
            if (new := change(old)) == old:
                return
            if values.is_beside(like):
                wanted = values.with_beside(item.value, memory.text, new)
            else:
                wanted = values.with_text(item.value, old, new)
            index = [".".join(path)] if path and values.is_ours(item.value) else None
            value = fitted(item.value, wanted, self.schemas)
            yield from on_store(store, "put", item.namespace, item.key, value, index=index)

    def _search(self, query: str, *, scope: str, limit: int) -> Steps[list[MemoryRecord]]:
        return self.nearest(query, scope=scope, limit=limit)

    def _get(self, id: str, *, scope: str) -> Steps[MemoryRecord | None]:
        return next((self.read(item, scope) for item in (yield from self.fetch([id], scope))), None)

    def _add(self, memory: MemoryRecord, *, scope: str) -> Steps[MemoryRecord]:
        store = self.store(writing=True)
        assert store is not None
        like, path = {}, _indexed_path(store)
        for item in (yield from self._items(None, scope, 1, below=False)):
            text = self.read(item, scope).text
            like, path = item.value, (not fields(text) and path_to(text, item.value)) or path
        if not (place := self._place(memory.id, scope)):
            raise InvalidInputError(f"The id {memory.id!r} names another scope's namespace.")
        value = write_value(memory, like, path)
        yield from on_store(store, "put", *place, value, index=[".".join(path)])
        return memory

    def _delete(self, id: str, *, scope: str) -> Steps[None]:
        if (store := self.store()) and (place := self._place(id, scope)):
            yield from on_store(store, "delete", *place)

    def _scan(self, *, scope: str) -> Steps[list[MemoryRecord]]:
        return [self.read(item, scope) for item in (yield from self.rows(scope))]

    def _scan_all(self) -> Steps[dict[str, list[MemoryRecord]]]:
        """A namespace that no scope has stands for itself."""
        store, limit, items = self.store(), _PAGE // 8, list[Item]()
        while store is not None and (limit < _PAGE or len(items) == limit):
            limit *= 8
            items = yield from on_store(store, "search", (), limit=limit, refresh_ttl=False)
        found: dict[str, list[MemoryRecord]] = {}
        for item in items:
            scope = self.scope_of(item.namespace)
            found.setdefault(scope or "/".join(item.namespace), []).append(self.read(item, scope))
        return found

    def rows(self, scope: str, below: bool = True) -> Steps[list[Item]]:
        # One growing page: stores order by a time that is not unique, so offsets can skip rows.
        limit = _PAGE
        while len(items := (yield from self._items(None, scope, limit, below))) == limit:
            limit *= 8
        return items

    def _place(self, id: str, scope: str) -> tuple[Labels, str] | None:
        below, key = place_of(id)
        namespace = (*self.namespace(scope), *below)
        return (namespace, key) if not below or self.scope_of(namespace, scope) == scope else None

    def _items(self, query: str | None, scope: str, limit: int, below: bool) -> Steps[list[Item]]:
        """A store searches by prefix, so other namespaces can crowd the scope's out of a page."""
        store, namespace, fetch = self.store(), self.namespace(scope), limit
        while store is not None:
            # Being looked at must not keep a memory from expiring.
            found = yield from on_store(
                store, "search", namespace, query=query or None, limit=fetch, refresh_ttl=False
            )
            others = {tuple(item.namespace) for item in found} if below else ()
            ours = {namespace, *(one for one in others if self.scope_of(one, scope) == scope)}
            own = {
                (one, item.key): item for item in found if (one := tuple(item.namespace)) in ours
            }
            if len(own) >= limit or len(found) < fetch:
                return list(own.values())[:limit]
            fetch *= 4
        return []

    search, asearch = blocking(_search), awaitable(_search)
    get, aget = blocking(_get), awaitable(_get)
    add, aadd = blocking(_add), awaitable(_add)
    delete, adelete = blocking(_delete), awaitable(_delete)
    scan, ascan = blocking(_scan), awaitable(_scan)
    scan_all, ascan_all = blocking(_scan_all), awaitable(_scan_all)


def _indexed_path(store: BaseStore) -> tuple[str, ...]:
    fields = (getattr(store, "index_config", None) or {}).get("fields") or ()
    plain = [field for field in fields if re.fullmatch(r"\w+(\.\w+)*", field)]
    return tuple(plain[0].split(".")) if plain else ("content",)
