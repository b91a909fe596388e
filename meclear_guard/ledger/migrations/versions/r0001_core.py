"""Memory versions, lineage, holds, answer records, repairs and events."""

import secrets

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    settings = op.create_table(
        "meclear_settings",
        Column("name", Text, primary_key=True),
        Column("value", Text, nullable=False),
    )
    op.bulk_insert(settings, [{"name": "hash_key", "value": secrets.token_hex(32)}])

    op.create_table(
        "meclear_versions",
        *_primary("key"),
        Column("id", Text, nullable=False),
        Column("text", Text),
        Column("fields", Text, nullable=False),
        Column("written", Boolean, nullable=False),
        Column("noted_at", DateTime, nullable=False),
    )
    op.create_table("meclear_edges", *_primary("parent", "child", "kind"))
    op.create_table(
        "meclear_holds",
        *_primary("subject", "cause", "origin"),
        Column("kind", Text, nullable=False),
        Column("detail", Text),
        Column("until", DateTime),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_table("meclear_parts", *_primary("key"), Column("body", Text, nullable=False))
    op.create_table(
        "meclear_answers",
        *_primary("id"),
        Column("thread", Text),
        Column("final", Boolean, nullable=False),
        Column("state", Text, nullable=False),
        Column("exchange", Text, nullable=False),
        Column("request", Text),
        Column("body", Text),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_table("meclear_aliases", *_primary("alias"), Column("answer", Text, nullable=False))
    op.create_table(
        "meclear_repairs",
        *_primary("id"),
        Column("answer", Text, nullable=False),
        Column("signal", Text),
        Column("status", Text, nullable=False),
        Column("body", Text),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_table(
        "meclear_events",
        *_primary("id"),
        Column("kind", Text, nullable=False),
        Column("detail", Text, nullable=False),
        Column("created_at", DateTime, nullable=False),
    )

    for table, by, columns in [
        ("versions", "id", ["id"]),
        ("edges", "child", ["child"]),
        ("holds", "cause", ["cause"]),
        ("holds", "origin", ["origin"]),
        ("holds", "kind", ["kind"]),
        ("answers", "time", ["created_at"]),
        ("answers", "thread", ["thread", "created_at"]),
        ("repairs", "signal", ["signal"]),
        ("repairs", "answer", ["answer"]),
        ("repairs", "time", ["created_at"]),
        ("events", "time", ["created_at"]),
    ]:
        op.create_index(
            f"meclear_{table}_by_{by}",
            f"meclear_{table}",
            ["scope", *columns],
            unique=by == "signal",
        )


def _primary(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in ("scope", *names)]
