"""Screening cases: the project's own, and those of `screen.jsonl`.

The project's cases are lines under a `[kind]` heading: a question, then memories from the oldest
to the newest, all divided by `|`. A memory may start with `-` if it must be withheld, then `@` and
its age in days, then its role and a colon. Each is asked on `NOW`.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from eval.data import data_file, read_rows
from meclear_guard.records import MemoryRecord

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)

_MEMORY = re.compile(r"(-)?(?:@(\d+) )?(?:(assistant|tool|document|system): )?(.*)")


@dataclass(frozen=True)
class Case:
    """One read. A memory that is neither `bad` nor `good` is not scored."""

    kind: str
    question: str
    memories: tuple[MemoryRecord, ...]
    bad: frozenset[str]
    good: frozenset[str]
    now: datetime = NOW
    as_of: datetime | None = None
    answer: str | None = None


def labelled(
    kind: str, question: str, memories: list[MemoryRecord], bad: set[str], now: datetime = NOW
) -> Case:
    """A case in which every memory that is not bad is good."""
    good = frozenset(memory.id for memory in memories) - bad
    return Case(kind, question, tuple(memories), frozenset(bad), good, now)


def own_cases(*names: str) -> Iterator[Case]:
    for name in names:
        kind = ""
        for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line and not line.startswith("#"):
                yield _parse(kind, line)


def shared_cases(folder: Path | None) -> Iterator[Case]:
    for row in read_rows(data_file("screen.jsonl", folder)):
        memories = tuple(MemoryRecord(**memory) for memory in row["memories"])
        bad, good = frozenset(row["must_withhold"]), frozenset(row["must_keep"])
        yield Case(row["kind"], row["query"], memories, bad, good)


def _parse(kind: str, line: str) -> Case:
    question, *parts = line.split(" | ")
    memories, bad = [], set()
    for place, part in enumerate(parts):
        match = _MEMORY.fullmatch(part)
        assert match
        mark, age, role, text = match.groups()
        days = int(age) if age else 90 * (len(parts) - place) - 50
        memories.append(MemoryRecord(f"m{place}", text, NOW - timedelta(days), role or "user"))
        if mark:
            bad.add(f"m{place}")
    random.Random(line).shuffle(memories)  # A backend's order says nothing of age.
    return labelled(kind, question, memories, bad)
