"""Looks for any removal that mends the answer: first where hints point, then without them."""

from functools import partial

from meclear_guard.attribution.case import NOTHING, Subset
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.replays import Replays
from meclear_guard.attribution.report import Replay
from meclear_guard.attribution.shrink import best_kept, widen
from meclear_guard.attribution.votes import Votes, is_changed, is_right
from meclear_guard.judges import is_evident
from meclear_guard.judges.questions import Repeats
from meclear_guard.steps import Steps

_LEAD_ROUNDS = 4
_LAYERS = 3
_BLOCKS = 8
_BATCH = 4


class Search:
    """Its results are the replays that it leaves in `replays`. Known replays cost nothing."""

    def __init__(self, replays: Replays, hints: Hints) -> None:
        self.replays = replays
        self.hints = hints
        self.case = replays.case
        self.right = Votes(replays, is_right)
        self.changed = Votes(replays, is_changed)
        # With a bare "wrong", any other answer is the most that a removal can show.
        self.mended = self.changed if self.case.bare else self.right

    def reproduces(self) -> Steps[bool]:
        """Replay the whole context, and in the same round try the first guess."""
        whole = self.case.everything
        guess = self._next_guess(whole, self.case.wrong_answer)
        opening = [whole, self.hints.witnesses if guess is None else guess]
        yield from self.replays.cover(opening[: max(1, self.replays.left)])
        yield from self.changed.settle({whole: 1})
        yield from self.changed.settle({whole: 2}, optional=True)
        return not self.changed.passes(whole)

    def run(self) -> Steps[None]:
        yield from self._follow_leads()
        if self._done():
            return
        alone = [frozenset({p}) for p in self.hints.rank(self.hints.supporters)[::-1][:2]]
        for batch in ([self.hints.witnesses], [*alone, NOTHING]):
            if not self._done():
                yield from self.replays.cover(batch)
        if not self.case.bare:
            yield from self._peel()
            if not self._borne_out():
                yield from self._split()

    def _done(self) -> bool:
        """Whether the answer is mended, or its source is found and no memory has a better one."""
        if best_kept(self.mended, self.hints) is not None:
            return True
        return not self.hints.supporters and self._borne_out()

    def _borne_out(self) -> bool:
        """Whether the wrong answer went away with the very memories that hints pointed to."""
        kept = best_kept(self.changed, self.hints)
        if kept is None or self.hints.supporters - kept:
            return False
        return all(map(self.hints.carries, self.case.everything - kept))

    def _can_explore(self) -> bool:
        """Part of the budget is kept for the proof."""
        return not self._done() and self.replays.left > self.replays.budget / 3

    def _next_guess(self, kept: Subset, answer: str, *, boldly: bool = False) -> Subset | None:
        """`kept` without the likeliest source of its answer, and that source's echoes."""
        leads = self.hints.leads(kept, answer)
        echoes = [p for p in leads if boldly or self.hints.explains(p, answer)]
        return kept.difference(leads[:1], echoes) if leads else None

    def _follow_leads(self) -> Steps[None]:
        """Drop the memory that the present answer seems to come from, and ask again."""
        kept, answer = self.case.everything, self.case.wrong_answer
        for step in range(_LEAD_ROUNDS):
            guess = self._next_guess(kept, answer, boldly=step > 1)
            if guess is None:
                return
            last = step > 0 and self.changed.passes(kept) and not self.hints.supporters
            if last:
                # Words may have missed the memory with the right answer, so look one layer down.
                wanted = self.changed.missing({kept: 2, guess: 1})
                yield from self.replays.make(wanted[: self.replays.left])
                return
            yield from self.replays.cover([guess])
            if self.mended.passes(guess):
                return
            kept, answer = guess, self.mended.answer(guess)
            if not self.changed.passes(kept) and self.hints.leads(kept, self.case.wrong_answer):
                answer = self.case.wrong_answer

    def _peel(self) -> Steps[None]:
        """Take out the source of each bad answer in turn, found by halving.

        Under one culprit's answer lies the next one's, and under the last lies the right answer
        if any memory holds it.
        """
        bad: tuple[str, ...] = ()
        for _ in range(_LAYERS):
            votes = Votes(self.replays, partial(is_new, self.case.question, bad))
            kept = best_kept(votes, self.hints)
            if kept is None or not self._can_explore():
                return
            kept = yield from widen(votes, self.hints, kept, fully=True)
            bad += (votes.answer(kept),)

    def _split(self) -> Steps[None]:
        """As delta debugging does, try blocks of memories alone, and the rest without each."""
        ranked = self.hints.rank(self.case.everything)
        count = min(_BLOCKS, len(ranked))
        cuts = [len(ranked) * k // count for k in range(1, count + 1)]
        blocks = [frozenset(ranked[a:b]) for a, b in zip([0, *cuts], cuts, strict=False)]
        trials = [*blocks[::-1], *(self.case.everything - block for block in blocks)]
        while self._can_explore():
            batch = [subset for subset in trials if subset not in self.replays.seen]
            if not batch:
                return
            yield from self.replays.cover(batch[: min(_BATCH, self.replays.left)])


def is_new(question: str, bad: tuple[str, ...], replay: Replay) -> bool:
    """Whether the answer is right, or at least none of the bad ones.

    Words tell the answers apart, which is enough to steer a search and proves nothing.
    """
    known = (is_evident(Repeats(question, replay.answer or "", answer)) for answer in bad)
    return is_right(replay) or (is_changed(replay) and not any(known))
