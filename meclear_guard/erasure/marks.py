"""Chooses the hashes by which erased text is found."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from meclear_guard.erasure.traces import PASSAGE, field_mark, span_of
from meclear_guard.ledger import Transaction, edges, sources, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.sources import SourceRow
from meclear_guard.lineage.tombstones import has_values, stands_alone
from meclear_guard.text.fields import fields
from meclear_guard.text.fingerprints import Fingerprinter, HashedClause, HashedFact, union


def of_claims(reader: Fingerprinter, claims: Sequence[str]) -> dict[str, Any]:
    """The marks for `Traces` that follow from the erased texts alone."""
    roots, copies, named, verbatim = [], [], set(), set()
    for text in claims:
        facts, is_bare = reader.facts(text), has_values(reader, text)
        roots += facts
        copies += [f for f in facts if not is_bare or stands_alone(f)]
        if not facts:  # A question, or symbols alone, is found word for word.
            spans = map(span_of, reader.sentences(text))
            named |= {PASSAGE + reader.digest(text[start:end]) for start, end in spans}
        if text.strip() and not is_bare:
            verbatim.add(reader.digest(text))
    return {
        "roots": [fact.to_json() for fact in roots],
        "copies": [fact.to_json() for fact in copies],
        "words": sorted(union(map(reader.distinctive, claims))),
        "codes": sorted({code for text in claims for code, _, _ in reader.codes(text)}),
        "fields": sorted({mark for text in claims for mark in field_marks(reader, text)}),
        "named": sorted(named),
        "verbatim": sorted(verbatim),
    }


def extend(marks: dict[str, Any], name: str, more: Iterable[str]) -> None:
    marks[name] = sorted({*marks.get(name, ()), *more})


def clauses(reader: Fingerprinter, text: str) -> list[HashedClause]:
    return [clause for sentence in reader.sentences(text) for clause in sentence.clauses]


def field_marks(reader: Fingerprinter, text: str) -> set[str]:
    def within(value: Any) -> Iterator[str]:
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(part, dict | list):
                yield from within(part)
            elif part and isinstance(value, dict):
                yield field_mark(reader, str(name), value)

    return set(within(json.loads(text))) if fields(text) else set()


def answering(
    reader: Fingerprinter, facts: Iterable[HashedFact], asked: str, reply: str
) -> set[str]:
    """Of a reply that was shown the facts, the passages that answer a question with one.

    To "Where do I live?", "In Paris" tells the fact. A word that the question had came from there.
    """
    questions = [c for one in reader.sentences(asked) if one.personal for c in one.clauses]
    is_question = all(one.asks for one in reader.sentences(asked))
    own, found, given = reader.words(reply) - reader.words(asked), set(), clauses(reader, reply)
    for fact in (fact for fact in facts if questions and own & fact.telling):
        is_asked = any(c.words & fact.words and c.relative == fact.relative for c in questions)
        found |= {
            clause.digest
            for clause in given
            if clause.words & fact.telling & own
            and (is_asked or (is_question and clause.words <= fact.words))
            and not fact.is_of_another_in(clause)
        }
    return {*found, reader.digest(reply)} if found else found


def quotes(
    tx: Transaction, reader: Fingerprinter, rows: Iterable[AnswerRow]
) -> dict[str, list[str]]:
    """By key, the passages in which these answers told each memory that they were shown."""
    bodies = {row.id: row.body for row in rows if row.body}
    shown = edges.entering(tx, bodies, "shown")
    known, found = (
        versions.by_key(tx, (edge.parent for edge in shown)),
        defaultdict[str, set[str]](set),
    )
    for edge in (edge for edge in shown if edge.parent in known):
        facts, body = reader.facts(known[edge.parent].memory.text), bodies[edge.child]
        found[edge.parent] |= answering(reader, facts, body["question"], body["text"])
    return {key: sorted(passages) for key, passages in found.items() if passages}


def unlike_messages(tx: Transaction, roots: Iterable[str]) -> list[SourceRow]:
    """The one message that a root can have come from, where the two share no passage."""
    by_key = defaultdict(list)
    for row in sources.of(tx, roots):
        by_key[row.key].append(row)
    made = {e.child for e in edges.entering(tx, by_key, "derived", "carried", "borrowed", "echoed")}
    only = (rows[0] for key, rows in by_key.items() if len(rows) == 1 and key not in made)
    return [row for row in only if not row.passages]
