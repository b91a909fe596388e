"""Reads a file of memories, in whatever shape people have it. It needs no guard and no ledger."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from meclear_cli.files import json_values, located, read_date, unfenced
from meclear_cli.notes import in_context, read_notes
from meclear_cli.rows import FIELDS, OWNERS, STATE_FIELDS, listed, read_row, tidied
from meclear_guard import GuardWarning, InvalidInputError
from meclear_guard.integration import read_value
from meclear_server.files import read_text

_MARKDOWN = (".md", ".markdown", ".mdc")
_JSON = re.compile(r"""^\s*(?:\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:[{"']|\]\s*$|$))""", re.MULTILINE)
_CODE = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
_LISTS = re.compile(r"^\s*[-*+] ", re.MULTILINE)
_PAGING = {"count", "next", "previous"}
_MEM0S_OWN = {"hash", "score", "updated_at", "expiration_date", "attributed_to", "actor_id"}


class FileRow(NamedTuple):
    """`fields` is a row for `import_memories`, and `owner` the scope that the file gives it."""

    place: str
    owner: str | None
    fields: dict[str, Any]


@dataclass
class MemoryFile:
    """`remarks` tell the user what was left out or read in a way that they may not expect."""

    rows: list[FileRow] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_memories(path: Path, scope: str | None = None) -> MemoryFile:
    """Every row of the file. `scope` only says which label of a store's namespace is the owner."""
    text, found = unfenced(read_text(path)), MemoryFile()
    if _is_json(path, text):
        _read_json(path, text, scope, found)
    else:
        notes = read_notes(text, wrapped=path.suffix.lower() in _MARKDOWN)
        for line, note in in_context(notes):
            found.rows.append(FileRow(f"{path}, line {line}", None, {"text": note}))
        if len(headings := {note.heading for note in notes}) == 1 and notes[0].heading:
            found.remarks.append(f"Leaving out the heading {headings.pop()!r}.")
    if not found.rows:
        raise InvalidInputError(f"{path} holds no memories.")
    return found


def _is_json(path: Path, text: str) -> bool:
    """Broken JSON must not pass as a list of lines. Only notes with a list may quote some."""
    if path.suffix.lower() not in (*_MARKDOWN, ".txt", ""):
        return True
    return bool(_JSON.search(_CODE.sub("", text) if _LISTS.search(text) else text))


def _read_json(path: Path, text: str, scope: str | None, found: MemoryFile) -> None:
    dropped: set[str] = set()
    from_mem0 = []
    for line, value in json_values(text, path):
        with located(f"{path}, line {line}"):
            rows = list(_unwrapped(value, {}, 3))
        for row in rows:
            is_alone = len(rows) == 1 and row is value
            place = f"{path}, line {line}" if is_alone else f"{path}, row {len(found.rows) + 1}"
            with located(place):
                given = tidied(row)
                if isinstance(given.get("value"), dict) and "key" in given:
                    given = _from_item(given, scope)
                found.rows.append(FileRow(place, _owner(given), read_row(given)))
            known = {*FIELDS, *STATE_FIELDS, *OWNERS}
            if "memory" in given:
                from_mem0.append(found.rows[-1].fields)
                known |= {"memory", "metadata", *_MEM0S_OWN}
                if isinstance(metadata := given.get("metadata"), dict):
                    dropped |= {f"metadata.{name}" for name in metadata if name != "meclear"}
            dropped |= {name for name in given.keys() - known if given[name] not in (None, [], {})}
        if listed(value) and value.get("next"):
            found.remarks.append(f"{path} ends before the last page: its `next` is set.")
    # Mem0's row still names a source that has since been deleted.
    ids = {str(row.fields.get("id")) for row in found.rows}
    for fields in from_mem0:
        fields["derived_from"] = [id for id in fields["derived_from"] if id in ids]
    if dropped:
        names = ", ".join(sorted(dropped)[:10])
        found.remarks.append(f"Leaving out fields that a memory lacks: {names}")


def _unwrapped(value: Any, shared: dict[str, Any], depth: int) -> Iterator[Any]:
    """The rows in lists and wrappers. What a wrapper says, such as the user, holds for each."""
    if depth and (name := listed(value)):
        rest = {k: v for k, v in value.items() if k not in (name, "id", *_PAGING)}
        yield from _unwrapped(value[name], shared | tidied(rest), depth)
    elif depth and isinstance(value, list):
        for one in value:
            yield from _unwrapped(one, shared, depth - 1)
    else:
        yield shared | tidied(value) if shared else value


def _from_item(item: dict[str, Any], scope: str | None) -> dict[str, Any]:
    """A LangGraph store's item, as the guard reads it from the store."""
    value, namespace = item.pop("value"), item.pop("namespace", None) or item.pop("prefix", [])
    changed = read_date(item.pop("updated_at", None) or item.get("created_at"))
    with warnings.catch_warnings(action="ignore", category=GuardWarning):
        memory = read_value(str(item.pop("key")), value, changed, None)
    labels = [unquote(str(one)) for one in _labels(namespace)]
    if len(labels) == 2 and labels[0] == "memories":
        scope = labels[1]
    elif scope not in labels:
        scope = "/".join(labels)
    unread = {
        f"value.{name}": True
        for name, part in value.items()
        if name not in ("kind", "meclear", "role", "created_at")
        and not (part == memory.text or isinstance(part, dict) or memory.text.startswith("{"))
    }
    return item | unread | vars(memory) | {"scope": scope or item.get("scope")}


def _labels(namespace: Any) -> list[Any]:
    return namespace if isinstance(namespace, list) else str(namespace).split(".")


def _owner(row: dict[str, Any]) -> str | None:
    metadata = row.get("metadata")
    named = (tidied(metadata) if isinstance(metadata, dict) else {}).get("user_id")
    owners = [*map(row.get, OWNERS), named]
    return next((str(one) for one in owners if one not in (None, "")), None)
