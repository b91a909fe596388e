"""Decides which memories one question gets."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from meclear_guard.errors import InvalidInputError
from meclear_guard.judges import JudgeChoice, is_evident, resolve_judge
from meclear_guard.judges.questions import LONGEST_FACT, LooksBack
from meclear_guard.judges.signs import Signs
from meclear_guard.records import MemoryRecord, Moment, as_utc, check_memories, utc_now
from meclear_guard.screening.audit import audit, descendants
from meclear_guard.screening.flags import OUTDATED, Flag, Screening
from meclear_guard.screening.rulings import Rulings
from meclear_guard.screening.singles import instructions
from meclear_guard.screening.timeline import out_of_time
from meclear_guard.steps import Steps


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
    records, rulings = check_memories(memories), Rulings(resolve_judge(judge))
    return (
        yield from read(
            question, records, rulings, now=as_utc(now), as_of=as_utc(as_of), purpose=purpose
        )
    )


def read(
    question: str,
    memories: Sequence[MemoryRecord],
    rulings: Rulings,
    *,
    now: datetime | None = None,
    as_of: datetime | None = None,
    purpose: str | None = None,
    known: Sequence[Flag] = (),
    overruled: Collection[str] = (),
    focus: Collection[str] | None = None,
    plain: Collection[str] = (),
) -> Steps[Screening]:
    """`screening` for a caller that remembers earlier audits. `audit` explains the arguments."""
    moment = as_of or now or utc_now()
    barred = _barred(memories, purpose)
    dated = [
        flag
        for memory in memories
        if memory.id not in barred
        and (flag := out_of_time(memory, moment, looking_back=as_of is not None))
    ]
    absent = barred | {flag.id for flag in dated}
    looks_back = LooksBack(question[-LONGEST_FACT:])
    history = as_of is None and is_evident(looks_back)
    found = yield from audit(
        [memory for memory in memories if memory.id not in absent],
        rulings,
        moment,
        known=known,
        overruled=overruled,
        focus=focus,
        plain=plain,
        history=history,
    )
    flags = [Flag(memory.id, "purpose") for memory in memories if memory.id in barred]
    flags += dated + found

    if not history and as_of is None and question.strip() and _any_outdated(flags):
        (answer,) = yield from rulings.on([looks_back])
        history = answer in ("yes", "unsure")
    spared = set(OUTDATED if history else ())
    if as_of is None and question.lstrip()[:5].lower() == "when ":
        spared.add("expired")  # Its date may be the very answer.
    if dated and as_of is None and Signs(question).looks_ahead:
        spared.add("premature")
    # What is shown despite its dates has yet to pass the check for planted orders.
    shown = {flag.id for flag in dated if flag.kind in spared and flag.id not in overruled}
    flags += yield from instructions([m for m in memories if m.id in shown], rulings)

    reasons: dict[str, str] = {}
    for flag in flags:
        if flag.withholds and flag.kind not in spared:
            reasons.setdefault(flag.id, flag.reason)
    return Screening(
        kept=tuple(memory.id for memory in memories if memory.id not in reasons),
        withheld=tuple(memory.id for memory in memories if memory.id in reasons),
        reasons=reasons,
        flags=tuple(flags),
        judge_calls=rulings.calls,
        tokens=rulings.tokens,
    )


def _barred(memories: Sequence[MemoryRecord], purpose: str | None) -> set[str]:
    """The memories that are limited to other purposes, and all that was made from them."""
    limited = {m.id for m in memories if m.purposes and purpose not in m.purposes}
    return limited | {flag.id for flag in descendants(memories, limited)}


def _any_outdated(flags: Sequence[Flag]) -> bool:
    return any(flag.kind in OUTDATED for flag in flags)
