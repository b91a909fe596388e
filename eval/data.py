"""Finds the benchmark data, which is licensed apart and never kept in the repository."""

import json
import os
from pathlib import Path
from typing import Any

from meclear_guard.errors import InvalidInputError


def data_file(name: str, folder: Path | None = None) -> Path:
    """The file `name` in `folder`, else in the folder that `MECLEAR_DATA` names."""
    place = folder or os.environ.get("MECLEAR_DATA")
    if not place:
        raise InvalidInputError(f"Pass --data, or set MECLEAR_DATA, to the folder with {name}.")
    path = Path(place) / name
    if not path.is_file():
        raise InvalidInputError(f"{path} does not exist.")
    return path


def read_rows(path: Path) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file."""
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                rows.append(json.loads(line))
        except ValueError as error:
            raise InvalidInputError(f"{path}, line {number}, is not JSON: {error}") from None
    return rows
