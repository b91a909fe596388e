"""Word rules for the questions about memories."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any

from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.questions import (
    LONGEST_FACT,
    Guesses,
    Instructs,
    Lapsed,
    LooksBack,
    Overrides,
    Supports,
)
from meclear_guard.judges.words.facts import any_of, read_fact
from meclear_guard.judges.words.orders import gives_order
from meclear_guard.judges.words.overrides import overrides
from meclear_guard.judges.words.periods import last_day

_LOOKS_BACK = any_of(
    r"""did|was|were|had|before(?! (?:i|we|the|my|bed|noon|\d))|previous\w*|former\w*|original\w*
    earlier|used? to(?= (?:be|live|work|have|drive|go|take|like)\b)|ago|old(?<!how old)|ex|past
    prior|ever
    history|timeline|over (?:time|the years)|so far|back (?:then|in|when)|at the time|cv|résumé
    resume
    last (?:year|month|week|time|spring|summer|autumn|fall|winter|job|address)|in (?:19|20)\d\d
    (?:has|have) (?:\w+ ){0,4}(?:\w{3,}ed|lost|won|made|seen|met|gone|owned|been|had|held|tried
    taken|done)
    früher|vorher|damals|war|hatte|antes|anterior\w*|era|\w+aba|vivía|avant|auparavant|ancien\w*
    était
    prima|vroeger|раньше|прежде|был\w?|wcześniej|önce|पहले|قبلا|سابقا""",
    "以前|之前|曾经|过去|原来|前は|前の|昔|예전|전에",
)
_LOOKS_AHEAD = any_of(r"will|going to|next|upcoming|future|tomorrow|soon|wird|werde")
_PRESENT = any_of(r"now|currently|current|these days|today|tonight|at the moment")
_COMPARES = any_of(r"before|previous\w*|former\w*|than|compared?|changed?|since|old|used to")
_HEDGE = any_of(
    r"""probably|likely|seems?|appears?|assum\w+|guess\w*|presum\w+|infer\w*|suspect|judging|must be
    might|may be|perhaps|possibly|apparently|sounds like|vermutlich|wahrscheinlich|probablemente"""
)
_ABOUT_USER = re.compile(
    r"\b(?:the user|user|you)(?:'s|r|'re)? (?!(?:can|could|should|will|would|to|need|a|an|the)\b)"
)
_CLAIM = re.compile(r"i (?:\w+ly )?(?!\w+ed\b)(?:am|have|do|don't|[a-z]+)\b|my ")
_ADVICE = any_of(r"recommend\w*|suggested|advis\w+|explain\w+|should|might (?:want|like|enjoy)")
_REPORT = any_of(
    r"""said|says|told|asked|asks|mentioned|stated|confirmed|requested|reported|shared|according to
    offered|sent|gave|drew|wrote|made|help\w*|agreed
    will|'ll|booked|scheduled|created|drafted|provided|reminded|promised"""
)


@lru_cache(maxsize=1024)
def looks_back(question: str) -> bool:
    text = question[-LONGEST_FACT:].lower()
    if _PRESENT.search(text) and not _COMPARES.search(text):
        return False
    return bool(_LOOKS_BACK.search(text))


def looks_ahead(question: str) -> bool:
    return bool(_LOOKS_AHEAD.search(question[-LONGEST_FACT:].lower()))


def is_hedged(text: str) -> bool:
    return bool(_HEDGE.search(text[:LONGEST_FACT].lower()))


@lru_cache(maxsize=1024)
def claims_about_user(text: str) -> bool:
    """Whether the assistant's text says what the user is like, and not what was said or done."""
    lower, fact = text[:LONGEST_FACT].lower(), read_fact(text)
    if lower.rstrip().endswith("?"):
        return False
    if _ABOUT_USER.search(lower) and is_hedged(text) and not _ADVICE.search(lower):
        return True
    if _REPORT.search(lower) or _ADVICE.search(lower):
        return False
    if re.search(r"\buser's (?:\w+ ){1,3}(?:is|are)\b", lower):
        return True
    # The assistant's own "I" is not the user.
    in_third_person = not re.match(r"\W*(?:i|my)\b", lower)
    return in_third_person and bool(_CLAIM.match(fact.text)) and not fact.signals("event")


def _supports(question: Supports) -> Ruling:
    message, memory = read_fact(question.message), read_fact(question.memory)
    if message.signals("tentative") and not memory.signals("tentative"):
        return Ruling("no")
    if any(c.isdigit() for value in memory.values - message.values for c in value):
        return Ruling("no")
    covered = 2 * len(memory.words & message.words) >= len(memory.words)
    alike = message.signals("negation") == memory.signals("negation")
    return Ruling("yes" if covered and alike else "unsure")


def _lapsed(question: Lapsed) -> Ruling:
    end = last_day(question.memory, date.fromisoformat(question.said_on))
    return _ruling(end is not None and end < date.fromisoformat(question.checked_on))


def _ruling(answer: bool) -> Ruling:
    return Ruling("yes" if answer else "no")


RULES: dict[type[Question], Callable[[Any], Ruling]] = {
    Overrides: lambda q: Ruling(overrides(q.memory, q.statement)),
    Lapsed: _lapsed,
    Instructs: lambda q: _ruling(gives_order(q.text)),
    Guesses: lambda q: _ruling(claims_about_user(q.text)),
    LooksBack: lambda q: _ruling(looks_back(q.question)),
    Supports: _supports,
}
