"""Takes the erased part out of a memory that has more to say, and keeps the rest as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from meclear_guard.erasure.traces import Span, copied
from meclear_guard.gate import edits_of
from meclear_guard.ledger import Transaction, edges, holds, sources, tombstones, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.lineage.tombstones import bare_fields, certain_facts
from meclear_guard.records import MemoryRecord
from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.sentences import clauses


def without(reader: Fingerprinter, text: str, spans: Iterable[Span]) -> str:
    """What is left of the text. A clause takes along the "and" that joined it."""
    going = set(spans)
    for sentence in reader.sentences(text):
        is_cut = [(clause.start, clause.end) in going for clause in sentence.clauses]
        for at, (one, after) in enumerate(
            zip(sentence.clauses, sentence.clauses[1:], strict=False)
        ):
            if is_cut[at + 1] or all(is_cut[: at + 1]):
                going.add((one.end, after.start))
    left = cut(text, [Edit(*span) for span in sorted(going)])
    return left if left == text or reader.words(left) else ""


def returned(tx: Transaction, memory: MemoryRecord) -> tuple[list[Span], str]:
    """Where a new text repeats an erased fact, and what is left without that."""
    reader, text = Fingerprinter(tx), memory.text
    stones = [stone for stone in tombstones.standing(tx) if stone.kind == "erased"]
    facts = [fact for stone in stones for fact in certain_facts(reader, stone, memory)]
    spans = [
        (clause.start, clause.end)
        for one in reader.sentences(text)
        for fact in facts
        if fact.repeated_by(one)
        for clause in copied(reader, text, one, fact) or fact.place_in(one)
    ]
    emptied = {mark for stone in stones for mark in stone.body.get("fields", ())}
    spans += [(one.start, one.end) for mark, one in bare_fields(reader, memory) if mark in emptied]
    return spans, without(reader, text, spans) if spans else ""


def carry_over(tx: Transaction, rests: Mapping[str, MemoryRecord], going: set[str]) -> None:
    """Give each rest, by its old version's key, that one's holds, lineage and sources."""
    new = {key: tx.key(rest) for key, rest in rests.items()}
    old = versions.by_key(tx, rests)
    versions.note(tx, rests.values(), written=True)
    for hold in holds.on(tx, rests):
        before, rest = old[hold.subject].memory, rests[hold.subject]
        if hold.origin in going and hold.origin != hold.subject:
            continue  # It was held for the part that is gone.
        moved = replace(hold, subject=new[hold.subject], origin=new.get(hold.origin, hold.origin))
        if (hold.detail or {}).get("spans"):
            spans = [new for edit in edits_of(hold, before) for new in _moved(edit, before, rest)]
            if not spans:
                continue
            moved = replace(moved, detail=hold.detail | {"spans": spans})
        holds.add(tx, [moved])
    kinds = ("derived", "carried", "seen", "borrowed")
    for edge in {*edges.entering(tx, rests, *kinds), *edges.leaving(tx, rests, *kinds)}:  # type: ignore[arg-type]
        ends = [new.get(key, key) for key in (edge.parent, edge.child)]
        if going.isdisjoint(ends) and ends[0] != ends[1]:
            edges.add(tx, [Edge(ends[0], ends[1], edge.kind)])
    sources.add(tx, [replace(row, key=new[row.key]) for row in sources.of(tx, rests)])


def _moved(edit: Edit, before: MemoryRecord, rest: MemoryRecord) -> list[Edit]:
    """A held span in the rest: whole, or else each of its clauses that is still there."""
    held = before.text[edit.start : edit.end]
    pieces = [held] if held in rest.text else [one.text for one in clauses(held)]
    # What the erasure took can only have moved it towards the start.
    places = ((rest.text.rfind(piece, 0, edit.end), len(piece)) for piece in pieces)
    return [edit._replace(start=at, end=at + size) for at, size in places if at >= 0]
