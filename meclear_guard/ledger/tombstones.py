"""Tombstones. `meclear_guard.lineage.tombstones` gives their bodies a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import bindparam, delete, exists, select

from meclear_guard.ledger.tables.base import holds
from meclear_guard.ledger.tables.forgetting import tombstones
from meclear_guard.ledger.transaction import Transaction

Kind = Literal["erased", "refuted"]

_STANDING = select(tombstones).where(
    tombstones.c.scope == bindparam("scope"),
    tombstones.c.kind != "deleted",  # Revision 0004 left these, and they stop nothing.
    exists().where(
        holds.c.scope == tombstones.c.scope,
        holds.c.subject == tombstones.c.key,
        holds.c.cause == tombstones.c.cause,
    ),
)
_STAMP = _STANDING.with_only_columns(tombstones.c.key, tombstones.c.cause, tombstones.c.created_at)


@dataclass(frozen=True)
class TombstoneRow:
    key: str
    cause: str
    kind: Kind
    body: Any
    created_at: datetime


def add(tx: Transaction, rows: Iterable[TombstoneRow]) -> None:
    tx.insert(tombstones, map(vars, rows), replace=("body", "created_at"))


def standing(tx: Transaction) -> list[TombstoneRow]:
    """Those whose hold is still there, so that an undo need know nothing of them."""
    return [TombstoneRow(*row[1:]) for row in tx.db.execute(_STANDING, {"scope": tx.scope})]


def stamp(tx: Transaction) -> set[tuple[Any, ...]]:
    """Differs whenever `standing` does, and reads no body."""
    return set(map(tuple, tx.db.execute(_STAMP, {"scope": tx.scope})))


def clear(tx: Transaction) -> None:
    tx.db.execute(delete(tombstones).filter_by(scope=tx.scope))


def lift(tx: Transaction, rows: Iterable[TombstoneRow]) -> None:
    for row in rows:
        tx.db.execute(delete(tombstones).filter_by(scope=tx.scope, key=row.key, cause=row.cause))
