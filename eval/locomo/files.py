"""Files that survive a kill, and the prompts."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from meclear_guard.errors import ConflictError, InvalidInputError
from meclear_guard.extras import require

_PROMPTS = Path(__file__).parents[2] / "prompts"
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


@cache
def prompt(name: str) -> str:
    return (_PROMPTS / f"{name}.txt").read_text("utf-8-sig").strip()


def digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def write_whole(path: Path, content: bytes, *, flush: bool = True) -> None:
    """The file appears by one rename, so it is whole. With `flush` it outlives a power cut too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        if flush:
            file.flush()
            os.fsync(file.fileno())
    draft.replace(path)


def write_json(path: Path, value: Any, *, flush: bool = True) -> None:
    write_whole(path, json.dumps(value, indent=1, allow_nan=False).encode() + b"\n", flush=flush)


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise InvalidInputError(f"{path} is damaged. Delete it, and run again.")
    return value


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    for row in rows:
        cells = (row.get(column) for column in columns)
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell
            for cell in cells
        )
    write_whole(path, text.getvalue().encode(errors="replace"))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    filelock = require("filelock", "local")
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise ConflictError(f"Another run is using {folder}.") from None
    except OSError as error:
        raise InvalidInputError(f"Cannot write to {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
