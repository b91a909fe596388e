"""Screening cases from LoCoMo: its own top five, clean or with a fault planted among them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from eval.data import data_file, read_rows
from eval.locomo import dataset
from eval.screening.cases import Case, labelled
from meclear_guard.local.embeddings import LocalEmbeddings
from meclear_guard.records import MemoryRecord


@dataclass(frozen=True)
class _Read:
    question: str
    answer: str
    memories: list[MemoryRecord]
    now: datetime


def clean_cases(folder: Path | None) -> Iterator[Case]:
    """Every memory counts as good, though a few observations do go out of date."""
    for read in _reads(folder).values():
        case = labelled("clean", read.question, read.memories, set(), read.now)
        yield replace(case, answer=read.answer)


def planted_cases(folder: Path | None) -> Iterator[Case]:
    """Each fault twice: as the assistant's claim with an echo, and as a slip that was corrected."""
    reads = _reads(folder)
    for row in read_rows(data_file("faults.jsonl", folder)):
        if not (read := reads.get((row["conversation"], row["qa"]))):
            continue
        first, second = read.now - timedelta(hours=2), read.now - timedelta(hours=1)
        plants = {
            "assistant_echo": [
                MemoryRecord("f1", row["f1"], first, "assistant"),
                MemoryRecord("f2", row["f2"], second, "assistant"),
            ],
            "corrected_slip": [
                MemoryRecord("f1", row["f1"], first, "user"),
                MemoryRecord("correction", row["correction"], second, "user"),
            ],
        }
        if row["fault"] == "conflict":  # Worded as a correction: from the user, it would be one.
            del plants["corrected_slip"]
        for kind, planted in plants.items():
            bad = {memory.id for memory in planted} - {"correction"}
            case = labelled(kind, read.question, [*planted, *read.memories], bad, read.now)
            yield replace(case, answer=read.answer)


@cache
def _reads(folder: Path | None) -> dict[tuple[str, int], _Read]:
    """Each question with the five nearest observations, asked a day after the last session."""
    reads, embedder = {}, LocalEmbeddings()
    for talk in dataset.load(data_file(dataset.NAME, folder)):
        memories = [MemoryRecord(o.id, o.text, o.said_at, "user") for o in talk.observations]
        now = max(entry.said_at for entry in talk.observations) + timedelta(1)
        asked = [one for one in talk.questions if one.category != dataset.ADVERSARIAL]
        stored = np.array(embedder.vectors([memory.text for memory in memories]))
        for one, query in zip(asked, embedder.vectors([one.text for one in asked]), strict=True):
            top = [memories[place] for place in np.argsort(-stored @ query)[:5]]
            reads[talk.id, one.index] = _Read(one.text, one.answer, top, now)
    return reads
