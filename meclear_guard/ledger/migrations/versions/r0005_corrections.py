"""Corrections, and the amendments that stand."""

from alembic import op
from sqlalchemy import Column, DateTime, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "meclear_corrections",
        Column("scope", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("signal", Text),
        Column("status", Text, nullable=False),
        Column("body", Text, nullable=False),
        Column("created_at", DateTime, nullable=False),
        Column("due_at", DateTime),
        Column("expires_at", DateTime),
    )
    table = "meclear_corrections"
    op.create_index(f"{table}_by_signal", table, ["scope", "signal"], unique=True)
    op.create_index(f"{table}_by_time", table, ["scope", "created_at"])
    op.create_index(f"{table}_by_due", table, ["scope", "due_at"])
    op.create_index(f"{table}_by_expiry", table, ["expires_at"])
    op.create_table(
        "meclear_amendments",
        Column("scope", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("correction", Text, nullable=False),
        Column("body", Text, nullable=False),
        Column("taken_back_by", Text),
        Column("lifted", Text),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_index("meclear_amendments_by_time", "meclear_amendments", ["scope", "created_at"])
    op.create_table(
        "meclear_hold_marks",
        Column("scope", Text, primary_key=True),
        Column("mark", Text, nullable=False),
    )
    op.create_index("meclear_holds_by_time", "meclear_holds", ["scope", "created_at"])
    op.add_column("meclear_findings", Column("detail", Text))
    op.create_index("meclear_events_by_kind", "meclear_events", ["kind", "created_at"])
