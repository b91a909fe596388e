"""What differs between SQLite and PostgreSQL: connecting, and beginning a transaction."""

import hashlib
import math
import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.pool import StaticPool

from meclear_guard.errors import InvalidInputError
from meclear_guard.extras import require
from meclear_guard.home import anchored, default_file, expanded
from meclear_guard.ledger.statements import execute

LOCK_SECONDS = 30
_LEAST_WAIT_MS = 20
# Left to itself, libpq waits for a server that has vanished for as long as the kernel does.
_PATIENCE = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "30"}


def parse(url: str | None, app: Path | None = None) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(default_file("ledger.db", app)))
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise InvalidInputError(
            "ledger must be a SQLAlchemy URL, such as 'sqlite:///guard.db'."
        ) from None
    backend = parsed.drivername.partition("+")[0]
    if backend == "sqlite":
        parsed = parsed.set(drivername="sqlite")
        if in_ram(parsed) or "uri" in parsed.query:
            return parsed
        return parsed.set(database=str(anchored(expanded(str(parsed.database)), app)))
    if backend in ("postgres", "postgresql"):
        require("psycopg", "postgres")
        return parsed.set(drivername="postgresql+psycopg")
    raise InvalidInputError(f"The ledger runs on SQLite or PostgreSQL, not on {backend!r}.")


def in_ram(url: URL) -> bool:
    return url.drivername == "sqlite" and url.database in (None, "", ":memory:")


def make_engine(url: URL) -> Engine:
    """The drivers open no transaction of their own: the ledger says which kind it needs."""
    if url.drivername != "sqlite":
        patient = url.set(query={**_PATIENCE, **url.query})
        return create_engine(patient, hide_parameters=True, isolation_level="AUTOCOMMIT")
    options = {"isolation_level": None, "check_same_thread": False, "timeout": LOCK_SECONDS}
    if not in_ram(url) and "uri" not in url.query:
        keep_private(str(url.database))
    pool = {"poolclass": StaticPool} if in_ram(url) else {"max_overflow": -1}
    return create_engine(url, hide_parameters=True, connect_args=options, **pool)


def keep_private(path: str) -> None:
    """Make the file its owner's alone, unless it is shared with a group only.

    SQLite gives a new WAL the mode of its database.
    """
    with suppress(OSError):  # It is there already, or SQLite will say what is wrong.
        Path(path).touch(0o600, exist_ok=False)
    with suppress(OSError):
        Path(f"{path}-lock").touch(0o600, exist_ok=False)
        shutil.copymode(path, f"{path}-lock")
    for file in (Path(path + ending) for ending in ("", "-wal", "-shm", "-lock")):
        with suppress(OSError):
            if file.is_file() and file.stat().st_mode & 0o007:
                file.chmod(file.stat().st_mode & 0o700)


def begin_snapshot(db: Connection) -> None:
    is_sqlite = db.dialect.name == "sqlite"
    execute(db, "BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")


def begin_writing(db: Connection, scope: str, deadline: float, *, flush: bool) -> None:
    """Take the scope's lock. On SQLite that is the whole file's."""
    wait = max(_LEAST_WAIT_MS, math.ceil(1000 * (deadline - time.monotonic())))
    if db.dialect.name == "sqlite":
        execute(db, f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
        execute(db, f"PRAGMA busy_timeout={wait}")
        try:
            execute(db, "BEGIN IMMEDIATE")
        finally:
            execute(db, f"PRAGMA busy_timeout={int(1000 * LOCK_SECONDS)}")
        return
    digest = hashlib.blake2b(scope.encode(), digest_size=8, person=b"meclear").digest()
    lock = f"pg_advisory_xact_lock({int.from_bytes(digest, signed=True)})"
    # One round trip. The level is named since a snapshot taken before the lock would be stale.
    begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {wait}"
    execute(db, f"{begin}; SELECT {lock}")


def use_wal(db: Connection) -> None:
    """SQLite does not wait for its lock in this statement, so two first starts can collide."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            execute(db, "PRAGMA journal_mode=WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
