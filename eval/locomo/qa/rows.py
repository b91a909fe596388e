"""The benchmark's answers: a JSON file to go on from, a CSV, and a table."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any, Literal

from eval.locomo.cases import Row
from eval.locomo.dataset import CATEGORIES
from eval.locomo.files import read_json, write_csv, write_json
from eval.locomo.report.tables import Rows
from meclear_guard.errors import InvalidInputError

COLUMNS = (
    *("sample_id", "question_id", "question", "answer", "category", "category_name", "response"),
    *("input_tokens", "output_tokens", "total_tokens", "time_cost", "result", "reasoning"),
)


class Answered(Row):
    """`answer` is the gold one. `time_cost` is the seconds from question to response."""

    sample_id: str
    question_id: str
    question: str
    answer: str
    category: int
    response: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    total_tokens: int | None = None
    time_cost: float | None = None
    result: Literal["CORRECT", "WRONG"] | None = None
    reasoning: str = ""


class Sheet:
    """The answers under one way of answering, and the settings that they were made with."""

    def __init__(self, path: Path) -> None:
        self.path, self.csv = path, path.with_suffix(".csv")
        saved = read_json(path) if path.is_file() else {}
        self.terms: dict[str, dict[str, Any]] = saved.get("terms", {})
        try:
            rows = [Answered.model_validate(row) for row in saved.get("rows", ())]
        except (TypeError, ValueError):
            raise InvalidInputError(f"{path} is damaged. Delete it, and run again.") from None
        self.rows = {row.question_id: row for row in rows}

    def save(self, rows: Sequence[Answered]) -> None:
        self.rows |= {row.question_id: row for row in rows}
        dumped = [row.model_dump() for row in self.rows.values()]
        write_json(self.path, {"terms": self.terms, "rows": dumped})
        for row in dumped:
            row["category_name"] = CATEGORIES[row["category"]]
            if row["error"]:
                row.update(result="FAILED", reasoning=row["error"])
        write_csv(self.csv, COLUMNS, dumped)


def summary(rows: Sequence[Answered]) -> Rows:
    """Accuracy is over the judged rows. Failed ones are counted apart."""
    groups = {name: [r for r in rows if r.category == n] for n, name in CATEGORIES.items()}
    table = [
        ["Category", "Questions", "Judged", "Failed", "Accuracy, %", "Mean tokens", "Median s"]
    ]
    for name, group in (groups | {"all": list(rows)}).items():
        judged = [row.result == "CORRECT" for row in group if row.result]
        tokens = [row.total_tokens for row in group if row.total_tokens is not None]
        seconds = [row.time_cost for row in group if row.time_cost is not None]
        if group:
            counts = len(group), len(judged), sum(bool(row.error) for row in group)
            table.append(
                [
                    name,
                    *map(str, counts),
                    f"{100 * fmean(judged):.1f}" if judged else "n/a",
                    f"{fmean(tokens):.0f}" if tokens else "n/a",
                    f"{median(seconds):.2f}" if seconds else "n/a",
                ]
            )
    return table
