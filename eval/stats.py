"""Means and ratios with bootstrap intervals that respect how the cases are grouped."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. All three are NaN if there was nothing to measure."""

    value: float
    low: float
    high: float

    def text(self, scale: float = 1.0, digits: int = 1) -> str:
        if np.isnan(self.value):
            return "n/a"
        value, low, high = (f"{x * scale:.{digits}f}" for x in (self.value, self.low, self.high))
        return f"{value} [{low}, {high}]"


def estimate(
    values: Sequence[float],
    clusters: Sequence[tuple[Hashable, Hashable]],
    totals: Sequence[float] | None = None,
    *,
    resamples: int = 2000,
    seed: int = 0,
) -> Estimate:
    """The mean of `values`, or with `totals` the micro-average `sum(values) / sum(totals)`.

    `clusters` gives each case's conversation and question. Conversations are drawn with
    replacement, then the questions within each, since the cases of one question rise and fall
    together. For a paired comparison, pass the differences.
    """
    groups: dict[Hashable, dict[Hashable, list[float]]] = {}
    weights = [1.0] * len(values) if totals is None else totals
    for value, weight, (conversation, question) in zip(values, weights, clusters, strict=True):
        cell = groups.setdefault(conversation, {}).setdefault(question, [0.0, 0.0])
        cell[0] += value
        cell[1] += weight
    if not sum(weights):
        return Estimate(np.nan, np.nan, np.nan)

    generator = np.random.default_rng(seed)
    draws = generator.multinomial(len(groups), [1 / len(groups)] * len(groups), size=resamples)
    sums = np.zeros((resamples, 2))
    for times, questions in zip(draws.T, groups.values(), strict=True):
        size = len(questions)
        picks = generator.multinomial(times * size, [1 / size] * size)
        sums += picks @ np.array(list(questions.values()))
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return Estimate(sum(values) / sum(weights), float(low), float(high))
