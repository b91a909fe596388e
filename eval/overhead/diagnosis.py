"""How long a diagnosis keeps the user waiting, when the model is slow."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from eval.overhead.people import person
from eval.overhead.timing import Row
from eval.standins import CORRECTION, FALSE, QUESTION, TRUE, CityModel
from meclear_guard import MemoryRecord, diagnose
from meclear_guard.attribution import Method

_SECONDS = 1
# Each fault is among five memories. The last shares no word with the answer or the correction.
_FAULTS = {
    "one false memory": [FALSE],
    "two that say the same": [FALSE, "User rents a place in Paris"],
    "one in other words": ["User settled beside the Louvre"],
}


def measure(scale: float) -> Iterator[Row]:
    """There is no size to scale."""
    with ThreadPoolExecutor(2 * len(_FAULTS)) as pool:
        runs = {
            name: [pool.submit(_time, faults, one) for one in ("adaptive", "meclear")]
            for name, faults in _FAULTS.items()
        }
    for name, (ours, papers) in runs.items():
        calls, base = ours.result(), papers.result()
        figure = f"{calls:.1f} calls' time against {base:.1f}: {calls / base:.2f}×"
        # A round of calls is a whole call's time. The search's own work adds hundredths.
        met = round(calls, 1) <= 4 and calls <= base / 4
        target = '≤ 4 calls, ≤ 0.25× `"meclear"`'
        yield Row(f"Diagnosis at {_SECONDS} s a call, 4 at once: {name}", target, figure, met)


def _time(faults: list[str], method: Method) -> float:
    texts = [*person(0).memories[: 4 - len(faults)], *faults, TRUE]
    memories = [MemoryRecord(f"m{number}", text) for number, text in enumerate(texts)]

    def answer(question: str, shown: Sequence[MemoryRecord]) -> str:
        time.sleep(_SECONDS)
        return CityModel().reply(" ".join(m.text for m in shown).replace("Louvre", "Paris"))

    start = time.perf_counter()
    found = diagnose(
        QUESTION,
        memories,
        answer,
        wrong_answer="You live in Paris.",
        correction=CORRECTION,
        method=method,
        concurrency=4,
    )
    if {m.text for m in memories if m.id in found.blamed} != set(faults):
        raise RuntimeError(f"{method} blamed the wrong memories, so its time would mean nothing.")
    return (time.perf_counter() - start) / _SECONDS
