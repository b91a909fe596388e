"""Reads memories out of the values that apps keep in a store, and writes values like them."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeAlias

from langgraph.store.base import Item

from meclear_guard.errors import BackendError, InvalidInputError
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, as_utc, check_memories, extra_fields
from meclear_guard.text.cuts import Edit, cut, parts
from meclear_guard.text.fields import fields

TextReader: TypeAlias = Callable[[dict[str, Any]], str]

_OURS = "meclear"
_ABOUT = (_OURS, "kind", "role", "created_at")
_BESIDE = "meclear:fields"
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
        known = {name: ours[name] for name in _RECORD_FIELDS & ours.keys()}
        rest = {name: part for name, part in value.items() if name != _OURS}
        return MemoryRecord(key, _default_text(rest), **{"created_at": changed, **known})
    with suppress(InvalidInputError):
        changed = as_utc(value.get("created_at")) or changed
    found = _default_text(value) if text is None else _custom_text(key, value, text)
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


def beside(value: dict[str, Any], memory: MemoryRecord) -> MemoryRecord | None:
    """The fields that the memory's text leaves out, as JSON: a second version under its id.

    They may state a claim too, as "city" or "context" does. Only corrections read and cut them.
    """
    path = path_to(memory.text, value)
    rest = {} if path == () else _without(_own(value), path)
    return replace(memory, text=value_as_json(rest), channel=_BESIDE) if rest else None


def is_beside(memory: MemoryRecord) -> bool:
    return memory.channel == _BESIDE


def is_ours(value: dict[str, Any]) -> bool:
    return _OURS in value


def _own(value: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in value.items() if name not in _ABOUT}


def with_text(value: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """The value with `new` where it has the text `old`."""
    path = path_to(old, value)
    if path is None:
        # The app's `text=` made the text of several fields, and each loses what is gone from it.
        return {
            name: cut(part, [Edit(a, b) for a, b in parts(part) if part[a:b] not in new])
            if isinstance(part, str) and part in old
            else part
            for name, part in value.items()
        }
    is_string = isinstance(_at(value, path), str)
    return dict(about(value) | _placed(value, path, new if is_string else json.loads(new or "{}")))


def with_beside(value: dict[str, Any], text: str, new: str) -> dict[str, Any]:
    """The value with the fields in `new` beside its text."""
    path, rest = path_to(text, value), about(value) | json.loads(new or "{}")
    return dict(_placed(rest, path, _at(value, path)) if path else rest)


def comparable(value: dict[str, Any], memory: MemoryRecord, like: MemoryRecord) -> str:
    """The part of the value that corresponds to `like`, an earlier version of `memory`."""
    path = path_to(memory.text, value)
    if is_beside(like):
        return value_as_json(_without(_own(value), path))
    # A profile that has only one string left is read as that string.
    if path and fields(like.text) and not fields(memory.text):
        return value_as_json(_at(value, path[:-1]))
    return memory.text


def path_to(text: str, value: Any) -> tuple[str, ...] | None:
    """The keys that lead to `text` in `value`: to a string, or to an object that it spells."""
    if not isinstance(value, dict):
        return () if isinstance(value, str) and value == text else None
    if text.startswith("{") and text in (
        value_as_json(value),
        value_as_json(_without(value, (_OURS,))),
    ):
        return ()
    for name in sorted(value, key=lambda name: name not in _TEXT_FIELDS):
        if name != _OURS and (rest := path_to(text, value[name])) is not None:
            return (name, *rest)
    return None


def about(value: dict[str, Any]) -> dict[str, Any]:
    """The fields that say only when, by whom and in which shape it was written."""
    return {name: part for name, part in value.items() if name in _ABOUT}


def _at(value: Any, path: tuple[str, ...]) -> Any:
    return _at(value[path[0]], path[1:]) if path else value


def _placed(value: Any, path: tuple[str, ...], new: Any) -> Any:
    return value | {path[0]: _placed(value.get(path[0]) or {}, path[1:], new)} if path else new


def _without(value: dict[str, Any], path: tuple[str, ...] | None) -> dict[str, Any]:
    if not path or path[0] not in value:
        return value
    rest = {name: part for name, part in value.items() if name != path[0]}
    inner = _without(value[path[0]], path[1:]) if path[1:] else None
    return rest | {path[0]: inner} if inner else rest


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


def _default_text(value: dict[str, Any]) -> str:
    found = _find_text(value)
    return value_as_json(value) if found is None else found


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
