"""Finds the memories without which a culprit does no harm, such as the other half of a pair."""

from functools import partial

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.search import is_new
from meclear_guard.attribution.shrink import first_breaker
from meclear_guard.attribution.votes import Votes
from meclear_guard.steps import Steps


class Accomplices:
    """An accomplice is proved by a swap: the culprit goes back in, it goes out, and all is well.

    The search is optional, so it stops with the budget.
    """

    def __init__(self, votes: Votes, hints: Hints, kept: Subset) -> None:
        self._votes = votes
        self._hints = hints
        self._kept = kept
        self._replays = votes.replays
        self._culprits = sorted(votes.replays.case.everything - kept)

    def probes(self) -> list[Subset]:
        """The first replays that `find` and `rival` need, to go out with those of the proof."""
        swaps = [self._swap(c, p) for c in self._culprits for p in self._candidates(c)]
        alone = [frozenset({c}) for c in self._culprits if self._needs_help(c)]
        return swaps + alone

    def rival(self) -> Steps[Subset | None]:
        """A removal that replay cannot tell from this one, and that the evidence prefers.

        A memory that only happens to hold the wrong value, such as "orders Italian dressing", can
        lend its word to one that states the falsehood in other words. Then the latter is at fault.
        """
        for culprit in self._culprits:
            for other in self._stand_ins(culprit):
                if (yield from self._swap_works(culprit, other)):
                    return self._swap(culprit, other)
        return None

    def find(self) -> Steps[Subset]:
        found: set[int] = set()
        for culprit in self._culprits:
            partners = set()
            for partner in self._hints.partners(culprit, self._kept)[:2]:
                if (yield from self._swap_works(culprit, partner)):
                    partners.add(partner)
            if not partners and self._needs_help(culprit):
                partners = yield from self._hidden(culprit)
            found |= partners
        return frozenset(found)

    def _candidates(self, culprit: int) -> list[int]:
        return self._hints.partners(culprit, self._kept)[:2] + self._stand_ins(culprit)

    def _stand_ins(self, culprit: int) -> list[int]:
        hints = self._hints
        likeliest = hints.rank(filter(hints.on_topic, self._kept - hints.supporters))[:1]
        others = [other for other in likeliest if self._only_lends(culprit, other)]
        return others if others and not hints.partners(culprit, self._kept) else []

    def _only_lends(self, bystander: int, other: int) -> bool:
        """Whether it has the wrong value, and nothing to do with the question or with `other`."""
        hints = self._hints
        apart = hints.on_topic(other) and not hints.on_topic(bystander)
        return apart and hints.carries(bystander) and not hints.link(bystander, other)

    def _needs_help(self, culprit: int) -> bool:
        """Whether the texts leave open that it misleads only together with another."""
        hints, context = self._hints, self._kept | {culprit}
        answer = self._votes.answer(context) if self._votes.lead(context) < 0 else None
        near = filter(hints.on_topic, self._kept - hints.supporters)
        return not hints.explains(culprit, answer) or any(hints.link(culprit, p) for p in near)

    def _swap(self, culprit: int, partner: int) -> Subset:
        return (self._kept | {culprit}) - {partner}

    def _swap_works(self, culprit: int, partner: int) -> Steps[bool]:
        swap, votes = self._swap(culprit, partner), self._votes
        yield from votes.settle({swap: 1}, optional=True)
        if votes.unrest and votes.passes(swap):
            yield from votes.settle({swap: 2}, optional=True)
        return votes.passes(swap)

    def _hidden(self, culprit: int) -> Steps[set[int]]:
        """If the culprit is harmless alone, find by halving what else its answer needs."""
        core, replays = frozenset({culprit}), self._replays
        answer = self._votes.answer(self._kept | core)
        harmless = Votes(replays, partial(is_new, replays.case.question, (answer,)))
        pending = self._hints.rank(self._kept - self._hints.witnesses)
        while pending and replays.left > len(pending).bit_length() + 3:
            yield from replays.cover([core])
            if not harmless.passes(core):
                break
            place = yield from first_breaker(harmless, self._hints, core, pending)
            partner, pending = pending[place], pending[:place]
            if self._only_lends(partner, culprit):
                break
            if not (yield from self._swap_works(culprit, partner)):
                break
            core |= {partner}
        return set(core - {culprit})
