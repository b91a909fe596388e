"""The judge that runs small models in this process, with no key."""

from collections.abc import Sequence

from meclear_guard.extras import require
from meclear_guard.judges.local import answers, memories, messages
from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.words import WordsJudge

_RULES = answers.RULES | messages.RULES | memories.RULES


class LocalJudge:
    """Loads its models on first use. Where no model does better than words, words decide."""

    name = "local"

    def __init__(self) -> None:
        require("ctranslate2", "local")

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        rulings: dict[Question, Ruling] = {}
        for kind in dict.fromkeys(map(type, questions)):
            batch = [question for question in questions if type(question) is kind]
            rulings.update(zip(batch, _RULES.get(kind, WordsJudge().decide)(batch), strict=True))
        return [rulings[question] for question in questions]
