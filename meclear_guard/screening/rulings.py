"""Puts each question to the judge at most once, and counts what that costs."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from meclear_guard.judges import Judge, Question, abilities_of, ask, by_words
from meclear_guard.steps import Steps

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
        self.abilities = abilities_of(judge)
        self.calls = 0
        self.tokens = 0
        self._archive = archive
        self._answers: dict[Question, str] = {}

    def on(self, questions: Iterable[Question]) -> Steps[list[str]]:
        wanted = list(questions)
        if self.abilities.literal:
            return [ruling.answer for ruling in self.judge.decide(wanted)]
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
        deadline = None if self.abilities.in_process else time.monotonic() + PATIENCE
        rulings = yield from ask(self.judge, questions, deadline=deadline)
        for question, ruling in zip(questions, rulings, strict=True):
            self.calls += ruling.calls
            self.tokens += ruling.tokens
            answer = by_words(question) if ruling.answer == "unsupported" else ruling.answer
            self._answers[question] = answer
            if answer != "failed" and (ruling.calls or not self.abilities.sifts):
                settled[question] = answer
        if self._archive and settled:
            yield from self._archive.save(settled)
