"""Removes the answer records whose time is up.

Each record carries its own end, so any process may do this, whatever its own settings. A record
first loses its text and stays as a stub, so that a late repair can be told why it cannot be made.
"""

import random
import threading
import time
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import delete, select, update

from meclear_guard.errors import LedgerError
from meclear_guard.ledger import edges, parts, wiping
from meclear_guard.ledger.tables import base
from meclear_guard.ledger.tables.jobs import jobs
from meclear_guard.ledger.transaction import Transaction, chunks
from meclear_guard.log import carry_on
from meclear_guard.records import utc_now
from meclear_guard.steps import run

if TYPE_CHECKING:
    from meclear_guard.ledger.database import Ledger

STUB_LIFE = timedelta(days=90)

_ROUND_SECONDS = 600
# Pruning reads all of a scope's records, so the janitor lets the due ones add up.
_SLACK = timedelta(hours=1)
_BATCH = 500
_ANSWERS = base.answers.c


class Janitor:
    """Prunes in a thread of its own, while the process is writing to the ledger."""

    def __init__(self, ledger: "Ledger") -> None:
        self._ledger = ledger
        self._next_round = 0.0
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def nudge(self) -> None:
        if time.monotonic() < self._next_round or (self._thread and self._thread.is_alive()):
            return
        self._next_round = time.monotonic() + _ROUND_SECONDS
        try:
            if _due_scopes(self._ledger, utc_now() - _SLACK):
                thread = threading.Thread(target=self._work, name="meclear-janitor", daemon=True)
                thread.start()
                self._thread = thread
        except LedgerError:  # The caller's write stands, and the next round tries again.
            return

    def stop(self) -> None:
        if thread := self._thread:
            self._stopping.set()
            thread.join()
            self._stopping.clear()

    def _work(self) -> None:
        try:
            for _ in pruning(self._ledger, _SLACK):
                if self._stopping.is_set():
                    return
        except LedgerError as error:
            carry_on("old answer records were not pruned", error)


def pruning(ledger: "Ledger", slack: timedelta = timedelta()) -> Iterator[int]:
    """Each step is one short transaction, and gives the number of records that it expired."""
    now = utc_now()
    while scopes := _due_scopes(ledger, now - slack):
        random.shuffle(scopes)  # Other processes are at the same list.
        for scope in scopes:
            # The long walk is made before the lock is taken.
            due, used = run(ledger.read(scope, _survey, now))
            for batch in chunks(due, _BATCH):
                yield run(ledger.write(scope, _prune, batch, used, now))


def _due_scopes(ledger: "Ledger", moment: datetime) -> list[str]:
    query = select(_ANSWERS.scope).where(_ANSWERS.expires_at <= moment)
    with ledger.reading() as db:
        return list(set(db.scalars(query.order_by(_ANSWERS.expires_at).limit(10_000))))


def _survey(tx: Transaction, now: datetime) -> tuple[list[str], set[str]]:
    """The ids that are due, newest first, and the parts that the other records use."""
    query = select(_ANSWERS.id, _ANSWERS.request, _ANSWERS.expires_at).filter_by(scope=tx.scope)
    rows = tx.db.execute(query.order_by(_ANSWERS.created_at.desc())).all()
    due = {row.id: None for row in rows if row.expires_at and row.expires_at <= now}
    return list(due), parts.under(tx, (r.request for r in rows if r.request and r.id not in due))


def _prune(tx: Transaction, ids: Collection[str], used: set[str], now: datetime) -> int:
    is_due = (_ANSWERS.scope == tx.scope, _ANSWERS.id.in_(ids), _ANSWERS.expires_at <= now)
    due = tx.db.execute(
        select(_ANSWERS.id, _ANSWERS.state, _ANSWERS.request, _ANSWERS.thread).where(*is_due)
    ).all()
    kept = [row for row in due if row.state == "kept"]
    blank = {"state": "expired", "request": None, "body": None, "expires_at": now + STUB_LIFE}
    tx.db.execute(update(base.answers).where(*is_due, _ANSWERS.state == "kept").values(blank))

    # Records that were added since the survey, or wait for a later batch, use parts too.
    roots = select(_ANSWERS.request).filter_by(scope=tx.scope, state="kept")
    needed = used | parts.under(tx, filter(None, tx.db.scalars(roots).all()), beside=used)
    requests = (row.request for row in kept if row.request)
    wiping.drop_parts(tx, parts.under(tx, requests, beside=needed))

    _fold(tx, {row.id: row.thread for row in due if row.state != "kept"})
    tx.db.execute(delete(base.holds).filter_by(scope=tx.scope).where(base.holds.c.until <= now))
    over = (jobs.c.status != "queued", jobs.c.created_at <= now - STUB_LIFE)
    tx.db.execute(delete(jobs).filter_by(scope=tx.scope).where(*over))
    return len(kept)


def _fold(tx: Transaction, stubs: dict[str, str | None]) -> None:
    """Leave one stub a thread, which tells an erasure what that thread was shown."""
    if not stubs:
        return
    lasting = select(_ANSWERS.thread, _ANSWERS.id).filter_by(scope=tx.scope, expires_at=None)
    heirs = {row.thread: row.id for row in tx.db.execute(lasting.filter_by(state="expired"))}
    heir_of = {id: heirs.setdefault(name, id) for id, name in stubs.items() if name is not None}
    shown = edges.entering(tx, heir_of, "shown")
    edges.add(tx, [edge._replace(child=heir_of[edge.child]) for edge in shown])

    gone = [id for id in stubs if heir_of.get(id) != id]
    for column in (_ANSWERS.id, base.edges.c.child, base.edges.c.parent, base.aliases.c.answer):
        ids = list(stubs) if column.table is base.aliases else gone
        tx.db.execute(delete(column.table).filter_by(scope=tx.scope).where(column.in_(ids)))
    left = update(base.answers).filter_by(scope=tx.scope).where(_ANSWERS.id.in_(list(stubs)))
    tx.db.execute(left.values(state="expired", expires_at=None))
