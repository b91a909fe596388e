"""The end of each answer record's retention, and queued jobs."""

from alembic import op
from sqlalchemy import Column, DateTime, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("meclear_answers", Column("expires_at", DateTime))
    op.create_index("meclear_answers_by_expiry", "meclear_answers", ["expires_at"])
    op.create_table(
        "meclear_jobs",
        Column("scope", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("arguments", Text),
        Column("attempts", Integer, nullable=False),
        Column("result", Text),
        Column("error", Text),
        Column("created_at", DateTime, nullable=False),
    )
