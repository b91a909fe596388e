"""Corrections and their amendments. `meclear_guard.corrections` gives their bodies a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger import repairs
from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.corrections import amendments, corrections
from meclear_guard.ledger.transaction import Transaction

_BY_SIGNAL = Lookup(corrections.c.signal)
_AMENDMENTS = Lookup(amendments.c.id)
_STANDING = (
    select(amendments.c.id, amendments.c.body)
    .filter_by(scope=bindparam("scope"), taken_back_by=None)
    .order_by(amendments.c.created_at.desc(), amendments.c.id)
    .limit(bindparam("limit"))
)
_REMOVE = delete(corrections).filter_by(scope=bindparam("scope"), id=bindparam("id"))
CLOSED = ("unchanged", "rejected", "undone", "shadow", "expired")
_LISTED = corrections.c.status != "unchanged"


@dataclass(frozen=True)
class CorrectionRow:
    id: str
    signal: str | None
    status: str
    body: Any
    created_at: datetime
    due_at: datetime | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True)
class AmendmentRow:
    id: str
    correction: str
    body: Any
    taken_back_by: str | None
    lifted: Any
    created_at: datetime


def save(tx: Transaction, row: CorrectionRow) -> None:
    expires_at = row.created_at + tx.retention if tx.retention else None
    changing: tuple[str, ...] = ("signal", "status", "body", "due_at")
    # One that has outlived its message is due again when it is closed.
    changing += ("expires_at",) if expires_at and row.status in CLOSED else ()
    tx.insert(corrections, [{**vars(row), "expires_at": expires_at}], replace=changing)


def remove(tx: Transaction, id: str) -> None:
    tx.db.execute(_REMOVE, {"scope": tx.scope, "id": id})


def remove_whole(tx: Transaction, id: str, repair_id: str | None) -> None:
    """Its repair is left with no word of it. Its holds and facts are the caller's to remove."""
    remove(tx, id)
    remove_amendments(tx, id)
    change_repair(tx, repair_id, correction=None, correction_id=None)


def change_repair(tx: Transaction, id: str | None, **fields: Any) -> None:
    if id and (row := repairs.find(tx, id)).body:
        repairs.save(tx, replace(row, body=row.body | {"repair": row.body["repair"] | fields}))


def every(tx: Transaction) -> list[CorrectionRow]:
    rows = tx.db.execute(select(corrections).filter_by(scope=tx.scope))
    return [CorrectionRow(*row[1:]) for row in rows]


def find(tx: Transaction, id: str) -> CorrectionRow:
    for row in _newest(tx, corrections.c.id == id) if id.isprintable() else ():
        return row
    raise UnknownIdError("correction", id)


def for_signal(tx: Transaction, signal: str) -> CorrectionRow | None:
    return next((CorrectionRow(*row[1:]) for row in tx.among(_BY_SIGNAL, [signal])), None)


def unfinished(tx: Transaction, limit: int) -> list[CorrectionRow]:
    """Those that are due soonest come first."""
    query = select(corrections).filter_by(scope=tx.scope).where(corrections.c.due_at.is_not(None))
    rows = tx.db.execute(query.order_by(corrections.c.due_at).limit(limit))
    return [CorrectionRow(*row[1:]) for row in rows]


def page(
    tx: Transaction, status: str | None, limit: int, offset: int
) -> tuple[list[CorrectionRow], int]:
    which = _LISTED if status is None else corrections.c.status == status
    return _newest(tx, which, limit, offset), _count(tx, which)


def made_since(tx: Transaction, start: datetime) -> list[CorrectionRow]:
    is_made = corrections.c.status.not_in(["pending", "unchanged"])
    return _newest(tx, is_made & (corrections.c.created_at >= start), None, 0)


def add_amendments(tx: Transaction, rows: Iterable[AmendmentRow]) -> None:
    tx.insert(amendments, map(vars, rows), replace=("body",))


def amendments_by_id(tx: Transaction, ids: Iterable[str]) -> list[AmendmentRow]:
    return [AmendmentRow(*row[1:]) for row in tx.among(_AMENDMENTS, ids)]


def amendments_taken_back_by(tx: Transaction, correction: str | None) -> list[AmendmentRow]:
    """The newest first. With `None`, those that stand."""
    query = select(amendments).filter_by(scope=tx.scope, taken_back_by=correction)
    rows = tx.db.execute(query.order_by(amendments.c.created_at.desc(), amendments.c.id))
    return [AmendmentRow(*row[1:]) for row in rows]


def standing_amendments(tx: Transaction, limit: int) -> dict[str, Any]:
    """The bodies of the newest, by id and the newest first."""
    rows = tx.db.execute(_STANDING, {"scope": tx.scope, "limit": limit}).all()
    return {row.id: row.body for row in rows}


def mark_taken_back(tx: Transaction, id: str, by: str | None, lifted: Any) -> None:
    query = update(amendments).filter_by(scope=tx.scope, id=id)
    tx.db.execute(query.values(taken_back_by=by, lifted=lifted))


def remove_amendments(tx: Transaction, correction: str) -> None:
    tx.db.execute(delete(amendments).filter_by(scope=tx.scope, correction=correction))


def _newest(
    tx: Transaction, which: ColumnElement[bool], limit: int | None = 1, offset: int = 0
) -> list[CorrectionRow]:
    query = select(corrections).filter_by(scope=tx.scope).where(which)
    query = query.order_by(corrections.c.created_at.desc(), corrections.c.id)
    return [CorrectionRow(*row[1:]) for row in tx.db.execute(query.limit(limit).offset(offset))]


def _count(tx: Transaction, which: ColumnElement[bool]) -> int:
    query = select(func.count()).where(corrections.c.scope == tx.scope, which)
    return tx.db.execute(query).scalar_one()
