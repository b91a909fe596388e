"""How the ledger grows with a thread, and the process with its turns."""

import gc
import multiprocessing
import sqlite3
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from eval.overhead.people import introduce, person
from eval.overhead.timing import Row
from eval.stacks import beside, fresh_ledger
from eval.standins import CityModel
from meclear_guard import MemoryGuard, MemoryRecord

_STATUS = Path("/proc/self/status")


def thread_bytes(scale: float) -> Iterator[Row]:
    short = max(20, round(100 * scale))
    with (
        fresh_ledger("SQLite") as url,
        beside(url, in_ram=True) as stack,
        MemoryGuard(stack.store, ledger=url, judge="words") as guard,
    ):
        one, model = introduce(guard, 0), guard.wrap_model(CityModel(), recall=True)
        config: Any = {"configurable": {"user_id": one.scope, "thread_id": "long"}}
        thread: list[BaseMessage] = [SystemMessage("Be brief.")]
        sizes = [_bytes(url)]
        for turn in range(1, 10 * short + 1):
            asked = f"{one.questions[turn % len(one.questions)]} ({turn})"
            thread.append(HumanMessage(asked, id=str(uuid.uuid4())))
            thread.append(model.invoke(thread, config))
            if turn in (short, 10 * short):
                sizes.append(_bytes(url))
    small, large = (size - sizes[0] for size in sizes[1:])
    ratio = large / small
    figure = f"{ratio:.1f}×, {large // 1000:,} against {small // 1000:,} kB"
    yield Row(
        f"Ledger bytes, a thread of {10 * short:,} turns against {short}",
        "≤ 12×",
        figure,
        ratio <= 12,
    )


def footprint(scale: float) -> Iterator[Row]:
    few = max(10, round(5_000 * scale))
    measure = f"Resident memory after {10 * few:,} turns against {few:,}"
    if not _STATUS.exists():
        yield Row(measure, "≤ 1.1×", "not measured: it needs Linux", None)
        return
    # A new process, so that it cannot grow into memory that another measure has freed.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        early, late = pool.submit(_resident_after, few).result()
    figure = f"{late / early:.2f}×, {late:.0f} against {early:.0f} MB"
    yield Row(measure, "≤ 1.1×", figure, late / early <= 1.1)


class _Imagined:
    """A backend that makes each user's memories up when asked, and so does not grow itself."""

    def search(self, query: str, *, scope: str, limit: int) -> list[MemoryRecord]:
        texts = person(int(scope)).memories[:limit]
        return [MemoryRecord(f"{scope}-{n}", text, "2026-01-01") for n, text in enumerate(texts)]

    def _unused(self, *args: Any, **kwargs: Any) -> None:
        return None

    get = add = delete = scan = _unused


def _resident_after(few: int) -> list[float]:
    """Megabytes. Each turn has a new question and thread, and every tenth a new user."""
    sizes = []
    backend: Any = _Imagined()
    with fresh_ledger("SQLite") as url, MemoryGuard(backend, ledger=url, judge="words") as guard:
        model = guard.wrap_model(CityModel(), recall=True)
        for turn in range(1, 10 * few + 1):
            config: Any = {"configurable": {"user_id": str(turn // 10), "thread_id": str(turn)}}
            model.invoke(f"What did I tell you on day {turn}?", config)
            if turn in (few, 10 * few):
                gc.collect()
                sizes.append(int(_STATUS.read_text().partition("VmRSS:")[2].split()[0]) / 1024)
    return sizes


def _bytes(url: str) -> int:
    """Tables and indexes, in whole pages."""
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as db:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(db.execute(query).fetchone()[0])
