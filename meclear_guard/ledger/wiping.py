"""The statements with which an erasure reads and removes the ledger's own copies of text."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Column, delete, select, update

from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.holds import Hold, renew_mark
from meclear_guard.ledger.repairs import RepairRow
from meclear_guard.ledger.tables.base import answers, edges, holds, parts, repairs, versions
from meclear_guard.ledger.tables.forgetting import sources
from meclear_guard.ledger.transaction import Transaction, chunks


def version_texts(tx: Transaction) -> dict[str, tuple[str, str]]:
    """By key, the id and the text of each version that still has one."""
    query = select(versions.c.key, versions.c.id, versions.c.text).filter_by(scope=tx.scope)
    return {row.key: (row.id, row.text) for row in tx.db.execute(query) if row.text is not None}


def has_versions(tx: Transaction) -> bool:
    return tx.db.scalar(select(versions.c.key).filter_by(scope=tx.scope).limit(1)) is not None


def kept_answers(tx: Transaction) -> list[AnswerRow]:
    query = select(answers).filter_by(scope=tx.scope, state="kept")
    return [AnswerRow(*row[1:]) for row in tx.db.execute(query)]


def erased_answers(tx: Transaction) -> set[str]:
    return set(tx.db.scalars(select(answers.c.id).filter_by(scope=tx.scope, state="erased")))


def all_parts(tx: Transaction) -> dict[str, Any]:
    query = select(parts.c.key, parts.c.body).filter_by(scope=tx.scope)
    return {row.key: row.body for row in tx.db.execute(query)}


def all_repairs(tx: Transaction) -> list[RepairRow]:
    rows = tx.db.execute(select(repairs).filter_by(scope=tx.scope))
    return [RepairRow(*row[1:]) for row in rows if row.body is not None]


def blank_versions(tx: Transaction, keys: Iterable[str]) -> None:
    _update(tx, versions.c.key, keys, text=None, fields={})


def revive(tx: Transaction, key: str, text: str) -> None:
    """The user has stated an erased version again, under its old id."""
    _update(tx, versions.c.key, [key], text=text)
    renew_mark(tx)
    tx.db.execute(delete(holds).filter_by(scope=tx.scope, subject=key, kind="erased"))


def blank_answers(tx: Transaction, ids: Iterable[str]) -> None:
    _update(tx, answers.c.id, ids, state="erased", request=None, body=None)


def drop_parts(tx: Transaction, keys: Iterable[str]) -> None:
    for chunk in chunks(list(keys)):
        tx.db.execute(delete(parts).where(parts.c.scope == tx.scope, parts.c.key.in_(chunk)))


def replace_details(tx: Transaction, changed: Iterable[Hold]) -> None:
    tx.insert(holds, map(vars, changed), replace=("detail",))


def drop_lineage(tx: Transaction, keeping: Iterable[str]) -> None:
    """Remove the scope's lineage, and each hold that could be lifted, except on `keeping`."""
    for table in (edges, sources):
        tx.db.execute(delete(table).where(table.c.scope == tx.scope))
    lifted = holds.c.scope == tx.scope, holds.c.kind != "erased", holds.c.subject.not_in(keeping)
    tx.db.execute(delete(holds).where(*lifted))


def _update(tx: Transaction, column: Column[Any], among: Iterable[str], **values: Any) -> None:
    table = column.table
    for chunk in chunks(list(among)):
        tx.db.execute(
            update(table).where(table.c.scope == tx.scope, column.in_(chunk)).values(values)
        )
