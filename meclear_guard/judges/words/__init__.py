"""The judge that compares words and needs no model."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from meclear_guard.judges import questions as kinds
from meclear_guard.judges.protocol import Abilities, Question, Ruling, Verdict
from meclear_guard.judges.words import (
    agreement,
    correcting,
    falsehood,
    intent,
    overrides,
    periods,
    restating,
)

_RULES: dict[type[Question], Callable[[Any], Verdict | bool]] = {
    kinds.Agrees: agreement.agrees,
    kinds.Repeats: agreement.repeats,
    kinds.SameArgument: agreement.same_argument,
    kinds.Refutes: falsehood.refutes,
    kinds.Corrects: correcting.corrects,
    kinds.Restates: lambda q: restating.restates_plainly(q.fact, q.text),
    kinds.Supports: restating.supports,
    kinds.Overrides: lambda q: overrides.overrides(q.memory, q.statement),
    kinds.Lapsed: periods.lapsed,
    kinds.Instructs: lambda q: intent.gives_order(q.text),
    kinds.Guesses: lambda q: intent.claims_about_user(q.text),
    kinds.LooksBack: lambda q: intent.looks_back(q.question),
}


class WordsJudge:
    """Instant and free. It misses what is said in wholly different words."""

    name = "words"
    abilities = Abilities(literal=True, in_process=True)

    def decide(self, questions: Sequence[Question]) -> list[Ruling]:
        return [Ruling(by_words(question)) for question in questions]


def by_words(question: Question) -> Verdict | Literal["unsupported"]:
    """What the wording alone says to the question, at no cost."""
    if type(question) not in _RULES:
        return "unsupported"
    found = _RULES[type(question)](question)
    return found if isinstance(found, str) else "yes" if found else "no"


def is_evident(question: Question) -> bool:
    """Whether the wording alone says yes."""
    return by_words(question) == "yes"
