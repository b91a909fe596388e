"""The tables of memories, answers and repairs."""

from sqlalchemy import Boolean, Column, Index, Table, Text

from meclear_guard.ledger.tables.columns import AnyText, Json, Time, metadata, scoped

settings = Table(
    "meclear_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# One row for each text that an id has had. `key` is a keyed hash of scope, id and text.
versions = scoped(
    "versions",
    Column("key", Text, primary_key=True),
    Column("id", AnyText, nullable=False),
    Column("text", AnyText),  # NULL once erased
    Column("fields", Json, nullable=False),  # the rest of the MemoryRecord
    Column("written", Boolean, nullable=False),  # whether the guard saw it being written
    Column("noted_at", Time, nullable=False),
    Index("meclear_versions_by_id", "scope", "id"),
)

# Lineage. An end is a version's key, an answer's id or a message's id.
edges = scoped(
    "edges",
    Column("parent", Text, primary_key=True),
    Column("child", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Index("meclear_edges_by_child", "scope", "child"),
)

# One row for each cause and each memory from which the cause spread.
holds = scoped(
    "holds",
    Column("subject", Text, primary_key=True),
    Column("cause", Text, primary_key=True),
    Column("origin", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("detail", Json),
    Column("until", Time),
    Column("created_at", Time, nullable=False),
    Index("meclear_holds_by_cause", "scope", "cause"),
    Index("meclear_holds_by_origin", "scope", "origin"),
    Index("meclear_holds_by_kind", "scope", "kind"),
    Index("meclear_holds_by_time", "scope", "created_at"),
)

# A value that is new after each hold. While it stays, a search for held texts need not be repeated.
hold_marks = scoped("hold_marks", Column("mark", Text, nullable=False))

# Content-addressed pieces of requests: an object is a leaf, and an array lists other parts.
parts = scoped(
    "parts",
    Column("key", Text, primary_key=True),
    Column("body", Json, nullable=False),
)

answers = scoped(
    "answers",
    Column("id", Text, primary_key=True),
    Column("thread", AnyText),
    Column("final", Boolean, nullable=False),  # false for a call that only asked for tools
    Column("state", Text, nullable=False),  # "kept", "erased" or "expired"
    Column("exchange", Text, nullable=False),  # a keyed hash that finds the answer in a thread
    Column("request", Text),  # the root part
    Column("body", Json),
    Column("created_at", Time, nullable=False),
    Column("expires_at", Time),  # when `retention` next deals with it
    Index("meclear_answers_by_expiry", "expires_at"),
    Index("meclear_answers_by_time", "scope", "created_at"),
    Index("meclear_answers_by_thread", "scope", "thread", "created_at"),
)

# The message ids of an answer's turn, and its trace id.
aliases = scoped(
    "aliases",
    Column("alias", AnyText, primary_key=True),
    Column("answer", Text, nullable=False),
)

repairs = scoped(
    "repairs",
    Column("id", Text, primary_key=True),
    Column("answer", Text, nullable=False),
    Column("signal", Text),  # a keyed hash, so that one signal repairs once
    Column("status", Text, nullable=False),
    Column("body", Json),
    Column("created_at", Time, nullable=False),
    Index("meclear_repairs_by_signal", "scope", "signal", unique=True),
    Index("meclear_repairs_by_answer", "scope", "answer"),
    Index("meclear_repairs_by_time", "scope", "created_at"),
)

events = scoped(
    "events",
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("detail", Json, nullable=False),  # ids and counts only
    Column("created_at", Time, nullable=False),
    Index("meclear_events_by_time", "scope", "created_at"),
    Index("meclear_events_by_kind", "kind", "created_at"),
)
