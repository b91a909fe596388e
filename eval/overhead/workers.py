"""Four workers against one, on repairs that wait for the model."""

import time
from collections.abc import Iterator

from eval.crew import finished, workers, wrong_answer
from eval.overhead.timing import Row
from eval.postgres import server_url
from eval.stacks import beside, fresh_ledger
from eval.standins import CORRECTION
from meclear_guard import MemoryGuard


def measure(scale: float) -> Iterator[Row]:
    repairs, seconds = 4 * max(1, round(4 * scale)), 1
    name = f"Four workers against one, {repairs} repairs at {seconds:g} s a call"
    if not server_url():
        yield Row(name, "≥ 3.5×", "not measured: it needs PostgreSQL", None)
        return
    one, four = (_time(count, repairs, seconds) for count in (1, 4))
    yield Row(
        name, "≥ 3.5×", f"{one / four:.2f}×, {four:.1f} against {one:.1f} s", one / four >= 3.5
    )


def _time(count: int, repairs: int, seconds: float) -> float:
    """From the first job queued to the last one done. Each worker takes one at a time."""
    with (
        fresh_ledger("PostgreSQL") as url,
        beside(url) as stack,
        MemoryGuard(stack.store, ledger=url, screening=False) as guard,
    ):
        wrong = {f"user{n}": wrong_answer(guard, f"user{n}") for n in range(repairs)}
        with workers(url, "--concurrency", "1", count=count, seconds=seconds):
            start = time.perf_counter()
            jobs = {
                guard.queue_repair(id, scope=scope, correction=CORRECTION): scope
                for scope, id in wrong.items()
            }
            done = finished(guard, jobs)
            taken = time.perf_counter() - start
        for job, scope in zip(done, wrong, strict=True):
            if not (job.result and guard.get_repair(job.result, scope=scope).verified):
                raise RuntimeError(f"A repair failed, so the time would mean nothing: {job}")
    return taken
