"""Puts each question to the judge at most once, and counts what that costs."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from meclear_guard.judges import Judge, Question, ask
from meclear_guard.judges.words import WordsJudge
from meclear_guard.steps import Steps

_WORDS = WordsJudge()
PATIENCE = 30.0  # Seconds for a batch of questions. A judge that hangs must not hang the turn.


class Archive(Protocol):
    """Keeps a judge's answers from one screening to the next."""

    def load(self, questions: Sequence[Question]) -> Steps[Mapping[Question, str]]: ...

    def save(self, answers: Mapping[Question, str]) -> Steps[None]: ...


class Rulings:
    """A judge's answers: "yes", "no", "unsure" or "failed".

    Words answer the kinds of question that the judge does not know.
    """

    def __init__(self, judge: Judge, archive: Archive | None = None) -> None:
        self.judge = judge
        self.is_free = type(judge) is WordsJudge
        self.sifts = sifts(judge)
        self.calls = 0
        self.tokens = 0
        self._archive = archive
        self._answers: dict[Question, str] = {}

    def on(self, questions: Iterable[Question]) -> Steps[list[str]]:
        wanted = list(questions)
        if self.is_free:
            return by_words(wanted)
        if self._archive and (missing := self._missing(wanted)):
            self._answers.update((yield from self._archive.load(missing)))
        if missing := self._missing(wanted):
            yield from self._ask(missing)
        return [self._answers[question] for question in wanted]

    def _missing(self, questions: Sequence[Question]) -> list[Question]:
        return [question for question in dict.fromkeys(questions) if question not in self._answers]

    def _ask(self, questions: Sequence[Question]) -> Steps[None]:
        settled: dict[Question, str] = {}
        # The local judge's first use downloads its models, which takes as long as it takes.
        deadline = None if self.sifts else time.monotonic() + PATIENCE
        rulings = yield from ask(self.judge, questions, deadline=deadline)
        for question, ruling in zip(questions, rulings, strict=True):
            self.calls += ruling.calls
            self.tokens += ruling.tokens
            answer = by_words([question])[0] if ruling.answer == "unsupported" else ruling.answer
            self._answers[question] = answer
            if answer != "failed" and (ruling.calls or not self.sifts):
                settled[question] = answer
        if self._archive and settled:
            yield from self._archive.save(settled)


def sifts(judge: Judge) -> bool:
    """Whether the judge sorts out plain cases with embeddings, and needs no filter before it."""
    return getattr(judge, "name", None) == "local"


def by_words(questions: Sequence[Question]) -> list[str]:
    return [ruling.answer for ruling in _WORDS.decide(questions)]
