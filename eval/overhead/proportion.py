"""The CPU time of a job, against that of one a tenth of its size."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from string import ascii_lowercase
from typing import TypeAlias

from eval.overhead.timing import Row
from eval.stacks import beside, fresh_ledger
from meclear_guard import MemoryGuard, Source
from meclear_guard.text.words import content_words

# Sets a guard up for a size, and gives the work that is timed.
Job: TypeAlias = Callable[[MemoryGuard, int], Callable[[], object]]

_SCOPE = "ana"
_REPEATS = 3


def _facts(count: int, seed: int = 0) -> list[str]:
    """About 50 characters each. They share words, as one person's memories do."""
    chance = random.Random(seed)
    verbs = ("bought a bicycle in", "works on the garden at", "met an old friend near")
    names = ("".join(chance.choices(ascii_lowercase, k=8)).title() for _ in range(count))
    return [f"User {chance.choice(verbs)} {name} last spring." for name in names]


def _prose(guard: MemoryGuard, size: int) -> Callable[[], object]:
    return partial(guard.remember, " ".join(_facts(size)), scope=_SCOPE)


def _letters(guard: MemoryGuard, size: int) -> Callable[[], object]:
    run = "".join(random.Random(0).choices("ACGT", k=50 * size))
    return partial(guard.remember, f"Notes: {run}", scope=_SCOPE)


def _sourced(guard: MemoryGuard, size: int) -> Callable[[], object]:
    text = " ".join(_facts(size))
    return partial(guard.remember, text, scope=_SCOPE, sources=[Source(text)])


def _summary(guard: MemoryGuard, size: int) -> Callable[[], object]:
    text = guard.remember(" ".join(_facts(size)), scope=_SCOPE).text
    guard.recall("spring", scope=_SCOPE)
    return partial(guard.remember, f"{text} That is all.", scope=_SCOPE, role="assistant")


def _rows(guard: MemoryGuard, size: int) -> Callable[[], object]:
    return partial(guard.import_memories, [{"text": text} for text in _facts(size)], scope=_SCOPE)


def _scope(guard: MemoryGuard, size: int) -> Callable[[], object]:
    _rows(guard, size)()
    return lambda: [guard.remember(text, scope=_SCOPE) for text in _facts(10, seed=1)]


def _parents(guard: MemoryGuard, size: int) -> Callable[[], object]:
    ids = guard.import_memories([{"text": text} for text in _facts(size)], scope=_SCOPE).added
    return partial(guard.remember, "User is busy", scope=_SCOPE, derived_from=ids.values())


def _sweep(guard: MemoryGuard, size: int) -> Callable[[], object]:
    _rows(guard, size)()
    return partial(guard.sweep, scope=_SCOPE)


JOBS: dict[str, tuple[Job, int]] = {
    "`remember`, sentences of prose": (_prose, 180),
    "`remember`, fifties of letters in one run": (_letters, 180),
    "`remember`, sentences of both text and source": (_sourced, 180),
    "`remember`, sentences copied from a memory": (_summary, 180),
    "`remember`, ids in `derived_from`": (_parents, 50),
    "`remember`, memories in the scope": (_scope, 100),
    "`import`, rows": (_rows, 100),
    "`sweep`, memories": (_sweep, 20),
}


def measure(scale: float) -> Iterator[Row]:
    for name, (job, size) in JOBS.items():
        few = max(2, round(size * scale))
        small, large = (min(_seconds(job, n) for _ in range(_REPEATS)) for n in (few, 10 * few))
        figure = f"{large / small:.1f}×, {1000 * large:.0f} against {1000 * small:.0f} ms of CPU"
        yield Row(f"{name}: {10 * few:,} against {few:,}", "≤ 12×", figure, large <= 12 * small)


def _seconds(job: Job, size: int) -> float:
    with (
        fresh_ledger("SQLite") as url,
        beside(url, in_ram=False) as stack,
        MemoryGuard(stack.store, ledger=url, judge="words") as guard,
    ):
        work = job(guard, size)
        content_words.cache_clear()
        started = time.process_time()
        work()
        return time.process_time() - started
