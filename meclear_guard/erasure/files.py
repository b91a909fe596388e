"""What a database keeps of a deleted row: SQLite's free pages and WAL, a server's dead rows."""

import asyncio
import sqlite3
from collections.abc import Iterable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from meclear_guard.erasure.receipts import Surface
from meclear_guard.steps import Steps, call

NAME = "sqlite files"

_BUSY_SECONDS = 10
_DATABASES = "PRAGMA database_list"


def path_of(owner: Any) -> Steps[Path | None]:
    """The SQLite file behind a store, a checkpointer or a cache, if it has one."""
    url = getattr(getattr(owner, "engine", None), "url", None)
    connection = getattr(owner, "conn", None) or getattr(owner, "_conn", None)
    name = url.database if url is not None and url.drivername.startswith("sqlite") else None
    if isinstance(connection, sqlite3.Connection):

        def ask() -> Any:
            with getattr(owner, "lock", None) or nullcontext():
                return connection.execute(_DATABASES).fetchall()

        name = (yield from call(ask))[0][2]
    elif type(connection).__module__.startswith("aiosqlite"):

        async def aask() -> Any:
            return await connection.execute_fetchall(_DATABASES)  # type: ignore[union-attr]

        name = (yield from call(lambda: asyncio.run(aask()), aask))[0][2]
    return Path(name) if name and name != ":memory:" else None


def beyond(owners: Iterable[object]) -> list[Surface]:
    """What the servers behind these stores and checkpointers may keep."""
    kinds = {type(owner).__name__ for owner in owners}
    return [
        POSTGRES
        if "Postgres" in kind
        else Surface(kind, "out_of_reach", "Its own logs and free space are unknown to the guard.")
        for kind in sorted(kinds)
        if "Sqlite" not in kind and "Memory" not in kind
    ]


POSTGRES = Surface(
    "postgresql",
    "out_of_reach",
    "The server keeps dead rows until VACUUM FULL, and its WAL and replicas as it is set up to.",
)


def compact(paths: Iterable[Path]) -> Surface:
    """Write each file anew without its free pages, and empty its WAL."""
    files = sorted({Path(path).resolve() for path in paths if Path(path).exists()})
    failed = [f"{path.name} ({why})" for path in files if (why := _compact(path))]
    if failed:
        return Surface(NAME, "remains", f"Not compacted: {', '.join(failed)}.")
    names = ", ".join(dict.fromkeys(path.name for path in files))
    return Surface(
        NAME, "erased", f"No free pages or WAL in {names}." if names else "There are none."
    )


def orphan_vectors(path: Path, *, remove: bool) -> int:
    """LangGraph's SQLite store leaves a deleted row's vector behind."""
    orphans = "FROM store_vectors WHERE (prefix, key) NOT IN (SELECT prefix, key FROM store)"
    with closing(_connect(path)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'store_vectors'").fetchall():
            return 0
        if remove:
            db.execute(f"DELETE {orphans}")
        return int(db.execute(f"SELECT count(*) {orphans}").fetchone()[0])


def _compact(path: Path) -> str | None:
    # The file is never opened except by SQLite: closing it would drop this process's locks on it.
    try:
        with closing(_connect(path)) as db:
            db.execute("VACUUM")
            is_busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return "a reader is holding its WAL" if is_busy else None


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
