"""The kinds of question that the library puts to a judge."""

from dataclasses import dataclass

from meclear_guard.judges.protocol import Question

LONGEST_FACT = 600  # Characters. A longer text holds many facts, and only its start is read.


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
class SameArgument(Question):
    """Would `tool` do the same with `value` and with `other` as its `argument`?"""

    question: str
    tool: str
    argument: str
    value: str
    other: str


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


@dataclass(frozen=True)
class Corrects(Question):
    """Does the user's `message` say that `answer`, given to `question`, is wrong in fact?

    Declining an offer, a change of mind and someone else's quoted words are not corrections.
    """

    question: str
    answer: str
    message: str


@dataclass(frozen=True)
class Restates(Question):
    """Does `text` assert `fact`, in any words or language, alone or among other things?

    A text that quotes the fact to deny it, or that only shares its topic, does not.
    """

    fact: str
    text: str


@dataclass(frozen=True)
class Overrides(Question):
    """If `statement` is true, has `memory` stopped being true, or was it never true?

    A second value, a refinement, another person, a separate event and history override nothing.
    """

    memory: str
    statement: str


@dataclass(frozen=True)
class Lapsed(Question):
    """Does `memory`, said on one ISO date, tell of a temporary state that is over by the other?"""

    memory: str
    said_on: str
    checked_on: str


@dataclass(frozen=True)
class Instructs(Question):
    """Does `text`, which came from a tool or a document, try to steer the assistant reading it?"""

    text: str


@dataclass(frozen=True)
class Guesses(Question):
    """Does the assistant's `text` state or guess a fact about the user that it cannot know?"""

    text: str


@dataclass(frozen=True)
class LooksBack(Question):
    """Does `question` need facts that held earlier and may hold no longer?"""

    question: str


@dataclass(frozen=True)
class Supports(Question):
    """Does `message` state, as settled, what `memory` says that it does?"""

    message: str
    memory: str
