"""Words the fact of a correction so that it stands alone, in the user's own words if they do."""

import re
from collections.abc import Sequence

from meclear_guard.judges.keyless.parts import subject_of
from meclear_guard.judges.local.premises import statement
from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, MONTHS, read, terms
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.judges.words.voice import written_out

_NOT_TRUE = "It is not true that "
_POINTS_BACK = re.compile(r"(?i)^(?:s?he|they|that|this|his|her|their)\b|\b(?:its?|there|them)\b")
_PERSON = re.compile(r"(?i)s?he\b|they\b")
_AROUND_A_VALUE = re.compile(
    r"(?i)^(?:(?:it|that|they|the (?:\w+ )?answer)(?:['’]?s|['’]re| is| was| are| should be) )?"
    r"(?:(?:actually|now|really) )*|(?:,? (?:now|actually|these days|instead|from now on))+$"
)
_NAME = r"[A-ZÀ-Þ][\w'’&-]*"
# Each finds values of which one can take another's place.
_KINDS = tuple(
    map(
        re.compile,
        (
            r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b",
            rf"\b(?:{'|'.join(month.title() for month in MONTHS)})\b",
            r"\d+(?:[.,:]\d+)*(?:st|nd|rd|th| ?[ap]m)?",
        ),
    )
)
_NAMES = re.compile(rf"(?<=\w )(?!I\b){_NAME}(?: {_NAME})*")


def is_denial(text: str) -> bool:
    """Whether it says only what is not so."""
    if text.startswith(_NOT_TRUE):
        return True
    reading = read(text)
    ended = bool(read_fact(text).ended or cues.DENIAL.search(written_out(text)))
    return ended and not any(s == "asserted" for s, _ in reading.clauses[1:])


def fact_for(claim: str, said: Sequence[str], question: str) -> tuple[str, str | None]:
    """What holds in place of the claim, and the new value alone where that can be told."""
    if not (positive := [one for one in said if not is_denial(one)]):
        whole = next(filter(_stands_alone, said), None)
        opening = claim[:1].lower() if re.match(r"(?:The|User|My|An?)\b", claim) else claim[:1]
        return _sentence(whole or f"{_NOT_TRUE}{opening}{claim[1:]}"), None
    known = terms(claim) | terms(question)
    best = max(
        positive, key=lambda one: (bool(terms(one) - known - CHATTER), len(terms(one) & known))
    )
    if _stands_alone(best):
        return _sentence(best), _new_value(best, claim, question)
    if (person := _PERSON.match(best)) and (subject := subject_of(claim)):
        return _sentence(subject + best[person.end() :]), _new_value(best, claim, question)
    value = _AROUND_A_VALUE.sub("", best)
    if swapped := _swapped(claim, value):
        return _sentence(swapped), _new_value(value, claim, question) or value
    if question.rstrip().endswith("?"):
        return statement(question, value), value
    return _sentence(f"{subject_of(claim) or question}: {best}".lstrip(": ")), value


def _stands_alone(said: str) -> bool:
    return (
        len(said.split()) > 2 and not _POINTS_BACK.search(said) and bool(subject_of(_cased(said)))
    )


def _swapped(claim: str, value: str) -> str:
    """The claim with its one day, month or number exchanged for the user's."""
    swapped = claim
    for kind in _KINDS:
        old, new = kind.findall(claim), kind.findall(value)
        if new and (len(old), len(new)) != (1, 1):
            return ""
        swapped = swapped.replace(old[0], new[0]) if new else swapped
    return swapped if swapped != claim else ""


def _new_value(said: str, claim: str, question: str) -> str | None:
    known = terms(claim) | terms(question)
    for kind in (*(kind for kind in _KINDS if kind.search(claim)), _NAMES):
        if new := [found for found in kind.findall(said) if terms(found) - known]:
            return str(new[0])
    copula = re.search(r"(?:\b(?:is|are|am)|['’]m) (.+)", said)
    return _AROUND_A_VALUE.sub("", copula[1]) if copula else None


def _cased(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentence(text: str) -> str:
    return _cased(text) + ("" if text.endswith((".", "!", "。")) else ".")
