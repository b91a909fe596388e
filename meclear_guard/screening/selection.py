"""Decides which memories one question gets."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges import (
    Judge,
    JudgeChoice,
    Ruling,
    abilities_of,
    ask,
    is_evident,
    resolve_judge,
)
from meclear_guard.judges.questions import LONGEST_FACT, LooksBack
from meclear_guard.judges.reading import Batch
from meclear_guard.judges.signs import Signs
from meclear_guard.records import (
    MemoryRecord,
    Moment,
    as_utc,
    check_memories,
    stored_of,
    utc_now,
)
from meclear_guard.screening import reading
from meclear_guard.screening.flags import OUTDATED, Flag, Screening
from meclear_guard.screening.reading import Cuts
from meclear_guard.screening.standing import descendants, in_force, out_of_time
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import Edit, cut


def screening(
    question: str,
    memories: Iterable[MemoryRecord],
    *,
    now: Moment | None = None,
    judge: JudgeChoice = None,
    as_of: Moment | None = None,
    purpose: str | None = None,
) -> Steps[Screening]:
    """Say which of `memories` a model should be shown for `question`.

    Nothing is changed or stored. Where it is in doubt, a memory is kept and flagged.

    Args:
        question: What the user asked. A question about the past gets former values too.
        memories: What a search found.
        now: The present, if it is not the clock's.
        judge: `"words"` (the default), `"local"`, a LangChain chat model or a `Judge`.
        as_of: Keep what held at this time, by all that is known now.
        purpose: What the memories are wanted for.
    """
    if not isinstance(question, str):
        raise InvalidInputError(f"question must be a string, not {type(question).__name__}.")
    given, chosen = check_memories(memories), resolve_judge(judge)
    present, then = as_utc(now), as_utc(as_of)
    # Spans count in the text as it is given, even if a guard has cut it before.
    records = [MemoryRecord(**vars(memory)) for memory in given]
    ids = [memory.id for memory in records]
    found = yield from reading.read(chosen, Batch(records, set(ids)), {})
    selected = yield from select(
        question,
        records,
        [*found.flags, *(Flag(id, "unchecked") for id in ids if found.failed)],
        lambda asked: rule(chosen, asked),
        now=present,
        as_of=then,
        purpose=purpose,
    )
    calls, tokens = selected.judge_calls + found.calls, selected.tokens + found.tokens
    return replace(selected, judge_calls=calls, tokens=tokens)


def select(
    question: str,
    memories: Sequence[MemoryRecord],
    found: Iterable[Flag],
    looks_back: Callable[[LooksBack], Steps[Ruling]],
    *,
    now: datetime | None = None,
    as_of: datetime | None = None,
    purpose: str | None = None,
    overruled: Collection[str] = (),
    cuts: Cuts | None = None,
) -> Steps[Screening]:
    """Apply what readings have `found` to one question. No memory is read here."""
    moment, found = as_of or now or utc_now(), list(found)
    barred = _barred(memories, purpose)
    dated = [
        flag
        for memory in memories
        if memory.id not in barred
        and (flag := out_of_time(memory, moment, looking_back=as_of is not None))
    ]
    untimely = {flag.id for flag in dated}
    present = [m for m in memories if m.id not in barred and m.id not in untimely]
    flags = [Flag(memory.id, "purpose") for memory in memories if memory.id in barred]
    flags += dated + in_force(present, found, moment, overruled)
    # What is shown despite its dates must still be no planted order.
    flags += [f for f in found if f.kind == "instruction" and f.id in untimely - set(overruled)]

    spared, ruling = set[str](), Ruling("no")
    if as_of is None and question.strip() and any(flag.kind in OUTDATED for flag in flags):
        asked = LooksBack(question[-LONGEST_FACT:])
        ruling = Ruling("yes") if is_evident(asked) else (yield from looks_back(asked))
        if ruling.answer in ("yes", "unsure"):
            spared |= OUTDATED
        elif question.lstrip()[:5].lower() == "when ":
            spared.add("expired")  # Its date may be the very answer.
    if dated and as_of is None and Signs(question).looks_ahead:
        spared.add("premature")

    counting = [flag for flag in flags if flag.kind not in spared]
    reasons = {flag.id: flag.reason for flag in reversed(counting) if flag.withholds}
    shown = what_is_left(memories, counting, cuts or {})
    reasons = {f.id: f.reason for f in counting if f.spans and not shown[f.id]} | reasons
    return Screening(
        kept=tuple(memory.id for memory in memories if memory.id not in reasons),
        withheld=tuple(memory.id for memory in memories if memory.id in reasons),
        reasons=reasons,
        flags=tuple(flags),
        judge_calls=ruling.calls,
        tokens=ruling.tokens,
        shown={id: text for id, text in shown.items() if id not in reasons},
    )


def rule(judge: Judge, question: LooksBack) -> Steps[Ruling]:
    deadline = None if abilities_of(judge).in_process else time.monotonic() + reading.PATIENCE
    (ruling,) = yield from ask(judge, [question], deadline=deadline)
    return ruling


def what_is_left(
    memories: Iterable[MemoryRecord], flags: Iterable[Flag], cuts: Cuts
) -> dict[str, str]:
    """By id, the text of each memory of which the flags take a part."""
    edits: dict[str, list[Edit]] = {}
    for flag in flags:
        for span in flag.spans:
            edits.setdefault(flag.id, list(cuts.get(flag.id, ()))).append(Edit(*span))
    return {m.id: cut(stored_of(m).text, edits[m.id]) for m in memories if m.id in edits}


def _barred(memories: Sequence[MemoryRecord], purpose: str | None) -> set[str]:
    """The memories that are limited to other purposes, and all that was made from them."""
    limited = {m.id for m in memories if m.purposes and purpose not in m.purposes}
    return limited | {flag.id for flag in descendants(memories, limited)}
