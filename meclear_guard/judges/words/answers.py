"""Word rules for the questions about answers."""

from collections.abc import Callable
from typing import Any

from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.questions.answers import Agrees, Refutes, Repeats
from meclear_guard.words import content_words

_FILLER = content_words("no not never actually wrong user")


def _told(q: Agrees | Refutes) -> frozenset[str]:
    said = content_words(q.reference or q.correction or "") - content_words(q.question)
    return said - content_words(q.wrong_answer or "") - _FILLER


def _claimed(q: Agrees | Refutes) -> frozenset[str]:
    return content_words(q.wrong_answer or "") - content_words(q.question) - _FILLER


def _agrees(q: Agrees) -> Ruling:
    said, told = content_words(q.answer), _told(q)
    enough = len(said & told) >= (0.75 * len(told) if q.reference else 1)
    return _ruling(bool(told) and enough)


def _repeats(q: Repeats) -> Ruling:
    claim = content_words(q.wrong_answer) - content_words(q.question) - _FILLER
    return _ruling(2 * len(claim & content_words(q.answer)) > len(claim))


def _refutes(q: Refutes) -> Ruling:
    said = content_words(q.memory)
    return _ruling(bool(said & _claimed(q)) and not said & _told(q))


def _ruling(yes: bool) -> Ruling:
    return Ruling("yes" if yes else "no")


RULES: dict[type[Question], Callable[[Any], Ruling]] = {
    Agrees: _agrees,
    Repeats: _repeats,
    Refutes: _refutes,
}
