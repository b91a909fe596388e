"""The log of changes."""

from collections.abc import Iterable
from typing import Any

from meclear_guard.ledger.tables.base import events
from meclear_guard.ledger.transaction import Transaction, new_id
from meclear_guard.records import utc_now
from meclear_guard.telemetry import count_event


def add(tx: Transaction, kind: str, **ids: Any) -> None:
    """Log a change in the transaction that makes it. Pass ids, never text."""
    tx.insert(events, [{"id": new_id("evt"), "kind": kind, "detail": ids, "created_at": utc_now()}])
    count_event(kind)


def add_daily(tx: Transaction, kind: str, memory_ids: Iterable[str]) -> None:
    """For what each read finds again: one event a day for each memory."""
    now = utc_now()
    names = {tx.digest(kind, str(now.date()), id): id for id in memory_ids}
    row = {"kind": kind, "created_at": now}
    tx.insert(events, [row | {"id": n, "detail": {"memories": [id]}} for n, id in names.items()])
