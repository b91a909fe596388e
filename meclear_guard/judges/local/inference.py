"""Lets a rule consult the entailment model as it needs to, and counts what that cost."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from meclear_guard.judges.protocol import Question, Ruling, Verdict
from meclear_guard.local.entailment import Entailment, entailment

Q = TypeVar("Q", bound=Question)
Infer: TypeAlias = Callable[[str, str], Entailment]
"""Scores a premise and a hypothesis."""


def with_inference(rule: Callable[[Q, Infer], Verdict]) -> Callable[[Sequence[Q]], list[Ruling]]:
    """The batch form of a rule. Each ruling counts the pairs that were first scored for it."""

    def decide(questions: Sequence[Q]) -> list[Ruling]:
        scores: dict[tuple[str, str], Entailment] = {}

        def infer(premise: str, hypothesis: str) -> Entailment:
            if (premise, hypothesis) not in scores:
                (scores[premise, hypothesis],) = entailment([(premise, hypothesis)])
            return scores[premise, hypothesis]

        rulings = []
        for question in questions:
            before = len(scores)
            answer = rule(question, infer)
            rulings.append(Ruling(answer, len(scores) - before))
        return rulings

    return decide
