"""What the processes were told, kept apart from all that is made to fail."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Call:
    """One call of the guard. `ended` is `None` if its process was killed in it."""

    kind: str
    scope: str
    facts: dict[str, Any]
    began: float
    ended: float | None = None
    error: str | None = None

    @property
    def acknowledged(self) -> bool:
        return self.ended is not None and self.error is None


@dataclass(frozen=True)
class Journal:
    """Each line is one append, so processes can share the file and a kill tears none."""

    path: Path

    @contextmanager
    def call(self, kind: str, scope: str, **facts: Any) -> Iterator[dict[str, Any]]:
        """Note the call before it is made, and again with the facts that the caller adds."""
        call = Call(kind, scope, facts, time.monotonic())
        self._append(call)
        try:
            yield facts
        except Exception as error:
            call.error = type(error).__name__
            raise
        finally:
            call.ended = time.monotonic()
            self._append(call)

    def calls(self) -> list[Call]:
        lines = self.path.read_text().split("\n")[:-1] if self.path.exists() else []
        calls = (Call(**json.loads(line)) for line in lines)
        return list({(call.kind, call.began): call for call in calls}.values())

    def close(self) -> None:
        """Tell the processes to stop. A shared lock would not do, since they may die in it."""
        self.path.with_suffix(".closed").touch()

    @property
    def is_closed(self) -> bool:
        return self.path.with_suffix(".closed").exists()

    def _append(self, call: Call) -> None:
        file = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(file, f"{json.dumps(vars(call))}\n".encode())
        os.close(file)
