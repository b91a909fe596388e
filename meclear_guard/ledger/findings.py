"""What screening has found, and what it need not ask again.

A finding is no hold: it counts only while its rival is in use, which each read checks.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, select

from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.screening import audits, findings, rulings
from meclear_guard.ledger.transaction import Transaction, chunks
from meclear_guard.records import utc_now

# Three kinds beside those of a `Flag`.
OVERRULED = "overruled"  # A person restored the subject.
REPLY = "reply"  # The rival answers the subject, and may agree to it.
PLAIN = "plain"  # Left by revision 0004 on a subject with no finding. It says nothing.

_ALL = select(findings).where(findings.c.scope == bindparam("scope"), findings.c.kind != PLAIN)
_ON = Lookup(findings.c.subject)
_BY = Lookup(findings.c.rival)
_AUDITS = Lookup(audits.c.key)
_RULINGS = Lookup(rulings.c.key)


@dataclass(frozen=True)
class FindingRow:
    subject: str
    kind: str
    rival: str = ""
    created_at: datetime = field(default_factory=utc_now, compare=False)
    # `spans` and `until` as in a `Flag`, and `cuts`: how many the rival had when it was read.
    detail: dict[str, Any] | None = field(default=None, compare=False)


def add(tx: Transaction, new: Iterable[FindingRow]) -> None:
    tx.insert(findings, map(vars, new))


def on(tx: Transaction, subjects: Iterable[str]) -> list[FindingRow]:
    return [FindingRow(*row[1:]) for row in tx.among(_ON, subjects)]


def by(tx: Transaction, rivals: Iterable[str]) -> list[FindingRow]:
    return [FindingRow(*row[1:]) for row in tx.among(_BY, rivals)]


def every(tx: Transaction) -> list[FindingRow]:
    return [FindingRow(*row[1:]) for row in tx.db.execute(_ALL, {"scope": tx.scope})]


def remove(tx: Transaction, rows: Iterable[FindingRow]) -> None:
    for row in rows:
        names = {"scope": tx.scope, "subject": row.subject, "kind": row.kind, "rival": row.rival}
        tx.db.execute(delete(findings).filter_by(**names))


def mark_audited(tx: Transaction, keys: Iterable[str], judge: str) -> None:
    """`judge` is a judge's mark, or the id of the amendment for whose claim they were read."""
    tx.insert(audits, ({"key": key, "judge": judge} for key in keys))


def audits_of(tx: Transaction, keys: Iterable[str]) -> set[tuple[str, str]]:
    return {(row.key, row.judge) for row in tx.among(_AUDITS, keys)}


def answers(tx: Transaction, keys: Iterable[str]) -> dict[str, str]:
    return {row.key: row.answer for row in tx.among(_RULINGS, keys)}


def keep_answers(tx: Transaction, new: Mapping[str, str]) -> None:
    tx.insert(rulings, ({"key": key, "answer": answer} for key, answer in new.items()))


def erase(tx: Transaction, keys: Collection[str]) -> None:
    """Drop all that names these versions. A ruling cannot be traced, so the scope's all go."""
    for chunk in chunks(list(keys)):
        for column in (findings.c.subject, findings.c.rival, audits.c.key):
            table = column.table
            tx.db.execute(delete(table).where(table.c.scope == tx.scope, column.in_(chunk)))
    tx.db.execute(delete(rulings).where(rulings.c.scope == tx.scope))
