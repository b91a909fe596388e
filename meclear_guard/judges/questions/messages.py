"""Questions about what is said in a conversation."""

from dataclasses import dataclass

from meclear_guard.judges.protocol import Question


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
