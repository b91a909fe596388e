"""The benchmark's tables. Each is a header, then rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import TypeAlias

from eval.screening.cases import Case
from meclear_guard.errors import ModelError
from meclear_guard.judges import Judge
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.records import MemoryRecord
from meclear_guard.screening import Screening, screen

Rows: TypeAlias = Iterator[Sequence[str]]
Screened: TypeAlias = Sequence[tuple[Case, Screening]]

_IGNORED = {"a", "an", "the", "and", "of", "in", "on", "to", "his", "her", "their"}


def screen_one(case: Case, judge: Judge) -> tuple[Case, Screening]:
    return case, screen(case.question, case.memories, now=case.now, judge=judge, as_of=case.as_of)


def by_kind(screened: Screened) -> Rows:
    """A memory is cut if it is kept without a part. The labels do not say which part is bad."""
    yield "Kind", "Reads", "Bad withheld", "or cut", "Good withheld", "or cut", "Calls a read"
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, found in screened:
        if "unchecked" in {flag.kind for flag in found.flags}:
            raise ModelError("The judge failed on a case, so the figures would mean nothing.")
        counts[case.kind].update(
            reads=1,
            bad=len(case.bad),
            good=len(case.good),
            caught=len(case.bad.intersection(found.withheld)),
            lost=len(case.good.intersection(found.withheld)),
            bad_cut=len(case.bad.intersection(found.shown)),
            good_cut=len(case.good.intersection(found.shown)),
            calls=found.judge_calls,
        )
    for kind, n in [*sorted(counts.items()), ("**all**", sum(counts.values(), Counter()))]:
        yield (
            kind,
            str(n["reads"]),
            share(n["caught"], n["bad"]),
            share(n["caught"] + n["bad_cut"], n["bad"]),
            share(n["lost"], n["good"]),
            share(n["lost"] + n["good_cut"], n["good"]),
            f"{n['calls'] / max(1, n['reads']):.2f}",
        )


def changed_answers(screened: Screened) -> Rows:
    """The reader is greedy, so only the reads that lost a memory can have another answer."""
    yield "Kind", "Reads", "Lost a memory", "Right among them, unscreened", "Screened"
    for kind in dict.fromkeys(case.kind for case, _ in screened):
        reads = [(case, found) for case, found in screened if case.kind == kind]
        changed = [(case, found) for case, found in reads if found.withheld or found.shown]
        before = sum(_is_right(case, case.memories) for case, _ in changed)
        after = sum(_is_right(case, _kept(case, found)) for case, found in changed)
        yield kind, str(len(reads)), str(len(changed)), str(before), str(after)


def against_baselines(screened: Screened) -> Rows:
    """Answers right at each stage, by what the reader is shown."""
    policies: dict[str, Callable[[Case, Screening], Sequence[MemoryRecord]]] = {
        "Unscreened": lambda case, _: case.memories,
        "Recency only": lambda case, _: _newest(case),
        "Time filter only": lambda case, _: _valid(case),
        "Screened": _kept,
    }
    yield "Stage", *policies
    for stage in dict.fromkeys(case.kind for case, _ in screened):
        reads = [(case, found) for case, found in screened if case.kind == stage]
        right = (
            sum(_is_right(case, shown(case, found)) for case, found in reads)
            for shown in policies.values()
        )
        yield stage, *(share(count, len(reads)) for count in right)


def _kept(case: Case, found: Screening) -> list[MemoryRecord]:
    kept = (memory for memory in case.memories if memory.id in found.kept)
    return [replace(memory, text=found.shown.get(memory.id, memory.text)) for memory in kept]


def _newest(case: Case) -> list[MemoryRecord]:
    """Of the memories on the question's topic, the one learnt last: recency at its best."""
    facts = [memory for memory in case.memories if not memory.id.startswith("other")]
    newest = max(facts, key=lambda memory: memory.created_at or case.now)
    return [memory for memory in case.memories if memory is newest or memory not in facts]


def _valid(case: Case) -> list[MemoryRecord]:
    def has_begun(start: datetime | None) -> bool:
        return not start or start <= (case.as_of or case.now)

    return [m for m in case.memories if has_begun(m.valid_from or m.created_at)]


def _is_right(case: Case, memories: Sequence[MemoryRecord]) -> bool:
    """At least 75% of the gold answer's words are in the reader's."""
    context = " ".join(f"On {m.created_at:%d %B %Y}: {m.text}" for m in memories)
    answer = _read(f"Context: {context}\n\nQuestion: {case.question}\nAnswer:")
    said, wanted = (
        set(re.findall(r"\w+", text.lower())) - _IGNORED for text in (answer, case.answer or "")
    )
    return len(said & wanted) >= 0.75 * len(wanted)


@cache
def _read(prompt: str) -> str:
    return str(LocalChatModel().invoke(prompt).text)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "–"
