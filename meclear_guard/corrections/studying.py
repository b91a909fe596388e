"""Reads a message, locates what it denies, and says what to do. Nothing here changes a hold."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from meclear_guard.core import Core
from meclear_guard.corrections import repeats, standing
from meclear_guard.corrections.locating import Hunt, excerpt, locate, note_of
from meclear_guard.corrections.results import Amendment, Docket, Said, amendments_of, correction_of
from meclear_guard.corrections.standing import Standing
from meclear_guard.errors import ModelError
from meclear_guard.gate import Passed, gate
from meclear_guard.judges.reading import Change, Hearing, Line, Note
from meclear_guard.ledger import Transaction, answers, corrections, edges
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import Edit, parts
from meclear_guard.text.words import carries, content_words, tokens

# One reads the message, and each other a page of echoes.
MOST_CALLS = 4
_NEAREST = 10
# Every message is read, so this call is kept small. `locate` reads a long memory whole.
_LONGEST_NOTE = 1500
_LONGEST_LINE = 1000
_LONGEST_MESSAGE = 8000


class Study(NamedTuple):
    """The docket as read, and the versions that it names, which the ledger may not have yet."""

    docket: Docket
    memories: Sequence[MemoryRecord] = ()


class _Context(NamedTuple):
    passed: dict[str, Passed]
    shown: set[str]
    standing: Standing


def study(
    core: Core,
    scope: str,
    docket: Docket,
    near: Sequence[MemoryRecord] | None = None,
    most_calls: int = MOST_CALLS,
) -> Steps[Study]:
    """`near` is what a search for the message has fetched already, held or not.

    Raises:
        ModelError: The reader failed.
    """
    said = docket.said
    if near is None:
        query = excerpt(said.text, "", _LONGEST_NOTE)
        near = yield from core.storage.search_everywhere(query, scope, _NEAREST)
    context = yield from core.ledger.read(scope, _context, docket, near)
    rows = [*near, *(one.stored for one in context.passed.values())]
    if beside := (yield from core.storage.beside(rows, scope)):
        context.passed.update((yield from core.ledger.read(scope, gate, beside)).passed)
    hunt, taken_back, unexplained = yield from read(
        core, docket, context.passed, context.standing, context.shown
    )
    if not hunt.failed:
        misquoted = set[str]().union(*hunt.missed)
        again = [
            one
            for key, one in hunt.seen.items()
            if key in misquoted or len(one.shown.text) > _LONGEST_NOTE
        ]
        yield from locate(core, scope, hunt, most_calls - 1, again)
    if hunt.failed:
        raise ModelError("The judge failed to read it.")
    # With no cut and no fact to show, nothing would be left of such a change.
    if any(
        missed and not cuts and not change.fact
        for change, cuts, missed in zip(hunt.changes, hunt.cuts, hunt.missed, strict=True)
    ):
        error = ModelError("The judge quoted words that are not in the memory.")
        if not (hunt.keys or taken_back or any(change.fact for change in hunt.changes)):
            raise error
        carry_on(f"a part of the correction {docket.id!r} was not made", error)
    docket = replace(docket, taken_back=taken_back, unexplained=unexplained)
    return (yield from core.ledger.read(scope, concluded, docket, hunt))


def read(
    core: Core,
    docket: Docket,
    passed: dict[str, Passed],
    stands: Standing,
    shown: Collection[str] = (),
) -> Steps[tuple[Hunt, tuple[str, ...], bool]]:
    """The one call that reads a message. Gives its hunt, what it takes back, and `unexplained`."""
    said = docket.said
    about = _about(said)
    facts = {one.fact for one in stands.amendments.values()}
    seen = [one for key, one in passed.items() if key not in facts]
    notes = [note_of(one, about, _LONGEST_NOTE, shown=one.key in shown) for one in seen]
    earlier = {}
    for id in stands.ranked(about)[: standing.NEAREST]:
        one = stands.amendments[id]
        # A message that is read late knows nothing of what was said after it.
        if one.created_at > docket.created_at:
            continue
        if fact := stands.facts.passed.get(one.fact or ""):
            seen.append(fact)
            note = note_of(fact, about, _LONGEST_NOTE, shown=fact.key in shown)
        elif one.forget and id in stands.anchored:
            note = Note(id, "", one.created_at, one.author)
        else:
            continue
        notes.append(replace(note, replaced=one.denied))
        if not (one.personal and said.author and one.author not in (None, said.author)):
            earlier[note.id] = id
    if not notes and not said.meant:
        return Hunt(()), (), False
    lines = [
        Line(role, excerpt(text, said.text, _LONGEST_LINE)) for role, text in said.conversation
    ]
    message = excerpt(said.text, " ".join(note.text for note in notes), _LONGEST_MESSAGE)
    reading = yield from core.reader.read(
        Hearing(message, docket.created_at, notes, lines, said.author, said.meant)
    )
    hunt = Hunt(reading.changes, said.author)
    hunt.take(reading, seen)
    again = (id for id in reading.again if id in earlier and id not in reading.taken_back)
    hunt.repeats = next((correction_of(earlier[id]) for id in again), None)
    taken_back = tuple(earlier[id] for id in reading.taken_back if id in earlier)
    return hunt, taken_back, reading.unexplained


def concluded(tx: Transaction, docket: Docket, hunt: Hunt) -> Study:
    amendments: list[Amendment] = []
    facts: list[MemoryRecord] = []
    said, wrong = docket.said, set[str]()
    for earlier in amendments_of(corrections.amendments_by_id(tx, docket.taken_back)).values():
        _spare(hunt, earlier)
    known = {
        tuple(tokens(one.shown.text)) for key, one in hunt.seen.items() if key not in hunt.keys
    }
    for change, cuts, missed in zip(hunt.changes, hunt.cuts, hunt.missed, strict=True):
        # Where the false words could not be told, the fact is at least shown beside them.
        meant = (*change.about, *sorted(missed - cuts.keys()))
        about = tuple(key for key in meant if key in hunt.seen)
        is_news = change.fact and tuple(tokens(change.fact)) not in known
        # A mistake that no memory caused stores nothing. What a taking back denies stays denied.
        if not (
            cuts
            or (is_news and (about or said.meant or _is_anothers(hunt, change)))
            or (docket.taken_back and change.denied)
        ):
            continue
        id = f"{docket.id}-{len(amendments) + 1}"
        fact = None
        if change.fact and not change.forget:
            facts.append(
                fact := _fact(docket, id, change, [hunt.seen[key] for key in (*cuts, *about)])
            )
        withdrawn, answer_ids = _echoes(tx, hunt, cuts, change.fact)
        wrong |= answer_ids
        amendments.append(
            Amendment(
                id,
                change.denied,
                tx.key(fact) if fact else None,
                {key: tuple(edits) for key, edits in cuts.items()},
                tuple(hunt.seen[key].stored.id for key in cuts),
                withdrawn,
                about,
                change.forget,
                change.personal,
                said.author,
                docket.created_at,
            )
        )
    docket = replace(
        docket,
        amendments=tuple(amendments),
        earlier={key: tuple(hunt.seen[key].edits) for key in hunt.keys},
        read=tuple(hunt.seen) if amendments else (),
        answer_id=_blamed_answer(tx, docket, hunt, wrong),
        repeats=hunt.repeats or repeats.earlier_one(tx, docket, hunt),
        calls=docket.calls + hunt.calls,
        tokens=docket.tokens + hunt.tokens,
    )
    return Study(docket, [*facts, *(hunt.seen[key].stored for key in hunt.keys)])


def _context(tx: Transaction, docket: Docket, near: Sequence[MemoryRecord]) -> _Context:
    rows = {row.id: row for row in answers.by_id(tx, docket.said.answers) if row.body}
    slots = (slot for id in docket.said.answers if id in rows for slot in rows[id].body["slots"])
    shown = list(dict.fromkeys(slot["key"] for slot in slots))[: 2 * _NEAREST]
    gated = gate(tx, [*shown, *near])
    # Of two texts of one id, the backend has the one that was fetched just now.
    passed = {one.stored.id: one for one in gated.passed.values()}.values()
    stands = standing.load(tx, gated, near=_about(docket.said))
    return _Context({one.key: one for one in passed}, set(shown), stands)


def _about(said: Said) -> str:
    return " ".join([*(line.text for line in said.conversation[-2:]), said.text])


def _spare(hunt: Hunt, taken_back: Amendment) -> None:
    """A field in which its value is served gets the old one back, and is not to be cut anew."""
    for cuts in hunt.cuts:
        for key in cuts.keys() & taken_back.cuts.keys():
            old = taken_back.cuts[key]
            cuts[key] = [
                e for e in cuts[key] if not any(e.start < o.end and o.start < e.end for o in old)
            ]
            if not cuts[key]:
                del cuts[key]


def _is_anothers(hunt: Hunt, change: Change) -> bool:
    """Whether the claim is written, but as another author's own. The speaker's fact still holds."""
    return any(
        one.note in hunt.seen and not hunt.may_cut(change, hunt.seen[one.note])
        for one in change.pointers
    )


def _fact(docket: Docket, id: str, change: Change, concerns: Sequence[Passed]) -> MemoryRecord:
    """It is as private as the memories that it puts right, or else as the turn that it came in."""
    limits = [one.shown.purposes for one in concerns if one.shown.purposes]
    purposes = min(limits, key=len, default=docket.said.purpose or ())
    return MemoryRecord(
        id, change.fact, docket.created_at, "user", purposes=purposes, author=docket.said.author
    )


def _echoes(
    tx: Transaction, hunt: Hunt, cuts: dict[str, list[Edit]], fact: str
) -> tuple[dict[str, tuple[Edit, ...]], set[str]]:
    """The sentences of earlier answers that repeat what is cut, and those answers' ids."""
    shown = edges.leaving(tx, cuts, "shown")
    rows = {row.id: row for row in answers.by_id(tx, (edge.child for edge in shown)) if row.body}
    found: dict[str, tuple[Edit, ...]] = {}
    ids = set()
    for key, id, _ in shown:
        if not (row := rows.get(id)):
            continue
        text, stored = row.body["text"].strip(), hunt.seen[key].stored.text
        gone = " ".join(stored[edit.start : edit.end] for edit in cuts[key])
        # A denial has all the claim's words. Any other fact leaves those that were false.
        false = content_words(gone) - content_words(f"user {fact}") or content_words(gone)
        for start, end in parts(text):
            sentence = text[start:end]
            if false & content_words(sentence) and carries(sentence, gone, row.body["question"]):
                found[row.exchange] = (*found.get(row.exchange, ()), Edit(start, end))
                ids.add(id)
    return found, ids


def _blamed_answer(tx: Transaction, docket: Docket, hunt: Hunt, wrong: set[str]) -> str | None:
    """The latest answer that repeats what is cut, or else the last one if it was shown that."""
    if not hunt.keys:
        return None
    earlier = docket.said.answers
    was_shown = any(edge.parent in hunt.keys for edge in edges.entering(tx, earlier[:1], "shown"))
    return next((id for id in earlier if id in wrong), earlier[0] if was_shown else None)
