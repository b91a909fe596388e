"""Turns Mem0's rows and messages into the guard's records, and a record into metadata."""

import json
import uuid
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, TypeAlias

from meclear_guard import BackendError, InvalidInputError, MemoryRecord, Source
from meclear_guard.integration import as_utc, extra_fields
from meclear_mem0.scopes import scope_of

Row: TypeAlias = dict[str, Any]

_OURS = "meclear"
_SETTLING = timedelta(minutes=1)  # Hosted Mem0 updates a new row as it files it.
_LASTING = ("role", "purposes", "author", "channel", "reply_to")
_OF_THE_TEXT = ("created_at", "derived_from", "valid_from", "valid_to")


def results(reply: Any) -> list[Row]:
    """The rows of a reply. Hosted Mem0 may send a bare list."""
    found = (reply.get("results") or []) if isinstance(reply, Mapping) else reply
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise BackendError("Mem0's reply holds no list of memories.")
    return found


def with_results(reply: Any, found: list[Row]) -> Any:
    return {**reply, "results": found} if isinstance(reply, Mapping) else found


def read(row: Row, *, just_written: bool = False) -> MemoryRecord:
    # The rows of a hosted add have their text one level down.
    text = row["memory"] if "memory" in row else (row.get("data") or {}).get("memory")
    if not row.get("id") or not isinstance(text, str):
        raise BackendError(f"Mem0 gave a memory without an id or a text ({row.get('id')!r}).")
    fields: dict[str, Any] = {
        "role": row.get("role") or row.get("attributed_to"),
        "author": row.get("actor_id"),
    }
    made, touched = moment(row.get("created_at")), moment(row.get("updated_at"))
    if just_written or not (made and touched):
        fields["created_at"] = touched or made
    elif touched - made <= _SETTLING:
        fields["created_at"] = made
    # Otherwise an update changed its text or only its metadata, and the row does not say which.
    if ours := _notes(row):
        # Mem0 keeps the metadata when the text is replaced.
        names = _LASTING + (_OF_THE_TEXT if ours.get("crc") == _crc(text) else ())
        with suppress(InvalidInputError, TypeError):
            kept = {name: ours[name] for name in names if name in ours}
            return MemoryRecord(str(row["id"]), text, **fields | kept)
    return MemoryRecord(str(row["id"]), text, **fields)


def of_point(point: Any) -> Row:
    """The row that Mem0 would make of what its vector store holds."""
    payload = point.payload or {}
    return {**payload, "id": str(point.id), "memory": payload.get("data", ""), "metadata": payload}


def by_scope(found: list[Row]) -> dict[str, list[MemoryRecord]]:
    scopes: dict[str, list[MemoryRecord]] = {}
    for row in found:
        scopes.setdefault(scope_of(row) or "(no owner)", []).append(read(row))
    return scopes


def shown(row: Row, memory: MemoryRecord) -> Row:
    """The row with the text that may be shown. One that a correction replaces has its date."""
    stored = read(row)
    if memory.text == stored.text:
        return row
    when = memory.created_at
    if when is None or (stored.created_at and when <= stored.created_at):
        return row | {"memory": memory.text}
    dates = {key: when.isoformat() for key in ("created_at", "updated_at") if key in row}
    return row | dates | {"memory": memory.text}


def speaker(messages: Any) -> str | None:
    """The name on the user's last message, which Mem0 keeps as `actor_id`."""
    said = messages if isinstance(messages, list) else [messages]
    names = [m.get("name") for m in said if isinstance(m, Mapping) and m.get("role") == "user"]
    return str(names[-1]) if names and names[-1] else None


def sources(messages: Any, options: Mapping[str, Any]) -> list[Source]:
    """The messages of an `add`, with the ids and times that the app gave them."""
    if isinstance(messages, str):
        messages = {"role": "user", "content": messages}
    when = (options.get("metadata") or {}).get("created_at") or options.get("timestamp")
    return [
        Source(
            text,
            message.get("role") or "unknown",
            str(message["id"]) if message.get("id") else None,
            moment(message.get("created_at") or when),
        )
        for message in (messages if isinstance(messages, list) else [messages])
        if isinstance(message, Mapping) and (text := _text(message.get("content"))).strip()
    ]


def is_id(id: str) -> bool:
    """Whether Mem0 could have given this id."""
    try:
        uuid.UUID(id)
    except ValueError:
        return False
    return True


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    if isinstance(content, Mapping):
        return _text(content.get("text"))
    return content if isinstance(content, str) else ""


def moment(value: Any) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        return as_utc(value)
    return None


def _notes(row: Row) -> dict[str, Any]:
    """What the guard keeps in the row's metadata."""
    if isinstance(metadata := row.get("metadata"), dict) and _OURS in metadata:
        with suppress(TypeError, ValueError):
            return dict(json.loads(metadata[_OURS]))
    return {}


def metadata(memory: MemoryRecord) -> dict[str, str]:
    """One string, since some of Mem0's vector stores refuse nested values."""
    fields = {**extra_fields(memory), "role": memory.role, "crc": _crc(memory.text)}
    return {_OURS: json.dumps(fields, ensure_ascii=False)}


def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
