"""The tables of what users have put right."""

from sqlalchemy import Column, Index, Text

from meclear_guard.ledger.tables.columns import Json, Time, scoped

corrections = scoped(
    "corrections",
    Column("id", Text, primary_key=True),
    Column("signal", Text),  # a keyed hash, so that one message corrects once
    Column("status", Text, nullable=False),
    Column("body", Json, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("due_at", Time),  # from when any turn of the scope may finish it
    Column("expires_at", Time),  # when `retention` drops its message
    Index("meclear_corrections_by_signal", "scope", "signal", unique=True),
    Index("meclear_corrections_by_time", "scope", "created_at"),
    Index("meclear_corrections_by_due", "scope", "due_at"),
    Index("meclear_corrections_by_expiry", "expires_at"),
)

# The amendments of the corrections that are applied. Their cuts are holds whose origin is `id`.
amendments = scoped(
    "amendments",
    Column("id", Text, primary_key=True),
    Column("correction", Text, nullable=False),
    Column("body", Json, nullable=False),
    Column("taken_back_by", Text),  # a later correction's id
    Column("lifted", Json),  # the holds that it had then, for an undo of that correction
    Column("created_at", Time, nullable=False),
    Index("meclear_amendments_by_time", "scope", "created_at"),
)
