"""Makes a wrong answer of the same kind as the right one."""

import calendar
import random
import re
from collections.abc import Sequence

from eval.locomo.dataset import Question
from eval.overlap import content_words

_MONTHS = [calendar.month_name[month] for month in range(1, 13)]
_CYCLES = (
    _MONTHS,
    list(calendar.day_name),
    ["spring", "summer", "autumn", "winter"],
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
)
_TIME = re.compile(
    rf"\b(?:{'|'.join(_MONTHS)}|(?:19|20)\d\d|(?i:(?:day|week|weekend|month|year)s?))\b"
)
_NEIGHBOURS = 12


def is_temporal(question: str, gold: str) -> bool:
    return bool(re.match(r"(?i)when\b|how long\b", question) or _TIME.search(gold))


def wrong_value(
    question: str, gold: str, others: Sequence[Question], generator: random.Random
) -> str | None:
    """The gold answer with its dates and numbers moved, else the answer to a like question."""
    if is_temporal(question, gold) or re.match(r"(?i)how (?:many|old)\b", question):
        moved = re.sub(r"\d+|[^\W\d]+", lambda word: _move(word[0], generator), gold)
        if moved != gold:
            return moved
    taken, length = content_words(f"{question} {gold}"), len(gold.split())
    opening, asked = question.lower().split()[:4], content_words(question.partition(" ")[2])

    def likeness(other: Question) -> float:
        words = other.text.lower().split()
        same_start = sum(words[:n] == opening[:n] for n in range(1, 5))
        shared = len(asked & content_words(re.sub(r"\b[A-Z]\w+", "", other.text)))
        return 2 * same_start + shared - abs(len(other.answer.split()) - length) / 2

    unlike = [
        o for o in others if not is_yes_or_no(o.answer) and not taken & content_words(o.answer)
    ]
    nearest = sorted(unlike, key=likeness, reverse=True)[:_NEIGHBOURS]
    return _in_sentence(generator.choice(nearest).answer) if nearest else None


def is_yes_or_no(answer: str) -> bool:
    return bool(re.match(r"(?i)(?:likely |most likely )?(?:yes|no)\b", answer))


def _move(word: str, generator: random.Random) -> str:
    if word.isdecimal():
        number, step = int(word), generator.randint(2, 6)
        return str(
            number - step // 2 if number > 1900 else number + (step if number < 20 else -step)
        )
    for cycle in _CYCLES:
        if word in cycle or word.lower() in cycle:
            return generator.choice([other for other in cycle if other.lower() != word.lower()])
    return word


def _in_sentence(answer: str) -> str:
    """Lower the first letter, unless a later capital suggests a name."""
    text = answer.rstrip(".")
    return text[:1].lower() + text[1:] if " " in text and text[1:].islower() else text
