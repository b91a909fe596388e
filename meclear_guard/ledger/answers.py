"""Answer records. `meclear_guard.answers.recorded` gives their bodies a meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, Literal

from sqlalchemy import Executable, bindparam, select

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.base import aliases, answers
from meclear_guard.ledger.transaction import Transaction

_ALL = select(answers).where(answers.c.scope == bindparam("scope"))
_BY_ID = Lookup(answers.c.id)
_ALIASED = Lookup(aliases.c.alias, aliases.c.alias, aliases.c.answer)


@dataclass(frozen=True)
class AnswerRow:
    id: str
    thread: str | None
    final: bool
    state: Literal["kept", "erased", "expired"]
    exchange: str
    request: str | None
    body: Any
    created_at: datetime
    expires_at: datetime | None = None


def add(tx: Transaction, row: AnswerRow, known_as: Iterable[str]) -> None:
    """Store the row. An alias that an earlier answer had, as under an LLM cache, moves to it."""
    expires_at = row.created_at + tx.retention if tx.retention else None
    tx.insert(answers, [{**vars(row), "expires_at": expires_at}])
    add_aliases(tx, row.id, known_as)


def add_aliases(tx: Transaction, id: str, known_as: Iterable[str]) -> None:
    names = ({"alias": alias, "answer": id} for alias in dict.fromkeys(known_as))
    tx.insert(aliases, names, replace=("answer",))


def by_id(tx: Transaction, ids: Iterable[str]) -> list[AnswerRow]:
    return [AnswerRow(*row[1:]) for row in tx.among(_BY_ID, ids)]


def aliased(tx: Transaction, names: Iterable[str]) -> dict[str, str]:
    """The id of each known alias's answer."""
    return {row.alias: row.answer for row in tx.among(_ALIASED, names)}


def find(tx: Transaction, id_or_alias: str) -> AnswerRow:
    ids = [*aliased(tx, [id_or_alias]).values()] or [id_or_alias]
    for row in by_id(tx, ids):
        return row
    raise UnknownIdError("answer", id_or_alias)


def latest(
    tx: Transaction,
    *,
    thread: str | None = None,
    final: bool = True,
    limit: int = 1,
    offset: int = 0,
    before: datetime | None = None,
) -> list[AnswerRow]:
    """The newest records first. With `final=False`, calls that asked for tools count too."""
    query = _latest(thread is not None, before is not None, final)
    values = {"thread": thread, "before": before, "limit": limit, "offset": offset}
    return [AnswerRow(*row[1:]) for row in tx.db.execute(query, {"scope": tx.scope, **values})]


@cache
def _latest(in_thread: bool, has_end: bool, final: bool) -> Executable:
    """Building a query takes longer than running it, and a thread's first turn runs this one."""
    query = _ALL.order_by(answers.c.created_at.desc())
    if in_thread:
        query = query.where(answers.c.thread == bindparam("thread"))
    if has_end:
        query = query.where(answers.c.created_at < bindparam("before"))
    if final:
        query = query.where(answers.c.final)
    return query.limit(bindparam("limit")).offset(bindparam("offset"))
