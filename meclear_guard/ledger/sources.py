"""The messages that versions were made from."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select

from meclear_guard.ledger.tables.forgetting import sources
from meclear_guard.ledger.transaction import Transaction

_OF = select(sources).where(
    sources.c.scope == bindparam("scope"), sources.c.key.in_(bindparam("among"))
)


@dataclass(frozen=True)
class SourceRow:
    key: str
    message: str
    id: str | None
    role: str
    thread: str | None
    stated: bool
    content: str
    passages: list[str]
    created_at: datetime


def add(tx: Transaction, rows: Iterable[SourceRow]) -> None:
    tx.insert(sources, map(vars, rows))


def of(tx: Transaction, keys: Iterable[str]) -> list[SourceRow]:
    return [SourceRow(*row[1:]) for row in tx.among(_OF, keys)]
