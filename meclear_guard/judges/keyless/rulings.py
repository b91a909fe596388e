"""The two things that the reader asks of a judge: rulings, and how near two texts are."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar, runtime_checkable

from meclear_guard.judges.protocol import Judge, Question, ask
from meclear_guard.judges.words import by_words
from meclear_guard.judges.words.claims import CHATTER, terms
from meclear_guard.steps import Call, Steps, gather

K = TypeVar("K")


class RulingError(Exception):
    """A ruling failed, so the reading has too."""


@runtime_checkable
class Measures(Protocol):
    def nearness(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine of the text's meaning with that of each other."""
        ...


def yeses(
    judge: Judge, asked: Iterable[tuple[K, Question]], *, unsure: bool = False
) -> Steps[list[K]]:
    """The keys of the questions that get a yes. Words rule on a kind that the judge lacks."""
    pairs = list(asked)
    questions = list(dict.fromkeys(question for _, question in pairs))
    rulings = yield from ask(judge, questions)
    if any(ruling.answer == "failed" for ruling in rulings):
        raise RulingError
    answers = {
        question: by_words(question) if ruling.answer == "unsupported" else ruling.answer
        for question, ruling in zip(questions, rulings, strict=True)
    }
    wanted = ("yes", "unsure") if unsure else ("yes",)
    return list(dict.fromkeys(key for key, question in pairs if answers[question] in wanted))


def nearness(judge: Judge, text: str, others: Sequence[str]) -> Steps[list[float]]:
    """From 0 to 1: by meaning if the judge measures it, or else by the words that are shared."""
    if not isinstance(judge, Measures):
        own, theirs = terms(text) - CHATTER, (terms(other) - CHATTER for other in others)
        return [len(own & words) / max(1, min(len(own), len(words))) for words in theirs]
    (found,) = yield from gather([Call(lambda: judge.nearness(text, others))])
    if isinstance(found, Exception):
        raise RulingError from found
    return found
