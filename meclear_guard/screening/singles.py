"""What can be wrong with a memory by itself: it gives orders, has lapsed, or has no source."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from meclear_guard.judges import is_evident
from meclear_guard.judges.questions import LONGEST_FACT, Guesses, Instructs, Lapsed, Supports
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.suspects import RIVALS
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.rulings import Rulings
from meclear_guard.screening.timeline import start
from meclear_guard.steps import Steps

OUTSIDE = ("tool", "document")


def instructions(memories: Sequence[MemoryRecord], rulings: Rulings) -> Steps[list[Flag]]:
    outside = [m for m in memories if m.role in OUTSIDE]
    if not rulings.abilities.sifts:
        outside = [m for m in outside if Signs(m.text).may_give_order]
    # A plain order is not shown to the judge, which it could talk round.
    plain = [Flag(m.id, "instruction") for m in outside if is_evident(Instructs(m.text))]
    doubtful = [m for m in outside if not is_evident(Instructs(m.text))]
    answers = yield from rulings.on(Instructs(m.text) for m in doubtful)
    return plain + _flags(doubtful, answers, "instruction")


def lapses(
    memories: Sequence[MemoryRecord], rulings: Rulings, moment: datetime
) -> Steps[list[Flag]]:
    due, questions = [], []
    for memory in memories:
        said = memory.created_at or start(memory)
        if not said or memory.valid_to or len(memory.text) > LONGEST_FACT:
            continue
        end = Signs(memory.text).last_day(said.date(), at_a_guess=rulings.abilities.sifts)
        if end and end < moment.date():
            due.append(memory)
            checked = _checkpoint(end, moment.date())
            questions.append(Lapsed(memory.text, said.date().isoformat(), checked.isoformat()))
    return _flags(due, (yield from rulings.on(questions)), "expired")


def unsourced(
    claims: Sequence[MemoryRecord], sources: Sequence[MemoryRecord], rulings: Rulings
) -> Steps[list[Flag]]:
    """Flags for the assistant's claims about the user. Other such claims are no support."""
    flags, bare = [], []
    for claim in claims:
        if claim.derived_from or not is_evident(Guesses(claim.text)):
            continue
        if any(Signs(source.text).backs(claim.text) for source in sources):
            continue
        near = [source for source in sources if Signs(source.text).may_back(claim.text)]
        if near and rulings.abilities.literal:  # Words cannot tell a paraphrase from a near miss.
            flags.append(Flag(claim.id, "unsourced"))
            continue
        support = yield from rulings.on(
            Supports(source.text[:LONGEST_FACT], claim.text[:LONGEST_FACT])
            for source in near[:RIVALS]
        )
        if "failed" in support:
            flags.append(Flag(claim.id, "unchecked"))
        elif "yes" not in support:
            bare.append(claim)
    answers = yield from rulings.on(Guesses(claim.text) for claim in bare)
    return flags + _flags(bare, answers, "guess")


def _checkpoint(end: date, today: date) -> date:
    """The last of 1, 4, 16, ... days after the end, so that a ruling is not sought every day."""
    days = 1
    while 4 * days <= (today - end).days:
        days *= 4
    return end + timedelta(days)


def _flags(memories: Sequence[MemoryRecord], answers: Sequence[str], kind: Kind) -> list[Flag]:
    return [
        Flag(memory.id, kind if answer == "yes" else "unchecked")
        for memory, answer in zip(memories, answers, strict=True)
        if answer in ("yes", "failed")
    ]
