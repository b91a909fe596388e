"""Alembic migrations. `meclear_guard.ledger.upgrade` runs them when a ledger is opened."""
