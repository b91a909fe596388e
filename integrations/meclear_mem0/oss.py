"""The backend for open-source Mem0: `Memory` and `AsyncMemory`."""

import asyncio
import contextvars
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from meclear_guard import MemoryRecord, ScopeError, Surface, Traces
from meclear_guard.integration import Steps, call
from meclear_mem0 import rows, vectors
from meclear_mem0.backend import Mem0Backend
from meclear_mem0.leftovers import Leftovers
from meclear_mem0.link import GuardLink
from meclear_mem0.rows import Row
from meclear_mem0.scopes import KEYS, Ids
from meclear_mem0.versions import is_v1

_SAMPLE = 15
_PAGE = 1000


class OssBackend(Mem0Backend):
    capabilities = ("scrub", "inspect", "files", "update", "namesakes")
    keys = KEYS[:3]
    max_top_k = 2**28

    def __init__(self, client: Any, link: GuardLink) -> None:
        super().__init__(client, link)
        self.default_top_k = 100 if is_v1() else 20
        vectors.protect(client.vector_store)

    def scrub(self, traces: Traces, *, scope: str) -> None:
        Leftovers(self.client, traces, scope).scrub()

    def inspect(self, traces: Traces, *, scope: str) -> list[Surface]:
        return Leftovers(self.client, traces, scope).inspect()

    def files(self) -> list[Path]:
        history = str(self.client.db.db_path)
        return [*([] if history == ":memory:" else [Path(history)]), *vectors.files(self.client)]

    def block(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        # In a thread, since the caller's own may be running a loop.
        with ThreadPoolExecutor(1) as pool:
            work = getattr(self.client, method)(*args, **kwargs)
            return pool.submit(contextvars.copy_context().run, asyncio.run, work).result()

    def check(self, scope: str) -> str:
        if not is_v1() and any(character.isspace() for character in scope):
            raise ScopeError(f"Mem0 allows no white space in an id, and {scope!r} has some.")
        return scope

    def row(self, id: str) -> Steps[Row | None]:
        try:
            return (yield from self.send("get", id))  # type: ignore[no-any-return]
        except Exception:
            # Some stores raise on an id of a form that Mem0 never gives.
            if rows.is_id(id):
                raise
            return None

    def listing(self, filters: dict[str, Any], *, sample: bool = False) -> Steps[list[Row]]:
        limit = _SAMPLE if sample else _PAGE
        while True:  # There is no paging.
            reply = yield from self.send("get_all", **_reading(filters, limit, show_expired=True))
            if len(found := rows.results(reply)) < limit or sample:
                return found
            limit *= 8

    def every_row(self) -> Steps[list[Row]]:
        # `get_all` insists on an owner.
        points = yield from call(lambda: vectors.points(self.client.vector_store, {}))
        return list(map(rows.of_point, points))

    def nearest(self, query: str, ids: Ids, limit: int) -> Steps[list[Row]]:
        return rows.results((yield from self.send("search", query, **_reading(ids, limit))))

    def insert(self, memory: MemoryRecord, ids: Ids) -> Steps[str]:
        # Mem0 drops system messages.
        role = "assistant" if memory.role == "system" else memory.role
        metadata = rows.metadata(memory)
        if memory.created_at:
            metadata["created_at"] = memory.created_at.isoformat()
        message = {"role": role, "content": memory.text, "name": memory.author}
        reply = yield from self.send("add", [message], **ids, metadata=metadata, infer=False)
        return str(rows.results(reply)[0]["id"])

    def rewrite(self, id: str, text: str) -> Steps[None]:
        if not is_v1():
            yield from super().rewrite(id, text)
        elif row := (yield from self.row(id)):  # It drops the metadata that it is not given.
            yield from self.send("update", id, text, row.get("metadata"))

    def remove(self, id: str) -> Steps[None]:
        try:
            yield from self.send("delete", id)
        except ValueError:
            if (yield from self.row(id)):
                raise


def _reading(ids: Ids, limit: int, **since_v2: Any) -> dict[str, Any]:
    return {**ids, "limit": limit} if is_v1() else {"filters": ids, "top_k": limit, **since_v2}
