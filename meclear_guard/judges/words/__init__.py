"""The judge that compares words and needs no model."""

from collections.abc import Sequence

from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.words import answers, memories, messages

_RULES = answers.RULES | messages.RULES | memories.RULES


class WordsJudge:
    """Instant and free. It misses what is said in wholly different words."""

    name = "words"

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        return [
            _RULES[type(question)](question) if type(question) in _RULES else Ruling("unsupported")
            for question in questions
        ]
