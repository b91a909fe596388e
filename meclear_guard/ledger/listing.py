"""Pages and counts, for those who look through the ledger."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, func, select, union

from meclear_guard.ledger import versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.repairs import RepairRow
from meclear_guard.ledger.tables import base
from meclear_guard.ledger.tables.corrections import corrections
from meclear_guard.ledger.transaction import Transaction
from meclear_guard.ledger.versions import Version


def latest_versions(tx: Transaction) -> dict[str, Version]:
    """By id, the last text that the guard saw of each memory."""
    ids = tx.db.scalars(select(base.versions.c.id).where(base.versions.c.scope == tx.scope))
    return {version.memory.id: version for version in versions.by_id(tx, ids.all())}


def answers(
    tx: Transaction, thread: str | None, limit: int, offset: int
) -> tuple[list[AnswerRow], int]:
    table = base.answers
    which = [table.c.final.is_(True), table.c.state == "kept"]
    if thread is not None:
        which.append(table.c.thread == thread)
    rows, total = _page(tx, table, which, limit, offset)
    return [AnswerRow(*row[1:]) for row in rows], total


def repairs(
    tx: Transaction, status: str | None, answer: str | None, limit: int, offset: int
) -> tuple[list[RepairRow], int]:
    table = base.repairs
    which: list[ColumnElement[bool]] = [table.c.body.is_not(None)]
    if status is not None:
        which.append(table.c.status == status)
    if answer is not None:
        which.append(table.c.answer == answer)
    rows, total = _page(tx, table, which, limit, offset)
    return [RepairRow(*row[1:]) for row in rows], total


def repairs_by_status(tx: Transaction) -> dict[str, int]:
    table = base.repairs
    query = select(table.c.status, func.count()).group_by(table.c.status)
    rows = tx.db.execute(query.where(table.c.scope == tx.scope, table.c.body.is_not(None)))
    return {row[0]: row[1] for row in rows}


def scopes(db: Connection, limit: int, offset: int) -> tuple[list[str], int]:
    known = union(
        *(select(one.c.scope) for one in (base.versions, base.answers, corrections))
    ).subquery()
    names = db.scalars(select(known.c.scope).order_by(known.c.scope).limit(limit).offset(offset))
    return list(names), db.execute(select(func.count()).select_from(known)).scalar_one()


def has_memories(db: Connection) -> bool:
    return db.execute(select(base.versions.c.key).limit(1)).first() is not None


def _page(
    tx: Transaction, table: Table, which: list[ColumnElement[bool]], limit: int, offset: int
) -> tuple[list[Row[*tuple[Any, ...]]], int]:
    """The newest rows first, and how many there are in all."""
    which = [table.c.scope == tx.scope, *which]
    query = select(table).where(*which).order_by(table.c.created_at.desc(), table.c.id)
    rows = list(tx.db.execute(query.limit(limit).offset(offset)))
    return rows, tx.db.execute(select(func.count()).where(*which)).scalar_one()
