"""What the guard costs, added up in RAM so that no turn waits for it, and kept by the hour."""

import atexit
import os
import threading
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import delete, select

from meclear_guard.errors import LedgerError
from meclear_guard.ledger.tables.base import events
from meclear_guard.ledger.transaction import Transaction
from meclear_guard.log import note_failure
from meclear_guard.records import utc_now
from meclear_guard.steps import run

if TYPE_CHECKING:
    from meclear_guard.ledger.database import Ledger

KIND = "usage"
LIFE = timedelta(days=90)
_SECONDS = 30


class Tally:
    def __init__(self, ledger: "Ledger") -> None:
        self._ledger = ledger
        self._start()

    def _start(self) -> None:
        self._process, self._lock, self._saving = os.getpid(), threading.Lock(), threading.Lock()
        self._sums: dict[tuple[str, datetime], Counter[str]] = defaultdict(Counter)
        self._timer: threading.Timer | None = None

    def add(self, scope: str, **amounts: float) -> None:
        if self._process != os.getpid():  # What a fork has inherited is its parent's to save.
            self._start()
        with self._lock:
            self._sums[scope, hour_of(utc_now())].update(amounts)
            if not self._timer:
                self._timer = threading.Timer(_SECONDS, self.save)
                self._timer.daemon = True
                self._timer.start()
                atexit.register(self.save)

    def save(self) -> None:
        if self._process != os.getpid():
            return
        with self._saving:
            with self._lock:
                if not self._timer:
                    return
                self._timer.cancel()
                atexit.unregister(self.save)
                sums, self._sums, self._timer = self._sums, defaultdict(Counter), None
            try:
                for (scope, hour), amounts in sums.items():
                    run(self._ledger.jot(scope, partial(_add, hour=hour, amounts=amounts)))
                is_old = events.c.created_at < utc_now() - LIFE
                with self._ledger.writing("", flush=False) as db:
                    db.execute(delete(events).filter_by(kind=KIND).where(is_old))
            except LedgerError as error:
                note_failure("the latest usage was not recorded", error)


def hour_of(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


def _add(tx: Transaction, hour: datetime, amounts: Counter[str]) -> None:
    id = f"use_{hour:%Y%m%d%H}"
    earlier = tx.db.scalar(select(events.c.detail).filter_by(scope=tx.scope, id=id))
    row = {"id": id, "kind": KIND, "detail": dict(amounts + Counter(earlier)), "created_at": hour}
    tx.insert(events, [row], replace=("detail",))
