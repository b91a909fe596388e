"""Chooses the hashes by which erased text is found: all of the fact, and nothing that stays."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from meclear_guard.text import distinctive
from meclear_guard.text.fingerprints import (
    Fingerprinter,
    HashedFact,
    HashedSentence,
    Words,
    repeats,
    union,
)
from meclear_guard.text.words import tokens

# Names and numbers that are too common to give a fact away by themselves.
_COMMON = " ".join(
    [*calendar.day_name, *calendar.month_name, *map(str, [*range(101), *range(1990, 2100)])]
)
_GREETINGS = ("", "hi", "hey", "hello", "thanks", "thank you", "wow", "bye", "yes", "yeah", "ok")
_HOUSEHOLD = 5  # A name that more memories have is someone's who is spoken to.
_JSON_VALUE = re.compile(r'"((?:[^"\\]|\\.)*)"(?=\s*[,}\]])')


def clauses_with(reader: Fingerprinter, texts: Iterable[str], words: Words | None) -> set[str]:
    """The hashes of the clauses that have one of the words, or with `None` of all."""
    return {
        clause.digest
        for text in texts
        for sentence in reader.sentences(text)
        for clause in sentence.clauses
        if words is None or clause.words & words
    }


def choose(
    reader: Fingerprinter,
    *,
    roots: Sequence[str],
    descendants: Sequence[str],
    staying: Sequence[str],
    replies: Iterable[tuple[str, str]],
    passages: Iterable[str],
    values: Iterable[str] = (),
) -> dict[str, Any]:
    """The marks for `Traces`.

    Args:
        staying: The texts of the scope's other memories.
        replies: What was said with the memories in view, after its question: answers, and
            corrections of those.
        passages: Hashes of the clauses from which the roots were extracted.
        values: What JSON fields were served with, where a root is a correction's fact.
    """
    facts = [fact for text in roots for fact in reader.facts(text)]
    sound = [text for text in staying if not repeats(facts, reader.sentences(text))]
    in_use = union(map(reader.words, sound))
    rare = union(fact.telling for fact in facts) - in_use - reader.words(_COMMON)
    words = union(map(reader.distinctive, roots)) - in_use
    # "Tufts College" is given away by "Tufts" alone.
    facts = [replace(f, telling=f.telling & words or f.telling) for f in facts]
    singular = {fact for fact in facts if fact.named and fact.telling & rare}
    inherited = (fact for text in descendants for fact in reader.facts(text))
    others = {*facts, *(fact for fact in inherited if not fact.words <= in_use)} - singular
    neighbours = [sentence for text in sound for sentence in reader.sentences(text)]
    others = {_told_apart(fact, neighbours) if fact in facts else fact for fact in others}

    def codes(texts: Iterable[str]) -> set[str]:
        return {code for text in texts for code, _, _ in reader.codes(text)}

    cut = set(passages)
    quotable = rare | words | (union(map(reader.distinctive, descendants)) - in_use)
    for question, reply in replies:
        cut |= telling_clauses(reader, facts, question, reply, quotable)
    counts = Counter(word for text in sound for word in reader.words(text))
    household = {word for word, count in counts.items() if count > _HOUSEHOLD}
    called = {
        t for text in roots for t in tokens(text) if reader.distinctive(t.title()) & household
    }
    cut -= {reader.digest(f"{greeting} {name}") for name in called for greeting in _GREETINGS}
    # A text that states no fact, such as a question, is still found word for word.
    cut |= clauses_with(reader, (text for text in roots if not reader.facts(text)), None)
    # So are a JSON memory's values, and a text of symbols alone.
    verbatim = [value for text in roots for value in _JSON_VALUE.findall(text) if text[:1] == "{"]
    verbatim = [value for value in (*verbatim, *values) if not reader.words(value) <= in_use]
    verbatim += [text for text in roots if text.strip() and not reader.sentences(text)]
    telling = union(fact.telling for fact in (*singular, *others))
    spelt = {
        word for text in roots for word, at, _ in distinctive.words_in(text) if text[at].isupper()
    }
    lengths = {len(word) for word in spelt if reader.hash(word) in words}
    return {
        "roots": [fact.to_json() for fact in facts],
        "words": sorted(words),
        "lengths": sorted(length for length in lengths if length >= distinctive.LONG),
        "singular": [fact.to_json() for fact in singular],
        "facts": [fact.to_json() for fact in others],
        "passages": sorted(cut),
        "verbatim": sorted(set(map(reader.digest, verbatim))),
        "codes": sorted(codes([*roots, *descendants]) - codes(sound)),
        "spared": sorted(clauses_with(reader, sound, telling) - clauses_with(reader, roots, None)),
    }


def telling_clauses(
    reader: Fingerprinter,
    facts: Sequence[HashedFact],
    question: str,
    reply: str,
    rare: Words = frozenset(),
) -> set[str]:
    """Of a reply that was shown the facts: the clauses with a `rare` word, or that answer with one.

    To "Where do I live?", "In Paris" tells the fact, whichever other memory speaks of Paris.
    """
    asked = [clause for sentence in reader.sentences(question) for clause in sentence.clauses]
    words, said = set(rare), reader.words(reply)
    facts = [fact for fact in facts if not said.isdisjoint(fact.telling)]
    for fact in facts:
        if any(c.words & fact.words - fact.telling and c.relative == fact.relative for c in asked):
            words |= fact.telling
    return {
        clause.digest
        for sentence in reader.sentences(reply)
        for clause in sentence.clauses
        if clause.words & words and not any(fact.is_of_another_in(clause) for fact in facts)
    }


def _told_apart(fact: HashedFact, neighbours: Iterable[HashedSentence]) -> HashedFact:
    """Where a memory that stays differs in one word, only that word gives the fact away."""
    own = union(fact.words - s.words for s in neighbours if fact.within(s) and fact.altered_in(s))
    return replace(fact, telling=fact.telling | own)
