"""Turns Mem0's rows into records, and a record's fields into metadata."""

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from meclear_guard.errors import BackendError, InvalidInputError
from meclear_guard.records import MemoryRecord, as_utc, extra_fields

Row: TypeAlias = dict[str, Any]

OURS = "meclear"
_LASTING = ("role", "purposes", "author", "channel", "reply_to")
_OF_THE_TEXT = ("created_at", "derived_from", "valid_from", "valid_to")


def results(reply: Any) -> list[Row]:
    """The rows of a reply. Hosted Mem0 may send a bare list."""
    found = reply.get("results", []) if isinstance(reply, Mapping) else reply
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise BackendError("Mem0's reply holds no list of memories.")
    return found


def with_results(reply: Any, found: list[Row]) -> Any:
    return {**reply, "results": found} if isinstance(reply, Mapping) else found


def read(row: Row) -> MemoryRecord:
    text = row["memory"] if "memory" in row else (row.get("data") or {}).get("memory")
    if not row.get("id") or not isinstance(text, str):
        raise BackendError(f"Mem0 gave a memory without an id or a text ({row.get('id')!r}).")
    fields: dict[str, Any] = {
        "role": row.get("role") or row.get("attributed_to"),
        "author": row.get("actor_id"),
    }
    with suppress(InvalidInputError):
        fields["created_at"] = as_utc(row.get("updated_at") or row.get("created_at"))
    if ours := notes(row):
        # Mem0 keeps the metadata when the text is replaced.
        names = _LASTING + (_OF_THE_TEXT if ours.get("crc") == _crc(text) else ())
        with suppress(InvalidInputError, TypeError):
            kept = {name: ours[name] for name in names if name in ours}
            return MemoryRecord(str(row["id"]), text, **fields | kept)
    return MemoryRecord(str(row["id"]), text, **fields)


def notes(row: Row) -> dict[str, Any]:
    """What the guard keeps in the row's metadata."""
    if stored := (row.get("metadata") or {}).get(OURS):
        with suppress(TypeError, ValueError):
            return dict(json.loads(stored))
    return {}


def metadata(memory: MemoryRecord) -> dict[str, str]:
    """One string, since some of Mem0's vector stores refuse nested values."""
    fields = {**extra_fields(memory), "role": memory.role, "crc": _crc(memory.text)}
    return {OURS: json.dumps(fields, ensure_ascii=False)}


def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
