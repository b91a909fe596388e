"""What an agent keeps its memories and threads in, in RAM or on either database."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from eval.postgres import fresh_database, server_url
from eval.standins import word_index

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
    """LangGraph's own store and checkpointer, in the ledger's database or folder.

    Beside SQLite the store is in RAM: LangGraph's SQLite store searches with an extension that
    many builds of Python cannot load. That store is the faster, so no ratio gains by it.
    """
    if in_ram:
        yield Stack(ledger, InMemoryStore(index=word_index()), InMemorySaver())
        return
    with ExitStack() as opened:
        store: Any
        saver: Any
        if ledger.startswith("sqlite"):
            folder = Path(ledger.removeprefix("sqlite:///")).parent
            threads = sqlite3.connect(folder / "threads.db", check_same_thread=False)
            store = InMemoryStore(index=word_index())
            saver = SqliteSaver(opened.enter_context(closing(threads)))
        else:
            from langgraph.checkpoint.postgres import PostgresSaver
            from langgraph.store.postgres import PostgresStore
            from psycopg.rows import dict_row
            from psycopg_pool import ConnectionPool

            options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
            pool: Any = ConnectionPool(ledger, min_size=2, kwargs=options, open=False)
            opened.enter_context(pool)
            index: Any = word_index()
            store, saver = PostgresStore(pool, index=index), PostgresSaver(pool)
            store.setup()
        saver.setup()
        yield Stack(ledger, store, saver)
