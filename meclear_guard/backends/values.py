"""Reads memories out of the values that apps keep in a store, and writes values like them."""

import json
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeAlias

from langgraph.store.base import Item

from meclear_guard.errors import BackendError, GuardWarning, InvalidInputError
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, as_utc, check_memories, extra_fields
from meclear_guard.text.cuts import Edit, cut, parts
from meclear_guard.text.words import carries, content_words, tokens

TextReader: TypeAlias = Callable[[dict[str, Any]], str]

_OURS = "meclear"
_TEXT_FIELDS = ("content", "text", "memory", "data", "fact")
_RECORD_FIELDS = MemoryRecord.__dataclass_fields__.keys() - {"id", "text"}
# A list of servers has ids and memory too. Mem0's rows have a mark, or only Mem0's fields.
_MEM0_MARKS = {"hash", "user_id", "agent_id", "run_id"}
_MEM0_FIELDS = {
    *("id", "memory", "score", "role", "categories", "metadata", "created_at", "updated_at")
}


def read_value(
    key: str, value: dict[str, Any], changed: datetime | None, text: TextReader | None
) -> MemoryRecord:
    """The memory that a store holds under `key`."""
    ours = value.get(_OURS)
    if isinstance(ours, dict):
        fields = {name: ours[name] for name in _RECORD_FIELDS & ours.keys()}
        rest = {name: part for name, part in value.items() if name != _OURS}
        return MemoryRecord(key, _default_text(key, rest), **{"created_at": changed, **fields})
    with suppress(InvalidInputError):
        changed = as_utc(value.get("created_at")) or changed
    found = _default_text(key, value) if text is None else _custom_text(key, value, text)
    return MemoryRecord(key, found, changed, value.get("role"))


def read_anyway(
    key: str, value: dict[str, Any], changed: datetime | None, text: TextReader | None
) -> MemoryRecord:
    """`read_value` for what the app reads itself, which one odd value must not stop."""
    try:
        return read_value(key, value, changed, text)
    except BackendError as error:
        carry_on("reading a value as JSON", error)
        return read_value(key, value, changed, value_as_json)


def write_value(
    memory: MemoryRecord, like: dict[str, Any], path: tuple[str, ...]
) -> dict[str, Any]:
    """A value with its text where the app's own code will look for it."""
    value: Any = memory.text
    for name in reversed(path):
        value = {name: value}
    kind = {"kind": like["kind"]} if "kind" in like else {}  # LangMem's manager needs it.
    return {**kind, **value, _OURS: extra_fields(memory)}


def rewritten(value: dict[str, Any], old: str, new: str) -> dict[str, Any] | None:
    """The value with `new` where it had the text `old`, or `None` if its shape cannot say that."""
    ours = {name: part for name, part in value.items() if name == _OURS}
    own = {name: part for name, part in value.items() if name != _OURS}
    if (found := _replaced(own, old, new)) != own:
        gone = " ".join(
            word for word in tokens(old) if not content_words(word) <= content_words(new)
        )
        return dict(_without_echoes(found, gone, new) | ours)
    # The app's `text=` made the text of several fields, so those that are gone from it are emptied.
    strings = {name: part for name, part in own.items() if isinstance(part, str) and part in old}
    emptied = {name: "" for name, part in strings.items() if part not in new}
    return value | emptied if 0 < len(emptied) < len(strings) else None


def _without_echoes(value: Any, gone: str, text: str) -> Any:
    """Prose beside the text, such as where it was learnt, tends to say the same again."""
    if isinstance(value, dict) and value_as_json(value) != text:
        return {name: _without_echoes(part, gone, text) for name, part in value.items()}
    if not isinstance(value, str) or value == text or " " not in value:
        return value
    return cut(value, [Edit(*span) for span in parts(value) if carries(value[slice(*span)], gone)])


def _replaced(value: Any, old: str, new: str) -> Any:
    if not isinstance(value, dict):
        return new if value == old else value
    if old.startswith("{") and value_as_json(value) == old:
        return json.loads(new)
    return {name: _replaced(part, old, new) for name, part in value.items()}


def path_to(text: str, value: Any) -> tuple[str, ...] | None:
    """The keys that lead to `text` in `value`."""
    if value == text:
        return ()
    for name, part in value.items() if isinstance(value, dict) else ():
        if (rest := path_to(text, part)) is not None:
            return (name, *rest)
    return None


def read_rows(found: Any, text: TextReader | None = None) -> list[MemoryRecord]:
    """The memories in tools' results, if they are LangMem's or Mem0's.

    A key names one memory, so the same key in a second namespace is left alone.
    """
    homes: dict[str, Any] = {}
    return [
        memory
        for row in _rows(found)
        if ("namespace" in row or _MEM0_MARKS & row.keys() or row.keys() <= _MEM0_FIELDS)
        and (memory := _read_row(row, text))
        and homes.setdefault(memory.id, row.get("namespace")) == row.get("namespace")
    ]


def _rows(found: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(found, list):
        for part in found:
            yield from _rows(part)
    elif isinstance(found, Mapping):
        yield from _rows(found["results"]) if "results" in found else [found]


def _read_row(row: Mapping[str, Any], text: TextReader | None) -> MemoryRecord | None:
    created = None
    with suppress(InvalidInputError):
        created = as_utc(row.get("updated_at") or row.get("created_at"))
    match row:
        case {"namespace": list() | tuple(), "key": str(key), "value": dict(value)} if key:
            return read_anyway(key, value, created, text)
        case {"id": str(id), "memory": str(memory)} if id and "namespace" not in row:
            return MemoryRecord(id, memory, created, row.get("role"))
    return None


def as_records(given: Any, text: TextReader | None = None) -> tuple[MemoryRecord, ...]:
    """Records from whatever a search returned: records, a store's items or Mem0's results."""
    records: list[Any] = []
    for row in given.get("results", [given]) if isinstance(given, Mapping) else given:
        if isinstance(row, Item):
            records.append(read_value(row.key, row.value, row.updated_at, text))
        else:
            records += [_read_row(one, text) or one for one in _rows(row)] or [row]
    return check_memories(records)


def _custom_text(key: str, value: dict[str, Any], text: TextReader) -> str:
    try:
        found = text(value)
    except Exception as error:
        raise BackendError(f"text= raised {type(error).__name__} on the memory {key!r}.") from error
    if not isinstance(found, str):
        raise BackendError(f"text= gave {type(found).__name__} for the memory {key!r}.")
    return found


def _default_text(key: str, value: dict[str, Any]) -> str:
    if (found := _find_text(value)) is not None:
        return found
    warnings.warn(
        f"The memory {key!r} has no text field that the guard knows, so it is read as JSON. "
        "Pass text= to MemoryGuard.",
        GuardWarning,
        stacklevel=2,
    )
    return value_as_json(value)


def _find_text(value: dict[str, Any]) -> str | None:
    for name in _TEXT_FIELDS:
        part = value.get(name)
        if isinstance(part, str):
            return part
        if isinstance(part, dict):  # LangMem's manager, or its tool with a schema
            return _find_text(part) or value_as_json(part)
    match [part for name, part in value.items() if name != "kind"]:
        case [str(only)]:
            return only
        case [dict(only)]:
            return _find_text(only)
    return None


def value_as_json(value: dict[str, Any]) -> str:
    # Sorted, since PostgreSQL reorders keys and the text names the version.
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
