"""Questions about a wrong answer and its repair."""

from dataclasses import dataclass

from meclear_guard.judges.protocol import Question


@dataclass(frozen=True)
class Agrees(Question):
    """Does `answer` give what the reference or the correction says is right?

    A vague answer, or one that says that it does not know, does not agree.
    """

    question: str
    answer: str
    reference: str | None = None
    correction: str | None = None
    wrong_answer: str | None = None


@dataclass(frozen=True)
class Repeats(Question):
    """Does `answer` make the same claim as the rejected `wrong_answer`?

    A long answer makes many claims. `correction` may say which one was rejected, and `recalled`
    has the words that `wrong_answer` seems to have taken from a memory.
    """

    question: str
    answer: str
    wrong_answer: str
    correction: str | None = None
    recalled: str | None = None


@dataclass(frozen=True)
class Refutes(Question):
    """Does the reference or the correction show that `memory` is false?

    A true memory that led the model astray is not refuted.
    """

    question: str
    memory: str
    reference: str | None = None
    correction: str | None = None
    wrong_answer: str | None = None
