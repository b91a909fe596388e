"""The words at stake in a complaint, from which attribution takes its hints. They prove nothing.

Words are given as stems, which are only good for comparing with other stems from this module.
"""

from functools import cached_property
from typing import NamedTuple, Self

from meclear_guard.judges.questions import Agrees
from meclear_guard.judges.words import claims, complaints
from meclear_guard.judges.words.claims import CHATTER, Words
from meclear_guard.text.words import tokens


class Terms(NamedTuple):
    """The words of a memory."""

    all: Words
    stated: Words  # Those that it does not deny.
    telling: Words  # Those that are no small talk.
    names: Words
    subject: Words  # The first.

    @classmethod
    def of(cls, text: str) -> Self:
        reading = claims.read(text)
        words, stated = reading.words(), reading.words("asserted", "past")
        subject = frozenset(clause[0] for _, clause in reading.clauses[:1])
        return cls(words, stated, words - CHATTER, reading.names, subject)


class Dispute:
    """A wrong answer, and the reference or the correction that stands against it."""

    def __init__(self, complaint: Agrees) -> None:
        self._complaint = complaint
        self._wrong_answer = complaint.wrong_answer or ""

    @property
    def is_bare(self) -> bool:
        """Whether the complaint says no more than that the answer is wrong."""
        said = self._complaint.correction
        return self._complaint.reference is None and (
            said is None or complaints.only_protests(said, self._wrong_answer)
        )

    @cached_property
    def wrong(self) -> Words:
        """What the wrong answer adds to its question."""
        return claims.claim(self._wrong_answer, self._complaint.question)

    @cached_property
    def right(self) -> Words:
        """What the complaint says instead. A mere denial says nothing."""
        return frozenset().union(*self._values)

    def right_answer(self) -> str:
        return self._complaint.reference or _as_written(self.right, self._complaint.correction)

    def taken_from(self, memory: Terms) -> str:
        """The words that the wrong answer may have from the memory, as the answer has them."""
        return _as_written((memory.stated & self.wrong) - self.right, self._wrong_answer)

    def support(self, memory: Terms) -> float:
        """How much of a right value the memory holds, from 0 to 1."""
        return max((_held(value, memory.stated) for value in self._values), default=0.0)

    def weights(self, answer: str) -> dict[str, float]:
        """How much each word that the answer claims tells of where the answer came from."""
        question, denied = self._complaint.question, complaints.denied(self._complaint)
        claimed = claims.claim(answer, question) - self.right
        # A sentence borrows from several memories. Its point weighs more than its trimmings.
        point = claimed & claims.gist(answer, question)
        sharp = point & claims.marks(answer)
        return {w: 0.25 + (w in point) + (w in sharp) + (w in denied) for w in claimed}

    @cached_property
    def _values(self) -> list[Words]:
        return complaints.told(self._complaint)


def _as_written(words: Words, text: str | None) -> str:
    return " ".join(word for word in tokens(text or "") if claims.terms(word) & words)


def _held(value: Words, stated: Words) -> float:
    """Half of a date is worth little."""
    lacks_a_number = any(map(claims.is_exact, value - stated))
    return len(value & stated) / len(value) / (2 if lacks_a_number else 1)
