"""The guarded methods of `Memory` and `AsyncMemory`."""

import contextvars
import copy
from functools import partial
from typing import Any

from meclear_guard.integration import Steps, blocking, call, surviving
from meclear_mem0 import rows, vectors
from meclear_mem0.calls.common import Calls, without
from meclear_mem0.oss import OssBackend
from meclear_mem0.rows import Row
from meclear_mem0.scopes import Ids, owners
from meclear_mem0.versions import is_v1, size_name


class OssCalls(Calls[OssBackend]):
    def search(self, query: str, **options: Any) -> Steps[Any]:
        return self._top("search", query, options, size_name())

    def get_all(self, **options: Any) -> Steps[Any]:
        return self._top("get_all", None, options, size_name())

    def get(self, memory_id: str) -> Steps[Any]:
        return (yield from self._shown((yield from self._backend.send("get", memory_id))))

    def add(self, messages: Any, **options: Any) -> Steps[Any]:
        ids, seen = _owner(options), dict[str, Row]()
        sources, scope = rows.sources(messages, options), next(iter(ids.values()))
        yield from self._link.hear(messages, sources, scope)

        def sieve(points: list[Any]) -> list[Any]:
            found = [
                {**p.payload, "id": str(p.id), "memory": p.payload.get("data", "")} for p in points
            ]
            # In a context of its own: the app's model is not shown these.
            usable = contextvars.copy_context().run(blocking(self._link.usable), found, [ids])
            shown = {row["id"]: row for row in usable}
            # Lineage goes by the stored text, of which a row with a new date has nothing left.
            seen.update(
                (row["id"], row)
                for row in found
                if row["id"] in shown
                and shown[row["id"]].get("created_at") == row.get("created_at")
            )
            return [_saying(p, shown[str(p.id)]["memory"]) for p in points if str(p.id) in shown]

        with vectors.sifting(self._backend.client.vector_store, sieve):
            reply = yield from self._extract(messages, options)
        with surviving("a write to Mem0 was not noted"):
            written = yield from self._rows([row["id"] for row in rows.results(reply)])
            stopped = yield from self._link.wrote(written, scope, sources, list(seen.values()))
            gone = {row["id"] for row in rows.results(reply) if row.get("event") == "DELETE"}
            yield from self._link.deleted([row for id, row in seen.items() if id in gone])
            return without(reply, stopped)
        return reply

    def update(self, memory_id: str, *args: Any, **options: Any) -> Steps[Any]:
        yield from self._open_entities()
        change = self._backend.send("update", memory_id, *args, **options)
        return (yield from self._updating([memory_id], change))

    def delete(self, memory_id: str) -> Steps[Any]:
        yield from self._open_entities()
        doomed = yield from self._rows([memory_id])
        return (yield from self._deleting(doomed, self._backend.send("delete", memory_id)))

    def delete_all(
        self, user_id: str | None = None, agent_id: str | None = None, run_id: str | None = None
    ) -> Steps[Any]:
        ids = _owner({"user_id": user_id, "agent_id": agent_id, "run_id": run_id})
        yield from self._open_entities()
        doomed = yield from self._backend.listing(ids)
        reply = yield from self._backend.send("delete_all", **ids)
        if is_v1():  # It stops at its store's first page, and reports success.
            for row in (yield from self._backend.listing(ids)):
                yield from self._backend.remove(row["id"])
        yield from self._link.deleted(doomed)
        return reply

    def reset(self) -> Steps[Any]:
        client = self._backend.client
        # `AsyncMemory` would come to the entities after it has closed their store.
        if entities := (yield from self._open_entities()):
            yield from call(entities.reset)
            client._entity_store = None
        try:
            return (yield from self._backend.send("reset"))
        finally:
            vectors.protect(client.vector_store)  # It may be a new one.

    def _extract(self, messages: Any, options: dict[str, Any]) -> Steps[Any]:
        if not is_v1() or self._backend.is_async:
            return self._backend.send("add", messages, **options)
        # It extracts in a thread of its own, which would not find the sieve.
        client = copy.copy(self._backend.client)
        context = contextvars.copy_context()
        client._add_to_vector_store = partial(context.run, client._add_to_vector_store)
        return call(lambda: client.add(messages, **options))

    def _open_entities(self) -> Steps[Any]:
        return call(lambda: vectors.entities(self._backend.client))


def _saying(point: Any, text: str) -> Any:
    shown = copy.copy(point)
    shown.payload = {**point.payload, "data": text}
    return shown


def _owner(options: dict[str, Any]) -> Ids:
    """Here Mem0 makes a string of whatever it is given."""
    ids = {key: options.get(key) for key in OssBackend.keys}
    return owners({key: str(name) for key, name in ids.items() if name is not None})[0]
