"""What screening has found, which versions it has audited, and the judges' rulings."""

from alembic import op
from sqlalchemy import Column, DateTime, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "meclear_findings",
        *_primary("subject", "kind", "rival"),
        Column("created_at", DateTime, nullable=False),
    )
    op.create_index("meclear_findings_by_rival", "meclear_findings", ["scope", "rival"])
    op.create_table("meclear_audits", *_primary("key", "judge"))
    op.create_table("meclear_rulings", *_primary("key"), Column("answer", Text, nullable=False))


def _primary(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in ("scope", *names)]
