"""Source messages, tombstones, erasures and the journal of threads."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "meclear_sources",
        *_primary("key", "message"),
        Column("id", Text),
        Column("role", Text, nullable=False),
        Column("thread", Text),
        Column("stated", Boolean, nullable=False),
        Column("content", Text, nullable=False),
        Column("passages", Text, nullable=False),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_table(
        "meclear_tombstones",
        *_primary("key", "cause"),
        Column("kind", Text, nullable=False),
        Column("body", Text, nullable=False),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_table(
        "meclear_erasures",
        *_primary("id"),
        Column("open", Boolean, nullable=False),
        Column("receipt", Text, nullable=False),
        Column("work", Text, nullable=False),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_index("meclear_erasures_open", "meclear_erasures", ["open"])
    op.create_table(
        "meclear_threads",
        Column("thread", Text, primary_key=True),
        Column("turn", Integer, nullable=False),
        Column("state", Text, nullable=False),
        Column("scope", Text),
        Column("saver", Text),
        Column("journal", Text),
    )
    op.create_index("meclear_threads_by_state", "meclear_threads", ["state"])


def _primary(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in ("scope", *names)]
