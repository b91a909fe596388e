"""Opens the ledger, and runs each change as one transaction."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.pool import StaticPool

from meclear_guard.errors import InvalidInputError, LedgerError
from meclear_guard.extras import require
from meclear_guard.home import default_file
from meclear_guard.ledger.tables.core import settings
from meclear_guard.ledger.transaction import Hasher, Transaction
from meclear_guard.ledger.upgrade import is_current, upgrade
from meclear_guard.records import check_scope
from meclear_guard.steps import Steps, call

T = TypeVar("T")
P = ParamSpec("P")

_BUSY_SECONDS = 30


class Ledger:
    """A SQLite or PostgreSQL database. Writers of one scope take turns; readers never wait."""

    def __init__(self, url: str | None = None) -> None:
        self.url = _parse(url)
        self.engine = _engine(self.url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # Threads queue here, since SQLite's own wait for its lock is a sleep.
        self._writers: AbstractContextManager[Any] = (
            threading.RLock() if self.is_sqlite else nullcontext()
        )
        # A database in RAM is one connection, so its readers queue too.
        self._readers = self._writers if _in_ram(self.url) else nullcontext()
        try:
            self._secret = self._open()
        except BaseException:
            self.close()
            raise

    def hasher(self, scope: str) -> Hasher:
        return Hasher(self._secret, check_scope(scope))

    def read(
        self,
        scope: str,
        query: Callable[Concatenate[Transaction, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Steps[T]:
        """Call `query` with a view of the scope."""

        def work() -> T:
            with self.reading() as db:
                return query(Transaction(self._secret, check_scope(scope), db), *args, **kwargs)

        return call(work)

    def write(
        self,
        scope: str,
        change: Callable[Concatenate[Transaction, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Steps[T]:
        """Call `change` in one transaction, which is rolled back if it raises."""

        def work() -> T:
            with self.writing(check_scope(scope)) as db:
                return change(Transaction(self._secret, scope, db), *args, **kwargs)

        return call(work)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained("read"), self._readers, self.engine.connect() as db:
            yield db

    @contextmanager
    def writing(self, scope: str) -> Iterator[Connection]:
        with self._explained("written"), self._writers, self.engine.begin() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                lock = func.hashtextextended(f"meclear:{scope}", 0)
                db.execute(select(func.pg_advisory_xact_lock(lock)))
            yield db

    def close(self) -> None:
        self.engine.dispose()

    def _open(self) -> bytes:
        with self.reading() as db:
            current = is_current(db)
            if self.is_sqlite and not current:
                _use_wal(db)
        if not current:
            with self.writing("") as db:
                upgrade(db)
        with self.reading() as db:
            key = db.execute(select(settings.c.value).where(settings.c.name == "hash_key"))
            return bytes.fromhex(key.scalar_one())

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            # Only the driver's first line: the rest can quote the row, and so a memory.
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            place = self.url.set(query={}).render_as_string()
            raise LedgerError(f"The ledger at {place} cannot be {verb}: {cause}") from error


def _parse(url: str | None) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(default_file("ledger.db")))
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise InvalidInputError(
            "ledger must be a SQLAlchemy URL, such as 'sqlite:///guard.db'."
        ) from None
    backend = parsed.drivername.partition("+")[0]
    if backend == "sqlite":
        return parsed.set(drivername="sqlite")
    if backend in ("postgres", "postgresql"):
        require("psycopg", "postgres")
        return parsed.set(drivername="postgresql+psycopg")
    raise InvalidInputError(f"The ledger runs on SQLite or PostgreSQL, not on {backend!r}.")


def _in_ram(url: URL) -> bool:
    return url.drivername == "sqlite" and url.database in (None, "", ":memory:")


def _engine(url: URL) -> Engine:
    if url.drivername != "sqlite":
        return create_engine(url, hide_parameters=True, pool_pre_ping=True)
    # The driver opens no transaction of its own, so that `writing` can take the lock up front.
    options = {"isolation_level": None, "check_same_thread": False, "timeout": _BUSY_SECONDS}
    pool = StaticPool if _in_ram(url) else None
    return create_engine(url, hide_parameters=True, connect_args=options, poolclass=pool)


def _use_wal(db: Connection) -> None:
    """SQLite does not wait for its lock in this statement, so two first starts can collide."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.exec_driver_sql("PRAGMA journal_mode=WAL")
            return
        except OperationalError as error:
            busy = getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            if not busy or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
