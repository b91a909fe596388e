"""Serves what corrections say: beside the memories, or in the rows whose claims they cut."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from meclear_guard.corrections import results
from meclear_guard.corrections.results import PREFIX, Amendment
from meclear_guard.gate import Gated, edits_of, gate
from meclear_guard.ledger import Transaction, corrections, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.records import MemoryRecord, stored_of, trimmed
from meclear_guard.text.cuts import cut
from meclear_guard.text.fields import fields
from meclear_guard.text.words import content_words, tokens

# An older amendment is found through the memories that it cut, and no longer by its words.
_LATEST = 200
NEAREST = 10
_FIRST_PERSON = frozenset(tokens("I my we our"))


@dataclass(frozen=True)
class Standing:
    """The amendments that may bear on some fetched memories.

    Attributes:
        amendments: By id, the newest first.
        facts: The gate's word on their facts.
        anchored: Ids of those that cut or explain a fetched memory, in the memories' order.
        nearest: Ids of those that were loaded for their nearness to a text.
        whole: Loads them all, if these are only some.
    """

    amendments: Mapping[str, Amendment]
    facts: Gated
    anchored: Sequence[str]
    nearest: Sequence[str] = ()
    whole: Callable[[Transaction], "Standing"] | None = None

    def fact(self, id: str) -> MemoryRecord | None:
        passed = self.facts.passed.get(self.amendments[id].fact or "")
        return passed.shown if passed else None

    def untold(self, ids: Iterable[str], told: Collection[str]) -> list[str]:
        """Without those whose fact is told already. Two threads may make one correction at once."""

        def saying(id: str) -> object:
            fact = self.fact(id) if id in self.amendments else None
            return (fact.text, fact.author, tuple(fact.purposes)) if fact else id

        first: dict[object, str] = {}
        for id in (*told, *ids):
            first.setdefault(saying(id), id)
        return [id for id in first.values() if id not in told]

    def ranked(self, text: str) -> list[str]:
        """Every id: the anchored, then by the words shared with the text, then the newest."""
        words = content_words(text)

        def shared(id: str) -> int:
            fact = self.fact(id)
            about = f"{self.amendments[id].denied} {fact.text if fact else ''}"
            return len(words & content_words(about))

        return list(
            dict.fromkeys([*self.anchored, *sorted(self.amendments, key=shared, reverse=True)])
        )

    def successors(self, ids: Iterable[str]) -> Iterator[str]:
        """Each amendment, and after it the later ones that have changed or completed its fact."""
        for id in ids:
            if id in self.amendments:
                yield id
                fact = self.amendments[id].fact or ""
                completing = [one.id for one in self.amendments.values() if fact in one.about]
                later = [*_origins(self.facts.holds.get(fact, ())), *completing]
                yield from self.successors(dict.fromkeys(later))


def load(
    tx: Transaction,
    fetched: Gated,
    questions: Sequence[str] = (),
    exclude: Collection[str] = (),
    near: str | None = None,
) -> Standing:
    """`questions` and `exclude` are the gate's.

    With `near`, it has only those that concern a fetched memory, and those nearest to that text.
    """
    if not fetched.overview.any_amendment:
        return Standing({}, Gated(), ())
    own = {memory.id for memory in fetched.stored.values() if memory.id.startswith(PREFIX)}
    only_facts = near == "" and len(own) == len(fetched.stored)
    latest = {} if only_facts else corrections.standing_amendments(tx, _LATEST)
    nearest = _nearest(tx, latest, near) if near else []
    chosen = latest.keys() if near is None else {*nearest, *_concerning(latest, fetched)}
    is_whole = not only_facts and len(chosen) == len(latest)
    found = {id: results.amendment_of(body) for id, body in latest.items() if id in chosen}
    cutting = {key: _origins(held) for key, held in fetched.holds.items()}
    wanted = own.union(*cutting.values()) - found.keys()
    while True:
        found |= results.amendments_of(corrections.amendments_by_id(tx, wanted))
        facts = gate(tx, (one.fact for one in found.values() if one.fact), questions, exclude)
        later = {id for held in facts.holds.values() for id in _origins(held)}
        stated = {one.fact for one in found.values()}
        later |= {id for id, body in latest.items() if not stated.isdisjoint(body["about"])}
        if not (wanted := later - found.keys() - wanted):
            break
    for one in found.values():
        for key in one.about:
            cutting.setdefault(key, []).append(one.id)
    standing = Standing(found, facts, ())
    anchored = standing.successors(id for key in fetched.stored for id in cutting.get(key, ()))
    whole = (
        None if is_whole else partial(load, fetched=fetched, questions=questions, exclude=exclude)
    )
    return Standing(found, facts, list(dict.fromkeys(anchored)), nearest, whole)


def _concerning(bodies: Mapping[str, Any], fetched: Gated) -> set[str]:
    """Chosen by their stored JSON, since to parse and gate an amendment costs many times more."""
    ids = {memory.id for memory in fetched.stored.values()}
    words = set[str]().union(*(content_words(memory.text) for memory in fetched.shown)) - {"user"}
    return {
        id
        for id, body in bodies.items()
        if id in ids
        or not ids.isdisjoint(body["ids"])
        or not fetched.stored.keys().isdisjoint(body["about"])
        or not words.isdisjoint(content_words(body["denied"]))
    }


def _nearest(tx: Transaction, bodies: Mapping[str, Any], near: str) -> list[str]:
    facts = versions.texts(tx, (body["fact"] for body in bodies.values() if body["fact"]))
    asked = content_words(near)

    def shared(id: str) -> int:
        body = bodies[id]
        return len(asked & content_words(f"{body['denied']} {facts.get(body['fact'], '')}"))

    return sorted(bodies, key=shared, reverse=True)[:NEAREST]


def facts_near(
    standing: Standing,
    question: str,
    k: int,
    *,
    purpose: str | None,
    speaker: str | None = None,
    as_of: datetime | None = None,
) -> list[MemoryRecord]:
    """The facts whose old memories the question fetched, and the nearest others, up to `k`."""
    chosen: list[MemoryRecord] = []
    for id in standing.ranked(question):
        one, fact = standing.amendments[id], standing.fact(id)
        if len(chosen) >= k and id not in standing.anchored:
            break
        # What one person says of themselves answers another's question only if it names them.
        is_anothers = one.personal and speaker and one.author not in (None, speaker)
        if is_anothers and not content_words(one.author) & content_words(question):
            continue
        if fact and fact.serves(purpose) and not (as_of and as_of < one.created_at):
            chosen += [fact] if standing.untold([id], [other.id for other in chosen]) else []
    return chosen


def in_rows(
    standing: Standing, fetched: Gated, kept: Sequence[MemoryRecord], purpose: str | None
) -> list[MemoryRecord]:
    """`kept` for an app that formats rows itself: each fact is written where its claim stood.

    A row of which nothing is left comes back for that, in its old rank. A fact is written once.
    """
    rows, told = list(kept), {memory.id for memory in kept}
    for rank, (key, stored) in enumerate(fetched.stored.items()):
        held = fetched.holds.get(key, ())
        if not _origins(held):
            continue
        place = next((i for i, row in enumerate(rows) if _is_version(row, stored)), None)
        # Screening or another hold keeps it out, or it is JSON and cannot take a sentence.
        if place is None and (
            key in fetched.passed or not is_only_cut(held) or fields(stored.text)
        ):
            continue
        edits, dates = [], []
        for hold in held:
            ids = standing.untold(standing.successors([hold.origin]), told)
            facts = [fact for fact in map(standing.fact, ids) if fact and fact.serves(purpose)]
            first, *rest = edits_of(hold, stored)
            edits += [first._replace(fact=_worded(facts, stored, held)), *rest]
            dates += [fact.created_at for fact in facts if fact.created_at]
            told.update(ids)
        if dates and place is not None:
            rows[place] = trimmed(rows[place], cut(stored.text, edits))
        elif dates and stored.serves(purpose):
            rows.insert(rank, trimmed(stored, cut(stored.text, edits), created_at=max(dates)))
    return rows


def written_out(standing: Standing, stored: MemoryRecord, held: Iterable[Hold]) -> str:
    """The text with these holds' cuts made and their facts in place."""
    edits, told, held = [], set[str](), list(held)
    for hold in held:
        ids = standing.untold(standing.successors([hold.origin]), told)
        told.update(ids)
        # Whoever may read the row must be allowed the fact.
        facts = [
            fact
            for fact in map(standing.fact, ids)
            if fact and all(map(fact.serves, stored.purposes or [None]))
        ]
        first, *rest = edits_of(hold, stored)
        is_whole_json = not hold.detail and fields(stored.text)
        edits += [first._replace(fact="" if is_whole_json else _worded(facts, stored, held)), *rest]
    return cut(stored.text, edits)


def _worded(facts: Iterable[MemoryRecord], row: MemoryRecord, held: Sequence[Hold]) -> str:
    """Among sentences about the user, the user's own "I" and "last month" need their source."""
    rest = cut(row.text, [edit for hold in held for edit in edits_of(hold, row)])
    is_about = rest and _FIRST_PERSON.isdisjoint(tokens(rest))
    return " ".join(
        f"On {fact.created_at:%Y-%m-%d} {fact.author or 'the user'} said: {fact.text}"
        if is_about and _FIRST_PERSON.intersection(tokens(fact.text))
        else fact.text
        for fact in facts
    )


def _is_version(row: MemoryRecord, stored: MemoryRecord) -> bool:
    return (row.id, stored_of(row).text) == (stored.id, stored.text)


def _origins(held: Iterable[Hold]) -> list[str]:
    return [hold.origin for hold in held if hold.origin.startswith(PREFIX)]


def is_only_cut(held: Sequence[Hold]) -> bool:
    return bool(held) and len(_origins(held)) == len(held)
