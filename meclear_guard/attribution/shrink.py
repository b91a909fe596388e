"""Turns any removal that meets a goal into a minimal one, and proves it."""

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.votes import Votes
from meclear_guard.steps import Steps

# Up to this many memories, trying each in one round beats halving them over several.
_FEW = 4


def best_kept(votes: Votes, hints: Hints) -> Subset | None:
    """The largest subset that meets the goal. Of equals, the one that keeps the least suspect."""
    return max(
        (subset for subset in votes.replays.seen if votes.passes(subset)),
        key=lambda subset: (len(subset), -sum(hints.suspicion[p] for p in sorted(subset))),
        default=None,
    )


def first_breaker(votes: Votes, kept: Subset, pending: list[int]) -> Steps[int]:
    """By halving, the place in `pending` of the first memory that fails the goal when added.

    `kept` must meet the goal, and must fail it with all of `pending`.
    """
    good, bad = 0, len(pending)
    while bad - good > 1:
        middle = (good + bad) // 2
        trial = kept.union(pending[:middle])
        yield from votes.replays.cover([trial])
        good, bad = (middle, bad) if votes.passes(trial) else (good, middle)
    return good


def widen(votes: Votes, hints: Hints, kept: Subset, few: int = _FEW) -> Steps[Subset]:
    """Put memories back, the least suspect first, leaving out each that fails the goal.

    With d culprits among n memories this takes about d log2 n replays, whatever the order.
    """
    pending = hints.rank(votes.replays.case.everything - kept)[::-1]
    if len(pending) <= few:
        return kept
    while pending:
        whole = kept.union(pending)
        yield from votes.replays.cover([whole])
        if votes.passes(whole):
            return whole
        place = yield from first_breaker(votes, kept, pending)
        kept, pending = kept.union(pending[:place]), pending[place + 1 :]
    return kept


def prove(votes: Votes, hints: Hints, kept: Subset) -> Steps[Subset | None]:
    """Extend `kept` until no single memory can go back, and repeat the replays that decide.

    Gives `None` if the repeats overturn it.
    """
    everything = votes.replays.case.everything
    while kept != everything:
        out = hints.rank(everything - kept)[::-1]
        noisy = votes.noisy
        yield from votes.settle({kept: 2 + noisy} | {kept | {p}: 1 + noisy for p in out})
        if not votes.passes(kept):
            return None
        spare = [p for p in out if votes.passes(kept | {p})]
        if not spare:
            # Blame that only one replay supports, and no hint, is worth a second look.
            odd = [p for p in out if not hints.carries(p, votes.answer(kept | {p}))]
            yield from votes.settle({kept | {p}: 2 for p in odd})
            if votes.noisy == noisy and not any(votes.passes(kept | {p}) for p in odd):
                return kept
            continue
        together = kept.union(spare)
        yield from votes.replays.cover([together])
        kept = together if votes.passes(together) else kept | {spare[0]}
    return None
