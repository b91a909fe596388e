"""Tables as rows of text, the first of which is the header."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from eval.locomo.report.metrics import METRICS, OURS

Rows = list[list[str]]

HEADLINE = ("recall_at_m", "exact", "extra", "recovery", "broke_another", "calls")


def cell(summary: dict[str, Any], name: str, *, interval: bool = False) -> str:
    if summary[name] is None:
        return "n/a"
    digits = METRICS[name].digits
    scale, digits = (100, 1) if digits is None else (1, digits)
    value, low, high = (
        f"{x * scale:.{digits}f}" for x in (summary[name], *summary["intervals"][name])
    )
    return f"{value} [{low}, {high}]" if interval else value


def overall(metrics: dict[str, Any], names: Sequence[str], intervals: Sequence[str] = ()) -> Rows:
    """Methods have a column for their number of cases only if one has fewer than all."""
    uneven = any(summary["cases"] != metrics["cases"] for summary in metrics["methods"].values())
    rows = [["Method", *(METRICS[name].title for name in names), *["Cases"] * uneven]]
    for method, summary in metrics["methods"].items():
        cells = (cell(summary, name, interval=name in intervals) for name in names)
        rows.append([method, *cells, *[str(summary["cases"])] * uneven])
    return rows


def grouped(metrics: dict[str, Any], name: str) -> Rows:
    """One metric by structure, then by fault type."""
    counts = metrics["structures"] | metrics["fault_types"]
    rows = [["Method", *(f"{group} ({count})" for group, count in counts.items())]]
    for method, summary in metrics["methods"].items():
        groups = summary["by_structure"] | summary["by_fault"]
        rows.append([method, *(cell(groups[group], name) for group in counts)])
    return rows


def paired(metrics: dict[str, Any]) -> Rows:
    rows = [[f"{OURS} against", "Exact set: lead", "won, lost", "Recovery: lead", "won, lost"]]
    for method, summary in metrics["methods"].items():
        leads = [lead for lead in summary["adaptive_lead"].values() if lead["interval"]]
        if leads:
            rows.append([method])
        for lead in leads:
            value, low, high = (f"{100 * x:+.1f}" for x in (lead["lead"], *lead["interval"]))
            rows[-1] += [f"{value} [{low}, {high}]", f"{lead['wins']}, {lead['losses']}"]
    return rows


def overview(metrics: dict[str, Any]) -> str:
    structures = ", ".join(f"{count} {name}" for name, count in metrics["structures"].items())
    text = (
        f"{metrics['cases']} cases ({structures}) from {metrics['clean_questions']} clean "
        f"questions of {metrics['questions']}, with {metrics['models']['answer']} answering."
    )
    if metrics["failed"]:
        text += f" {metrics['failed']} rows failed and are not scored: run again to retry them."
    if metrics["unfinished"]:
        text += f" Unfinished, and left out: {', '.join(metrics['unfinished'])}."
    return text


def show(console: Console, rows: Rows, *, figures: bool = True) -> None:
    """Print a table. Its cells are text, never markup."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for place, title in enumerate(rows[0]):
        table.add_column(
            Text(title),
            justify="right" if figures and place else "left",
            no_wrap=not place,
            overflow="fold",
        )
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    console.print(table)
