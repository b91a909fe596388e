"""Reads a reference or a correction: what it says is right, and what it rejects."""

import re
from functools import lru_cache
from typing import TypeAlias

from meclear_guard.judges.questions import Agrees, Refutes
from meclear_guard.judges.words.claims import (
    CHATTER,
    Words,
    claim,
    options,
    read,
    sharpest,
    terms,
    vocabulary,
)
from meclear_guard.text.words import tokens

Complaint: TypeAlias = Agrees | Refutes

CHANGES = vocabulary("move relocate switch change migrate upgrade downgrade reschedule rename")
# They lead up to a value, and are seldom the value.
_LINKS = CHANGES | vocabulary("live work use prefer choose call name mostly only even")
_PROTEST = vocabulary(
    """no nope nah not wrong incorrect false untrue true correct mistake mistaken error nonsense
    bad answer reply sorry hmm um oh ugh actually really totally completely quite all still try
    again please think sure seem sound look get thumbs"""
)
_ECHO = re.compile(r"(?<![^.,;!?])[^.,;!?]*\?+")
# A sentence that ends in a list and denies nothing. Its commas do not end clauses.
_LIST = re.compile(
    r"(?:^(?:no\w*, )?|(?<=[.!;] ))(?:(?!\bno|n['’]t)[^.,;!?]){1,200}"
    r"(?:, \w+(?: \w+){0,2})+,? and \w+(?: \w+){0,2}(?![\w ])",
    re.IGNORECASE,
)


def told(q: Complaint) -> list[Words]:
    """The groups of words of which a right answer gives one.

    A reference is one group. A correction has one in each clause that says something new, since
    words cannot tell the value from the remark beside it.
    """
    asked = terms(q.question) - options(q.question)
    if q.reference is not None:
        whole = terms(q.reference) or frozenset(tokens(q.reference))
        return [whole - asked or whole]
    clauses = [clause - CHATTER for clause in _granted(q)]
    rejected = read(q.wrong_answer or "").words("asserted")
    # The value may lie beside the error in the wrong answer: "in Paris, and you often visit Oslo".
    for known in (asked | rejected, asked):
        if groups := [group for clause in clauses if (group := clause - known - _LINKS)]:
            return groups if known != asked or disputed(q) else []
    return []


def disputed(q: Complaint) -> Words:
    """The words of the wrong answer that are at fault: those denied, else those not granted."""
    if q.reference is not None:
        return claim(q.wrong_answer or "", q.question) - terms(q.reference)
    open_to_doubt = claim(q.wrong_answer or "", q.question).difference(*_granted(q))
    return denied(q) or open_to_doubt


def denied(q: Complaint) -> Words:
    """The words of the wrong answer that the correction names in order to reject them."""
    named = terms(q.correction or "").difference(*_granted(q))
    return named & claim(q.wrong_answer or "", q.question)


def only_protests(correction: str, wrong_answer: str) -> bool:
    """Whether it says no more than "that's wrong", which settles only a yes or a no."""
    reading = read(correction)
    rest = reading.words() - _PROTEST - (reading.words("denied") & vocabulary("right"))
    return not rest and read(wrong_answer).polarity is None


def _granted(q: Complaint) -> tuple[Words, ...]:
    return _facts(q.question, q.wrong_answer or "", q.correction or "")


@lru_cache(maxsize=64)
def _facts(question: str, wrong_answer: str, correction: str) -> tuple[Words, ...]:
    """The clauses in which the correction states facts, and does not just quote the error."""
    error = sharpest(claim(wrong_answer, question), wrong_answer)
    asked = terms(question) - CHATTER

    def unless_echo(match: re.Match[str]) -> str:
        return "," if terms(match[0]) - CHATTER <= terms(wrong_answer) else match[0]

    text = _LIST.sub(lambda m: m[0].replace(",", " "), _ECHO.sub(unless_echo, correction))
    looks_back = bool(read(question).words("past"))
    clauses = [
        frozenset(clause)
        for stance, clause in read(text).clauses
        if stance == "asserted" or (stance == "past" and looks_back)
    ]
    # As in "Cork was your idea. I chose slate."
    remarks = [c for c in clauses if error and error < c - CHATTER and not c & asked]
    facts = [clause for clause in clauses if clause not in remarks]
    return tuple(facts if any(clause - CHATTER for clause in facts) else clauses)
