"""The guard's `Backend` for Mem0, as far as it is the same for all four clients."""

import inspect
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from dataclasses import replace
from typing import Any

from meclear_guard import MemoryRecord
from meclear_guard.integration import Steps, awaitable, blocking, call
from meclear_mem0 import rows
from meclear_mem0.link import GuardLink
from meclear_mem0.rows import Row
from meclear_mem0.scopes import Ids, ids_in, owner_of, scope_of

_SCOPES = 4096


class Mem0Backend(ABC):
    """A scope holds the rows whose `user_id`, else `agent_id`, else `run_id` is its name."""

    keys: tuple[str, ...]
    default_top_k: int
    max_top_k: int

    def __init__(self, client: Any, link: GuardLink) -> None:
        self.client = client
        self.link = link
        self.is_async = inspect.iscoroutinefunction(inspect.unwrap(client.search))
        self._used: OrderedDict[str, Ids] = OrderedDict()
        self._lock = threading.Lock()

    def send(self, method: str, /, *args: Any, **kwargs: Any) -> Steps[Any]:
        """Call the client, whether or not it and the caller are async."""
        bound = getattr(self.client, method)
        if not self.is_async:
            return call(lambda: bound(*args, **kwargs))
        return call(lambda: self.block(method, args, kwargs), lambda: bound(*args, **kwargs))

    def note_use(self, ids: Ids) -> None:
        """Keep the ids that the app searches by, so that it finds what the guard writes."""
        scope = next(iter(ids.values()))
        with self._lock:
            self._used[scope] = {key: name for key, name in ids.items() if name != "*"}
            self._used.move_to_end(scope)
            if len(self._used) > _SCOPES:
                self._used.popitem(last=False)

    @abstractmethod
    def block(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call an async client's method for a sync caller."""

    @abstractmethod
    def row(self, id: str) -> Steps[Row | None]:
        """The row with this id, whoever owns it."""

    @abstractmethod
    def listing(self, filters: dict[str, Any], *, sample: bool = False) -> Steps[list[Row]]:
        """Every row that matches, expired ones included. A `sample` is the first few."""

    @abstractmethod
    def every_row(self) -> Steps[list[Row]]:
        """Of all owners."""

    @abstractmethod
    def nearest(self, query: str, ids: Ids, limit: int) -> Steps[list[Row]]: ...

    @abstractmethod
    def insert(self, memory: MemoryRecord, ids: Ids) -> Steps[str]:
        """Store the text as it is. Returns Mem0's id for it."""

    @abstractmethod
    def remove(self, id: str) -> Steps[None]: ...

    def rewrite(self, id: str, text: str) -> Steps[None]:
        yield from self.send("update", id, text=text)

    def settle(self, scope: str) -> Steps[None]:
        """Tell the guard of the writes that Mem0 has finished in the background."""
        yield from ()

    def check(self, scope: str) -> str:
        """Refuse a scope that Mem0 would not keep as it is."""
        return scope

    def _search(self, query: str, *, scope: str, limit: int) -> Steps[list[MemoryRecord]]:
        yield from self.settle(scope)
        for key in self._likely_keys(scope):
            fetch = limit
            while True:
                found = yield from self.nearest(query, {key: scope}, min(fetch, self.max_top_k))
                own = _own(found, scope)
                if len(own) >= limit or len(found) < fetch:
                    break
                fetch *= 4  # An agent's id also matches the rows of its users.
            if own:
                return [rows.read(row) for row in own[:limit]]
        return []

    def _get(self, id: str, *, scope: str) -> Steps[MemoryRecord | None]:
        row = yield from self.row(id)
        return rows.read(row) if row and scope_of(row) == scope else None

    def _add(self, memory: MemoryRecord, *, scope: str) -> Steps[MemoryRecord]:
        ids = self._used.get(self.check(scope)) or (yield from self._ids_of_others(scope))
        self.note_use(ids)
        return replace(memory, id=(yield from self.insert(memory, ids)))

    def _delete(self, id: str, *, scope: str) -> Steps[None]:
        if (yield from self._get(id, scope=scope)) is not None:
            yield from self.remove(id)

    def _update(self, id: str, text: str, *, scope: str) -> Steps[None]:
        if (yield from self._get(id, scope=scope)) is not None:
            yield from self.rewrite(id, text)

    def _scan(self, *, scope: str) -> Steps[list[MemoryRecord]]:
        yield from self.settle(scope)
        found: dict[str, MemoryRecord] = {}
        for key in self.keys:
            listed = yield from self.listing({key: self.check(scope)})
            found |= {row["id"]: rows.read(row) for row in _own(listed, scope)}
        return list(found.values())

    def _scan_all(self) -> Steps[dict[str, list[MemoryRecord]]]:
        return rows.by_scope((yield from self.every_row()))

    def _namesakes(self, *, scope: str) -> Steps[list[str]]:
        """User 42 is not agent 42: the scope is that of the first in rank that has a row."""
        kinds = []
        for key in self.keys:
            listed = yield from self.listing({key: self.check(scope)})
            kinds.append([row["id"] for row in listed if owner_of(row) == (key, scope)])
        return [id for ids in list(filter(None, kinds))[1:] for id in ids]

    def _likely_keys(self, scope: str) -> tuple[str, ...]:
        used = self._used.get(self.check(scope))
        return (next(iter(used)),) if used else self.keys

    def _ids_of_others(self, scope: str) -> Steps[Ids]:
        """The ids that all of a sample of the scope's rows share. A run ends, so not its id."""
        for key in self.keys:
            if own := _own((yield from self.listing({key: scope}, sample=True)), scope):
                return {key: scope} | {
                    other: name
                    for other, name in ids_in(own[0]).items()
                    if other != "run_id" and all(row.get(other) == name for row in own)
                }
        return {"user_id": scope}

    search, asearch = blocking(_search), awaitable(_search)
    get, aget = blocking(_get), awaitable(_get)
    add, aadd = blocking(_add), awaitable(_add)
    delete, adelete = blocking(_delete), awaitable(_delete)
    update, aupdate = blocking(_update), awaitable(_update)
    namesakes, anamesakes = blocking(_namesakes), awaitable(_namesakes)
    scan, ascan = blocking(_scan), awaitable(_scan)
    scan_all, ascan_all = blocking(_scan_all), awaitable(_scan_all)


def _own(found: list[Row], scope: str) -> list[Row]:
    return [row for row in found if scope_of(row) in (scope, None)]
