"""Times two pieces of work against each other."""

import gc
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple, TypeVar

from eval.stats import estimate

T = TypeVar("T")


class Row(NamedTuple):
    """One line of the report. `met` is `None` where there is no target, or nothing was measured."""

    measure: str
    target: str
    figure: str
    met: bool | None


@dataclass(frozen=True)
class Cost:
    """Milliseconds for each case. `cpu` is this process's, so it leaves out a database server's."""

    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)


def side_by_side(cases: Iterable[T], *sides: Callable[[T], object]) -> list[Cost]:
    """Each case goes to every side, in shuffled order, so that all meet the same load."""
    shuffle, costs = random.Random(0).sample, [Cost() for _ in sides]
    # A full collection walks all that was ever imported, and would charge one side at random.
    gc.collect()
    gc.freeze()
    try:
        for case in cases:
            for side, cost in shuffle(list(zip(sides, costs, strict=True)), len(sides)):
                wall, cpu = time.perf_counter(), time.process_time()
                side(case)
                cost.cpu.append(1000 * (time.process_time() - cpu))
                cost.wall.append(1000 * (time.perf_counter() - wall))
    finally:
        gc.unfreeze()
    return costs


def compared(measure: str, ours: Cost, base: Cost, most: float | None) -> Row:
    """The ratio of mean times: a median would hide what is paid only now and then."""
    ratio = estimate(ours.wall, [(0, case) for case in range(len(ours.wall))], base.wall)
    times = f"{fmean(ours.wall):.1f} against {fmean(base.wall):.1f} ms"
    figure = f"{ratio.text(digits=2)}×, {times}; CPU {sum(ours.cpu) / sum(base.cpu):.2f}×"
    return Row(measure, f"≤ {most}×" if most else "", figure, ratio.value <= most if most else None)
