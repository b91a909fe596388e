"""The tables of screening. They hold keyed hashes, and no text."""

from sqlalchemy import Column, Index, Text

from meclear_guard.ledger.tables.columns import Json, Time, scoped

# `subject` and `rival` are keys of versions. `rival` is empty where there is none.
findings = scoped(
    "findings",
    Column("subject", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("rival", Text, primary_key=True),
    Column("created_at", Time, nullable=False),
    Column("detail", Json),
    Index("meclear_findings_by_rival", "scope", "rival"),
)

# The versions that a judge has read, which are not read again.
audits = scoped(
    "audits",
    Column("key", Text, primary_key=True),
    Column("judge", Text, primary_key=True),
)

# `key` is a keyed hash of the judge's name and the question.
rulings = scoped(
    "rulings",
    Column("key", Text, primary_key=True),
    Column("answer", Text, nullable=False),
)
