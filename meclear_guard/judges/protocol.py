"""What a judge is, and the one way in which algorithms consult it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias, runtime_checkable

from meclear_guard.steps import Call, Steps, gather

Verdict: TypeAlias = Literal["yes", "no", "unsure"]


@dataclass(frozen=True)
class Question:
    """A yes-or-no question for a judge. Each kind is a subclass whose fields are plain text."""


@dataclass(frozen=True)
class Ruling:
    """A judge's reply to one question.

    Attributes:
        answer: `"unsure"` if the judge looked and cannot tell, `"unsupported"` if it does not
            know this kind of question, `"failed"` if its call failed or its reply was unreadable.
            None of the three is a "no".
        calls: Model calls spent on the question.
        tokens: Tokens spent on the question, where the model reports them.
    """

    answer: Literal["yes", "no", "unsure", "unsupported", "failed"]
    calls: int = 0
    tokens: int = 0


@dataclass(frozen=True)
class Abilities:
    """What a judge declares about itself, as its `abilities`. One that declares nothing has none.

    Attributes:
        literal: It only compares words. Its rulings cost nothing, and it knows no paraphrase.
        sifts: It sorts out the plain cases cheaply, so it is asked whether any memory may lapse.
        in_process: It waits on no service, so it is given no deadline.
    """

    literal: bool = False
    sifts: bool = False
    in_process: bool = False


@runtime_checkable
class Judge(Protocol):
    """Answers typed questions in batches. It may also have `abilities`, and an async `adecide`."""

    def decide(self, questions: Sequence[Question]) -> Sequence[Ruling]:
        """Return one ruling for each question, in order."""
        ...


def abilities_of(judge: Judge) -> Abilities:
    declared = getattr(judge, "abilities", None)
    return declared if isinstance(declared, Abilities) else Abilities()


def ask(
    judge: Judge, questions: Sequence[Question], *, deadline: float | None = None
) -> Steps[list[Ruling]]:
    """Put the questions to the judge. One that raises or runs late has failed on all of them."""
    if not questions:
        return []
    twin = getattr(judge, "adecide", None)
    request = Call(lambda: judge.decide(questions), (lambda: twin(questions)) if twin else None)
    (rulings,) = yield from gather([request], deadline=deadline)
    if isinstance(rulings, Exception) or len(rulings) != len(questions):
        return [Ruling("failed")] * len(questions)
    return list(rulings)
