"""The threads that an erasure has come by, and the journal of the one that it is rewriting."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects import postgresql, sqlite

from meclear_guard.ledger.tables.base import answers
from meclear_guard.ledger.tables.forgetting import sources, threads
from meclear_guard.ledger.transaction import Transaction

State = Literal[
    "settled",
    "waiting",  # for its live run to end
    "rewriting",  # Nobody else may read or write it.
    "deleted",  # by the app, so that it is not missed
]

_STANDING = select(threads.c.turn, threads.c.state, threads.c.scope, threads.c.saver).where(
    threads.c.thread == bindparam("thread")
)


class ThreadMark(NamedTuple):
    turn: int = 0
    state: State = "settled"
    scope: str | None = None
    saver: str | None = None


def standing(tx: Transaction, thread: str) -> ThreadMark:
    return ThreadMark(*tx.db.execute(_STANDING, {"thread": thread}).first() or ())


def mark(tx: Transaction, names: Iterable[str], state: State | None, /, **columns: Any) -> None:
    """Count a change to each thread. Without a state, it keeps the one that it has."""
    dialect = sqlite if tx.db.dialect.name == "sqlite" else postgresql
    changes = {**columns, **({"state": state} if state else {})}
    statement = dialect.insert(threads).on_conflict_do_update(
        index_elements=[threads.c.thread], set_={"turn": threads.c.turn + 1, **changes}
    )
    if rows := [
        {"thread": name, "turn": 1, "state": "settled", **changes} for name in sorted(names)
    ]:
        tx.db.execute(statement, rows)


def switch(tx: Transaction, thread: str, old: State, new: State) -> None:
    """Change a state that concerns no reader of the thread."""
    tx.db.execute(update(threads).filter_by(thread=thread, state=old).values(state=new))


def journal(tx: Transaction, thread: str) -> str | None:
    found: str | None = tx.db.scalar(select(threads.c.journal).filter_by(thread=thread))
    return found


def in_state(tx: Transaction, state: State) -> list[str]:
    return list(tx.db.scalars(select(threads.c.thread).filter_by(state=state)))


def of_scope(tx: Transaction) -> set[str]:
    """Every thread in which the scope got an answer or gave a memory."""
    queries = (select(t.c.thread).filter_by(scope=tx.scope).distinct() for t in (answers, sources))
    return {thread for query in queries for thread in tx.db.scalars(query) if thread is not None}


def shared(tx: Transaction, names: Iterable[str]) -> set[str]:
    """Those of the threads in which another scope got an answer too."""
    query = select(answers.c.thread).where(
        answers.c.scope != bindparam("scope"), answers.c.thread.in_(bindparam("among"))
    )
    return {row.thread for row in tx.among(query.distinct(), names)}
