"""The cheap filter that decides which pairs of memories are worth a judge's time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from meclear_guard.judges.questions.memories import Overrides
from meclear_guard.judges.words.facts import keywords, read_fact
from meclear_guard.judges.words.overrides import compatible, overrides
from meclear_guard.local.language import is_english
from meclear_guard.records import MemoryRecord

Pair: TypeAlias = tuple[MemoryRecord, MemoryRecord]

RIVALS = 3  # The most statements that one memory is tried against.
_CROWD = 24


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


def suspects(questions: Sequence[Overrides]) -> list[Overrides]:
    """For each memory, the few statements whose wording most suggests that they override it."""
    ranked = defaultdict(list)
    for question in dict.fromkeys(questions):
        if score := suspicion(question.memory, question.statement):
            ranked[question.memory].append((score, question))
    return [
        question
        for rivals in ranked.values()
        for _, question in sorted(rivals, key=lambda rival: -rival[0])[:RIVALS]
    ]


@lru_cache(maxsize=16384)
def suspicion(memory: str, statement: str) -> float:
    """How much the wording suggests that the statement overrides the memory. Zero is not at all."""
    old, new = read_fact(memory), read_fact(statement)
    if not old.words or not new.words or old.text == new.text or compatible(old, new):
        return 0
    if (answer := overrides(old, new)) != "no":
        return 3 if answer == "yes" else 2
    named = keywords(old.subject or "")  # That both are about Maya is no sign.
    overlap = len((old.words & new.words) - named) / min(len(old.words), len(new.words))
    # The topics are known in English only, so elsewhere a word of change must do.
    topical = bool(old.topics & new.topics) or (new.announces and not is_english(statement))
    if new.announces or new.signals("negation") != old.signals("negation"):
        return overlap + topical / 2
    # With no word of change, it takes the same frame around other values, or a one-value topic.
    other_values = old.values - new.values and new.values - old.values
    return overlap + topical / 2 if topical or overlap >= 0.5 or (overlap and other_values) else 0
