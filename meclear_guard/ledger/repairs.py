"""Repairs. `meclear_guard.repair.results` gives their bodies a meaning."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger.tables.base import repairs
from meclear_guard.ledger.transaction import Transaction


@dataclass(frozen=True)
class RepairRow:
    id: str
    answer: str
    signal: str | None
    status: str
    body: Any
    created_at: datetime


def save(tx: Transaction, row: RepairRow) -> None:
    tx.insert(repairs, [vars(row)], replace=("signal", "status", "body"))


def find(tx: Transaction, id: str) -> RepairRow:
    for row in _where(tx, repairs.c.id == id) if id.isprintable() else ():
        return row
    raise UnknownIdError("repair", id)


def for_signal(tx: Transaction, signal: str) -> RepairRow | None:
    return next(iter(_where(tx, repairs.c.signal == signal)), None)


def count_since(tx: Transaction, start: datetime) -> int:
    query = select(func.count()).where(repairs.c.scope == tx.scope, repairs.c.created_at >= start)
    return tx.db.execute(query).scalar_one()


def _where(tx: Transaction, which: ColumnElement[bool]) -> list[RepairRow]:
    query = select(repairs).where(repairs.c.scope == tx.scope, which)
    return [RepairRow(*row[1:]) for row in tx.db.execute(query)]
