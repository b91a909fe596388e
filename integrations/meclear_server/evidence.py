"""Lays a repair out for a person: the grid of replays, and what the verdict means."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from meclear_guard import Diagnosis, ErasedError, ExpiredError, Replay, UnknownIdError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from meclear_guard import Answer, Correction, MemoryGuard, Repair

VERDICTS = {
    "recovered": "without the blamed memories the answer is right",
    "missing": "the blamed memories give the wrong answer, and none gives the right one",
    "unverified": "the blamed memories give the rejected answer; nothing says what is right",
    "not_memory": "the model gives the wrong answer with no memory too",
    "not_reproduced": "the same memories no longer give the wrong answer",
    "inconclusive": "the replays settled nothing",
}
OUTCOMES = {
    "pending": "It is not read yet. The scope's next turn, or the same message, tries again.",
    "unchanged": "It corrects nothing that is remembered.",
    "proposed": "Nothing changes until it is approved.",
    "shadow": "Nothing changes unless it is approved.",
    "rejected": "Nothing was changed.",
    "undone": "It no longer applies.",
    "taken_back": "The user took it back, so it no longer applies.",
    "expired": "It could not be read before the retention period took its message.",
}
MENTIONS = "in other memories and passages, which stay and share a distinctive word with it"
SHORT_ID_LENGTH = 8

_REPLAYED = ("wrong", "right", "other", "failed")
# Only random UUIDs: the other kinds begin alike.
_UUID = re.compile(r"\b([0-9a-f]{8})-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\b")
_ID = re.compile(
    r"(?P<repair>rep_\w+)|(?P<correction>cor_[0-9a-z]+\b(?!-))"
    r"|(?P<memory>cor_\w+-\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|\w+|\W+"
)


class Column(NamedTuple):
    number: int
    replay: Replay
    times: int


class GridRow(NamedTuple):
    id: str
    text: str
    blame: bool
    is_false: bool
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grid:
    """Memories by replays. Sorted so that a guilty row is full under one outcome only."""

    rows: list[GridRow]
    columns: list[Column]

    @classmethod
    def of(cls, diagnosis: Diagnosis, texts: "Mapping[str, str]") -> "Grid":
        times = Counter(diagnosis.evidence)
        replays = sorted(times, key=lambda one: (_REPLAYED.index(one.outcome), -len(one.shown)))
        rows = [
            GridRow(
                id,
                texts.get(id, ""),
                id in diagnosis.blamed,
                id in diagnosis.refuted,
                tuple(diagnosis.parts.get(id, ())),
            )
            for id in _shown(diagnosis)
        ]
        return cls(
            sorted(rows, key=lambda row: (not row.is_false, not row.blame)),
            [Column(n, replay, times[replay]) for n, replay in enumerate(replays, 1)],
        )

    @property
    def groups(self) -> list[tuple[str, list[Column]]]:
        by_outcome = groupby(self.columns, lambda column: column.replay.outcome)
        return [(outcome, list(columns)) for outcome, columns in by_outcome]

    @property
    def answers(self) -> list[tuple[str, str | None, list[int]]]:
        """Each distinct answer, with its outcome and the numbers of the replays that gave it."""
        found: dict[tuple[str, str | None], list[int]] = {}
        for number, replay, _ in self.columns:
            found.setdefault((replay.outcome, replay.answer), []).append(number)
        return [(outcome, answer, numbers) for (outcome, answer), numbers in found.items()]


@dataclass(frozen=True)
class Evidence:
    """A repair with the texts that its ids stand for. `answer` is `None` if erased or expired."""

    repair: "Repair"
    answer: "Answer | None"
    texts: dict[str, str]
    correction: "Correction | None" = None

    @classmethod
    def load(cls, guard: "MemoryGuard", repair: "Repair", scope: str) -> "Evidence":
        answer = correction = None
        if repair.correction_id:
            with suppress(UnknownIdError):
                correction = guard.get_correction(repair.correction_id, scope=scope)
        with suppress(ErasedError, ExpiredError, UnknownIdError):
            answer = guard.get_answer(repair.answer_id, scope=scope)
        texts = {memory.id: memory.text for memory in answer.memories} if answer else {}
        named = {id for one in (repair.diagnosis, *repair.followups) for id in _shown(one)}
        for id in (named | repair.quarantined | repair.cut | repair.suppressed) - texts.keys():
            with suppress(UnknownIdError):
                texts[id] = guard.get_memory(id, scope=scope).memory.text
        return cls(repair, answer, texts, correction)

    @property
    def diagnoses(self) -> tuple[Diagnosis, ...]:
        return self.repair.diagnosis, *self.repair.followups

    @property
    def is_stranded(self) -> bool:
        """Whether an erasure or the retention period took what its next step needs."""
        if self.repair.status == "applied":
            gone = (self.texts.get(id) in ("", "[erased]") for id in self.repair.quarantined)
            return bool(self.repair.deleted) or any(gone)
        return self.repair.status in ("proposed", "shadow") and self.answer is None

    @property
    def grids(self) -> list[Grid]:
        return [Grid.of(one, self.texts) for one in self.diagnoses if one.evidence]

    def why(self, id: str) -> str:
        """Why the repair takes this memory."""
        if id in self.repair.suppressed:
            return "hidden from this question only"
        if self.correction and any(cut.memory_id == id for cut in self.correction.cuts):
            return "the user denied " + ("a part of it" if id in self.repair.cut else "it")
        if any(id in one.refuted for one in self.diagnoses):
            return "shown to be false"
        blamed = any(id in one.blamed for one in self.diagnoses)
        return "blamed" if blamed else "grew from a blamed memory"

    @property
    def taken(self) -> list[tuple[str, str, str]]:
        """The state, id and text of each memory that the repair takes, or would take."""
        sets = (
            ("quarantined", self.repair.quarantined),
            ("corrected", self.repair.cut),
            ("suppressed", self.repair.suppressed),
            ("erased", self.repair.deleted),
        )
        blamed = {id for one in self.diagnoses for id in one.blamed}
        return [
            (state, id, self.texts.get(id, ""))
            for state, ids in sets
            for id in sorted(ids, key=lambda id: (id not in blamed, self.texts.get(id, "")))
        ]


def verdict(diagnosis: Diagnosis) -> tuple[str, str]:
    """Its name, and what it means."""
    if diagnosis.method == "reading":
        return "denied", "the user denied what the blamed memories say, so no replay was needed"
    if step := diagnosis.step:
        what = f"the call of {step.tool}" if step.tool else "a sub-agent's answer"
        what = f"the argument {step.argument} in {what}" if step.argument else what
        return diagnosis.verdict, f"at step {step.number} the blamed memories decide {what}"
    if (diagnosis.reason or "").startswith("The answerer raised"):
        return (
            diagnosis.verdict,
            "the model failed during a replay. Check that it answers, and retry",
        )
    return diagnosis.verdict, diagnosis.reason or VERDICTS[diagnosis.verdict]


def with_ids(text: str) -> list[tuple[str, str]]:
    """Each stretch of the text, with the kind of thing that it names if it is an id."""
    return [(found.lastgroup or "", found[0]) for found in _ID.finditer(text)]


def shorten(text: str) -> str:
    """Cut each UUID in `text` to its start, which the commands accept for the whole."""
    return _UUID.sub(r"\1", text)


def _shown(diagnosis: Diagnosis) -> list[str]:
    widest_first = sorted(diagnosis.evidence, key=lambda replay: -len(replay.shown))
    return list(dict.fromkeys(id for replay in widest_first for id in replay.shown))
