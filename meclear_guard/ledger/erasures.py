"""Erasures, and the caches that they must clear."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, select

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger.tables.base import settings
from meclear_guard.ledger.tables.forgetting import erasures
from meclear_guard.ledger.transaction import Transaction

# The scope under which what belongs to no scope is read and written.
EVERYONE = "(all scopes)"
_OPEN = select(erasures.c.scope, erasures.c.id).filter_by(open=True).order_by(erasures.c.created_at)
_CACHE = "cache:"


@dataclass(frozen=True)
class ErasureRow:
    id: str
    open: bool
    receipt: Any
    work: Any
    created_at: datetime


def save(tx: Transaction, row: ErasureRow) -> None:
    tx.insert(erasures, [vars(row)], replace=("open", "receipt", "work"))


def find(tx: Transaction, id: str) -> ErasureRow:
    query = select(erasures).filter_by(scope=tx.scope, id=id)
    for row in tx.db.execute(query) if id.isprintable() else ():
        return ErasureRow(*row[1:])
    raise UnknownIdError("receipt", id)


def receipts(tx: Transaction, limit: int, offset: int = 0) -> list[Any]:
    """The newest first."""
    query = select(erasures.c.receipt).filter_by(scope=tx.scope)
    return list(
        tx.db.scalars(query.order_by(erasures.c.created_at.desc()).limit(limit).offset(offset))
    )


def count(tx: Transaction) -> int:
    return tx.db.execute(select(func.count()).where(erasures.c.scope == tx.scope)).scalar_one()


def unfinished(tx: Transaction) -> list[tuple[str, str]]:
    """The scope and id of each open erasure, of whichever scope, oldest first."""
    return [(row.scope, row.id) for row in tx.db.execute(_OPEN)]


def note_cache(tx: Transaction, name: str, *, exists: bool) -> None:
    tx.db.execute(delete(settings).filter_by(name=_CACHE + name))
    if exists:
        tx.db.execute(settings.insert().values(name=_CACHE + name, value=name))


def caches(tx: Transaction) -> list[str]:
    """The names of the caches that any process has registered."""
    return sorted(tx.db.scalars(select(settings.c.value).where(settings.c.name.startswith(_CACHE))))
