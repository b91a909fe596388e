"""What open-source Mem0 keeps of a memory after its row is deleted."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from sqlite3 import Connection
from typing import Any
from urllib.parse import unquote

from meclear_guard import Surface, Traces
from meclear_mem0 import vectors
from meclear_mem0.rows import moment
from meclear_mem0.scopes import KEYS, owner_of, scope_of
from meclear_mem0.versions import is_v1

# The fields of a payload that are not the app's metadata.
_MEM0S = (*KEYS, "data", "text_lemmatized", "hash", "created_at", "updated_at", "meclear")
_HISTORY = """
    SELECT id, memory_id, old_memory, new_memory, COALESCE(updated_at, created_at) FROM history
    WHERE (old_memory IS NOT NULL OR new_memory IS NOT NULL)
    AND memory_id IN (SELECT value FROM json_each(?))
"""
_DELETED = "SELECT memory_id, updated_at FROM history WHERE is_deleted AND old_memory IS NOT NULL"
_MESSAGES = """
    SELECT id, session_scope, content, created_at FROM messages WHERE instr(session_scope, ?)
"""


class Leftovers:
    """The history, recent messages, metadata and entities of one scope."""

    def __init__(self, client: Any, traces: Traces, scope: str) -> None:
        self._client = client
        self._traces = traces
        self._scope = scope

    def scrub(self) -> None:
        history, messages = self._history(), self._messages()
        with self._database() as db, db:
            db.executemany(
                "UPDATE history SET old_memory = ?, new_memory = ? WHERE id = ?", history
            )
            for text, id in messages:
                if text is None:
                    db.execute("DELETE FROM messages WHERE id = ?", [id])
                else:
                    db.execute("UPDATE messages SET content = ? WHERE id = ?", [text, id])
        for id, payload in self._metadata():
            vector = self._client.embedding_model.embed(payload["data"], "update")
            self._client.vector_store.update(vector_id=id, vector=vector, payload=payload)
        for entity, links in self._entities():
            store = self._client.entity_store
            if links:
                payload = {**entity.payload, "linked_memory_ids": links}
                vector = self._client.embedding_model.embed(payload["data"], "update")
                store.update(vector_id=entity.id, vector=vector, payload=payload)
            else:
                store.delete(vector_id=entity.id)

    def inspect(self) -> list[Surface]:
        counts = {
            "mem0 history": len(self._history()),
            "mem0 messages": len(self._messages()),
            "mem0 metadata": len(self._metadata()),
            "mem0 entities": len(self._entities()),
        }
        surfaces = [
            Surface(name, "remains", f"Rows that hold it: {n}.") if n else Surface(name, "erased")
            for name, n in counts.items()
        ]
        if getattr(self._client, "enable_graph", False):
            why = "The graph store of Mem0 1.x may keep the fact as a relation."
            surfaces.append(Surface("mem0 graph", "unchecked", why))
        if vectors.embedded(self._client.vector_store):
            why = "Embedded Qdrant only masks a deleted point in RAM, until it is closed."
        else:
            why = "The vector store frees a deleted row's space when it sees fit."
        return [*surfaces, Surface("mem0 vector store internals", "out_of_reach", why)]

    @cached_property
    def _live(self) -> dict[str, dict[str, Any]]:
        """The payload of each memory that the scope still has."""
        return {
            str(point.id): point.payload
            for point in self._points(self._client.vector_store)
            if scope_of(point.payload) == self._scope
        }

    def _metadata(self) -> list[tuple[str, dict[str, Any]]]:
        """The memories that stay and have the fact in their metadata, with their clean payloads."""
        changes = []
        for id, payload in self._live.items():
            own = {name: value for name, value in payload.items() if name not in _MEM0S}
            clean = self._traces.redact_beside(payload.get("data") or "", own)
            is_due = id in self._traces.trimmed or not self._is_later(payload.get("updated_at"))
            if clean is not own and is_due:
                changes.append((id, {n: payload[n] for n in _MEM0S if n in payload} | clean))
        return changes

    def _history(self) -> list[tuple[str | None, str | None, str]]:
        """The rows to change: the old and the new text as they should be, and the row's id."""
        traces, live = self._traces, {id: row.get("data") for id, row in self._live.items()}
        with self._database() as db:
            # History has no owner, so any memory deleted before the erasure may be this scope's.
            deleted = [id for id, at in db.execute(_DELETED) if not self._is_later(at)]
            ids = json.dumps([*traces.ids, *live, *deleted])
            found = db.execute(_HISTORY, [ids]).fetchall()
        changes: list[tuple[str | None, str | None, str]] = []
        for id, memory, old, new, at in found:
            if memory in traces.ids:
                changes.append((None, None, id))
            elif memory in traces.trimmed or not self._is_later(at):
                clean = [
                    t and (t if t == live.get(memory) else traces.redact(t)) for t in (old, new)
                ]
                if clean != [old, new]:
                    changes.append((clean[0], clean[1], id))
        return changes

    def _messages(self) -> list[tuple[str | None, str]]:
        """The rows to change: the text as it should be, or `None` if none, and the row's id."""
        if is_v1():
            return []
        escaped = self._scope.replace("%", "%25").replace("&", "%26").replace("=", "%3D")
        with self._database() as db:
            found = db.execute(_MESSAGES, ["=" + escaped]).fetchall()
        changes: list[tuple[str | None, str]] = []
        # The rows that an erasure of the scope leaves are those of a namesake, such as an agent.
        rows = self._live.values() if self._traces.everything else ()
        others = {owner_of(row) for row in rows if not self._is_later(row.get("created_at"))}
        others.discard(("user_id", self._scope))
        for id, session, text, at in found:
            ids = {key: unquote(name) for key, name in (p.split("=") for p in session.split("&"))}
            if scope_of(ids) != self._scope or owner_of(ids) in others or self._is_later(at):
                continue
            if self._traces.everything:
                changes.append((None, id))
            elif isinstance(text, str) and (clean := self._traces.redact(text)) != text:
                changes.append((clean, id))
        return changes

    def _entities(self) -> list[tuple[Any, list[str]]]:
        """The entities to change, each with the links that it should have. With none, it goes."""
        store = vectors.entities(self._client, thorough=True)
        changes = []
        for entity in self._points(store) if store else ():
            # A store that ignores collection names lists the memories here too.
            if (links := entity.payload.get("linked_memory_ids")) is None:
                continue
            kept = [id for id in links if id not in self._traces.ids]
            # A client that had not opened the entities leaves links to deleted memories.
            if not any(id in self._live or self._exists(id) for id in kept):
                kept = []
            if kept != links or not kept:
                changes.append((entity, kept))
        return changes

    def _exists(self, id: str) -> bool:
        return self._client.vector_store.get(vector_id=id) is not None

    def _points(self, store: Any) -> list[Any]:
        found = (p for key in KEYS[:3] for p in vectors.points(store, {key: self._scope}))
        return list({point.id: point for point in found}.values())

    def _is_later(self, at: str | None) -> bool:
        """What came after the erasure, the user may have said again."""
        when = moment(at)
        return when is not None and when > self._traces.before

    @contextmanager
    def _database(self) -> Iterator[Connection]:
        with self._client.db._lock:
            yield self._client.db.connection
