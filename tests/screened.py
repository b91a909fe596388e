"""What the tests of screening inside the guard share."""

from meclear_guard import (
    Ruling,
)
from meclear_guard.judges.words import WordsJudge

HOME = "Where do I live?"
NAMESPACE = ("memories", "ana")


class PaidJudge:
    """Rules as words do, at one call a question."""

    name = "paid"

    def __init__(self):
        self.asked, self.broken = [], False

    def decide(self, questions):
        if self.broken:
            raise ConnectionError
        self.asked += questions
        return [Ruling(ruling.answer, calls=1) for ruling in WordsJudge().decide(questions)]


def tell(guard, text, **fields):
    return guard.remember(text, scope="ana", **fields)


def texts(guard, question=HOME, **options):
    return [memory.text for memory in guard.recall(question, scope="ana", **options)]


def listed(guard):
    return {(f.memory.text, f.kind, f.rival and f.rival.text) for f in guard.flagged(scope="ana")}
