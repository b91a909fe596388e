"""Reads JSON, JSON Lines and dates as people really save them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dateutil import parser

from meclear_guard import InvalidInputError
from meclear_guard.integration import as_utc
from meclear_server.files import read_text

_SPACE = re.compile(r"\s*")
_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|(?P<milliseconds>\d{12,13})")
_YEAR_FIRST = re.compile(r"\d{4}\D")


def read_json(path: Path) -> Any:
    """The one JSON value in the file."""
    values = read_json_values(path)
    if len(values) != 1:
        raise InvalidInputError(f"{path} holds {len(values)} JSON values, not one.")
    return values[0][1]


def read_json_values(path: Path) -> list[tuple[int, Any]]:
    """Each JSON value in the file, with the number of the line on which it starts."""
    text, decoder = read_text(path), json.JSONDecoder(strict=False)
    values, line, counted, end = [], 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            printed = text.startswith(("{'", "[{'"), start)
            why = "this is Python's repr: save it with json.dump" if printed else error.msg
            raise InvalidInputError(
                f"{path}, line {line}: not valid JSON at line {error.lineno}, "
                f"column {error.colno} ({why})."
            ) from None
        except (RecursionError, ValueError):
            raise InvalidInputError(
                f"{path}, line {line}: a value is too deeply nested or too long."
            ) from None
        values.append((line, value))
    return values


def read_date(value: object) -> datetime | None:
    """Read a time in any common spelling. No zone means UTC, and nothing is guessed."""
    if value is None or not (text := str(value).strip()):
        return None
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if epoch["milliseconds"] else 1), UTC)
    try:
        return as_utc(text)
    except InvalidInputError:
        pass
    try:
        day_first = not _YEAR_FIRST.match(text)
        first, second = _parse(text, False, 2000, 1), _parse(text, day_first, 2000, 1)
        # The parser fills in what is missing, so two defaults show whether anything was.
        whole = first == _parse(text, False, 2004, 3)
    except (ValueError, OverflowError):
        whole = False
    if not whole:
        raise InvalidInputError(f"{text[:60]!r} is not a whole date, such as 2026-03-02.")
    if first != second:
        raise InvalidInputError(
            f"The date {text!r} is ambiguous: write {first:%Y-%m-%d} or {second:%Y-%m-%d}."
        )
    return as_utc(first)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any bad input that is found inside."""
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{place}: {error}") from None


def _parse(text: str, day_first: bool, year: int, month_and_day: int) -> datetime:
    default = datetime(year, month_and_day, month_and_day, tzinfo=UTC)
    moment: datetime = parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
    return moment


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise ValueError("A zone's short name, such as CST, can mean several offsets.")
    return offset or 0
