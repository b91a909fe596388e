"""What a cascade and an erasure cost as a memory's family grows, and as other scopes do."""

import gc
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard, MemoryRecord
from meclear_guard.ledger import Transaction, edges, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.steps import run as drive

_REPEATS = 5


@dataclass(frozen=True)
class Cost:
    """Times are seconds of CPU. The cascade's is the best of several."""

    descendants: int
    others: int
    cascade: float
    erasure: float


def run(folder: Path, size: int) -> list[Cost]:
    cases = [(size, 0), (10 * size, 0), (size, 100 * size)]
    return [_measure(folder / f"growth{number}.db", *case) for number, case in enumerate(cases)]


def _measure(path: Path, descendants: int, others: int) -> Cost:
    store = InMemoryStore()
    with MemoryGuard(store, ledger=f"sqlite:///{path}", screening=False) as guard:
        for scope in range(0, others, descendants):
            drive(guard._core.ledger.write(f"other{scope}", _plant, descendants))
        for memory in drive(guard._core.ledger.write("ana", _plant, descendants)):
            store.put(("memories", "ana"), memory.id, {"content": memory.text})
        times = []
        for _ in range(_REPEATS):
            times.append(_timed(lambda: guard.quarantine(["m0"], scope="ana"), descendants))
            guard.restore(["m0"], scope="ana")
        erasure = _timed(lambda: guard.erase(["m0"], scope="ana").erased, descendants)
    return Cost(descendants, others, min(times), erasure)


def _plant(tx: Transaction, descendants: int) -> list[MemoryRecord]:
    """Each memory has up to two earlier ones as parents, which makes diamonds."""
    chance = random.Random(0)
    family = [MemoryRecord(f"m{i}", f"Summary {i} of the trip") for i in range(descendants + 1)]
    keys = [tx.key(memory) for memory in family]
    versions.note(tx, family, written=True)
    pairs = ((chance.randrange(i), i) for i in range(1, len(keys)) for _ in range(2))
    edges.add(tx, (Edge(keys[parent], keys[child], "derived") for parent, child in pairs))
    return family


def _timed(remove: Callable[[], frozenset[str]], descendants: int) -> float:
    gc.collect()
    start = time.process_time()
    taken = remove()
    spent = time.process_time() - start
    if len(taken) != descendants + 1:
        raise AssertionError(f"It took {len(taken)} memories of {descendants + 1}.")
    return spent
