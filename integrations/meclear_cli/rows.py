"""Reads a memory from a file: a row in the library's words, or one that Mem0 gave."""

import unicodedata
from typing import Any

from meclear_cli.files import read_date
from meclear_guard import InvalidInputError, MemoryRecord

FIELDS = tuple(MemoryRecord.__dataclass_fields__)

_DATES = ("created_at", "valid_from", "valid_to")
_MEM0_DATES = ("created_at", "updated_at", "expiration_date")


def is_mem0(row: dict[str, Any]) -> bool:
    return "memory" in row and row.get("text") is None


def read_row(row: dict[str, Any]) -> dict[str, Any]:
    """The row with real dates and a known role. Of Mem0's, only a record's fields are left."""
    if is_mem0(row):
        return _from_mem0(row)
    role = _tidy(row.get("role")) or "unknown"
    # Screening trusts by role, so a misspelt "tool" must not pass as unknown.
    if role != "unknown" and MemoryRecord("-", "", role=role).role == "unknown":
        raise InvalidInputError(
            f"{role[:40]!r} is no role. Use user, assistant, tool, document, system or unknown."
        )
    return row | {name: read_date(row.get(name)) for name in _DATES} | {"role": role}


def _from_mem0(row: dict[str, Any]) -> dict[str, Any]:
    """As the guard reads a live Mem0: an update dates the text, and `metadata` has its notes."""
    from meclear_mem0.rows import read

    if not isinstance(row["memory"], str):
        raise InvalidInputError("memory must be a string.")
    dates = {name: read_date(row.get(name)) for name in _MEM0_DATES}
    memory = read(row | dates | {"id": "-", "role": _tidy(row.get("role"))})
    ends = memory.valid_to or dates["expiration_date"]
    lists = {"derived_from": list(memory.derived_from), "purposes": list(memory.purposes)}
    return vars(memory) | lists | {"id": row.get("id"), "valid_to": ends}


def _tidy(role: object) -> str:
    return unicodedata.normalize("NFKC", str(role or "")).strip(" .\t").lower()
