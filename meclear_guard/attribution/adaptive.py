"""Finds the guilty memories in a few replays: hints choose what to try, and replays decide."""

from dataclasses import replace

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.finding import Finding
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.replays import Inconclusive, Replays
from meclear_guard.attribution.result import Replay, Structure
from meclear_guard.attribution.shrink import best_kept, first_breaker, prove, widen
from meclear_guard.attribution.votes import Votes, is_changed, is_right
from meclear_guard.judges.questions.answers import Repeats
from meclear_guard.judges.words.answers import repeats
from meclear_guard.steps import Steps

_NOTHING: Subset = frozenset()
_RESTARTS = 6
_LEAD_ROUNDS = 5
_LAYERS = 3


def adaptive(replays: Replays, hints: Hints) -> Steps[Finding]:
    """Search, and search again whenever repeats overturn a replay. Known replays are free."""
    search = _Search(replays, hints)
    for _ in range(_RESTARTS):
        if finding := (yield from search.attempt()):
            return replace(finding, scores=search.scores(finding))
    raise Inconclusive("The answers vary too much between calls.")


class _Search:
    def __init__(self, replays: Replays, hints: Hints) -> None:
        self.replays = replays
        self.hints = hints
        self.case = replays.case
        self.everything = replays.case.everything
        self.right = Votes(replays, is_right)
        self.changed = Votes(replays, is_changed)
        # With a bare "wrong", any other answer is the most that a removal can show.
        self.mended = self.changed if self.case.bare else self.right

    def attempt(self) -> Steps[Finding | None]:
        if not (yield from self._reproduce()):
            lead = self.changed.lead(self.everything)
            return Finding(
                "not_reproduced",
                answer=self.changed.answer(self.everything),
                confidence=self.changed.confidence([lead]),
            )
        yield from self._follow_leads()
        yield from self._strip()
        if not self.case.bare:
            yield from self._peel()
        for votes in (self.mended, self.changed):
            if (kept := best_kept(votes, self.hints)) is not None:
                return (yield from self._conclude(votes, kept))
        return (yield from self._blame_the_model())

    def scores(self, finding: Finding) -> list[float]:
        """From 2 for the cleared, from 1 for their accomplices; suspicion orders each band."""
        return [
            (p in finding.cleared) + (p in finding.blamed) + (1 + s / (1 + abs(s))) / 2
            for p, s in enumerate(self.hints.suspicion)
        ]

    def _reproduce(self) -> Steps[bool]:
        """Replay the whole context, and in the same round try it without the first suspect."""
        whole, rejected = self.everything, self.case.wrong_answer
        first = self.hints.leads(whole, rejected)[:1] if self.replays.left > 1 else []
        yield from self.replays.cover([whole, whole.difference(first)])
        if not self.changed.passes(whole) and not self.changed.noisy:
            return True
        yield from self.changed.settle({whole: 2})
        if not self.changed.passes(whole):
            return True
        # An answer that is still not right, and comes from the same memory, is a rewording.
        answer = self.changed.answer(whole)
        return not self.mended.passes(whole) and any(
            self.hints.carries(p, answer) and self.hints.carries(p, rejected) for p in whole
        )

    def _follow_leads(self) -> Steps[None]:
        """Drop the memory that the present answer seems to come from, and ask again."""
        kept, answer, detours = self.everything, self.case.wrong_answer, 0
        for step in range(_LEAD_ROUNDS):
            leads = self.hints.leads(kept, answer)
            if not leads:
                return
            # Echoes come in numbers: after two misses, drop all that carry the answer at once.
            kept = kept.difference(leads[:1] if step < 2 else leads)
            yield from self.replays.cover([kept])
            detours += self.changed.passes(kept)
            if self.mended.passes(kept) or (detours > 1 and not self.hints.witnesses):
                return
            answer = self.mended.answer(kept)

    def _strip(self) -> Steps[None]:
        """Where leads fail, show only the witnesses of the right answer, and then nothing."""
        witnesses = self.hints.witnesses
        alone = [frozenset({p}) for p in self.hints.rank(witnesses)[::-1][:3]]
        for batch in ([witnesses], [*alone, _NOTHING]):
            if best_kept(self.mended, self.hints) is None:
                yield from self.replays.cover(batch)

    def _peel(self) -> Steps[None]:
        """With no hint to go by, take out the source of each bad answer in turn.

        Under one culprit's answer lies the next one's, and under the last lies the right answer
        if any memory holds it. Words tell the answers apart, which only steers the search.
        """
        bad: list[str] = []

        def is_new(replay: Replay) -> bool:
            questions = (Repeats(self.case.question, replay.answer or "", old) for old in bad)
            return is_right(replay) or (is_changed(replay) and not any(map(repeats, questions)))

        votes = Votes(self.replays, is_new)
        hinted = bool(self.hints.leads(self.everything, self.case.wrong_answer))
        for _ in range(0 if hinted and not self.hints.witnesses else _LAYERS):
            kept = best_kept(votes, self.hints)
            if kept is None or best_kept(self.right, self.hints) is not None:
                return
            if self.replays.left < self.replays.budget / 3:
                return
            kept = yield from widen(votes, self.hints, kept, few=0)
            if not kept:
                return
            bad.append(votes.answer(kept))

    def _conclude(self, votes: Votes, start: Subset) -> Steps[Finding | None]:
        if votes.passes(self.everything):
            # Only a rewording of the wrong answer came back, and nothing mends it.
            if not self.mended.passes(self.everything):
                return Finding("not_reproduced", answer=votes.answer(self.everything))
            return None
        start = yield from widen(votes, self.hints, start)
        yield from self._probe_early(votes, start)
        kept = yield from prove(votes, self.hints, start)
        if kept is None or (votes is not self.mended and best_kept(self.right, self.hints)):
            return None
        out = self.everything - kept
        recovered = votes is self.right
        if not recovered and not any(self.hints.carries(p, self.case.wrong_answer) for p in out):
            yield from self.replays.cover([_NOTHING])
            if not self.changed.passes(_NOTHING):
                return (yield from self._blame_the_model())
        accomplices = yield from self._accomplices(votes, kept)
        leads = [votes.lead(kept), *(votes.lead(kept | {p}) for p in sorted(out))]
        return Finding(
            "recovered" if recovered else "unverified" if self.case.bare else "missing",
            cleared=out if recovered else _NOTHING,
            blamed=out | accomplices,
            answer=votes.answer(kept),
            structure=_structure(out, accomplices),
            confidence=votes.confidence(leads),
        )

    def _swaps(self, kept: Subset) -> dict[Subset, int]:
        """For each culprit, the context with it put back and its likeliest partner taken out."""
        return {
            (kept | {culprit}) - {partner}: partner
            for culprit in sorted(self.everything - kept)
            for partner in self.hints.partners(culprit, kept)[:2]
        }

    def _probe_early(self, votes: Votes, kept: Subset) -> Steps[None]:
        """Send the first replays of the proof and of the search for accomplices in one round."""
        batch = [kept | {p} for p in sorted(self.everything - kept)] + list(self._swaps(kept))
        batch = [subset for subset in dict.fromkeys(batch) if subset not in self.replays.seen]
        batch += [kept] * (votes.lead(kept) < 2)
        if len(batch) <= self.replays.left:
            yield from self.replays.make(batch)

    def _accomplices(self, votes: Votes, kept: Subset) -> Steps[Subset]:
        """The memories without which a culprit does no harm."""
        swaps = dict(list(self._swaps(kept).items())[: self.replays.left])
        yield from votes.settle(dict.fromkeys(swaps, 1))
        found = {partner for swap, partner in swaps.items() if votes.passes(swap)}
        for culprit in sorted(self.everything - kept):
            explained = self.hints.explains(culprit, votes.answer(kept | {culprit}))
            if not explained and not any(culprit in s and votes.passes(s) for s in swaps):
                found |= yield from self._hidden_accomplices(votes, kept, culprit)
        return frozenset(found)

    def _hidden_accomplices(self, votes: Votes, kept: Subset, culprit: int) -> Steps[Subset]:
        """If a culprit is harmless by itself, find by halving what else its answer needs."""
        core, context = frozenset({culprit}), kept | {culprit}
        answer = votes.answer(context)

        def differs(replay: Replay) -> bool:
            same = Repeats(self.case.question, replay.answer or "", answer)
            return is_changed(replay) and not repeats(same)

        harmless = Votes(self.replays, differs)
        pending = self.hints.rank(kept - self.hints.witnesses)
        while pending and self.replays.left > len(pending).bit_length() + 2:
            yield from self.replays.cover([core])
            if not harmless.passes(core):
                break
            place = yield from first_breaker(harmless, core, pending)
            partner, pending = pending[place], pending[:place]
            yield from self.replays.cover([context - {partner}])
            if not votes.passes(context - {partner}):
                break
            core |= {partner}
        return core - {culprit}

    def _blame_the_model(self) -> Steps[Finding | None]:
        yield from self.changed.settle({_NOTHING: 2})
        if self.changed.passes(_NOTHING):
            return None
        confidence = self.changed.confidence([self.changed.lead(_NOTHING)])
        return Finding("not_memory", confidence=confidence)


def _structure(culprits: Subset, accomplices: Subset) -> Structure:
    if len(culprits) == 1:
        return "joint" if accomplices else "single"
    return "mixed" if accomplices else "redundant"
