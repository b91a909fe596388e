"""The backend for hosted Mem0: `MemoryClient` and `AsyncMemoryClient`."""

import time
from collections.abc import Mapping
from functools import cached_property
from itertools import count
from typing import Any
from urllib.parse import quote

from meclear_guard import BackendError, MemoryRecord, Surface, Traces
from meclear_guard.integration import (
    Call,
    Steps,
    awaitable,
    blocking,
    gather,
    pause,
    require,
    surviving,
)
from meclear_mem0 import rows
from meclear_mem0.backend import Mem0Backend
from meclear_mem0.link import GuardLink
from meclear_mem0.pending import PendingAdd, PendingAdds
from meclear_mem0.rows import Row
from meclear_mem0.scopes import KEYS, Ids

_SAMPLE = 15
_PAGE = 200
_POLL_TIMEOUT = 5.0
_EVENT_TIMEOUT = 60.0
_MOST_PATTERNS = 100_000


class HostedBackend(Mem0Backend):
    capabilities = ("inspect", "update", "namesakes")
    keys = KEYS
    default_top_k = 10
    max_top_k = 1000

    def __init__(self, client: Any, link: GuardLink) -> None:
        super().__init__(client, link)
        self.pending = PendingAdds()
        self._traced: set[tuple[str, Any]] = set()

    @cached_property
    def _sync_client(self) -> Any:
        """An async client's connections belong to one event loop, so sync callers get their own."""
        if not self.is_async:
            return self.client
        like = self.client.async_client
        http = require("httpx", "mem0").Client(headers=like.headers, timeout=like.timeout)
        return require("mem0", "mem0").MemoryClient(
            self.client.api_key, self.client.host, client=http
        )

    def block(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return getattr(self._sync_client, method)(*args, **kwargs)

    def row(self, id: str) -> Steps[Row | None]:
        try:
            return (yield from self.send("get", id))  # type: ignore[no-any-return]
        except Exception as error:
            if _status(error) == 404 or (_status(error) == 400 and not rows.is_id(id)):
                return None
            raise

    def listing(self, filters: dict[str, Any], *, sample: bool = False) -> Steps[list[Row]]:
        found = yield from self._pages(filters, sample)
        yield from self.trace_patterns(found)
        return found

    def every_row(self) -> Steps[list[Row]]:
        return self._pages({"OR": [{key: "*"} for key in self.keys]}, sample=False)

    def _pages(self, filters: dict[str, Any], sample: bool) -> Steps[list[Row]]:
        found: dict[str, Row] = {}
        options = {"filters": filters, "page_size": _SAMPLE if sample else _PAGE}
        hidden = {"show_expired": True, "include_merged": True}
        for page in count(1):
            reply = yield from self.send("get_all", page=page, **hidden, **options)
            new = {row["id"]: row for row in rows.results(reply) if row["id"] not in found}
            found |= new
            if sample or not new or not (isinstance(reply, Mapping) and reply.get("next")):
                break
        return list(found.values())

    def nearest(self, query: str, ids: Ids, limit: int) -> Steps[list[Row]]:
        found = rows.results((yield from self.send("search", query, filters=ids, top_k=limit)))
        yield from self.trace_patterns(found)
        return found

    def insert(self, memory: MemoryRecord, ids: Ids) -> Steps[str]:
        message = {"role": "user" if memory.role == "user" else "assistant", "content": memory.text}
        reply = yield from self.send(
            "add",
            [message],
            **ids,
            metadata=rows.metadata(memory),
            timestamp=memory.created_at and int(memory.created_at.timestamp()),
            infer=False,
        )
        if event := pending_event(reply):
            reply = yield from self.wait(event)
        if stored := rows.results(reply):
            return str(stored[0]["id"])
        # Hosted Mem0 does not store a text twice.
        for row in (yield from self.listing(ids)):
            if row.get("memory") == memory.text:
                return str(row["id"])
        raise BackendError("Hosted Mem0 did not store the memory.")

    def remove(self, id: str) -> Steps[None]:
        try:
            yield from self.send("delete", id)
        except Exception as error:
            if _status(error) != 404:
                raise

    def settle(self, scope: str) -> Steps[None]:
        adds = self.pending.of(scope)
        events = yield from gather([self._poll(add.event) for add in adds], limit=8)
        for add, event in zip(adds, events, strict=True):
            with surviving("an add that hosted Mem0 had queued was not looked up"):
                if isinstance(event, Exception):
                    raise event
                if not _is_under_way(event) and self.pending.take(add):
                    yield from self.landed(rows.results(event), add)

    def landed(self, results: list[Row], add: PendingAdd) -> Steps[set[str]]:
        """Report what an add has stored. Returns the ids that a tombstone stopped."""
        written = []
        for row in results:
            if row.get("event") in ("ADD", "UPDATE", None):
                # With a user and an agent, each fact goes to the one who said it.
                is_plain = len(add.scopes) == 1
                written.append(row if is_plain else (yield from self.row(str(row["id"]))))
        return (yield from self.link.wrote(list(filter(None, written)), add.scopes[0], add.sources))

    def trace_patterns(self, found: list[Row]) -> Steps[None]:
        """Tell the guard the sources of the memories that Mem0's Dream has made from others."""
        if len(self._traced) > _MOST_PATTERNS:
            self._traced.clear()
        new = [r for r in found if r.get("synthesized") and _version(r) not in self._traced]
        org, project = self.client.org_id, self.client.project_id
        dream = f"/api/v1/orgs/organizations/{org}/projects/{project}/dream"
        asking = [self._fetch(f"{dream}/memory/{row['id']}/sources/") for row in new]
        for row, reply in zip(new, (yield from gather(asking, limit=8)), strict=True):
            with surviving("the sources of a pattern in hosted Mem0 were not looked up"):
                if isinstance(reply, Exception):
                    raise reply
                self._traced.add(_version(row))  # First, since noting it may search again.
                try:
                    yield from self.link.derived(row, [s["id"] for s in reply.get("sources") or ()])
                except Exception:
                    self._traced.discard(_version(row))
                    raise

    def _inspect(self, traces: Traces, *, scope: str) -> Steps[list[Surface]]:
        why = "Hosted Mem0 has no API to erase or check its history, messages and indexes."
        surfaces = [Surface("hosted mem0 internals", "out_of_reach", why)]
        yield from self.settle(scope)
        if self.pending.of(scope):
            why = "An add is still under way, and may store the fact again."
            surfaces.append(Surface("hosted mem0 pending adds", "unchecked", why))
        return surfaces

    def wait(self, event_id: str) -> Steps[Row]:
        deadline, wait = time.monotonic() + _EVENT_TIMEOUT, 0.05
        while time.monotonic() < deadline:
            (event,) = yield from gather([self._poll(event_id)])
            if isinstance(event, Exception):
                raise event
            if not _is_under_way(event):
                return event
            yield from pause(wait)
            wait = min(2 * wait, 2.0)
        raise BackendError(f"Hosted Mem0 has not finished the event {event_id!r}. It still may.")

    def _poll(self, event_id: str) -> Call[Row]:
        return self._fetch(f"/v1/event/{quote(event_id, safe='')}/")

    def _fetch(self, path: str) -> Call[Row]:
        """For what the SDK has no method."""

        def run() -> Row:
            return _body(self._sync_client.client.get(path, timeout=_POLL_TIMEOUT))

        async def arun() -> Row:
            return _body(await self.client.async_client.get(path, timeout=_POLL_TIMEOUT))

        return Call(run, arun if self.is_async else None)

    inspect, ainspect = blocking(_inspect), awaitable(_inspect)


def pending_event(reply: Any) -> str | None:
    """The id of the event that an add has queued, if it has not finished."""
    for one in (reply, *rows.results(reply)):  # The API of Mem0 1.x has it among the results.
        if isinstance(one, Mapping) and _is_under_way(one) and one.get("event_id"):
            return str(one["event_id"])
    return None


def _version(row: Row) -> tuple[str, Any]:
    return row["id"], hash(row.get("memory"))


def _is_under_way(event: Mapping[str, Any]) -> bool:
    return event.get("status") in ("PENDING", "RUNNING")


def _body(response: Any) -> Row:
    return {} if response.status_code == 404 else dict(response.raise_for_status().json())


def _status(error: Exception) -> int | None:
    # The async client of Mem0 1.x raises httpx's own errors.
    own = getattr(getattr(error, "response", None), "status_code", None)
    return (getattr(error, "debug_info", None) or {}).get("status_code", own)
