"""The durable record of model calls, which all stages and methods of a run share."""

import json
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from eval.locomo.files import digest
from meclear_guard.errors import InvalidInputError, ModelError


class CallFailed(ModelError):
    """A call failed even when retried. It is not recorded, so the next run makes it again."""


class Calls:
    """Each finished call is committed before anyone sees its reply."""

    def __init__(self, path: Path | None) -> None:
        self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        self._lock = threading.Lock()
        self._making: dict[str, threading.Lock] = {}
        self.made = 0
        try:
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS calls (key TEXT PRIMARY KEY, role TEXT, reply TEXT)"
            )
        except sqlite3.DatabaseError as error:
            self.close()
            raise InvalidInputError(f"{path} is not a record of calls: {error}.") from None

    def once(self, role: str, request: Any, make: Callable[[], Any]) -> Any:
        """The recorded reply to `request`, else that of `make`. Both must be JSON."""
        key = digest([role, request])
        with self._making.setdefault(key, threading.Lock()):
            with self._lock:
                row = self._db.execute("SELECT reply FROM calls WHERE key = ?", [key]).fetchone()
            if row:
                return json.loads(row[0])
            reply = make()
            with self._lock, self._db:
                self._db.execute(
                    "INSERT INTO calls VALUES (?, ?, ?)", [key, role, json.dumps(reply)]
                )
                self.made += 1
            return reply

    def close(self) -> None:
        self._db.close()
