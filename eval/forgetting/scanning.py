"""Looks for canaries in the bytes of files."""

import json
import sqlite3
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

_SCAN = """
import json, pathlib, sys
folder, found = pathlib.Path(sys.argv[1]), {}
for path in filter(pathlib.Path.is_file, folder.rglob("*")):
    data = path.read_bytes().lower()
    if held := [word for word in sys.argv[2:] if word.lower().encode() in data]:
        found[str(path.relative_to(folder))] = held
print(json.dumps(found))
"""


def files_holding(folder: Path, canaries: Iterable[str]) -> dict[str, list[str]]:
    """By file, the canaries in it. A new process reads them, so that no cache can hide one."""
    command = [sys.executable, "-I", "-S", "-c", _SCAN, str(folder), *canaries]
    found: dict[str, list[str]] = json.loads(subprocess.check_output(command))
    return found


@contextmanager
def careless_sqlite() -> Iterator[None]:
    """Turn `secure_delete` off. Some builds have it on, which hides what others leave behind."""
    connect = sqlite3.connect

    def careless(*args: Any, **kwargs: Any) -> sqlite3.Connection:
        connection: sqlite3.Connection = connect(*args, **kwargs)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    with patch("sqlite3.connect", careless), patch("sqlite3.dbapi2.connect", careless):
        yield
