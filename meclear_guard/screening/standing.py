"""Says which findings count at a moment. Reads and listings both ask here, so that they agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from meclear_guard.judges.signs import Signs
from meclear_guard.judges.timeline import comes_after
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.flags import OUTDATED, REPLACED, Flag


def in_force(
    memories: Sequence[MemoryRecord],
    found: Iterable[Flag],
    moment: datetime,
    overruled: Collection[str] = (),
) -> list[Flag]:
    """`memories` are those that have a say. Nothing counts against the ids in `overruled`."""
    by_id = {memory.id: memory for memory in memories}
    doubted = [memory for memory in memories if memory.id not in overruled]
    flags = [
        flag
        for flag in found
        if flag.id in by_id and flag.id not in overruled and flag.kind != "derived"
        if not flag.until or flag.until < moment
    ]
    planted = {flag.id for flag in flags if flag.kind == "instruction"}
    # When a temporary state is over, what it interrupted holds again.
    lapsed = {flag.id for flag in flags if flag.kind == "expired"}
    voices = by_id.keys() - planted - lapsed - {flag.id for flag in descendants(doubted, planted)}
    flags = _without_circles([flag for flag in flags if not flag.rival or flag.rival in voices])
    flags = [
        flag
        for flag in flags
        # What the user has said again since is not replaced by what came between.
        if not (flag.kind in REPLACED and comes_after(by_id[flag.id], by_id[flag.rival or ""]))
    ]
    stale = {flag.id for flag in flags if flag.withholds}
    flags = [flag for flag in flags if not (flag.kind == "contradicted" and flag.rival in stale)]
    refuted = {flag.id for flag in flags if flag.kind == "contradicted" and flag.withholds}
    flags = [f for f in flags if not (f.kind in ("guess", "unsourced") and f.id in refuted)]
    # What was made from a fact that has since changed was true in its time, and is judged alone.
    false = {flag.id for flag in flags if flag.withholds and flag.kind not in OUTDATED}
    correctors = {flag.rival for flag in flags if flag.kind == "corrected"}
    flags += descendants([memory for memory in doubted if memory.id not in correctors], false)
    return list(dict.fromkeys(flags))


def out_of_time(memory: MemoryRecord, moment: datetime, *, looking_back: bool) -> Flag | None:
    """The flag of a memory whose dates put it outside `moment`."""
    if memory.valid_to and memory.valid_to <= moment:
        return Flag(memory.id, "expired")
    if memory.valid_from:
        return Flag(memory.id, "premature") if memory.valid_from > moment else None
    # Only an explicit look back counts the time of learning: two machines' clocks differ.
    if looking_back and memory.created_at and memory.created_at > moment:
        fact = Signs(memory.text)
        if not (fact.corrects or fact.of_the_past):  # These tell of an earlier time.
            return Flag(memory.id, "premature")
    return None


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


def _without_circles(flags: Sequence[Flag]) -> list[Flag]:
    """Memories that would withhold each other, directly or through others, only conflict."""
    rivals = defaultdict(set)
    for flag in flags:
        if flag.kind in REPLACED and flag.rival:
            rivals[flag.id].add(flag.rival)

    def leads_back(flag: Flag) -> bool:
        reached, frontier = set[str](), {flag.rival or ""}
        while frontier and flag.id not in frontier:
            reached |= frontier
            frontier = {rival for id in frontier for rival in rivals.get(id, ())} - reached
        return bool(frontier)

    return [
        replace(flag, kind="conflict", spans=())
        if flag.kind in REPLACED and leads_back(flag)
        else flag
        for flag in flags
    ]
