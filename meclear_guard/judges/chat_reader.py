"""Reads with a chat model: one call for a message, a page of echoes or a batch of new memories."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel

from meclear_guard.judges.asking import ask, note_failure
from meclear_guard.judges.keyless.message import parse
from meclear_guard.judges.reading import (
    Batch,
    Change,
    Hearing,
    Note,
    Pointer,
    Reading,
    Remark,
    RemarkKind,
    Remarks,
    Sign,
)
from meclear_guard.judges.signs import may_correct
from meclear_guard.judges.timeline import start
from meclear_guard.judges.words.assent import is_plain_assent
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.words import tokens

Reply = TypeVar("Reply", bound=BaseModel)

_RUNS = {"read": "read correction", "locate": "locate correction", "compare": "screen memories"}


class _Words(BaseModel):
    memory: int
    words: str
    value: Any = None
    claim: int = 1


class _Reported(BaseModel):
    denied: str | None = None
    fact: str | None = None
    forget: bool = False
    personal: bool = False
    cut: list[_Words] | None = None
    about: list[int] | None = None


class _ReadReply(BaseModel):
    changes: list[_Reported]
    said: str | None = None
    taken_back: list[int] | None = None
    again: list[int] | None = None
    unexplained: bool = False


class _LocateReply(BaseModel):
    cut: list[_Words]


class _Remarked(BaseModel):
    memory: int
    kind: RemarkKind
    by: int | None = None
    words: list[str] | str | None = None
    last_day: date | None = None


class _CompareReply(BaseModel):
    found: list[_Remarked]


class ChatReader:
    def __init__(self, model: BaseChatModel) -> None:
        self._model = model

    def sign(self, message: str, answer: str) -> Sign:
        if is_plain_assent(message):
            return "none"
        said = parse(message)
        has_cue = said.objects or said.forget or said.takes_back or may_correct(message, answer)
        return "cue" if has_cue else "possible"

    def read(self, hearing: Hearing) -> Steps[Reading]:
        case = {
            "today": f"{hearing.said_at:%A %Y-%m-%d}",
            "conversation": [{line.role: line.text} for line in hearing.conversation],
            "memories": _listed(hearing.notes),
            **({"speaker": hearing.speaker} if hearing.speaker else {}),
            **({"submitted_as": "a correction of memory"} if hearing.meant else {}),
            "message": hearing.message,
        }
        reply, cost = yield from self._ask("read", case, _ReadReply)
        if reply is None:
            return cost
        # What a planted memory talks the model into has no words of the user's behind it.
        said = set(tokens(reply.said or ""))
        if 2 * len(said.intersection(tokens(hearing.message))) <= len(said) and (
            said or tokens(hearing.message)
        ):
            return replace(cost, failed=not said and bool(reply.changes or reply.taken_back))
        ids = dict(enumerate((note.id for note in hearing.notes), 1))
        changes = tuple(
            Change(
                (one.denied or "").strip(),
                "" if one.forget else (one.fact or "").strip(),
                _pointers(one.cut or (), ids),
                tuple(ids[number] for number in one.about or () if number in ids),
                one.forget,
                one.personal,
            )
            for one in reply.changes
        )
        taken_back = tuple(ids[number] for number in reply.taken_back or () if number in ids)
        again = tuple(ids[number] for number in reply.again or () if number in ids)
        return replace(
            cost, changes=changes, taken_back=taken_back, unexplained=reply.unexplained, again=again
        )

    def locate(self, changes: Sequence[Change], notes: Sequence[Note]) -> Steps[Reading]:
        claims = [
            {"number": number, "denied": one.denied}
            | ({"forget": True} if one.forget else {"fact": one.fact})
            for number, one in enumerate(changes, 1)
        ]
        case = {"claims": claims, "memories": _listed(notes)}
        reply, cost = yield from self._ask("locate", case, _LocateReply)
        if reply is None:
            return cost
        ids = dict(enumerate((note.id for note in notes), 1))
        found = tuple(
            replace(one, pointers=_pointers([c for c in reply.cut if c.claim == number], ids))
            for number, one in enumerate(changes, 1)
        )
        return replace(cost, changes=found)

    def compare(self, batch: Batch) -> Steps[Remarks]:
        ordered = sorted(batch.memories, key=_age)
        numbers = {memory.id: number for number, memory in enumerate(ordered, 1)}
        case = {
            "memories": [_described(memory, numbers) for memory in ordered],
            "new": sorted(numbers[id] for id in batch.new),
            **({"turn": [{line.role: line.text} for line in batch.turn]} if batch.turn else {}),
        }
        reply, cost = yield from self._ask("compare", case, _CompareReply)
        ids = {number: id for id, number in numbers.items()}
        remarks = tuple(
            Remark(
                ids[one.memory],
                one.kind,
                ids.get(one.by or 0),
                (one.words,) if isinstance(one.words, str) else tuple(one.words or ()),
                one.last_day,
            )
            for one in (reply.found if reply else ())
            if one.memory in ids
        )
        return Remarks(remarks, cost.failed, cost.calls, cost.tokens)

    def _ask(
        self, task: str, case: dict[str, Any], shape: type[Reply]
    ) -> Steps[tuple[Reply | None, Reading]]:
        """The reply, and a reading that holds only its cost."""
        said, calls, used = yield from ask(self._model, _prompt(task), case, _RUNS[task])
        if said:
            try:
                reply = shape.model_validate_json(said[said.index("{") : said.rindex("}") + 1])
                return reply, Reading(calls=calls, tokens=used)
            except ValueError:
                note_failure(_RUNS[task], "unreadable reply")
        return None, Reading(failed=True, calls=calls, tokens=used)


def _listed(notes: Sequence[Note]) -> list[dict[str, Any]]:
    rows = (
        {
            "number": number,
            "text": note.text or "(forgotten at the user's request)",
            "date": note.said_at and f"{note.said_at:%Y-%m-%d}",
            "author": note.author,
            "replaced": note.replaced,
        }
        for number, note in enumerate(notes, 1)
    )
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def _age(memory: MemoryRecord) -> tuple[float, str]:
    since = start(memory)
    return since.timestamp() if since else float("-inf"), memory.text


def _described(memory: MemoryRecord, numbers: dict[str, int]) -> dict[str, Any]:
    since = start(memory)
    row = {
        "number": numbers[memory.id],
        "text": memory.text,
        "date": f"{since:%a %Y-%m-%d}" if since else "unknown",
        "role": memory.role,
        "author": memory.author,
        "from": [numbers[id] for id in memory.derived_from if id in numbers],
    }
    return {name: value for name, value in row.items() if value}


def _pointers(cuts: Sequence[_Words], ids: dict[int, str]) -> tuple[Pointer, ...]:
    def written(value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value)

    return tuple(Pointer(ids[c.memory], c.words, written(c.value)) for c in cuts if c.memory in ids)


@cache
def _prompt(task: str) -> str:
    folder = files(__package__) / "prompts"
    cutting = (folder / "_cutting.txt").read_text("utf-8").strip()
    return (folder / f"{task}.txt").read_text("utf-8").format(cutting=cutting)
