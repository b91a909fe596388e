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

_SPACE = re.compile(r"(?:\s|(?://|#).*|/\*(?s:.*?)\*/)*+")
_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|(?P<milliseconds>\d{12,13})")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\.")
# The parser reads GMT+2 as POSIX does, west of Greenwich. JavaScript adds the zone's name.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?([+-][\d:]+)(?: \(.*\))?", re.IGNORECASE)
_FENCED = re.compile(r"(\s*+(?:.*:\s*+)?)(`{3,}|~{3,}).*(\n(?s:.*)\n)\2\s*")


def read_json(path: Path) -> Any:
    """The one JSON value in the file."""
    values = json_values(unfenced(read_text(path)), path)
    if len(values) != 1:
        raise InvalidInputError(f"{path} holds {len(values)} JSON values, not one.")
    return values[0][1]


def unfenced(text: str) -> str:
    """What a Markdown fence around the whole text holds, as a chat gives it, on the same lines."""
    found = _FENCED.fullmatch(text)
    if not found or f"\n{found[2]}" in found[3]:
        return text
    return "\n" * found[1].count("\n") + found[3]


def json_values(text: str, path: Path) -> list[tuple[int, Any]]:
    """Each JSON value, with the number of the line on which it starts. Comments may part them."""
    decoder = json.JSONDecoder(strict=False)
    values, line, counted, end = [], 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            why = error.msg
            if text.startswith(("{'", "[{'", "['"), start):
                why = "this is Python's repr: save it with json.dump"
            elif text.startswith(("//", "/*", "#"), error.pos):
                why = "a comment cannot stand inside a value"
            elif error.pos == start:
                why = "keep the JSON alone, or save a list of lines as .txt or .md"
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
        plain = _NAMED_OFFSET.sub(r" \1", text)
        is_dotted = bool(_DOTTED.match(text))
        first = _parse(plain, 2000, 1, dayfirst=is_dotted)
        orders = [{"dayfirst": not _YEAR_FIRST.match(text)}, {"yearfirst": True}]
        others = {_parse(plain, 2000, 1, **order) for order in orders if not is_dotted} - {first}
        # The parser fills in what is missing, so two defaults show whether anything was.
        whole = first == _parse(plain, 2004, 3, dayfirst=is_dotted)
    except (ValueError, OverflowError):
        whole = False
    if not whole:
        raise InvalidInputError(f"{text[:60]!r} is not a whole date, such as 2026-03-02.")
    if others:
        raise InvalidInputError(
            f"The date {text!r} is ambiguous: write {first:%Y-%m-%d} or {max(others):%Y-%m-%d}."
        )
    return as_utc(first)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any bad input that is found inside."""
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{place}: {error}") from None


def _parse(text: str, year: int, month_and_day: int, **order: bool) -> datetime:
    default = datetime(year, month_and_day, month_and_day, tzinfo=UTC)
    moment: datetime = parser.parse(text, default=default, tzinfos=_zone, **order)
    return moment


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise ValueError("A zone's short name, such as CST, can mean several offsets.")
    return offset or 0
