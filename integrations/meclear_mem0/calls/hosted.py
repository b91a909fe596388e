"""The guarded methods of `MemoryClient` and `AsyncMemoryClient`."""

from typing import Any

from meclear_guard import ScopeError
from meclear_guard.integration import Steps, require, surviving
from meclear_mem0 import rows
from meclear_mem0.calls.common import Calls, readers, without
from meclear_mem0.hosted import HostedBackend, pending_event
from meclear_mem0.pending import PendingAdd
from meclear_mem0.rows import Row
from meclear_mem0.scopes import KEYS, Ids, ids_in, owners
from meclear_mem0.versions import is_v1

_NEEDED = ("id", "memory", "metadata", "created_at", "user_id", "agent_id", "synthesized")


class HostedCalls(Calls[HostedBackend]):
    def search(self, query: str, options: Any = None, **kwargs: Any) -> Steps[Any]:
        given = _merged(options, kwargs)
        size = "limit" if is_v1() and "limit" in given and "top_k" not in given else "top_k"
        return _narrowed((yield from self._top("search", query, _widened(given), size)), given)

    def get_all(self, options: Any = None, **kwargs: Any) -> Steps[Any]:
        """The pages stay the server's, so one with held memories comes back short."""
        given = _merged(options, kwargs)
        asked = readers(given)
        self._backend.note_use(asked[0])
        reply = yield from self._backend.send("get_all", **_widened(given))
        return _narrowed(rows.with_results(reply, (yield from self._admit(reply, asked))), given)

    def get(self, memory_id: str) -> Steps[Any]:
        row = yield from self._shown((yield from self._backend.send("get", memory_id)))
        if row is None:
            errors = require("mem0.exceptions", "mem0")
            raise errors.create_exception_from_response(404, "Memory not found!")
        return row

    def add(self, messages: Any, options: Any = None, **kwargs: Any) -> Steps[Any]:
        given = _merged(options, kwargs)
        ids = _owner(given)
        scopes = [ids[key] for key in KEYS[:2] if key in ids] or list(ids.values())[:1]
        sources = rows.sources(messages, given)
        yield from self._link.hear(messages, sources, scopes[0])
        reply = yield from self._backend.send("add", messages, **given)
        with surviving("a write to Mem0 was not noted"):
            event = pending_event(reply)
            add = PendingAdd(event or "", tuple(scopes), tuple(sources))
            if not event:
                return without(reply, (yield from self._backend.landed(rows.results(reply), add)))
            self._backend.pending.put(add)
        return reply

    def update(self, memory_id: str, *args: Any, **kwargs: Any) -> Steps[Any]:
        return self._updating([memory_id], self._backend.send("update", memory_id, *args, **kwargs))

    def batch_update(self, memories: list[Row]) -> Steps[Any]:
        return self._updating(_ids(memories), self._backend.send("batch_update", memories))

    def delete(self, memory_id: str, delete_linked: bool = False) -> Steps[Any]:
        doomed = yield from self._rows([memory_id])
        linked = {"delete_linked": True} if delete_linked else {}  # Mem0 1.x has no such option.
        change = self._backend.send("delete", memory_id, **linked)
        if delete_linked and doomed and (ids := ids_in(doomed[0])):
            return (yield from self._comparing(dict(list(ids.items())[:1]), change))
        return (yield from self._deleting(doomed, change))

    def batch_delete(self, memories: list[Row]) -> Steps[Any]:
        doomed = yield from self._rows(_ids(memories))
        return (yield from self._deleting(doomed, self._backend.send("batch_delete", memories)))

    def delete_all(self, options: Any = None, **kwargs: Any) -> Steps[Any]:
        given = _merged(options, kwargs)
        ids = _owner(given)
        # The SDK would send `filters` as a Python repr, so the ids go as arguments.
        if set(given.pop("filters", None) or ()) - set(KEYS):
            raise ScopeError("The filters of delete_all can hold only ids, such as a user_id.")
        change = self._backend.send("delete_all", **given | ids)
        if any(value is not None for key, value in given.items() if key not in KEYS):
            return (yield from self._comparing(ids, change))
        return (yield from self._deleting((yield from self._listing(ids)), change))

    def delete_users(self, *args: str | None, **kwargs: str | None) -> Steps[Any]:
        change = self._backend.send("delete_users", *args, **kwargs)
        if not args and not kwargs:
            return (yield from change)
        # Given an empty id, the SDK deletes every user. Given several, it deletes the first.
        order = ("user_id", "agent_id", "app_id", "run_id")
        ids = _owner(dict(zip(order, args, strict=False)) | kwargs)
        key = next(key for key in order if key in ids)
        doomed = yield from self._listing(_owner({key: ids[key]}))
        return (yield from self._deleting(doomed, change))

    def _admit(
        self, reply: Any, asked: list[Ids], question: str | None = None, k: int | None = None
    ) -> Steps[list[Row]]:
        yield from self._backend.trace_patterns(rows.results(reply))
        return (yield from super()._admit(reply, asked, question, k))

    def _listing(self, ids: Ids) -> Steps[list[Row]]:
        yield from self._backend.settle(next(iter(ids.values())))
        filters = {"AND": [{key: name} for key, name in ids.items()]}
        return (yield from self._backend.listing(filters))

    def _comparing(self, ids: Ids, change: Steps[Any]) -> Steps[Any]:
        """For a delete of which only the server knows how far it goes."""
        before = yield from self._listing(ids)
        reply = yield from change
        with surviving("a delete in Mem0 was not noted"):
            if event := reply.get("event_id"):  # The server deletes in the background.
                yield from self._backend.wait(event)
            left = {row["id"] for row in (yield from self._listing(ids))}
            yield from self._link.deleted([row for row in before if row["id"] not in left])
        return reply


def _merged(options: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    return {**(options.model_dump(exclude_unset=True) if options else {}), **kwargs}


def _owner(given: dict[str, Any]) -> Ids:
    """A write names its owner in its arguments or in its filters."""
    first, *others = owners({"AND": [{key: given.get(key) for key in KEYS}, given.get("filters")]})
    if others:
        raise ScopeError("A write must name exactly one owner.")
    return first


def _ids(memories: list[Row]) -> list[str]:
    return [id for memory in memories if (id := memory.get("memory_id"))]


def _widened(given: dict[str, Any]) -> dict[str, Any]:
    """Whatever `fields` the app wants, the guard needs those that name a memory."""
    if not given.get("fields"):
        return given
    return given | {"fields": list(dict.fromkeys([*given["fields"], *_NEEDED]))}


def _narrowed(reply: Any, given: dict[str, Any]) -> Any:
    if not given.get("fields"):
        return reply
    added = set(_NEEDED) - set(given["fields"])
    found = [{key: row[key] for key in row if key not in added} for row in rows.results(reply)]
    return rows.with_results(reply, found)
