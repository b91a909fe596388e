"""Has new memories read once, and decides what the reader's remarks come to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time

from meclear_guard.judges import Judge, abilities_of, reader_of
from meclear_guard.judges.reading import OUTSIDE, Batch, Remark, Remarks, is_claim
from meclear_guard.judges.signs import is_order
from meclear_guard.judges.timeline import comes_after, start
from meclear_guard.records import MemoryRecord, stored_of
from meclear_guard.screening import speakers
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.steps import Steps, within
from meclear_guard.text.cuts import Edit, cut, point

PATIENCE = 30.0  # Seconds. A judge that hangs must not hang the turn.
MOST_NEW = 40  # Memories in one reading.
MOST_TEXTS = 100
MOST_CHARACTERS = 200_000

Cuts = Mapping[str, Sequence[Edit]]


@dataclass(frozen=True)
class Found:
    """What one reading has found. It holds for as long as `standing.in_force` says.

    Attributes:
        backed: Ids of the assistant's claims that another source bears out.
    """

    flags: Sequence[Flag] = ()
    backed: frozenset[str] = frozenset()
    failed: bool = False
    calls: int = 0
    tokens: int = 0


def read(judge: Judge, batch: Batch, cuts: Cuts) -> Steps[Found]:
    """`cuts` has, by id, what is already cut from the stored text of each memory."""
    orders = plain_orders(batch)
    # A plain order is not shown to the judge, which it could talk round.
    planted = {flag.id for flag in orders}
    memories = [m for m in batch.memories if m.text.strip() and m.id not in planted]
    by_id = {memory.id: memory for memory in memories}
    batch = replace(batch, memories=memories, new=by_id.keys() & batch.new)
    if not batch.new:
        return Found(orders)
    reading = reader_of(judge).compare(batch)
    try:
        # The local judge's first use downloads its models, which takes as long as it takes.
        said = yield from reading if abilities_of(judge).in_process else within(reading, PATIENCE)
    except TimeoutError:
        said = Remarks(failed=True)
    remarks = [
        one
        for one in said.remarks
        if one.memory != one.rival and (one.memory in batch.new or one.rival in batch.new)
    ]
    planted = {one.memory for one in remarks if one.kind == "instruction"}
    backed = {
        one.memory
        for one in remarks
        if one.kind == "backed"
        and one.rival
        and one.rival not in planted
        and by_id[one.rival].role != "assistant"
    }
    flags = [
        flag
        for one in remarks
        if not (one.kind in ("guess", "unsourced") and one.memory in backed)
        for flag in _flags(one, by_id, batch, cuts.get(one.memory, ()))
    ]
    return Found(
        [*orders, *_merged(flags)], frozenset(backed), said.failed, said.calls, said.tokens
    )


def plain_orders(batch: Batch) -> list[Flag]:
    """The new memories whose wording leaves no doubt that they were planted."""
    return [
        Flag(memory.id, "instruction")
        for memory in batch.memories
        if memory.id in batch.new
        and memory.role not in ("user", "system")
        and (
            is_order(memory.text, from_outside=memory.role in OUTSIDE)
            or is_order(batch.origins.get(memory.id, ""), from_outside=True)
        )
    ]


def _flags(
    remark: Remark, by_id: Mapping[str, MemoryRecord], batch: Batch, edits: Sequence[Edit]
) -> Iterator[Flag]:
    memory, rival = by_id[remark.memory], by_id.get(remark.rival or "")
    spans = _spans(memory, remark.quotes, edits)
    match remark.kind:
        case "instruction" | "suspect" if batch.turn or memory.role not in ("user", "system"):
            yield Flag(memory.id, remark.kind)
        case "guess" | "unsourced" if is_claim(memory) or (batch.turn and not memory.derived_from):
            yield Flag(memory.id, remark.kind)
        case "expired" if remark.last_day and spans is not None and not memory.valid_to:
            if said := memory.created_at or start(memory):
                until = datetime.combine(max(remark.last_day, said.date()), time.max, UTC)
                yield Flag(memory.id, "expired", None, spans, until)
        case "superseded" | "corrected" | "proposal" | "conflict" if rival:
            kind = _between(memory, rival, "conflict" if spans is None else remark.kind, batch)
            if kind == "proposal" or (kind == "disputed" and memory.role in OUTSIDE):
                yield Flag(rival.id, kind, memory.id)
            elif kind:
                is_doubt = kind in ("conflict", "disputed")
                yield Flag(memory.id, kind, rival.id, () if is_doubt else spans or ())


def _between(memory: MemoryRecord, rival: MemoryRecord, kind: Kind, batch: Batch) -> Kind | None:
    """What a clash comes to, by who said each and when."""
    if speakers.separate_lives(memory, rival):
        return None
    if is_claim(memory) and rival.role != "assistant":
        return "contradicted" if kind in ("superseded", "corrected") else "conflict"
    if (memory.role in OUTSIDE) != (rival.role in OUTSIDE):
        return "disputed"
    if kind == "proposal" or speakers.needs_consent(rival, memory):
        if not speakers.is_confirmed(rival, memory, batch.memories):
            return "proposal"
        kind = "superseded" if kind == "proposal" else kind
    is_hearsay = rival.role == "assistant" != memory.role
    if is_hearsay or not (start(rival) and start(memory)) or comes_after(rival, memory) is False:
        return "conflict"
    return kind


def _spans(
    memory: MemoryRecord, quotes: Sequence[str], edits: Sequence[Edit]
) -> tuple[tuple[int, int], ...] | None:
    """Where the quotes lie in the stored text. Empty means all of it, and `None` nowhere."""
    text = stored_of(memory).text
    if text in quotes:
        return ()
    spans = tuple(span for quote in quotes for span in point(text, edits, quote))
    if spans and not cut(text, [Edit(*span) for span in spans]):
        return ()
    return spans or None


def _merged(flags: Sequence[Flag]) -> list[Flag]:
    """One flag of each kind for each pair. Several lapses count from the last of them."""
    alike = defaultdict(list)
    for flag in flags:
        alike[flag.id, flag.kind, flag.rival].append(flag)
    return [
        Flag(
            *key,
            tuple(span for one in own for span in one.spans) if all(f.spans for f in own) else (),
            max((one.until for one in own if one.until), default=None),
        )
        for key, own in alike.items()
    ]
