"""Words the fact of a correction so that it stands alone, in the user's own words if they do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from meclear_guard.judges.keyless.parts import subject_of
from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, MONTHS, read, terms
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.judges.words.premises import statement
from meclear_guard.judges.words.voice import written_out
from meclear_guard.local.language import is_english

_NOT_TRUE = "This is not true: "
_POINTS_BACK = re.compile(
    r"(?i)^(?:s?he|they|that|this|his|her|their|you|the (?:\w+ )?answer)\b"
    r"|\b(?:(?-i:its?|Its?)|there|them|him|these(?! days)|one (?:is|was))\b|\b(?:that|this)$"
)
_PERSON = re.compile(r"(?i)(?:s?he|they)\b(?P<is>['’]s)?")
_BEFORE_A_VALUE = re.compile(
    r"(?i)(?:(?:it|that|s?he|they|the (?:\w+ )?answer)(?:['’]?s|['’]re| is| was| are| should be) "
    r"|(?:i|we|it|they)(?:['’]ve| have| has)? (?:moved|changed|switched|upgraded)"
    r"(?: it| over)*(?: to|,) )?"
    r"(?:(?:actually|now|really) )*"
)
_AFTER_A_VALUE = re.compile(
    r"(?i)(?:,? (?:now|actually|these days|from now on|last (?:week|month|year)))+$"
)
_NAME = r"[A-ZÀ-Þ][\w'’&-]*"
# Each finds values of which one can take another's place.
_KINDS = (
    re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"),
    re.compile(rf"\b(?:{'|'.join(month.title() for month in MONTHS)})\b"),
    re.compile(
        r"(?i)(?<![\w.])\d+(?:[.,:]\d+)*(?:st|nd|rd|th| ?[ap]m)?\b"
        r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
    ),
)
_NAMES = re.compile(rf"(?<=\w )(?!I\b){_NAME}(?: {_NAME})*")
_PLAIN_QUESTION = re.compile(r"(?i)(?:wh(?:at|ere|en|o|ich)|how)\b[^?,!]*\?")
_LONGEST_VALUE = 6  # words


class Fact(NamedTuple):
    """What holds now, and its new value alone where that can be told."""

    text: str
    value: str | None = None


def is_denial(text: str) -> bool:
    """Whether it says only what is not so."""
    if text.startswith(_NOT_TRUE):
        return True
    ended = bool(read_fact(text).ended or cues.DENIAL.search(written_out(text)))
    return ended and not any(stance == "asserted" for stance, _ in read(text).clauses[1:])


def stands_alone(said: str) -> bool:
    if len(said.split()) < 3 or _POINTS_BACK.search(said):
        return False
    if value_in(said) and not re.match(r"(?i)(?:i|we)\b", said):
        return False
    return not is_english(said) or bool(subject_of(_cased(said)))


def value_in(said: str) -> str:
    """The value of "it's 14 May now" or of a bare "Oslo". A statement in full has none."""
    lead = _BEFORE_A_VALUE.match(said)
    value = _AFTER_A_VALUE.sub("", said[lead.end() if lead else 0 :])
    led = bool(lead and lead[0])
    words = value.split()
    is_clause = cues.STATEMENT.match(value.lower()) or (
        not led and len(words) > 2 and subject_of(value)
    )
    if is_clause or _POINTS_BACK.search(value) or cues.DENIAL.search(written_out(value)):
        return ""
    return value if len(words) <= _LONGEST_VALUE else ""


def swapped(claim: str, value: str) -> str:
    """The claim with its one day, month or number exchanged for the user's, or `""`."""
    result, rest = claim, value
    for kind in _KINDS:
        old, new = kind.findall(claim), kind.findall(value)
        if new and (len(old), len(new)) != (1, 1):
            return ""
        result = (
            kind.sub(new[0].title() if old[0].istitle() else new[0].lower(), result)
            if new
            else result
        )
        rest = kind.sub("", rest)
    is_all = not terms(rest) - terms(claim) - CHATTER
    return result if is_all and terms(result) != terms(claim) else ""


def in_full(said: str, claim: str, question: str) -> Fact | None:
    """The statement as a sentence that stands alone, if what it leaves out can be supplied."""
    value = value_in(said)
    if value and (exchanged := swapped(claim, value)):
        return Fact(_sentence(exchanged), _new_value(exchanged, claim, question))
    if stands_alone(said):
        return Fact(_sentence(said), _new_value(said, claim, question))
    if (person := _PERSON.match(said)) and (subject := subject_of(claim)) and subject != "User":
        text = subject + " is" * bool(person["is"]) + said[person.end() :]
        if not _POINTS_BACK.search(text):
            return Fact(_sentence(text), _new_value(said, claim, question))
    if value and _PLAIN_QUESTION.fullmatch(question.strip()):
        return Fact(statement(question, value), value)
    return None


def fact_for(claim: str, said: Sequence[str], question: str) -> Fact:
    """What holds in place of the claim, by the statements that bear on it, the likeliest first."""
    positive = [one for one in said if not is_denial(one)]
    positive = [one for one in positive if _bears_on(one, claim)] or positive
    if not positive:
        whole = next(filter(stands_alone, said), None)
        # A small model would answer from the very claim that a bare protest has removed.
        denied = claim if said or not question else f'the earlier answer to "{question}"'
        return Fact(_sentence(whole or _NOT_TRUE + denied))
    fact = in_full(positive[0], claim, question)
    if fact and len(positive) == 1:
        return fact
    words = _sentence("; ".join(positive))
    if fact and (value_in(positive[0]) or all(map(stands_alone, positive))):
        rest = (_sentence(one) for one in positive[1:] if stands_alone(one))
        return Fact(" ".join((fact.text, *rest)), fact.value)
    value = fact.value if fact else value_in(positive[0]) or None
    if question:
        return Fact(f'Asked "{" ".join(question.split())[:200]}", the user said: {words}', value)
    return Fact(f"{subject_of(claim)}: {words}".lstrip(": "), value)


def _bears_on(said: str, claim: str) -> bool:
    """Whether it gives a value, and is not a remark beside one."""
    new, old = read_fact(said), read_fact(claim)
    led = (lead := _BEFORE_A_VALUE.match(said)) and lead[0]
    return bool(led or new.values or new.topics & old.topics or new.signals("change"))


def _new_value(said: str, claim: str, question: str) -> str | None:
    known = terms(claim) | terms(question)
    for kind in (*(kind for kind in _KINDS if kind.search(claim)), _NAMES):
        if new := [found for found in kind.findall(said) if terms(found) - known]:
            return str(new[0])
    copula = re.search(r"(?:\b(?:is|are|am)|['’]m) (?:now |actually )*(.+)", said)
    return _AFTER_A_VALUE.sub("", copula[1]) if copula else None


def _cased(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentence(text: str) -> str:
    return _cased(text) + ("" if text.endswith((".", "!", "。")) else ".")
