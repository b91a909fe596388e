"""Turns any removal that meets a goal into a minimal one, and proves it."""

import math
from itertools import accumulate

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.votes import Votes
from meclear_guard.steps import Steps

# Up to these numbers of memories, trying each in one round beats halving them over several.
_FEW, _FEW_ECHOES = 3, 16
# Where hints cannot choose among so few, all cuts go out together, which saves a round.
_LAST = 4


def best_kept(votes: Votes, hints: Hints) -> Subset | None:
    """The largest subset that meets the goal. Of equals, the one that keeps the least suspect."""
    return max(
        (subset for subset in votes.replays.seen if votes.passes(subset)),
        key=lambda subset: (len(subset), -math.fsum(hints.suspicion[p] for p in subset)),
        default=None,
    )


def first_breaker(votes: Votes, hints: Hints, kept: Subset, pending: list[int]) -> Steps[int]:
    """By halving, the place in `pending` of the first memory that fails the goal when added.

    `kept` must meet the goal, and must fail it with all of `pending`. Each cut halves the odds,
    not the count. Half of the odds are spread evenly, so bad hints cost about one more replay.
    """
    weights = [math.exp(3 * hints.suspicion[p]) for p in pending]
    total = math.fsum(weights)
    odds = [0.0, *accumulate(weight / total + 1 / len(pending) for weight in weights)]
    good, bad = 0, len(pending)
    while bad - good > 1:
        rest = weights[good:bad]
        if len(rest) <= min(_LAST, votes.replays.left / 2) and max(rest) < 2 * min(rest):
            yield from votes.replays.cover(
                kept.union(pending[:cut]) for cut in range(good + 1, bad)
            )
        half = (odds[good] + odds[bad]) / 2
        _, middle = min((abs(odds[cut] - half), cut) for cut in range(good + 1, bad))
        trial = kept.union(pending[:middle])
        yield from votes.replays.cover([trial])
        good, bad = (middle, bad) if votes.passes(trial) else (good, middle)
    return good


def widen(votes: Votes, hints: Hints, kept: Subset, *, fully: bool = False) -> Steps[Subset]:
    """Put memories back, the least suspect first, leaving out each that fails the goal.

    With d culprits among n memories this takes about d log2 n replays, whatever the order.
    Unless `fully`, it leaves to `prove` what is quicker tried one by one.
    """
    pending = hints.rank(votes.replays.case.everything - kept)[::-1]
    if not fully:
        doubtful = [p for p in pending if not hints.explains(p)]
        pending = doubtful if len(pending) - len(doubtful) <= _FEW_ECHOES else pending
        if len(pending) <= _FEW:
            return kept
    if votes.unrest:
        yield from votes.settle({kept: 2})
    streak = 0
    while pending and votes.passes(kept):
        # Two culprits in a row mean that most of the rest are culprits too.
        if streak >= 2 and not fully and len(pending) < votes.replays.left:
            break
        whole = kept.union(pending)
        yield from votes.replays.cover([whole])
        if votes.passes(whole):
            return whole
        place = yield from first_breaker(votes, hints, kept, pending)
        streak = 0 if place else streak + 1
        kept, pending = kept.union(pending[:place]), pending[place + 1 :]
    return kept


def deciding(votes: Votes, kept: Subset, unrest: int = 0) -> dict[Subset, int]:
    """The replays that prove a removal minimal, each with the lead that it needs."""
    everything = votes.replays.case.everything
    put_back = {kept | {p}: 2 if unrest else 1 for p in sorted(everything - kept)}
    return {kept: 3 if unrest > 1 else 2} | put_back


def prove(votes: Votes, hints: Hints, kept: Subset) -> Steps[Subset | None]:
    """Extend `kept` until no single memory can go back, and repeat the replays that decide.

    Gives `None` if the repeats overturn it.
    """
    everything = votes.replays.case.everything
    while kept != everything:
        yield from votes.settle(deciding(votes, kept))
        spare = [p for p in hints.rank(everything - kept)[::-1] if votes.passes(kept | {p})]
        if not votes.passes(kept):
            return None
        if spare:
            together = kept.union(spare)
            yield from votes.replays.cover([together])
            kept = together if votes.passes(together) else kept | {spare[0]}
        elif votes.replays.left and votes.missing(wanted := deciding(votes, kept, votes.unrest)):
            yield from votes.settle(wanted, optional=True)
        else:
            return kept
    return None
