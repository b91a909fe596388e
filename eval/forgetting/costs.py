"""What an erasure costs at ten times the size, and how long another user's turn waits for it."""

import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.store.memory import InMemoryStore

from eval.forgetting.histories import USER, Script
from meclear_guard import MemoryGuard
from meclear_guard.erasure.traces import Traces

Erase = Callable[[], object]

_HOME = ("memories", USER)


def _prose(size: int, seed: int = 0) -> str:
    """Sentences of eight words, from a vocabulary of 2,000."""
    chance = random.Random(seed)
    words = ["".join(random.Random(n).choices("bdgklmnprtaiou", k=6)) for n in range(2000)]
    return " ".join(" ".join(chance.choices(words, k=8)) + "." for _ in range(size // 57))


def _text(guard: MemoryGuard, store: InMemoryStore, size: int) -> Erase:
    return partial(guard.erase, [guard.remember(_prose(size), scope=USER).id], scope=USER)


def _thread(guard: MemoryGuard, store: InMemoryStore, size: int) -> Erase:
    agent = _agent(guard)
    for turn in range(size):
        agent.invoke({"messages": [_prose(250, turn)]}, _config(USER, "long"))
    return partial(guard.erase, [guard.remember("User lives in Paris", scope=USER).id], scope=USER)


def _rows(store: InMemoryStore, size: int) -> list[str]:
    for n in range(size):
        store.put(_HOME, f"m{n}", {"content": f"User planted tree {n + 1000} in the garden"})
    return [f"m{n}" for n in range(size)]


def _ids(guard: MemoryGuard, store: InMemoryStore, size: int) -> Erase:
    return partial(guard.erase, _rows(store, 2 * size)[::2], scope=USER)


def _scope(guard: MemoryGuard, store: InMemoryStore, size: int) -> Erase:
    return partial(guard.erase, _rows(store, size)[:1], scope=USER)


def _whole(guard: MemoryGuard, store: InMemoryStore, size: int) -> Erase:
    _rows(store, size)
    return partial(guard.erase_scope, USER)


CASES = {
    "characters of one memory": (_text, 9_900),
    "turns of a thread": (_thread, 10),
    "ids in one call": (_ids, 160),
    "memories in the scope": (_scope, 1000),
    "memories, for erase_scope": (_whole, 1000),
}


def run(folder: Path, scale: float = 1) -> Iterator[tuple[str, int, float, float]]:
    """For each case: its name, the smaller size, and the CPU seconds at that and at ten times."""
    for name, (prepare, usual) in CASES.items():
        size, times = max(1, round(usual * scale)), []
        for factor in (1, 10):
            with _guard(folder / f"{prepare.__name__}{factor}.db") as (guard, store):
                guard.erase([guard.remember("User likes tea", scope="bo").id], scope="bo")
                erase, start = prepare(guard, store, factor * size), time.process_time()
                erase()
                times.append(time.process_time() - start)
        yield name, size, times[0], times[1]


def thread(folder: Path, turns: int) -> tuple[int, int, float, float]:
    """Erases a fact of a thread's first message, so that every checkpoint is rewritten.

    Returns the bytes stored, the texts read, and the CPU seconds of the guard and the serializer.
    """
    with _guard(folder / f"rewritten{turns}.db") as (guard, _):
        guard.erase([guard.remember("User likes tea", scope="bo").id], scope="bo")
        agent = _agent(guard, serde := _Metered())
        for text in ("I live in Paris.", *(_prose(250, turn) for turn in range(1, turns))):
            agent.invoke({"messages": [text]}, _config(USER, "long"))
        id, stored = guard.remember("User lives in Paris", scope=USER).id, serde.size
        with patch.object(Traces, "_spans", autospec=True, side_effect=Traces._spans) as read:
            serde.seconds, start = 0, time.process_time()
            guard.erase([id], scope=USER)
            own = time.process_time() - start - serde.seconds
    return stored, read.call_count, own, serde.seconds


class _Metered(JsonPlusSerializer):
    size, seconds = 0, 0.0

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        start, packed = time.process_time(), super().dumps_typed(obj)
        self.seconds += time.process_time() - start
        self.size += len(packed[1])
        return packed

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        start, value = time.process_time(), super().loads_typed(data)
        self.seconds += time.process_time() - start
        return value


def waits(folder: Path, size: int = 10_000) -> tuple[float, float, float]:
    """Another user's turn, in seconds: its usual median, and its median and worst meanwhile."""
    with _guard(folder / "waits.db") as (guard, store):
        agent, erasure = _agent(guard), threading.Thread(target=_whole(guard, store, size))

        def turn() -> float:
            time.sleep(0.05)
            start = time.perf_counter()
            agent.invoke({"messages": ["Hello."]}, _config("bo", str(start)))
            return time.perf_counter() - start

        usual = [turn() for _ in range(20)]
        erasure.start()
        meanwhile = [turn()]
        while erasure.is_alive():
            meanwhile.append(turn())
    return statistics.median(usual), statistics.median(meanwhile), max(meanwhile)


@contextmanager
def _guard(path: Path) -> Iterator[tuple[MemoryGuard, InMemoryStore]]:
    store = InMemoryStore()
    with MemoryGuard(store, ledger=f"sqlite:///{path}", judge="words", screening=False) as guard:
        yield guard, store


def _agent(guard: MemoryGuard, serde: JsonPlusSerializer | None = None) -> Any:
    saver = guard.wrap_checkpointer(InMemorySaver(serde=serde))
    return create_agent(
        Script(lines=["Done."]), middleware=[guard.middleware()], checkpointer=saver
    )


def _config(user: str, thread: str) -> Any:
    return {"configurable": {"thread_id": thread, "user_id": user}}
