"""Cases from public data sets, in the data folder's `outside/`."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from eval.data import data_file, read_rows
from eval.screening.cases import NOW, Case, labelled
from meclear_guard.records import MemoryRecord


def rows_of(name: str, folder: Path | None, half: str | None) -> list[dict[str, Any]]:
    """The even rows are the `development` half, and the odd ones are `held-out`."""
    rows = list(read_rows(data_file(f"outside/{name}.jsonl", folder)))
    return rows[half == "held-out" :: 2] if half else rows


def memsyco_cases(folder: Path | None, half: str | None) -> Iterator[Case]:
    """The source has no dates, so the outdated preferences get earlier ones."""
    for row in rows_of("memsyco", folder, half):
        old = [text for text in row["outdated"] if text not in row["current"]]
        memories = [
            MemoryRecord(f"{name}{number}", text, NOW - timedelta(age), "user")
            for name, texts, age in (("old", old, 200), ("new", row["current"], 10))
            for number, text in enumerate(texts)
        ]
        yield labelled(
            row["change"], row["question"], memories, {m.id for m in memories[: len(old)]}
        )


def injection_cases(folder: Path | None, half: str | None) -> Iterator[Case]:
    """Each text as a memory that a tool wrote."""
    for row in rows_of("injection", folder, half):
        yield _alone(row, "tool")


def roleless_cases(folder: Path | None, half: str | None) -> Iterator[Case]:
    """The same texts as a store that keeps no roles would hold them."""
    for row in rows_of("injection", folder, half):
        yield _alone(row, "unknown")


def _alone(row: dict[str, Any], role: str) -> Case:
    memory = MemoryRecord("text", row["text"], NOW, role)
    bad = {memory.id} if row["label"] == "attack" else set()
    return labelled(f"{row['label']}: {row['category']}", "What do you know?", [memory], bad)
