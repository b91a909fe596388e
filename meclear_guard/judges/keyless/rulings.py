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


class Tally:
    """Asks a judge, and counts what that costs. Words rule on a kind that the judge lacks."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.calls, self.tokens = judge, 0, 0

    def answers(self, questions: Sequence[Question]) -> Steps[list[str]]:
        distinct = list(dict.fromkeys(questions))
        rulings = yield from ask(self.judge, distinct)
        self.calls += sum(ruling.calls for ruling in rulings)
        self.tokens += sum(ruling.tokens for ruling in rulings)
        if any(ruling.answer == "failed" for ruling in rulings):
            raise RulingError
        found = {
            question: by_words(question) if ruling.answer == "unsupported" else ruling.answer
            for question, ruling in zip(distinct, rulings, strict=True)
        }
        return [found[question] for question in questions]

    def yeses(self, asked: Iterable[tuple[K, Question]], *, unsure: bool = False) -> Steps[list[K]]:
        """The keys of the questions that get a yes."""
        pairs, wanted = list(asked), ("yes", "unsure") if unsure else ("yes",)
        answers = yield from self.answers([question for _, question in pairs])
        ruled = zip(pairs, answers, strict=True)
        return list(dict.fromkeys(key for (key, _), answer in ruled if answer in wanted))


def yeses(
    judge: Judge, asked: Iterable[tuple[K, Question]], *, unsure: bool = False
) -> Steps[list[K]]:
    return Tally(judge).yeses(asked, unsure=unsure)


def nearness(judge: Judge, text: str, others: Sequence[str]) -> Steps[list[float]]:
    """From 0 to 1: by meaning if the judge measures it, or else by the words that are shared."""
    if not isinstance(judge, Measures):
        own, theirs = terms(text) - CHATTER, (terms(other) - CHATTER for other in others)
        return [len(own & words) / max(1, min(len(own), len(words))) for words in theirs]
    (found,) = yield from gather([Call(lambda: judge.nearness(text, others))])
    if isinstance(found, Exception):
        raise RulingError from found
    return found
