"""What can be wrong with a memory because of another."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from meclear_guard.judges.questions import LONGEST_FACT, Overrides
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.suspects import Pair, neighbours, suspect_claims, suspects
from meclear_guard.records import MemoryRecord
from meclear_guard.screening import speakers
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.rulings import Rulings
from meclear_guard.screening.singles import OUTSIDE
from meclear_guard.screening.timeline import comes_after
from meclear_guard.steps import Steps


@dataclass(frozen=True)
class Comparison:
    """The memories that are compared, and which of their pairs matter.

    Attributes:
        thread: The memories, with the messages that they were made from and the replies to them.
        is_open: Whether a memory is to be tried against a statement.
        plain: Ids that need not be tried against one another.
        history: The question is about the past, so that what merely changed needs no ruling.
    """

    memories: Sequence[MemoryRecord]
    thread: Sequence[MemoryRecord]
    rulings: Rulings
    is_open: Callable[[MemoryRecord, MemoryRecord], bool]
    plain: Collection[str]
    history: bool


def changes(comparison: Comparison) -> Steps[list[Flag]]:
    """Flags from later memories that override earlier ones."""
    pairs = []
    for one, other in neighbours(comparison.memories):
        if one.id in comparison.plain and other.id in comparison.plain:
            continue
        memory, statement = _in_order(one, other)
        if is_claim(statement) != is_claim(memory):
            continue
        if not comparison.history or Signs(statement.text).corrects:
            pairs.append((memory, statement))
    flags = []
    for (memory, statement), answer in (yield from _rule(comparison, pairs, suspects)):
        kind = yield from _kind(comparison, memory, statement, answer)
        if kind == "proposal" or (kind == "disputed" and memory.role in OUTSIDE):
            flags.append(Flag(statement.id, kind, memory.id))
        elif kind:
            flags.append(Flag(memory.id, kind, statement.id))
    return flags


def contradictions(comparison: Comparison, sources: Sequence[MemoryRecord]) -> Steps[list[Flag]]:
    """Flags on the assistant's claims that a standing source speaks against, whichever is newer."""
    claims = [
        memory
        for memory in comparison.memories
        if is_claim(memory) and not any(Signs(source.text).backs(memory.text) for source in sources)
    ]
    pairs = [
        (one, other) if is_claim(one) else (other, one)
        for one, other in (neighbours([*claims, *sources]) if claims else ())
        if is_claim(one) != is_claim(other)
    ]
    flags = []
    for (claim, source), answer in (yield from _rule(comparison, pairs, suspect_claims)):
        if answer == "yes" and _is_one_fact(claim):
            flags.append(Flag(claim.id, "contradicted", source.id))
        elif answer != "no":
            flags.append(
                Flag(claim.id, "unchecked" if answer == "failed" else "conflict", source.id)
            )
    return flags


def is_claim(memory: MemoryRecord) -> bool:
    """Whether it rests on the assistant's word alone."""
    return memory.role == "assistant" and not memory.derived_from


def _in_order(one: MemoryRecord, other: MemoryRecord) -> Pair:
    later = comes_after(one, other)
    if later is None:
        later = Signs(one.text).announces and not Signs(other.text).announces
    return (other, one) if later else (one, other)


def _rule(
    comparison: Comparison, pairs: Iterable[Pair], choose: Callable[..., list[Overrides]]
) -> Steps[list[tuple[Pair, str]]]:
    heard = [
        (memory, statement)
        for memory, statement in pairs
        if comparison.is_open(memory, statement) and not speakers.separate_lives(memory, statement)
    ]
    questions = [Overrides(old.text[:LONGEST_FACT], _as_stated(new)) for old, new in heard]
    chosen = choose(questions, widely=comparison.rulings.abilities.sifts)
    answers = dict(zip(chosen, (yield from comparison.rulings.on(chosen)), strict=True))
    return [(pair, answers[q]) for pair, q in zip(heard, questions, strict=True) if q in answers]


def _as_stated(statement: MemoryRecord) -> str:
    """In a team, the judge is asked what a suggestion would change if it were taken up."""
    text = statement.text[:LONGEST_FACT]
    return Signs(text).as_decided() if statement.author else text


def _kind(
    comparison: Comparison, memory: MemoryRecord, statement: MemoryRecord, answer: str
) -> Steps[Kind | None]:
    if answer in ("no", "failed"):
        return "unchecked" if answer == "failed" else None
    if (memory.role in OUTSIDE) != (statement.role in OUTSIDE):
        return "disputed"
    if speakers.needs_consent(statement, memory):
        if not speakers.is_confirmed(statement, memory, comparison.thread):
            return "proposal"
    elif not (yield from speakers.is_borne_out(statement, comparison.thread, comparison.rulings)):
        return "proposal"
    if answer == "unsure" or not _is_one_fact(memory) or not _has_the_last_word(statement, memory):
        return "conflict"
    # "Has diabetes and takes metformin" is still needed when the metformin stops.
    parts = (Overrides(part, _as_stated(statement)) for part in Signs(memory.text).facts)
    answers = yield from comparison.rulings.on(parts)
    if "no" in answers or "failed" in answers:
        return "conflict" if "no" in answers else "unchecked"
    return "corrected" if Signs(statement.text).corrects else "superseded"


def _has_the_last_word(statement: MemoryRecord, memory: MemoryRecord) -> bool:
    if statement.role == "assistant" != memory.role:
        return False
    new, old = Signs(statement.text), Signs(memory.text)
    if comes_after(statement, memory) is None:
        return new.announces and not old.announces
    # "Works at Acme" after "Left Acme" may be a return, or an old note that was stored late.
    return new.announces or bool(statement.valid_from) or not old.ends(statement.text)


def _is_one_fact(memory: MemoryRecord) -> bool:
    """Withholding a long text for one stale line would take its other facts too."""
    return len(memory.text) <= LONGEST_FACT
