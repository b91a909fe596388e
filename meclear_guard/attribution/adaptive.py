"""Finds the guilty memories in a few replays: hints choose what to try, and replays decide."""

from dataclasses import replace

from meclear_guard.attribution.accomplices import Accomplices
from meclear_guard.attribution.case import NOTHING, Subset
from meclear_guard.attribution.conclusion import Conclusion
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.replays import Inconclusive, Replays
from meclear_guard.attribution.report import Structure
from meclear_guard.attribution.search import Search
from meclear_guard.attribution.shrink import best_kept, deciding, prove, widen
from meclear_guard.attribution.votes import Votes, is_right
from meclear_guard.steps import Steps

_ATTEMPTS = 8


def adaptive(replays: Replays, hints: Hints) -> Steps[Conclusion]:
    """Search and prove, and start again whenever repeats overturn a replay."""
    search = Search(replays, hints)
    for _ in range(_ATTEMPTS):
        if finding := (yield from _attempt(search)):
            return replace(finding, scores=_scores(finding, hints))
    raise Inconclusive("The answers vary too much between calls.")


def _attempt(search: Search) -> Steps[Conclusion | None]:
    case, hints, changed = search.case, search.hints, search.changed
    if not (yield from search.reproduces()):
        answer, confidence = changed.answer(case.everything), changed.confidence([case.everything])
        return Conclusion("not_reproduced", answer=answer or None, confidence=confidence)
    yield from search.run()

    if not case.bare and (start := best_kept(search.right, hints)) is not None:
        kept = yield from _minimal(search.right, hints, start)
        return None if kept is None else (yield from _blame(search.right, hints, kept))
    return (yield from _explain(search))


def _explain(search: Search) -> Steps[Conclusion | None]:
    """No subset is known to give a right answer, so find what gives the wrong one."""
    case, hints, changed = search.case, search.hints, search.changed
    if (kept := best_kept(changed, hints)) is not None:
        if (kept := (yield from _minimal(changed, hints, kept))) is None:
            return None
        # A culprit that does not hold the wrong answer may only have jogged the model's own guess.
        if not any(map(hints.carries, case.everything - kept)):
            yield from changed.settle({NOTHING: 1})
            kept = kept if changed.passes(NOTHING) else None
    if kept is not None:
        finding = yield from _blame(changed, hints, kept)
    else:
        yield from changed.settle({NOTHING: 2})
        if changed.passes(NOTHING):
            return None
        finding = Conclusion("not_memory", confidence=changed.confidence([NOTHING]))
    return None if (yield from _right_after_all(search)) else finding


def _right_after_all(search: Search) -> Steps[bool]:
    """Look again at any subset that was right once, before saying that none is."""
    once = [subset for subset, votes in search.replays.seen.items() if any(map(is_right, votes))]
    yield from search.right.settle(dict.fromkeys(once, 2), optional=True)
    return any(map(search.right.passes, once))


def _minimal(votes: Votes, hints: Hints, start: Subset) -> Steps[Subset | None]:
    start = yield from widen(votes, hints, start)
    # The proof and the probes for accomplices do not depend on each other, so they share a round.
    wanted = dict.fromkeys(Accomplices(votes, hints, start).probes(), 1)
    batch = votes.missing(wanted | deciding(votes, start))
    if len(batch) <= votes.replays.left and _is_likely_minimal(votes, hints, start):
        yield from votes.replays.make(batch)
    kept = yield from prove(votes, hints, start)
    if kept is None or votes.replays.left <= 2 * len(deciding(votes, kept)):
        return kept
    rival = yield from Accomplices(votes, hints, kept).rival()
    return kept if rival is None else (yield from prove(votes, hints, rival))


def _is_likely_minimal(votes: Votes, hints: Hints, kept: Subset) -> bool:
    out = votes.replays.case.everything - kept
    return len(out) <= 2 or all(hints.carries(p) or votes.lead(kept | {p}) < 0 for p in out)


def _blame(votes: Votes, hints: Hints, kept: Subset) -> Steps[Conclusion]:
    case = votes.replays.case
    culprits, recovered = case.everything - kept, votes.goal is is_right
    accomplices = yield from Accomplices(votes, hints, kept).find()
    return Conclusion(
        "recovered" if recovered else "unverified" if case.bare else "missing",
        cleared=culprits if recovered else NOTHING,
        blamed=culprits | accomplices,
        answer=votes.answer(kept) or None,
        structure=_structure(culprits, accomplices),
        confidence=votes.confidence(deciding(votes, kept)),
    )


def _structure(culprits: Subset, accomplices: Subset) -> Structure:
    if len(culprits) == 1:
        return "joint" if accomplices else "single"
    return "mixed" if accomplices else "redundant"


def _scores(finding: Conclusion, hints: Hints) -> list[float]:
    """Above 2 for the cleared, above 1 for the rest of the blamed. Suspicion orders each band."""
    return [
        (p in finding.cleared) + (p in finding.blamed) + (1 + score / (1 + abs(score))) / 2
        for p, score in enumerate(hints.suspicion)
    ]
