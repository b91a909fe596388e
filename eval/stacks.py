"""What an agent keeps its memories and threads in, in RAM or on either database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from eval.postgres import fresh_database, server_url
from eval.standins import word_index
from meclear_guard.backends.implicit_stores import connect_for_store

Database = Literal["SQLite", "PostgreSQL"]


@dataclass(frozen=True)
class Stack:
    ledger: str
    store: BaseStore
    saver: BaseCheckpointSaver[Any]


def databases() -> list[Database]:
    return ["SQLite", "PostgreSQL"] if server_url() else ["SQLite"]


@contextmanager
def fresh_ledger(database: Database) -> Iterator[str]:
    if database == "PostgreSQL":
        with fresh_database(server_url() or "") as url:
            yield url
    else:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/ledger.db"


@contextmanager
def beside(ledger: str, *, in_ram: bool = False) -> Iterator[Stack]:
    """LangGraph's own store and checkpointer, in the ledger's database or folder."""
    index: Any = word_index()
    if in_ram:
        yield Stack(ledger, InMemoryStore(index=index), InMemorySaver())
    elif ledger.startswith("sqlite"):
        folder = Path(ledger.removeprefix("sqlite:///")).parent
        with (
            closing(connect_for_store(folder / "store.db")) as memories,
            SqliteSaver.from_conn_string(str(folder / "threads.db")) as saver,
        ):
            memories.execute("PRAGMA journal_mode=WAL")
            yield _set_up(ledger, SqliteStore(memories, index=index), saver)
    else:
        from langgraph.checkpoint.postgres import PostgresSaver
        from langgraph.store.postgres import PostgresStore
        from psycopg.rows import dict_row
        from psycopg_pool import ConnectionPool

        options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
        pool: Any = ConnectionPool(
            ledger, min_size=2, max_size=4, timeout=5, kwargs=options, open=False
        )
        with pool:
            yield _set_up(ledger, PostgresStore(pool, index=index), PostgresSaver(pool))


def _set_up(ledger: str, store: Any, saver: Any) -> Stack:
    store.setup()
    saver.setup()
    return Stack(ledger, store, saver)
