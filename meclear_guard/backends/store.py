"""The backend for any LangGraph store."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias
from urllib.parse import unquote

from langgraph.store.base import BaseStore, Item

from meclear_guard.backends.values import TextReader, path_to, read_value, write_value
from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps, awaitable, blocking, call
from meclear_guard.text.words import content_words

Namespace: TypeAlias = Callable[[str], tuple[str, ...]]

_PAGE = 1000


def default_namespace(scope: str) -> tuple[str, ...]:
    """A label cannot hold a full stop. Scopes without one, or its escape, are left as they are."""
    return ("memories", re.sub(r"%(?=2E|25)", "%25", scope).replace(".", "%2E"))


def decode_label(label: str) -> str:
    return re.sub("%2E|%25", lambda escape: unquote(escape.group()), label)


def on_store(store: BaseStore, method: str, *args: Any, **kwargs: Any) -> Steps[Any]:
    """Call a store's method. For async callers, a store that is only sync runs in a thread."""

    def run() -> Any:
        return getattr(store, method)(*args, **kwargs)

    async def arun() -> Any:
        with suppress(NotImplementedError):
            return await getattr(store, "a" + method)(*args, **kwargs)
        return await asyncio.to_thread(run)

    return call(run, arun)


class StoreBackend:
    """Keeps each scope's memories in one namespace of a store."""

    capabilities = ()

    def __init__(
        self, store: BaseStore | None, namespace: Namespace | None, text: TextReader | None
    ) -> None:
        for name, function in (("namespace", namespace), ("text", text)):
            if function is not None and not callable(function):
                raise InvalidInputError(f"{name} must be a function, not {function!r}.")
        self._given = store
        self._namespace = namespace or default_namespace
        self.text = text

    def store(self, *, writing: bool = False) -> BaseStore | None:
        """The store, or `None` if there is none yet and so nothing to read."""
        return self._given

    def namespace(self, scope: str) -> tuple[str, ...]:
        return tuple(self._namespace(scope))

    def scope_of(self, namespace: tuple[str, ...], likely: str | None = None) -> str | None:
        """The scope whose memories are kept in exactly this namespace, if there is one.

        A namespace need not spell its scope, so `likely` is tried before its labels.
        """
        labels = (form for label in reversed(namespace) for form in (label, decode_label(label)))
        for scope in chain([likely or ""], labels):
            with suppress(Exception):  # The app's function need not take every string.
                if scope.strip() not in ("", "*") and self.namespace(scope) == tuple(namespace):
                    return scope
        return None

    def read(self, item: Item) -> MemoryRecord:
        return read_value(item.key, item.value, item.updated_at, self.text)

    def _search(self, query: str, *, scope: str, limit: int) -> Steps[list[MemoryRecord]]:
        items = yield from self._items(query, scope, limit)
        all_fit = 2 * len(items) <= limit  # A recall fetches twice what it shows.
        if all_fit or any(getattr(item, "score", None) is not None for item in items):
            return [self.read(item) for item in items]
        # A store with no index ignores the query, and would give every question the same memories.
        if len(items) == limit < _PAGE:
            items = yield from self._items(None, scope, _PAGE)
        asked = content_words(query)
        ranked = sorted(map(self.read, items), key=lambda m: -len(asked & content_words(m.text)))
        return ranked[:limit]

    def _get(self, id: str, *, scope: str) -> Steps[MemoryRecord | None]:
        store = self.store()
        item = store and (yield from on_store(store, "get", self.namespace(scope), id))
        return self.read(item) if item else None

    def _add(self, memory: MemoryRecord, *, scope: str) -> Steps[MemoryRecord]:
        store = self.store(writing=True)
        assert store is not None
        like, path = {}, _indexed_path(store)
        for item in (yield from self._items(None, scope, 1)):
            like, path = item.value, path_to(self.read(item).text, item.value) or path
        value = write_value(memory, like, path)
        namespace = self.namespace(scope)
        yield from on_store(store, "put", namespace, memory.id, value, index=[".".join(path)])
        return memory

    def _delete(self, id: str, *, scope: str) -> Steps[None]:
        if store := self.store():
            yield from on_store(store, "delete", self.namespace(scope), id)

    def _scan(self, *, scope: str) -> Steps[list[MemoryRecord]]:
        return [self.read(item) for item in (yield from self.rows(scope))]

    def rows(self, scope: str) -> Steps[list[Item]]:
        # One growing page: stores order by a time that is not unique, so offsets can skip rows.
        limit = _PAGE
        while len(items := (yield from self._items(None, scope, limit))) == limit:
            limit *= 8
        return items

    def _items(self, query: str | None, scope: str, limit: int) -> Steps[list[Item]]:
        """A store searches by prefix, so other namespaces can crowd this one out of a page."""
        store, namespace, fetch = self.store(), self.namespace(scope), limit
        # A mere listing must not keep memories from expiring.
        how = {"query": query} if query else {"refresh_ttl": False}
        while store is not None:
            found = yield from on_store(store, "search", namespace, limit=fetch, **how)
            own = {item.key: item for item in found if tuple(item.namespace) == namespace}
            if len(own) >= limit or len(found) < fetch:
                return list(own.values())[:limit]
            fetch *= 4
        return []

    search, asearch = blocking(_search), awaitable(_search)
    get, aget = blocking(_get), awaitable(_get)
    add, aadd = blocking(_add), awaitable(_add)
    delete, adelete = blocking(_delete), awaitable(_delete)
    scan, ascan = blocking(_scan), awaitable(_scan)


def _indexed_path(store: BaseStore) -> tuple[str, ...]:
    fields = (getattr(store, "index_config", None) or {}).get("fields") or ()
    plain = [field for field in fields if re.fullmatch(r"\w+(\.\w+)*", field)]
    return tuple(plain[0].split(".")) if plain else ("content",)
