"""Holds keep things out of use. Each cause has its own, so undoing one leaves the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, bindparam, delete, select

from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.base import hold_marks, holds, versions
from meclear_guard.ledger.transaction import Transaction, chunks, new_id
from meclear_guard.records import utc_now

HoldKind = Literal[
    "quarantined",  # out of use until restored
    "cut",  # Spans of it are out of use, and the rest is served.
    "suppressed",  # hidden from one question for a time
    "withdrawn",  # an answer that models no longer see in its thread
    "deleted",  # removed from the backend
    "erased",  # removed from every surface, for good
]
MANUAL = "manual"

_ON = Lookup(holds.c.subject)
_OF_KIND = Lookup(holds.c.kind)
_FROM = Lookup(holds.c.origin)
_FOR_CAUSE = Lookup(holds.c.cause)
_SINCE = select(holds).where(
    holds.c.scope == bindparam("scope"), holds.c.created_at > bindparam("moment")
)
_TEXTS = (
    select(versions.c.key, versions.c.text)
    .join(holds, (holds.c.scope == versions.c.scope) & (holds.c.subject == versions.c.key))
    .where(holds.c.scope == bindparam("scope"), holds.c.kind.in_(bindparam("among")))
)


@dataclass(frozen=True)
class Hold:
    """One reason to keep one thing out of use.

    Attributes:
        subject: A version's key, or an answer's exchange hash.
        cause: A repair's or a correction's id, `MANUAL`, or the name of another part of the guard.
        origin: The version from which the hold spread, often the subject itself, or an amendment.
        detail: JSON that the kind needs. With `spans`, which are `Edit`s, only those are held. Of
            the user's text it has only the new value of a JSON field.
    """

    subject: str
    cause: str
    origin: str
    kind: HoldKind
    detail: Any = None
    until: datetime | None = None
    created_at: datetime = field(default_factory=utc_now)


def add(tx: Transaction, new: Iterable[Hold]) -> None:
    if rows := list(map(vars, new)):
        tx.insert(holds, rows)
        renew_mark(tx)


def renew_mark(tx: Transaction) -> None:
    """Tell every process that the scope has a held text which it has not looked for."""
    tx.insert(hold_marks, [{"mark": new_id("mark")}], replace=("mark",))


def on(tx: Transaction, subjects: Iterable[str]) -> list[Hold]:
    return _live(tx.among(_ON, subjects))


def of_kind(tx: Transaction, *kinds: HoldKind) -> list[Hold]:
    return _live(tx.among(_OF_KIND, kinds))


def since(tx: Transaction, moment: datetime) -> list[Hold]:
    return _live(tx.db.execute(_SINCE, {"scope": tx.scope, "moment": moment}))


def texts(tx: Transaction, *kinds: HoldKind) -> Iterator[tuple[str, str]]:
    """The key and text of each version that has such a hold, even one that has lapsed."""
    return ((key, text) for key, text in tx.among(_TEXTS, kinds) if text)


def for_cause(tx: Transaction, cause: str) -> list[Hold]:
    return _live(tx.among(_FOR_CAUSE, [cause]))


def from_origins(tx: Transaction, origins: Iterable[str]) -> list[Hold]:
    return _live(tx.among(_FROM, origins))


def release_cause(tx: Transaction, cause: str) -> list[Hold]:
    return _release(tx, holds.c.cause == cause)


def release_origin(tx: Transaction, origin: str, cause: str) -> list[Hold]:
    return _release(tx, (holds.c.origin == origin) & (holds.c.cause == cause))


def release_versions(tx: Transaction, keys: Iterable[str]) -> list[Hold]:
    """Lift the holds on these versions, and those that spread from them."""
    return [
        hold
        for chunk in chunks(list(keys))
        for column in (holds.c.subject, holds.c.origin)
        for hold in _release(tx, column.in_(chunk))
    ]


def _release(tx: Transaction, which: ColumnElement[bool]) -> list[Hold]:
    lifted = delete(holds).where(holds.c.scope == tx.scope, holds.c.kind != "erased", which)
    return _live(tx.db.execute(lifted.returning(holds)).all())


def _live(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[Hold]:
    now = utc_now()
    return [Hold(*row[1:]) for row in rows if row.until is None or row.until > now]
