"""The tables of lineage and erasure. Of a user's words they hold only keyed hashes."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from meclear_guard.ledger.tables.columns import AnyText, Json, Time, metadata, scoped

# The messages that were at hand when a version was written.
sources = scoped(
    "sources",
    Column("key", Text, primary_key=True),
    Column("message", Text, primary_key=True),  # a hash of its id, or else of its text
    Column("id", AnyText),
    Column("role", Text, nullable=False),
    Column("thread", AnyText),
    Column("stated", Boolean, nullable=False),  # whether the message says what the memory says
    Column("content", Text, nullable=False),  # a hash of its text
    Column("passages", Json, nullable=False),  # hashes of the clauses that the memory came from
    Column("created_at", Time, nullable=False),
)

# A tombstone stands for as long as the hold of the same version and cause.
tombstones = scoped(
    "tombstones",
    Column("key", Text, primary_key=True),
    Column("cause", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("body", Json, nullable=False),
    Column("created_at", Time, nullable=False),
)

erasures = scoped(
    "erasures",
    Column("id", Text, primary_key=True),
    Column("open", Boolean, nullable=False),  # whether a later start may have work to do
    Column("receipt", Json, nullable=False),
    Column("work", Json, nullable=False),  # what to look for, and where
    Column("created_at", Time, nullable=False),
    Index("meclear_erasures_open", "open"),
)

# A checkpointer knows no scopes, so neither does this table's key.
threads = Table(
    "meclear_threads",
    metadata,
    Column("thread", AnyText, primary_key=True),
    Column("turn", Integer, nullable=False),  # grows at each change, so that a run can notice
    Column("state", Text, nullable=False),
    Column("scope", Text),  # of the erasure that came by last
    Column("saver", Text),  # the checkpointer that the journal belongs to
    Column("journal", Text),  # the thread as it is to be written back, already redacted
    Index("meclear_threads_by_state", "state"),
)
