"""The method of Yang et al., "MeClear" (arXiv 2609.09115), and its two parts."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.conclusion import Conclusion
from meclear_guard.attribution.replays import Replays
from meclear_guard.attribution.report import Structure
from meclear_guard.steps import Steps

# The paper's κ for leave-one-out and its τ for Shapley values, which are equal.
TOLERANCE = 0.05


def sample_orders(size: int, count: int, seed: int) -> list[list[int]]:
    """Random permutations. Under one seed, a smaller count gives the first of a larger one."""
    generator = random.Random(seed)
    return [generator.sample(range(size), size) for _ in range(count)]


def shapley_values(orders: Sequence[list[int]], value: Callable[[Subset], float]) -> list[float]:
    """Each memory's mean marginal contribution over the permutations."""
    totals = [0.0] * len(orders[0])
    for order in orders:
        values = [value(prefix) for prefix in _prefixes(order)]
        for place, position in enumerate(order):
            totals[position] += values[place + 1] - values[place]
    return [total / len(orders) for total in totals]


def paper(replays: Replays, method: str, permutations: int, seed: int) -> Steps[Conclusion]:
    """Run `"meclear"`, `"loo"` or `"shapley"`. Scores are the negated effects."""
    case = replays.case
    everything, positions = case.everything, range(len(case.memories))

    def value(subset: Subset) -> float:
        outcome = replays.seen[subset][-1].outcome
        return float(outcome != "wrong" if case.bare else outcome == "right")

    yield from replays.cover([everything])
    if value(everything):
        return Conclusion(
            "not_reproduced", answer=replays.seen[everything][0].answer, confidence=0.5
        )

    orders = [] if method == "loo" else sample_orders(len(positions), permutations, seed)
    left_out = [] if method == "shapley" else [everything - {p} for p in positions]
    yield from replays.cover([*left_out, *(s for order in orders for s in _prefixes(order))])
    drops = [value(everything) - value(subset) for subset in left_out]
    effects = drops if method == "loo" else shapley_values(orders, value)
    ranked = sorted((p for p in positions if effects[p] < -TOLERANCE), key=effects.__getitem__)
    harmful = frozenset(ranked)
    finding = Conclusion(
        "inconclusive",
        blamed=harmful,
        structure=_structure(harmful, drops),
        scores=[0.0 - effect for effect in effects],
    )

    # Values are 0 or 1, so every admissible prefix gains as much, and the shortest wins.
    for cleared in _prefixes(ranked)[1:] if method == "meclear" else [harmful]:
        rest = everything - cleared
        yield from replays.cover([rest])
        if not value(rest):
            continue
        yield from replays.make([rest])
        if value(rest):
            return replace(
                finding,
                verdict="unverified" if case.bare else "recovered",
                cleared=frozenset() if case.bare else cleared,
                answer=replays.seen[rest][-1].answer,
                confidence=0.75,
            )
    unaided = replays.seen.get(frozenset())
    if not harmful and unaided and unaided[0].outcome == "wrong":
        return replace(finding, verdict="not_memory", confidence=0.5)
    return replace(finding, reason=f"Removing what {method!r} found does not mend the answer.")


def _prefixes(order: list[int]) -> list[Subset]:
    return [frozenset(order[:length]) for length in range(len(order) + 1)]


def _structure(harmful: Subset, drops: list[float]) -> Structure | None:
    """Leave-one-out sees each half of a joint fault, and no member of a redundant one."""
    if len(harmful) == 1:
        return "single"
    if not harmful or not drops:
        return None
    seen = [drops[position] < -TOLERANCE for position in harmful]
    return "joint" if all(seen) else "mixed" if any(seen) else "redundant"
