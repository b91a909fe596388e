"""An edit by hand: a correction whose cuts and facts come from comparing two texts.

It denies nothing, so it reaches no other memory and no model ever reads for it.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from meclear_guard.corrections import applying, results, standing
from meclear_guard.corrections.results import Amendment, Correction, Docket, Said
from meclear_guard.errors import ConflictError, ErasedError, InvalidInputError
from meclear_guard.gate import Passed, gate
from meclear_guard.ledger import Transaction, edges, versions
from meclear_guard.records import MemoryRecord
from meclear_guard.text.cuts import Edit, content_start, point
from meclear_guard.text.fields import Field, fields
from meclear_guard.text.sentences import sentences

_EMPTY: tuple[object, ...] = ("", [], {})


def edit(tx: Transaction, key: str, memory: MemoryRecord, text: str, said: Said) -> Correction:
    """Make the version read as `text`, or change nothing."""
    if any(version.erased for version in versions.by_key(tx, [key]).values()):
        raise ErasedError(f"The memory {memory.id!r} was erased.")
    gated = gate(tx, [memory])
    memory, held = gated.stored[key], gated.holds.get(key, [])
    if key not in gated.passed and not standing.is_only_cut(held):
        raise ConflictError(f"The memory {memory.id!r} is out of use. Restore it first.")
    if not (before := _reading(tx, memory)):
        raise ConflictError(f"Nothing is left of {memory.id!r}. Undo its correction first.")
    docket = Docket(said, status="proposed", by_hand=True)
    if _content(before) == _content(text):
        return results.public(tx, applying.store(tx, docket, "unchanged"))

    stands = standing.load(tx, gated)
    own = stands.successors(hold.origin for hold in held)
    served = (stands.facts.passed.get(stands.amendments[id].fact or "") for id in own)
    sources = {one.key: one for one in (gated.passed.get(key), *served) if one}
    if root := fields(memory.text):
        new = json.loads(text) if fields(text) else None
        changes = [({key: tuple(_in_json(root, json.loads(before), new))}, "")]
    else:
        changes = list(_in_prose(list(sources.values()), before, text))

    versions.note(tx, [memory])
    amendments = []
    for number, (cuts, words) in enumerate(changes, 1):
        id, at = f"{docket.id}-{number}", docket.created_at
        fact = MemoryRecord(id, words, at, "system", purposes=memory.purposes, author=memory.author)
        if words:
            versions.note(tx, [fact])
            # So that it is quarantined and erased with the memory, of which it is now a part.
            edges.add(tx, [edges.Edge(key, tx.key(fact), "derived")])
        ids = tuple(sources[one].stored.id for one in cuts)
        amendments.append(Amendment(id, "", tx.key(fact) if words else None, cuts, ids))
    earlier = {one: tuple(sources[one].edits) for cuts, _ in changes for one in cuts}
    results.save(tx, replace(docket, amendments=tuple(amendments), earlier=earlier))
    docket = applying.apply(tx, docket.id)
    if _content(_reading(tx, memory)) != _content(text):  # Raising rolls it all back.
        raise InvalidInputError(
            "An edit of JSON can change or empty its fields, and no more. Nothing was changed."
            if root
            else "That change cannot be made sentence by sentence. Nothing was changed."
        )
    return results.public(tx, docket)


def _reading(tx: Transaction, memory: MemoryRecord) -> str:
    gated = gate(tx, [memory])
    return standing.written_out(
        standing.load(tx, gated), memory, gated.holds.get(tx.key(memory), ())
    )


def _in_prose(
    sources: Sequence[Passed], before: str, after: str
) -> Iterator[tuple[dict[str, tuple[Edit, ...]], str]]:
    """For each run of changed sentences, the spans that go and the words that come."""
    old, new = _sentences(before), _sentences(after)
    matcher = SequenceMatcher(None, list(map(_bare, old)), list(map(_bare, new)), autojunk=False)
    runs: list[list[int]] = []
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "insert":  # A fact is served in the place of a cut, so it takes a neighbour's.
            a, b, c, d = (a - 1, b, c - 1, d) if a else (a, b + 1, c, d + 1)
        if kind != "equal" and runs and a < runs[-1][1]:
            runs[-1][1::2] = b, d
        elif kind != "equal":
            runs.append([a, b, c, d])
    for a, b, c, d in runs:
        cuts: dict[str, tuple[Edit, ...]] = {}
        for at in range(a, b):
            twins = [index for index, one in enumerate(old) if _bare(one) == _bare(old[at])]
            places = [
                (one.key, Edit(*span))
                for one in sources
                if _bare(old[at]) in map(_bare, _sentences(one.shown.text))
                for span in point(one.stored.text, one.edits, old[at])
            ]
            for key, span in [places[twins.index(at)]] if len(places) == len(twins) else places:
                cuts[key] = (*cuts.get(key, ()), span)
        closed = (one + "." * one[-1].isalnum() for one in new[c : d - 1]) if c < d else ()
        yield cuts, " ".join([*closed, *new[c:d][-1:]])


def _in_json(field: Field, old: Any, new: Any) -> Iterator[Edit]:
    """`field` is as stored, `old` is as it reads now, and `new` is `None` if it is to go."""
    named = {child.path[-1]: child for child in field.children}
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and {*old, *new} <= named.keys():
        for name, child in named.items():
            yield from _in_json(child, old.get(name), new.get(name))
    elif new is None or new == "":
        yield Edit(field.opening, field.end)
    else:
        value = new if isinstance(new, str) else json.dumps(new, ensure_ascii=False)
        yield Edit(field.opening, field.end, value)


def _sentences(text: str) -> list[str]:
    """Each with its closing mark, and without its bullet."""
    found = ((text[content_start(text, one.start) : one.end], one.mark) for one in sentences(text))
    return [words + mark for words, mark in found if any(map(str.isalnum, words))]


def _bare(sentence: str) -> str:
    return " ".join(sentence.split()).rstrip(".")


def _content(text: str) -> Any:
    """What the text says, whatever its layout."""
    if fields(text):
        return json.loads(
            text, object_hook=lambda one: {k: v for k, v in one.items() if v not in _EMPTY}
        )
    return [_bare(one) for one in _sentences(text)]
