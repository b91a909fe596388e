"""Writes a run's outputs directly into its folder."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eval.locomo.files import write_csv, write_json, write_whole
from eval.locomo.report import notes, tables
from eval.locomo.report.metrics import METRICS, measure
from eval.locomo.report.results import Results, read_run
from meclear_guard.errors import InvalidInputError
from meclear_guard.extras import require

_COLUMNS = (
    *("case", "conversation", "structure", "fault", "question", "gold", "wrong_answer", "planted"),
    *("method", "verdict", "blamed", "removed", "exact", "recovered", "answer", "others", "broken"),
    *("calls", "judge_calls", "tokens"),
)


def write_report(out: Path) -> dict[str, Any]:
    """Returns the content of metrics.json."""
    from eval.locomo.report.figures import draw_all  # It imports Matplotlib.

    results = read_run(out)
    if not results.conversations:
        raise InvalidInputError(f"No conversation in {out} has finished. Run it again first.")
    metrics = measure(results)
    write_json(out / "metrics.json", metrics)
    write_csv(out / "cases.csv", _COLUMNS, _rows(results))
    titles = draw_all(out, metrics, results)
    write_whole(out / "report.html", _page(out, metrics, titles).encode(errors="replace"))
    return metrics


def names(positions: Any) -> str:
    return " ".join(f"m{position}" for position in sorted(positions))


def _rows(results: Results) -> Iterator[dict[str, Any]]:
    for method, trials in results.trials.items():
        for trial in trials:
            case, finding, outcome = trial.case, trial.finding, trial.outcome
            yield (
                vars(case)
                | vars(finding)
                | {
                    "method": method,
                    "planted": names(case.planted),
                    "blamed": names(finding.blamed),
                    "removed": names(finding.removed),
                    "exact": int(trial.exact),
                    "recovered": int(outcome.recovered),
                    "answer": outcome.answers[-1],
                    "others": outcome.others,
                    "broken": len(outcome.broken),
                }
            )


def _page(out: Path, metrics: dict[str, Any], titles: dict[str, str]) -> str:
    """One file, with its figures inside."""
    source = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    template = require("jinja2", "eval").Environment(autoescape=True).from_string(source)
    sets = ("recall_at_m", "precision", "recall", "complete", "exact", "exact_removed", "extra")
    rest = [name for name in METRICS if name not in sets]
    page: str = template.render(
        metrics=metrics,
        overview=tables.overview(metrics),
        headline=tables.overall(metrics, tables.HEADLINE, ("exact", "recovery")),
        tables={
            "What each method blames": tables.overall(metrics, sets, sets),
            "What its removal does, and what it costs": tables.overall(metrics, rest, rest),
            "Exact set by structure and fault type": tables.grouped(metrics, "exact"),
            "Recovery by structure and fault type": tables.grouped(metrics, "recovery"),
            "Paired comparisons, in points": tables.paired(metrics),
        },
        figures={
            title: base64.b64encode((out / f"{name}.svg").read_bytes()).decode()
            for name, title in titles.items()
        },
        paper=notes,
    )
    return page
