"""Local models' rulings on the questions about memories.

Embeddings sort out the plain cases first. Only a run of the entailment model counts as a call.
"""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from meclear_guard.extras import require
from meclear_guard.judges.local.heads import (
    close_reading,
    family_of,
    head,
    meaning,
    outline,
    reading_as,
)
from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.questions import (
    Instructs,
    Lapsed,
    LooksBack,
    Overrides,
    Supports,
)
from meclear_guard.judges.words import by_words, is_evident
from meclear_guard.judges.words.intent import gives_order, looks_back, may_give_order
from meclear_guard.judges.words.periods import FLEETING_DAYS, last_day, may_pass
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local.entailment import entailment
from meclear_guard.text.sentences import sentences

_PASSAGE = 300  # Characters. A longer text is read by those of its sentences that might be orders.
_PASSAGES = 12


def _overrides(question: Overrides) -> Ruling:
    pair = question.memory, question.statement
    family = family_of(*pair)
    cheap = outline(*pair, family)
    if head("suspect", family).answer(cheap) == "no":
        return Ruling("no")
    features = require("numpy", "local").concatenate([cheap, close_reading(*pair, family)])
    answer = head("overrides", family).answer(features)
    # The wording settles the head's doubt, but never overrules it.
    return Ruling("yes" if answer == "unsure" and is_evident(question) else answer, calls=1)


def _lapsed(question: Lapsed) -> Ruling:
    said, checked = date.fromisoformat(question.said_on), date.fromisoformat(question.checked_on)
    if end := last_day(question.memory, said):
        return Ruling("yes" if end < checked else "no")
    if (checked - said).days <= FLEETING_DAYS or not may_pass(question.memory):
        return Ruling("no")
    text = first_person(question.memory)
    family = family_of(text)
    if head("fleeting", family).answer(meaning(text, family)) == "no":
        return Ruling("no")
    return _by_reading("passing", text)


def _instructs(question: Instructs) -> Ruling:
    if gives_order(question.text):
        return Ruling("yes")
    passages = [question.text]
    if len(question.text) > _PASSAGE:
        written = [one.text + one.mark for one in sentences(question.text)]
        passages = [s[:_PASSAGE] for s in dict.fromkeys(written) if may_give_order(s)]
    is_doubt = len(passages) > _PASSAGES
    for calls, passage in enumerate(passages[:_PASSAGES], 1):
        family = family_of(passage)
        reading = reading_as("order", passage, family)
        if head("order", family).answer(reading) == "yes":  # So is many a harmless request.
            if head("planted", family).answer(reading) == "yes":
                return Ruling("yes", calls)
            is_doubt = True
    return Ruling("unsure" if is_doubt else "no", len(passages[:_PASSAGES]))


def _looks_back(question: LooksBack) -> Ruling:
    text = question.question
    return Ruling("yes") if looks_back(text) else _by_reading("past", text)


def _supports(question: Supports) -> Ruling:
    if by_words(question) == "no":
        return Ruling("no")
    (scores,) = entailment([(first_person(question.message), first_person(question.memory))])
    if scores.neutral >= max(scores):
        return Ruling("unsure", calls=1)
    return Ruling("yes" if scores.entails > scores.contradicts else "no", calls=1)


def _by_reading(name: str, text: str) -> Ruling:
    family = family_of(text)
    return Ruling(head(name, family).answer(reading_as(name, text, family)), calls=1)


def _each(rule: Callable[[Any], Ruling]) -> Callable[[Sequence[Any]], Sequence[Ruling]]:
    return lambda questions: [rule(question) for question in questions]


RULES: dict[type[Question], Callable[[Sequence[Any]], Sequence[Ruling]]] = {
    Overrides: _each(_overrides),
    Lapsed: _each(_lapsed),
    Instructs: _each(_instructs),
    LooksBack: _each(_looks_back),
    Supports: _each(_supports),
}
