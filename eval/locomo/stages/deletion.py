"""Stage 5: takes out what a method chose, and sees what that mends and what it breaks."""

from functools import cache

from eval.locomo.bench import Bench, each
from eval.locomo.cases import Asked, Case, Finding, Outcome
from eval.locomo.stages.clean import ask


def check(
    bench: Bench, method: str, asked: list[Asked], cases: list[Case], findings: list[Finding]
) -> list[Outcome]:
    clean = [row for row in asked if row.clean]
    pairs = [(c, f) for c, f in zip(cases, findings, strict=True) if not f.error]

    def mend(pair: tuple[Case, Finding]) -> Outcome:
        case, finding = pair
        rest = case.shown(frozenset(finding.removed))
        recovered, answers = bench.trials(case.question, case.gold, rest, "check", right=True)
        return Outcome(case=case.id, answers=answers, recovered=recovered, others=len(clean) - 1)

    def failed(pair: tuple[Case, Finding], why: str) -> Outcome:
        return Outcome(case=pair[0].id, error=why)

    @cache
    def broken_without(ids: frozenset[str]) -> list[Asked]:
        return _broken(bench, clean, ids)

    advance = bench.bar(f"{method} delete check", len(pairs))
    outcomes = each(mend, pairs, failed, bench.profile.workers)
    # One case at a time, as each puts its own holds on the pool.
    for (case, finding), outcome in zip(pairs, outcomes, strict=True):
        lost = frozenset(filter(None, (case.memories[p].id for p in finding.removed)))
        others = [row for row in broken_without(lost) if row.index != case.index]
        outcome.broken = [row.index for row in others]
        outcome.error = outcome.error or next((row.error for row in others if row.error), None)
        advance()
    return outcomes


def _broken(bench: Bench, clean: list[Asked], ids: frozenset[str]) -> list[Asked]:
    """Quarantine true memories, and ask again. A question that recalled none is as it was."""
    touched = [row for row in clean if any(memory.id in ids for memory in row.memories)]
    if not touched:
        return []
    agent, scope = bench.agent, bench.conversation.id
    agent.guard.quarantine(ids, scope=scope)
    try:
        again = each(
            lambda row: ask(bench, agent, row),
            touched,
            lambda row, why: row.model_copy(update={"error": why, "clean": False}),
            bench.profile.workers,
        )
    finally:
        agent.guard.restore(ids, scope=scope)
    return [row for row in again if not row.clean]
