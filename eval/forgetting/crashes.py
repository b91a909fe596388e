"""Kills a cascade or an erasure at a random point, restarts, and looks at what is there."""

import math
import os
import random
import shutil
import signal
import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import FrameType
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
_PHASES = ("before the commit", "after the commit")


def run(folder: Path, points: int, seed: int = 0) -> dict[tuple[str, str], Counter[str]]:
    """By operation and phase, how many restarts found it done, not begun, or broken."""
    chance = random.Random(seed)
    results: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with careless_sqlite():
        root, family = _prepare(original := folder / "crashes")
        with _opened(original) as (_, saver):
            shape = _shape(saver)
        for name in ("quarantine", "erase"):
            for attempt in ("cold", "warm"):  # The first also imports, and compiles statements.
                clock = _Clock()
                clock.time(shutil.copytree(original, folder / (name + attempt)), name, root)
            # A cascade commits near its end, where an even spread would put few of the points.
            early = math.ceil(points * min(0.5, clock.counts[0] / sum(clock.counts)))
            for number in range(points):
                phase = int(number >= early)
                place = shutil.copytree(original, folder / f"{name}{number}")
                killed = _kill_at((phase, chance.randrange(clock.counts[phase])), place, name, root)
                outcome = _outcome(place, name, family, shape) if killed else "not killed"
                results[name, _PHASES[phase]][outcome] += 1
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


class _Clock:
    """Counts calls and returns, of Python and of C: those before the first commit, and the rest.

    It kills the process at the `fatal` phase and count, or at that phase's end if it is shorter.
    """

    def __init__(self, fatal: tuple[int, int] | None = None) -> None:
        self.counts, self._fatal = [0, 0], fatal
        self._phase, self._is_writing = 0, False

    def time(self, place: Path, name: str, root: str) -> None:
        connect = sqlite3.connect

        def traced(*args: Any, **kwargs: Any) -> sqlite3.Connection:
            connection: sqlite3.Connection = connect(*args, **kwargs)
            connection.set_trace_callback(self._statement)
            return connection

        with patch("sqlite3.connect", traced), patch("sqlite3.dbapi2.connect", traced):
            with _opened(place) as (guard, _):
                sys.setprofile(self._tick)
                getattr(guard, name)([root], scope=_SCOPE)
            sys.setprofile(None)

    def _statement(self, sql: str) -> None:
        if sys.getprofile() is None:
            return
        self._is_writing |= sql == "BEGIN IMMEDIATE"
        if sql == "COMMIT" and self._is_writing and not self._phase:
            if self._fatal and self._fatal[0] == 0:
                _die()
            self._phase = 1

    def _tick(self, frame: FrameType, *_: Any) -> None:
        if frame.f_code is not _Clock._statement.__code__:  # That runs before its statement.
            if self._fatal == (self._phase, self.counts[self._phase]):
                _die()
            self.counts[self._phase] += 1


def _kill_at(point: tuple[int, int], place: Path, name: str, root: str) -> bool:
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    try:
        _Clock(point).time(place, name, root)
        _die()
    finally:
        os._exit(1)


def _die() -> None:
    os.kill(os.getpid(), signal.SIGKILL)
