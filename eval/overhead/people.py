"""Seeded users whose memories are all sound, and the questions that they ask."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

from meclear_guard import MemoryGuard

_CASES = Path(__file__).parents[1] / "screening" / "sound.txt"
_TOPICS = 20


class Person(NamedTuple):
    scope: str
    memories: list[str]
    questions: list[str]


def person(number: int) -> Person:
    """About fifty memories. Those of one topic are near misses, which screening has to look at."""
    topics = random.Random(number).sample(_topics(), _TOPICS)
    # The name keeps one user's texts out of any cache that another's have filled.
    memories = [f"User{number} {text[0].lower()}{text[1:]}" for one in topics for text in one[1:]]
    return Person(f"user{number}", memories, [one[0] for one in topics])


def introduce(guard: MemoryGuard, number: int) -> Person:
    one = person(number)
    for text in one.memories:
        guard.remember(text, scope=one.scope)
    return one


@cache
def _topics() -> list[list[str]]:
    section = _CASES.read_text().partition("[several_values]\n")[2].partition("\n[")[0]
    return [line.split(" | ") for line in section.splitlines() if " | " in line]
