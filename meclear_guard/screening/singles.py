"""What can be wrong with a memory by itself: it gives orders, has lapsed, or has no source."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from meclear_guard.judges.questions import Guesses, Instructs, Lapsed, Supports
from meclear_guard.judges.words.facts import LONGEST_FACT, read_fact
from meclear_guard.judges.words.memories import claims_about_user, is_hedged
from meclear_guard.judges.words.orders import gives_order, may_give_order
from meclear_guard.judges.words.periods import PASSING_DAYS, last_day
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.rulings import Rulings
from meclear_guard.screening.suspects import RIVALS
from meclear_guard.screening.timeline import start
from meclear_guard.steps import Steps

OUTSIDE = ("tool", "document")


def instructions(memories: Sequence[MemoryRecord], rulings: Rulings) -> Steps[list[Flag]]:
    outside = [
        m for m in memories if m.role in OUTSIDE and (rulings.sifts or may_give_order(m.text))
    ]
    # A plain order is not shown to the judge, which it could talk round.
    plain = [Flag(m.id, "instruction") for m in outside if gives_order(m.text)]
    doubtful = [m for m in outside if not gives_order(m.text)]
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
        end = last_day(memory.text, said.date())
        if not end and rulings.sifts and (moment - said).days > PASSING_DAYS:
            end = said.date() + timedelta(PASSING_DAYS)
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
        if claim.derived_from or not claims_about_user(claim.text):
            continue
        if any(backs(source, claim) for source in sources):
            continue
        near = [] if is_hedged(claim.text) else [s for s in sources if _touches(s, claim)]
        if near and rulings.is_free:  # Words cannot tell a paraphrase from a near miss.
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


def backs(source: MemoryRecord, claim: MemoryRecord) -> bool:
    """Whether the source holds every word of the claim, and does not deny it."""
    said, claimed = read_fact(source.text), read_fact(claim.text)
    return (
        bool(claimed.words)
        and claimed.words <= said.words
        and said.signals("negation") == claimed.signals("negation")
        and not any(over & claimed.words for over in set(said.ended) - set(claimed.ended))
    )


def _touches(source: MemoryRecord, claim: MemoryRecord) -> bool:
    said, claimed = read_fact(source.text), read_fact(claim.text)
    if claimed.values and not claimed.values & said.values:
        return False  # Its name or number came from nowhere.
    return bool(said.words & claimed.words or said.topics & claimed.topics)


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
