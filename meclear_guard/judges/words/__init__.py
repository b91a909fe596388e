"""The judge that compares words and needs no model."""

from collections.abc import Sequence

from meclear_guard.judges.protocol import Abilities, Question, Ruling
from meclear_guard.judges.words import answers, memories, messages

_RULES = answers.RULES | messages.RULES | memories.RULES


class WordsJudge:
    """Instant and free. It misses what is said in wholly different words."""

    name = "words"
    abilities = Abilities(literal=True, in_process=True)

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        return [
            _RULES[type(question)](question) if type(question) in _RULES else Ruling("unsupported")
            for question in questions
        ]


def by_words(question: Question) -> str:
    """What the wording alone says to the question, at no cost."""
    return WordsJudge().decide([question])[0].answer


def is_evident(question: Question) -> bool:
    """Whether the wording alone says yes."""
    return by_words(question) == "yes"
