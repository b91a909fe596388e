"""Runs the migrations on the connection, and in the transaction, that the caller holds."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
