"""The content of metrics.json, from which every table and figure is drawn.

M is the planted set and H the blamed one. Shares run from 0 to 1.

- `recall_at_m`: the share of the faults that are among the |M| highest scores.
- `precision`, `recall`: of H against M, pooled over the cases.
- `complete`, `exact`, `exact_removed`: H holds M, H is M, and what is removed is M.
- `extra`, `missed`: true memories blamed, and faults not blamed, per case.
- `recovery`: the answer is right twice after the removal.
- `others_right`, `broke_another`: the share of the conversation's other clean questions that are
  still right, and of cases in which one is not.
- `calls`, `judge_calls`, `tokens`: per case. `calls` are replays, or for `llm` its own calls.

Each method also has `intervals` (95% bootstrap, clustered by conversation and then question),
`by_structure`, `by_fault`, and `adaptive_lead`, the paired difference.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from eval.locomo.cases import FAULT_TYPES, STRUCTURES
from eval.locomo.report.notes import departures, grading
from eval.locomo.report.results import Results, Trial
from eval.stats import estimate

OURS = "adaptive"


class Metric(NamedTuple):
    """The mean of `value` over cases, or with `total` the ratio of the two sums."""

    title: str
    value: Callable[[Trial], float]
    total: Callable[[Trial], float] | None = None
    digits: int | None = None  # `None` for a share, which is shown in percent


def _caught(trial: Trial) -> int:
    return len(trial.blamed & trial.case.planted)


METRICS = {
    "recall_at_m": Metric("Recall@|M|", lambda t: t.ranked_first, lambda t: len(t.case.planted)),
    "precision": Metric("Precision", _caught, lambda t: len(t.blamed)),
    "recall": Metric("Recall", _caught, lambda t: len(t.case.planted)),
    "complete": Metric("Complete set", lambda t: t.case.planted <= t.blamed),
    "exact": Metric("Exact set", lambda t: t.exact),
    "exact_removed": Metric("Exact removal", lambda t: t.case.planted == set(t.finding.removed)),
    "extra": Metric("Extra", lambda t: len(t.blamed - t.case.planted), digits=2),
    "missed": Metric("Missed", lambda t: len(t.case.planted - t.blamed), digits=2),
    "recovery": Metric("Recovery", lambda t: t.outcome.recovered),
    "others_right": Metric(
        "Others right",
        lambda t: t.outcome.others - len(t.outcome.broken),
        lambda t: t.outcome.others,
    ),
    "broke_another": Metric("Broke another", lambda t: bool(t.outcome.broken)),
    "calls": Metric("Calls", lambda t: t.finding.calls, digits=1),
    "judge_calls": Metric("Judge calls", lambda t: t.finding.judge_calls, digits=1),
    "tokens": Metric("Tokens", lambda t: t.finding.tokens, digits=0),
}


def measure(results: Results) -> dict[str, Any]:
    cases, profile = results.cases, results.profile
    return {
        "profile": profile.name,
        "models": {name: role.label for name, role in profile.roles.items()},
        "data_sha256": results.data_sha256,
        "conversations": results.conversations,
        "unfinished": results.unfinished,
        "memories": results.memories,
        "questions": sum(not row.error for row in results.asked),
        "clean_questions": sum(row.clean for row in results.asked),
        "cases": len(cases),
        "structures": {s: sum(case.structure == s for case in cases) for s in STRUCTURES},
        "attempts": {s: sum(row.structure == s for row in results.tried) for s in STRUCTURES},
        "fault_types": {f: sum(case.fault == f for case in cases) for f in FAULT_TYPES},
        "fault_sources": dict(Counter(case.source for case in cases)),
        "failed": results.failures,
        "spent": {
            name: round(sum(row[name] for row in results.timings))
            for name in ("calls", "seconds", "cpu_seconds")
        },
        "grading": grading(profile),
        "departures": departures(results),
        "methods": {name: _method(results, name) for name in results.trials},
    }


def _method(results: Results, name: str) -> dict[str, Any]:
    trials = results.trials[name]
    ours = results.trials.get(OURS, []) if name != OURS else []
    return _summary(trials) | {
        "failed": results.failed[name],
        "by_structure": {
            s: _summary([t for t in trials if t.case.structure == s]) for s in STRUCTURES
        },
        "by_fault": {f: _summary([t for t in trials if t.case.fault == f]) for f in FAULT_TYPES},
        "adaptive_lead": {m: _paired(ours, trials, m) for m in ("exact", "recovery") if ours},
    }


def _summary(trials: Sequence[Trial]) -> dict[str, Any]:
    values, intervals = {}, {}
    for name, metric in METRICS.items():
        totals = None if metric.total is None else [float(metric.total(t)) for t in trials]
        scores = [float(metric.value(t)) for t in trials]
        values[name], intervals[name] = _estimate(scores, trials, totals)
    return {"cases": len(trials), **values, "intervals": intervals}


def _paired(ours: Sequence[Trial], theirs: Sequence[Trial], metric: str) -> dict[str, Any]:
    value = METRICS[metric].value
    own = {trial.case.id: float(value(trial)) for trial in ours}
    shared = [trial for trial in theirs if trial.case.id in own]
    leads = [own[trial.case.id] - float(value(trial)) for trial in shared]
    mean, interval = _estimate(leads, shared, None)
    return {"wins": leads.count(1), "losses": leads.count(-1), "lead": mean, "interval": interval}


def _estimate(
    values: Sequence[float], trials: Sequence[Trial], totals: Sequence[float] | None
) -> tuple[float | None, list[float] | None]:
    """`None` where there was nothing to measure."""
    found = estimate(values, [(t.case.conversation, t.case.index) for t in trials], totals)
    if math.isnan(found.value):
        return None, None
    return round(found.value, 5), [round(found.low, 5), round(found.high, 5)]
