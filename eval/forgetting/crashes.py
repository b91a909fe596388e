"""Kills a cascade or an erasure at a random SQL statement, restarts, and looks at what is there."""

import os
import random
import shutil
import signal
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

from langchain.agents import create_agent
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore

from eval.forgetting.histories import Script
from eval.forgetting.scanning import careless_sqlite, files_holding
from meclear_guard import MemoryGuard

CANARY = "Zanzibarqux"
_SCOPE = "ana"
_THREADS = 3


def run(folder: Path, points: int, seed: int = 0) -> dict[str, Counter[str]]:
    """By operation, how many restarts found it done, not begun, or broken."""
    chance, results = random.Random(seed), {}
    with careless_sqlite():
        root, family = _prepare(original := folder / "crashes")
        with _opened(original) as (_, saver):
            shape = _shape(saver)
        for name in ("quarantine", "erase"):

            def operate(place: Path, name: str = name) -> None:
                with _opened(place) as (guard, _):
                    getattr(guard, name)([root], scope=_SCOPE)

            with _counting(None) as statements:
                operate(shutil.copytree(original, folder / name))
            results[name] = outcomes = Counter[str]()
            total = next(statements)
            for number, point in enumerate(chance.choices(range(total), k=points)):
                place = shutil.copytree(original, folder / f"{name}{number}")
                killed = _kill_at(point, lambda: operate(place))  # noqa: B023
                outcomes[_outcome(place, name, family, shape) if killed else "not killed"] += 1
    return results


def _outcome(place: Path, name: str, family: set[str], shape: list[Any]) -> str:
    with _opened(place) as (guard, saver):
        in_use = {memory.id for memory in guard.recall("all", scope=_SCOPE, k=100)}
        receipts = guard.list_receipts(scope=_SCOPE).items
        if _shape(saver) != shape:
            return "thread damaged"
    if len(in_use - family) != 1:
        return "broken"
    if family <= in_use and not receipts:
        return "not begun"
    is_erased = receipts and receipts[0].complete and not files_holding(place, [CANARY])
    return "done" if not family & in_use and (name != "erase" or is_erased) else "broken"


def _prepare(place: Path) -> tuple[str, set[str]]:
    place.mkdir()
    with _opened(place) as (guard, saver):
        family = [guard.remember(f"User lives in {CANARY}", scope=_SCOPE).id]
        guard.remember("User drinks green tea", scope=_SCOPE)
        for number in range(8):
            text = f"Summary {number} of life in {CANARY}"
            family.append(guard.remember(text, scope=_SCOPE, derived_from=family[-2:]).id)
        model = Script(lines=[f"You live in {CANARY}."])
        agent = create_agent(model, [], middleware=[guard.middleware()], checkpointer=saver)
        for number in range(2 * _THREADS):
            config: Any = {
                "configurable": {"thread_id": f"t{number % _THREADS}", "user_id": _SCOPE}
            }
            agent.invoke({"messages": [{"role": "user", "content": "Where do I live?"}]}, config)
    return family[0], set(family)


@contextmanager
def _opened(place: Path) -> Iterator[tuple[MemoryGuard, Any]]:
    """Opening is all that a restart does."""
    options: Any = {"check_same_thread": False}
    with (
        closing(sqlite3.connect(place / "store.db", isolation_level=None, **options)) as rows,
        closing(sqlite3.connect(place / "threads.db", **options)) as threads,
    ):
        store = SqliteStore(rows)
        store.setup()
        ledger = f"sqlite:///{place / 'ledger.db'}"
        with MemoryGuard(store, ledger=ledger, screening=False) as guard:
            yield guard, guard.wrap_checkpointer(SqliteSaver(threads))


def _shape(saver: Any) -> list[Any]:
    """Every checkpoint's place, its messages' ids, the user's words, and its writes' channels."""
    return sorted(
        (
            repr((one.config, one.parent_config)),
            [
                (message.id, message.text if message.type == "human" else "")
                for message in one.checkpoint["channel_values"].get("messages", ())
            ],
            [write[:2] for write in one.pending_writes],
        )
        for one in saver.list(None)
    )


@contextmanager
def _counting(fatal: int | None) -> Iterator[Iterator[int]]:
    """Count the statements that change a database, and die just before the fatal one."""
    counter, connect = count(), sqlite3.connect

    def trace(statement: str) -> None:
        reads = statement.lstrip().upper().startswith(("SELECT", "CREATE", "--"))
        if not reads and next(counter) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*args: Any, **kwargs: Any) -> sqlite3.Connection:
        connection: sqlite3.Connection = connect(*args, **kwargs)
        connection.set_trace_callback(trace)
        return connection

    with patch("sqlite3.connect", traced), patch("sqlite3.dbapi2.connect", traced):
        yield counter


def _kill_at(point: int, operate: Callable[[], None]) -> bool:
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    try:
        with _counting(point):
            operate()
    finally:
        os._exit(0)
