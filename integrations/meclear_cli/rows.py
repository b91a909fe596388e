"""Reads a memory from a file: a row in the library's words, or one that Mem0 gave."""

import re
import unicodedata
from typing import Any

from pydantic.alias_generators import to_snake

from meclear_cli.files import read_date
from meclear_guard import InvalidInputError, MemoryRecord

FIELDS = tuple(MemoryRecord.__dataclass_fields__)
STATE_FIELDS = ("state", "holds", "findings", "links", "shown", "correction")
OWNERS = ("scope", "user_id", "user", "owner", "agent_id", "run_id", "app_id")

_DATES = ("created_at", "valid_from", "valid_to")
_MEM0_DATES = ("created_at", "updated_at", "expiration_date")
_TEXTS = ("text", "memory", "content", "fact")
_LISTS = ("results", "memories", "items", "facts", "rows", "data")
_SYNONYMS = {"purpose": "purposes", "status": "state", "userid": "user_id"}


def listed(value: Any) -> str | None:
    """The key under which a wrapper, such as `{"memories": [...]}`, has its rows."""
    names = {_name(key): key for key in value} if isinstance(value, dict) else {}
    if any(isinstance(value[names[name]], str) for name in _TEXTS if name in names):
        return None
    keys = (names[name] for name in _LISTS if name in names)
    return next((key for key in keys if isinstance(value[key], list) or listed(value[key])), None)


def tidied(row: Any) -> dict[str, Any]:
    """The row with its fields' usual names. Its text is under `text`, or Mem0's `memory`."""
    if isinstance(row, str):
        return {"text": row}
    if not isinstance(row, dict):
        raise InvalidInputError("expected a string or a JSON object.")
    named: dict[str, Any] = {}
    for key, value in row.items():
        if value is not None and named.setdefault(_name(key), value) != value:
            raise InvalidInputError(f"{_name(key)} is given twice, the second time as {key!r}.")
    first = next((name for name in _TEXTS if name in named), "text")
    if first == "text":
        named |= {"memory (beside text)": named.pop("memory")} if "memory" in named else {}
    elif first != "memory":
        named["text"] = named.pop(first)
    return named


def read_row(row: dict[str, Any]) -> dict[str, Any]:
    """A tidied row with real dates, lists, and a known role and state."""
    name = "memory" if "memory" in row else "text"
    if "correction" not in row and not (isinstance(row.get(name), str) and row[name].strip()):
        has = "" if name in row else f" The row has {', '.join(list(row)[:10]) or 'no field'}."
        raise InvalidInputError(f"{name} must be a non-empty string.{has}")
    if name == "memory":
        row = _from_mem0(row) | {key: row[key] for key in ("purposes", *STATE_FIELDS) if key in row}
    role = _tidy(row.get("role")) or "unknown"
    # Screening trusts by role, so a misspelt "tool" must not pass as unknown.
    if role != "unknown" and MemoryRecord("-", "", role=role).role == "unknown":
        raise InvalidInputError(
            f"{role[:40]!r} is no role. Use user, assistant, tool, document, system or unknown."
        )
    purposes = row.get("purposes")
    if isinstance(purposes, str):
        purposes = [one.strip() for one in re.split("[,;]", purposes) if one.strip()]
    return row | {
        **{name: read_date(row.get(name)) for name in _DATES},
        "role": role,
        "state": _tidy(row.get("state")),
        "purposes": _as_list(purposes),
        "derived_from": _as_list(row.get("derived_from")),
    }


def _from_mem0(row: dict[str, Any]) -> dict[str, Any]:
    """As the guard reads a live Mem0: an update dates the text, and `metadata` has its notes."""
    from meclear_mem0.rows import read

    dates = {name: read_date(row.get(name)) for name in _MEM0_DATES}
    memory = read(row | dates | {"id": "-", "role": _tidy(row.get("role"))})
    own = {name: row[name] for name in FIELDS if name in row and name not in ("role", *dates)}
    ends = memory.valid_to or dates["expiration_date"]
    return vars(memory) | {"id": None, "valid_to": ends} | own


def _name(key: str) -> str:
    name = to_snake("_".join(key.split()))
    return _SYNONYMS.get(name, name)


def _as_list(names: Any) -> list[Any]:
    return list(names) if isinstance(names, list | tuple) else [names] * (names not in (None, ""))


def _tidy(word: object) -> str:
    return unicodedata.normalize("NFKC", str(word or "")).strip(" .\t").lower()
