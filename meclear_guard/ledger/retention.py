"""Removes the answer records whose time is up, and the messages of corrections.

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
from meclear_guard.ledger import answers, corrections, edges, events, parts, wiping
from meclear_guard.ledger.corrections import CorrectionRow
from meclear_guard.ledger.tables import base
from meclear_guard.ledger.tables.corrections import corrections as _corrections
from meclear_guard.ledger.tables.jobs import jobs
from meclear_guard.ledger.transaction import Transaction, chunks
from meclear_guard.log import carry_on, logger
from meclear_guard.records import utc_now
from meclear_guard.steps import run
from meclear_guard.text.fingerprints import Fingerprinter

if TYPE_CHECKING:
    from meclear_guard.ledger.database import Ledger

STUB_LIFE = timedelta(days=90)

_ROUND_SECONDS = 600
# Pruning reads all of a scope's records, so the janitor lets the due ones add up.
_SLACK = timedelta(hours=1)
_BATCH = 500
_DAY = timedelta(days=1)
_CORRECTIONS = _corrections.c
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
            for id in run(ledger.write(scope, _prune_corrections, now)):
                logger().warning("a possible correction expired unread", id=id, scope=scope)
            yield 0


def _due_scopes(ledger: "Ledger", moment: datetime) -> list[str]:
    queries = (
        select(rows.scope).where(rows.expires_at <= moment).order_by(rows.expires_at).limit(10_000)
        for rows in (_ANSWERS, _CORRECTIONS)
    )
    with ledger.reading() as db:
        return list({scope for query in queries for scope in db.scalars(query)})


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


def _prune_corrections(tx: Transaction, now: datetime) -> list[str]:
    """Returns the ids of those that were never read. They stay listed, as `"expired"`."""
    query = select(_corrections).filter_by(scope=tx.scope).where(_CORRECTIONS.expires_at <= now)
    unread = []
    for row in [CorrectionRow(*row[1:]) for row in tx.db.execute(query.limit(_BATCH))]:
        is_closed = row.status in corrections.CLOSED
        if is_closed and _drop_facts(tx, row):
            corrections.remove_whole(tx, row.id, row.body["repair_id"])
            continue
        said = row.body["said"]
        # By this hash an undo still finds what was extracted from the message.
        digest = row.body.get("digest") or Fingerprinter(tx).digest(said["text"])
        body = row.body | {"said": said | {"text": "", "conversation": []}, "digest": digest}
        values = {"body": body, "signal": None, "expires_at": now + _DAY if is_closed else None}
        if row.status == "pending":
            values |= {"status": "expired", "due_at": None, "expires_at": now + STUB_LIFE}
            events.add(tx, "correction.expired", correction=row.id)
            unread.append(row.id)
        tx.db.execute(update(_corrections).filter_by(scope=tx.scope, id=row.id).values(values))
        corrections.change_repair(tx, row.body["repair_id"], correction=None)
    return unread


def _drop_facts(tx: Transaction, row: CorrectionRow) -> bool:
    """Not while a record that was shown one can be replayed. A memory's source stays, too."""
    keys = {one["fact"] for one in row.body["amendments"] if one["fact"]}
    if any(
        one.body for one in answers.by_id(tx, (e.child for e in edges.leaving(tx, keys, "shown")))
    ):
        return False
    keys -= {edge.parent for edge in edges.leaving(tx, keys, "derived", "carried")}
    for column in (base.edges.c.parent, base.versions.c.key):
        tx.db.execute(delete(column.table).filter_by(scope=tx.scope).where(column.in_(keys)))
    return True
