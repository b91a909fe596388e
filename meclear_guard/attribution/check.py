"""One judged answer, outside any search."""

from contextlib import suppress

from meclear_guard.attribution.case import Case
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.replays import Answerer, Inconclusive, Replays
from meclear_guard.attribution.report import Replay
from meclear_guard.judges import Judge
from meclear_guard.steps import Steps


def checking(
    case: Case, answerer: Answerer, judge: Judge, *, budget: int, deadline: float | None
) -> Steps[list[Replay]]:
    """Answer from all the case's memories. Returns each try: a rate limit makes more than one."""
    replays = Replays(
        case,
        answerer,
        judge,
        budget=budget,
        concurrency=1,
        deadline=deadline,
        recalled=Hints(case).recalled(),
    )
    with suppress(Inconclusive):
        yield from replays.make([case.everything])
    return replays.evidence
