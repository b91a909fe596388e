"""The log of changes."""

from typing import Any

from meclear_guard.ledger.tables.base import events
from meclear_guard.ledger.transaction import Transaction, new_id
from meclear_guard.records import utc_now


def add(tx: Transaction, kind: str, **ids: Any) -> None:
    """Log a change in the transaction that makes it. Pass ids, never text."""
    tx.insert(events, [{"id": new_id("evt"), "kind": kind, "detail": ids, "created_at": utc_now()}])
