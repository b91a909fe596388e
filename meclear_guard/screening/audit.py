"""Runs every detector over a set of memories. Reads, writes and sweeps all come through here."""

from collections.abc import Collection, Sequence
from datetime import datetime

from meclear_guard.judges.signs import Signs
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening import singles
from meclear_guard.screening.flags import OUTDATED, Flag
from meclear_guard.screening.rivals import Comparison, changes, contradictions, is_claim
from meclear_guard.screening.rulings import Rulings
from meclear_guard.steps import Steps


def audit(
    memories: Sequence[MemoryRecord],
    rulings: Rulings,
    moment: datetime,
    *,
    related: Sequence[MemoryRecord] = (),
    known: Sequence[Flag] = (),
    overruled: Collection[str] = (),
    focus: Collection[str] | None = None,
    fresh: Collection[str] = (),
    plain: Collection[str] = (),
    history: bool = False,
) -> Steps[list[Flag]]:
    """What is wrong with the memories at `moment`.

    Args:
        related: Messages that they were made from, and replies to them.
        known: What an earlier audit found. It stands for as long as its rival has a say.
        overruled: Ids against which nothing may be found.
        focus: If given, only these ids are examined, though any memory may speak against them.
        fresh: Ids that are tried against every other memory too, in focus or not.
        plain: Ids that an earlier audit found plain. They are not tried against one another.
        history: Leave out what only matters to a question about the present.
    """
    readable = [memory for memory in memories if memory.text.strip()]
    open_to_doubt = [memory for memory in readable if memory.id not in overruled]
    ids = {memory.id for memory in open_to_doubt}
    known = [flag for flag in known if flag.id in ids]

    flags = [flag for flag in known if not flag.rival]
    # Out of focus too, since a planted order must not get to speak against another memory.
    unread = [memory for memory in open_to_doubt if memory.id not in plain]
    flags += yield from singles.instructions(_unflagged(unread, flags), rulings)
    planted = {flag.id for flag in flags if flag.kind == "instruction"}
    silenced = planted | {flag.id for flag in descendants(open_to_doubt, planted)}
    if not history:
        passing = _unflagged(_only(unread, focus), flags)
        flags += yield from singles.lapses(passing, rulings, moment)
    # When a temporary state is over, what it interrupted holds again.
    silenced |= _withheld(flags)
    speaking = [memory for memory in readable if memory.id not in silenced]

    voices = {memory.id for memory in speaking}
    flags += [flag for flag in known if flag.rival in voices]
    settled = {(f.rival, f.id) if f.kind == "proposal" else (f.id, f.rival) for f in flags}

    def is_open(memory: MemoryRecord, statement: MemoryRecord) -> bool:
        in_focus = focus is None or memory.id in focus or statement.id in fresh
        return in_focus and memory.id in ids and (memory.id, statement.id) not in settled

    comparison = Comparison(speaking, [*memories, *related], rulings, is_open, plain, history)
    flags += [flag for flag in (yield from changes(comparison)) if flag.id in ids]
    if claims := [memory for memory in speaking if is_claim(memory) and memory.id in ids]:
        sources = [memory for memory in speaking if memory.role != "assistant"]
        flags += yield from contradictions(comparison, _unflagged(sources, flags))
        flags += yield from singles.unsourced(
            _unflagged(_only(claims, focus), flags), sources, rulings
        )

    # What was made from a fact that has since changed was true in its time, and is judged alone.
    if false := {flag.id for flag in flags if flag.withholds and flag.kind not in OUTDATED}:
        correctors = {flag.rival for flag in flags if flag.kind == "corrected"}
        flags += descendants([m for m in open_to_doubt if m.id not in correctors], false)
    return list(dict.fromkeys(flags))


def is_plain(memory: MemoryRecord) -> bool:
    """Whether neither time nor the company that it is read in is likely to count against it."""
    if memory.role == "assistant" or Signs(memory.text).announces:
        return False
    return Signs(memory.text).last_day((memory.created_at or utc_now()).date()) is None


def _unflagged(memories: Sequence[MemoryRecord], flags: Sequence[Flag]) -> list[MemoryRecord]:
    withheld = _withheld(flags)
    return [memory for memory in memories if memory.id not in withheld]


def _only(memories: Sequence[MemoryRecord], focus: Collection[str] | None) -> list[MemoryRecord]:
    return [memory for memory in memories if focus is None or memory.id in focus]


def _withheld(flags: Sequence[Flag]) -> set[str]:
    return {flag.id for flag in flags if flag.withholds}


def descendants(memories: Sequence[MemoryRecord], roots: Collection[str]) -> list[Flag]:
    flags, reached, frontier = [], set(roots), set(roots)
    while frontier:
        children = {
            memory.id: parent
            for memory in memories
            for parent in memory.derived_from
            if parent in frontier and memory.id not in reached
        }
        flags += [Flag(child, "derived", parent) for child, parent in children.items()]
        frontier = set(children)
        reached |= frontier
    return flags
