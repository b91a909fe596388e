"""The cheap filters that decide which messages and pairs of memories are worth a judge's time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from meclear_guard.judges.questions import Corrects, Overrides
from meclear_guard.judges.words import by_words
from meclear_guard.judges.words.facts import SPEAKER, Fact, about_others, keywords, read_fact
from meclear_guard.judges.words.overrides import compatible, overrides
from meclear_guard.local.language import is_english
from meclear_guard.records import MemoryRecord

Pair: TypeAlias = tuple[MemoryRecord, MemoryRecord]

RIVALS = 3  # The most statements that one memory is tried against.
_CROWD = 24
_SELF = re.compile(r"\b(?:i|my|me)\b")


def may_correct(message: str, answer: str) -> bool:
    """Whether `message`, which follows `answer`, is worth putting to a judge as `Corrects`."""
    return by_words(Corrects("", answer, message)) != "no"


def neighbours(memories: Sequence[MemoryRecord]) -> Iterable[Pair]:
    """Every pair of a few memories. Of many, the pairs that share a word that is not common."""
    if len(memories) <= _CROWD:
        return combinations(memories, 2)
    places = defaultdict(list)
    for place, memory in enumerate(memories):
        fact = read_fact(memory.text)
        for word in fact.words | fact.topics:
            places[word].append(place)
    near = {
        pair for rare in places.values() if len(rare) <= _CROWD for pair in combinations(rare, 2)
    }
    return [(memories[one], memories[other]) for one, other in sorted(near)]


def suspects(questions: Sequence[Overrides], *, widely: bool) -> list[Overrides]:
    """For each memory, the few statements whose wording most suggests that they override it.

    `widely` is for a judge with a filter of its own. It also gets the pairs that show nothing,
    unless they tell of third parties, whose doings fill a store and seldom clash.
    """
    ranked = defaultdict(list)
    for question in dict.fromkeys(questions):
        score = suspicion(question.memory, question.statement)
        if score or (widely and not _of_third_parties(question)):
            ranked[question.memory].append((score, question))
    return _best(ranked.values(), 2 * RIVALS if widely else RIVALS)


def suspect_claims(questions: Sequence[Overrides], *, widely: bool) -> list[Overrides]:
    """For each claim of the assistant's, the sources nearest to it. Even an event can be false."""
    ranked = defaultdict(list)
    for question in dict.fromkeys(questions):
        claim, source = read_fact(question.memory), read_fact(question.statement)
        score = _overlap(claim, source) + bool(claim.topics & source.topics) / 2
        if (score or (widely and not _is_named(claim))) and not about_others(claim, source):
            ranked[question.memory].append((score, question))
    return _best(ranked.values(), RIVALS)


@lru_cache(maxsize=16384)
def suspicion(memory: str, statement: str) -> float:
    """How much the wording suggests that the statement overrides the memory. Zero is not at all."""
    old, new = read_fact(memory), read_fact(statement)
    # The topics are known in English only, so elsewhere a word of change must do.
    topical = bool(old.topics & new.topics) or (new.announces and not is_english(statement))
    if not topical and old.words.isdisjoint(new.words):
        return 0
    score = _overlap(old, new) + topical / 2
    if not (score or new.announces or new.values - old.values):
        return 0  # They share only their subject.
    if not old.words or not new.words or old.text == new.text or compatible(old, new):
        return 0
    if (answer := overrides(memory, statement)) != "no":
        return 3 if answer == "yes" else 2
    if new.announces or new.signals("negation") != old.signals("negation"):
        return score
    # With no word of change, it takes the same frame around other values, or a one-value topic.
    other_values = bool(old.values - new.values and new.values - old.values)
    if _is_named(old):
        return score if other_values and score >= 0.5 else 0
    return score if score >= 0.5 or other_values else 0


def _overlap(one: Fact, other: Fact) -> float:
    """That both are about Maya is no sign, so the subject does not count."""
    shared = (one.words & other.words) - keywords(one.subject or "")
    return len(shared) / max(1, min(len(one.words), len(other.words)))


def _is_named(fact: Fact) -> bool:
    return fact.subject not in (None, SPEAKER) and not fact.of_relative


def _of_third_parties(question: Overrides) -> bool:
    facts = read_fact(question.memory), read_fact(question.statement)
    return any(map(_is_named, facts)) and not any(_SELF.search(fact.text) for fact in facts)


def _best(rankings: Iterable[list[tuple[float, Overrides]]], count: int) -> list[Overrides]:
    return [
        question
        for rivals in rankings
        for _, question in sorted(rivals, key=lambda rival: -rival[0])[:count]
    ]
