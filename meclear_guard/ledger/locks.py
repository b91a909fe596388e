"""The lock that one erasure holds at a time, across processes. A crash releases it at once."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TypeAlias
from weakref import WeakKeyDictionary

from sqlalchemy import func, select

from meclear_guard.errors import LedgerError
from meclear_guard.ledger.database import Ledger

Release: TypeAlias = Callable[[], object]

_in_ram: WeakKeyDictionary[Ledger, threading.Lock] = WeakKeyDictionary()


def file_of(ledger: Ledger) -> str | None:
    name = ledger.url.database
    return name if ledger.is_sqlite and name and name != ":memory:" else None


def try_lock(ledger: Ledger) -> Release | None:
    """Take the lock, unless someone has it. Any thread may release it."""
    try:
        if not ledger.is_sqlite:
            return _in_postgres(ledger)
        if path := file_of(ledger):
            return _in_file(f"{path}-lock")
    except sqlite3.Error as error:
        raise LedgerError(f"The erasure lock cannot be taken: {type(error).__name__}.") from error
    lock = _in_ram.setdefault(ledger, threading.Lock())
    return lock.release if lock.acquire(blocking=False) else None


def _in_postgres(ledger: Ledger) -> Release | None:
    with ExitStack() as trying:
        # A transaction's lock, unlike a session's, also works behind a connection pooler.
        db = trying.enter_context(ledger.reading())
        db.exec_driver_sql("BEGIN")
        name = func.hashtextextended("meclear erasure", 0)
        if not db.scalar(select(func.pg_try_advisory_xact_lock(name))):
            return None
        held = trying.pop_all()

    def release() -> None:
        with suppress(LedgerError):  # A lost connection has taken the lock with it.
            held.close()

    return release


def _in_file(path: str) -> Release | None:
    """An empty SQLite file is a file lock that works on every system."""
    db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        db.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        db.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return db.close
