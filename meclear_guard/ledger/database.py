"""Opens the ledger, and runs each change as one transaction."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from meclear_guard import telemetry
from meclear_guard.errors import LedgerError
from meclear_guard.ledger import engines
from meclear_guard.ledger.retention import Janitor
from meclear_guard.ledger.statements import execute
from meclear_guard.ledger.tables.base import settings
from meclear_guard.ledger.transaction import Transaction
from meclear_guard.ledger.upgrade import is_current, upgrade
from meclear_guard.ledger.usage import Tally
from meclear_guard.records import check_scope
from meclear_guard.steps import Steps, account, call
from meclear_guard.text.hashing import Hasher

T = TypeVar("T")
P = ParamSpec("P")

_SHARE_IF_STUCK = 1 / 30


class Ledger:
    """A SQLite or PostgreSQL database. Writers of one scope take turns; readers never wait."""

    def __init__(
        self, url: str | None = None, retention: timedelta | None = None, app: Path | None = None
    ) -> None:
        self._retention = retention
        self._janitor = Janitor(self)
        self.tally = Tally(self)
        self.url = engines.parse(url, app)
        self.engine = engines.make_engine(self.url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._in_ram = engines.in_ram(self.url)
        self._driver_error: type[Exception] = self.engine.dialect.loaded_dbapi.Error
        self._process = os.getpid()
        # Threads queue here, since SQLite's own wait for its lock is a sleep.
        self._writers = threading.RLock()
        # By lock, until when it counts as stuck. A turn may write several times.
        self._stuck: dict[str, float] = {}
        # A database in RAM is one connection, so its readers queue too.
        self._readers = self._writers if self._in_ram else nullcontext()
        try:
            self._secret = self._open()
        finally:
            if not self._in_ram:  # A server that loads the app and then forks has none to share.
                self.close()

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
        """Call `query` with a snapshot of the scope."""

        def work(db: Connection) -> T:
            engines.begin_snapshot(db)
            with db.begin():  # It commits: a rollback makes psycopg drop its prepared statements.
                return query(Transaction(self._secret, check_scope(scope), db), *args, **kwargs)

        return self._reading(scope, work)

    def glance(
        self,
        scope: str,
        query: Callable[Concatenate[Transaction, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Steps[T]:
        """`read` for a turn: two round trips fewer, but a later statement may see later changes."""

        def work(db: Connection) -> T:
            return query(Transaction(self._secret, check_scope(scope), db), *args, **kwargs)

        return self._reading(scope, work)

    def write(
        self,
        scope: str,
        change: Callable[Concatenate[Transaction, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Steps[T]:
        """Call `change` in one transaction, which is rolled back if it raises."""
        return self._write(scope, lambda tx: change(tx, *args, **kwargs), flush=True)

    def jot(self, scope: str, change: Callable[[Transaction], T]) -> Steps[T]:
        """`write` for a turn. SQLite does not wait for the disk, so a power cut can undo it."""
        return self._write(scope, change, flush=False)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection outside any transaction."""
        with self._explained("read"), self._readers, self._connect(_ping) as db:
            yield db

    @contextmanager
    def writing(
        self, scope: str, *, flush: bool = True, since: float | None = None
    ) -> Iterator[Connection]:
        """The wait for the lock counts from `since`, and is short just after one has run out."""
        lock, since = "" if self.is_sqlite else scope, since or time.monotonic()
        share = _SHARE_IF_STUCK if since < self._stuck.get(lock, 0) else 1
        deadline = since + share * engines.LOCK_SECONDS
        with self._explained("written"), ExitStack() as held:
            try:
                if self.is_sqlite:
                    if not self._writers.acquire(timeout=max(0, deadline - time.monotonic())):
                        raise SQLAlchemyError("database is locked")
                    held.callback(self._writers.release)
                db = self._connect(
                    lambda db: engines.begin_writing(db, scope, deadline, flush=flush)
                )
            except (SQLAlchemyError, self._driver_error):
                if (now := time.monotonic()) >= deadline:
                    self._stuck[lock] = now + engines.LOCK_SECONDS
                raise
            self._stuck.pop(lock, None)
            with db, db.begin():
                yield db

    def waited(self, step: str, scope: str) -> AbstractContextManager[None]:
        """Around a step for which the app waits."""
        return telemetry.waited(step, scope, self.tally.add)

    def close(self) -> None:
        self.tally.save()
        self._janitor.stop()
        self.engine.dispose()

    def _reading(self, scope: str, work: Callable[[Connection], T]) -> Steps[T]:
        account.set(partial(self.tally.add, scope))
        return (yield from call(lambda: self._read(work)))

    def _read(self, work: Callable[[Connection], T]) -> T:
        results: list[T] = []
        with self._explained("read"), self._readers:
            self._connect(lambda db: results.append(work(db))).close()
        return results[0]

    def _write(self, scope: str, change: Callable[[Transaction], T], *, flush: bool) -> Steps[T]:
        since = time.monotonic()  # An async caller may first have to wait for a thread.

        def work() -> T:
            with self.writing(check_scope(scope), flush=flush, since=since) as db:
                result = change(Transaction(self._secret, scope, db, self._retention))
            self._janitor.nudge()
            return result

        return (yield from call(work))

    def _connect(self, start: Callable[[Connection], object], *, again: bool = True) -> Connection:
        """A connection on which `start` has run. After a server's restart it runs a second time."""
        if self._process != os.getpid() and not self._in_ram:
            self._process = os.getpid()
            self.engine.dispose(close=False)  # They are the parent's.
        db = self.engine.connect()
        try:
            start(db)
        except BaseException:
            is_lost = db.invalidated or getattr(db.connection.dbapi_connection, "broken", False)
            if is_lost:
                db.invalidate()
                self.engine.dispose()
            db.close()
            if not (is_lost and again):
                raise
            return self._connect(start, again=False)
        return db

    def _open(self) -> bytes:
        with self.reading() as db:
            current = is_current(db)
            if self.is_sqlite:
                engines.use_wal(db)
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
        except (SQLAlchemyError, self._driver_error) as error:
            # Only the driver's first line: the rest can quote the row, and so a memory.
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            place = self.url.set(query={}).render_as_string()
            raise LedgerError(f"The ledger at {place} cannot be {verb}: {cause}") from error


def _ping(db: Connection) -> None:
    execute(db, "SELECT 1").fetchall()
