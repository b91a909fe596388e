"""The table of queued repairs, sweeps and erasures."""

from sqlalchemy import Column, Integer, Text

from meclear_guard.ledger.tables.columns import AnyText, Json, Time, scoped

jobs = scoped(
    "jobs",
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("arguments", Json),  # NULL once the job is over, since a correction is the user's text
    Column("attempts", Integer, nullable=False),
    Column("result", Text),
    Column("error", AnyText),
    Column("created_at", Time, nullable=False),
)
