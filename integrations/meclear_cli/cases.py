"""Reads the file of `meclear-guard diagnose`, whose fields are the arguments of `diagnose`."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from meclear_cli.files import located, read_json
from meclear_cli.rows import FIELDS, listed, read_row, tidied
from meclear_guard import InvalidInputError, MemoryRecord
from meclear_guard.integration import check_text

_REQUIRED = ("question", "memories", "wrong_answer")
_OPTIONAL = ("correction", "reference", "judge", "method", "max_replays", "timeout", "seed")


def read_case(path: Path) -> dict[str, Any]:
    given = read_json(path)
    with located(str(path)):
        case = _fields(given, _REQUIRED, _OPTIONAL)
        rows = case["memories"]
        rows = rows[name] if (name := listed(rows)) else rows
        if not isinstance(rows, list):
            raise InvalidInputError("memories must be a list.")
        # A case may come from someone else, who must not say where the user's key is sent.
        if case.get("judge") not in (None, "words", "local"):
            raise InvalidInputError('judge must be "words" or "local". Name a model with --judge.')
        case["memories"] = [_memory(n, row) for n, row in enumerate(rows, 1)]
        for name in ("wrong_answer", "correction", "reference"):
            if type(case.get(name)) in (int, float):
                case[name] = str(case[name])
    return case


def _memory(number: int, row: Any) -> MemoryRecord:
    with located(f"memory {number}"):
        given = read_row(tidied(row))
        fields = {name: given[name] for name in FIELDS if given.get(name) not in (None, "")}
        check_text(fields.get("text"), "text")
        for name in ("derived_from", "purposes"):
            fields[name] = map(str, fields[name])
        return MemoryRecord(**{**fields, "id": str(fields.get("id", number))})


def _fields(given: Any, required: Collection[str], optional: Collection[str]) -> dict[str, Any]:
    """An optional field that was left blank counts as left out."""
    if not isinstance(given, dict):
        raise InvalidInputError(f"expected an object with {', '.join(required)}.")
    known = list(dict.fromkeys([*required, *optional]))
    for name in given:
        if name not in known:
            raise InvalidInputError(f"unknown field {name!r}. The fields are {', '.join(known)}.")
    for name in required:
        if given.get(name) is None:
            raise InvalidInputError(f"the field {name!r} is missing.")
    return {name: v for name, v in given.items() if name in required or v not in (None, "")}
