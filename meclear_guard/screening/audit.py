"""Runs every detector over a set of memories. Reads, writes and sweeps all come through here."""

from collections.abc import Collection, Sequence
from datetime import datetime

from meclear_guard.records import MemoryRecord
from meclear_guard.screening import singles
from meclear_guard.screening.result import OUTDATED, Flag
from meclear_guard.screening.rivals import Hearing, changes, contradictions, is_claim
from meclear_guard.screening.rulings import Rulings
from meclear_guard.steps import Steps


def audit(
    memories: Sequence[MemoryRecord],
    rulings: Rulings,
    moment: datetime,
    *,
    related: Sequence[MemoryRecord] = (),
    known: Sequence[Flag] = (),
    focus: Collection[str] | None = None,
    history: bool = False,
) -> Steps[list[Flag]]:
    """What is wrong with the memories that hold at `moment`.

    Args:
        related: Messages that they were made from, and replies to them.
        known: What an earlier audit found. It stands for as long as its rival is among them.
        focus: If given, only these memories and their pairs are examined.
        history: Leave out what only matters to a question about the present.
    """
    ids = {memory.id for memory in memories}
    flags = [flag for flag in known if flag.id in ids and flag.rival in (None, *ids)]
    readable = [memory for memory in memories if memory.text.strip()]

    flags += yield from singles.instructions(readable, rulings)
    planted = {flag.id for flag in flags if flag.kind == "instruction"}
    planted.update(flag.id for flag in descendants(memories, planted))
    flags = [flag for flag in flags if flag.rival not in planted]
    speaking = [memory for memory in readable if memory.id not in planted]
    if not history:
        flags += yield from singles.lapses(_only(speaking, focus), rulings, moment)
        # When a temporary state is over, what it interrupted holds again.
        lapsed = {flag.id for flag in flags if flag.kind == "expired"}
        flags = [flag for flag in flags if flag.rival not in lapsed]
        speaking = [memory for memory in speaking if memory.id not in lapsed]

    settled = {(flag.id, flag.rival) for flag in flags}
    hearing = Hearing(speaking, [*memories, *related], rulings, focus, settled, history)
    flags += yield from changes(hearing)
    if claims := [memory for memory in speaking if is_claim(memory)]:
        sources = [memory for memory in speaking if memory.role != "assistant"]
        fallen = _withheld(flags)
        flags += yield from contradictions(hearing, [m for m in sources if m.id not in fallen])
        fallen = _withheld(flags)
        standing = [claim for claim in _only(claims, focus) if claim.id not in fallen]
        flags += yield from singles.unsourced(standing, sources, rulings)

    # What was made from a fact that has since changed was true in its time, and is judged alone.
    false = {flag.id for flag in flags if flag.withholds and flag.kind not in OUTDATED}
    rivals = {flag.rival for flag in flags}
    flags += descendants([m for m in memories if m.id not in rivals], false)
    return list(dict.fromkeys(flags))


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
