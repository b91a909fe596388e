"""Chooses the hashes by which erased text is found: all of the fact, and nothing that stays."""

import calendar
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from meclear_guard.memory.statements import Fact, Reader, Sentence, Words, repeats, union

# Names and numbers that are too common to give a fact away by themselves.
_COMMON = " ".join(
    [*calendar.day_name, *calendar.month_name, *map(str, [*range(101), *range(1990, 2100)])]
)
_JSON_VALUE = re.compile(r'"((?:[^"\\]|\\.)*)"(?=\s*[,}\]])')


def rare_words(reader: Reader, facts: Iterable[Fact], staying: Iterable[str]) -> Words:
    """The telling words of the facts that no other memory has."""
    in_use = union(map(reader.words, staying))
    return union(fact.telling for fact in facts) - in_use - reader.words(_COMMON)


def choose(
    reader: Reader,
    *,
    roots: Sequence[str],
    descendants: Sequence[str],
    staying: Sequence[str],
    replies: Iterable[str],
    passages: Iterable[str],
) -> dict[str, Any]:
    """The marks for `Traces`.

    Args:
        staying: The texts of the scope's other memories.
        replies: What was said with the memories in view: answers, and corrections of those.
        passages: Hashes of the clauses from which the roots were extracted.
    """
    facts = [fact for text in roots for fact in reader.facts(text)]
    sound = [text for text in staying if not repeats(facts, reader.sentences(text))]
    in_use = union(map(reader.words, sound))
    rare = rare_words(reader, facts, sound)
    singular = {fact for fact in facts if fact.named and fact.telling & rare}
    inherited = (fact for text in descendants for fact in reader.facts(text))
    others = {*facts, *(fact for fact in inherited if not fact.words <= in_use)} - singular
    neighbours = [sentence for text in sound for sentence in reader.sentences(text)]
    others = {_told_apart(fact, neighbours) if fact in facts else fact for fact in others}

    def clauses(texts: Iterable[str], holding: frozenset[str] | None = None) -> set[str]:
        return {
            clause.digest
            for text in texts
            for sentence in reader.sentences(text)
            for clause in sentence.clauses
            if holding is None or clause.words & holding
        }

    def codes(texts: Iterable[str]) -> set[str]:
        return {code for text in texts for code, _, _ in reader.codes(text)}

    cut = {*passages, *clauses(replies, rare)}
    # A text that states no fact, such as a question, is still found word for word.
    cut |= clauses(text for text in roots if not reader.facts(text))
    # So are a JSON memory's values, and a text of symbols alone.
    verbatim = [value for text in roots for value in _JSON_VALUE.findall(text) if text[:1] == "{"]
    verbatim = [value for value in verbatim if not reader.words(value) <= in_use]
    verbatim += [text for text in roots if text.strip() and not reader.sentences(text)]
    telling = union(fact.telling for fact in (*singular, *others))
    return {
        "singular": [fact.to_json() for fact in singular],
        "facts": [fact.to_json() for fact in others],
        "passages": sorted(cut),
        "verbatim": sorted(set(map(reader.digest, verbatim))),
        "codes": sorted(codes([*roots, *descendants]) - codes(sound)),
        "spared": sorted(clauses(sound, telling) - clauses(roots)),
    }


def _told_apart(fact: Fact, neighbours: Iterable[Sentence]) -> Fact:
    """Where a memory that stays differs in one word, only that word gives the fact away."""
    own = union(fact.words - s.words for s in neighbours if fact.within(s) and fact.altered_in(s))
    return replace(fact, telling=fact.telling | own)
