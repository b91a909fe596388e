"""The SQL ledger. `database` opens it; every other module holds the queries of one subject."""

from meclear_guard.ledger.database import Ledger
from meclear_guard.ledger.transaction import Transaction

__all__ = ["Ledger", "Transaction"]
