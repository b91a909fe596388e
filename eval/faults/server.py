"""A PostgreSQL server of the run's own, which it is free to crash and to starve of disk."""

import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import Any, Self

NO_PROGRAMS = "MECLEAR_TEST_POSTGRES_BIN names no PostgreSQL; `. .ci/postgres` installs one"


def programs() -> str | None:
    return os.environ.get("MECLEAR_TEST_POSTGRES_BIN") or None


class Server:
    def __init__(self, folder: Path) -> None:
        self._data = folder / "postgres"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        # PostgreSQL refuses to run as root.
        self._owner: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}

    def __enter__(self) -> Self:
        self._data.mkdir()
        if self._owner:
            self._data.parent.chmod(0o711)
            shutil.chown(self._data, "nobody")
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()

    def start(self) -> None:
        """It does nothing to a server that is running."""
        if self._run("pg_ctl", "status", check=False):
            options = f"-h 127.0.0.1 -p {self._port} -k '' -c shared_buffers=16MB"
            self._run("pg_ctl", "start", "-w", "-l", os.devnull, "-o", options)

    def crash(self) -> None:
        """Nothing is flushed, so the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)

    def _run(self, program: str, *arguments: str, check: bool = True) -> int:
        command = [f"{programs()}/{program}", "-D", str(self._data), *arguments]
        done = subprocess.run(command, cwd="/", capture_output=True, check=check, **self._owner)
        return int(done.returncode)
