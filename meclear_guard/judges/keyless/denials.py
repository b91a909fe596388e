"""What the wording of a statement shows about one claim, where both are in the user's voice."""

import re

from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, Words, is_exact, marks, read, terms
from meclear_guard.judges.words.correcting import TRIMMINGS
from meclear_guard.judges.words.facts import about_others, read_fact
from meclear_guard.judges.words.restating import qualifies, tells_of_the_past
from meclear_guard.judges.words.voice import written_out

_LACKS = re.compile(
    r"(?:(?:i|we) (?:do not|never|no longer|have never|have not) (?:even |ever )?"
    r"(?:used?|have|had|got|own|take)|there is no|(?:i|we) have no) (?P<thing>.+)"
    r"|(?P<tool>.+) (?:is not|is no longer) (?:even )?(?:installed|in use)\b.*"
)
_MEANS = re.compile(r"(?!.*\b(?:am|is|are)\b).*\b(?:with|by|in|on|via|uses?|using) (?P<thing>.+)")
_ATTRIBUTE = re.compile(
    r"(?i)(?P<name>(?:the|my|our|\w+['’]s) .+?) (?:is|are|was) (?:now |actually )*(?P<value>.+)"
)
_FILLER = CHATTER - terms("like need want go help know")


def negates(said: str, claim: str) -> bool:
    """Whether it is the claim with a "not", or says that the means which it names is not there."""
    text, stated = written_out(said), read(claim)
    if stated.words("denied", "past") or qualifies(said, claim):
        return False
    if about_others(read_fact(claim), read_fact(said)):
        return False
    if tells_of_the_past(claim) != tells_of_the_past(said) and "never" not in text:
        return False
    lacks, means = _LACKS.fullmatch(text), _MEANS.fullmatch(written_out(claim).rstrip("."))
    if lacks and means and _matter(lacks["thing"] or lacks["tool"]) == _matter(means["thing"]):
        return bool(_matter(means["thing"]))
    denied = read(said).words("denied") - TRIMMINGS - _FILLER
    return bool(denied) and _matter(said) == _matter(claim)


def rivals(said: str, claim: str) -> bool:
    """Whether both give a value of one kind to the same attribute, and not the same value."""
    new, old = _ATTRIBUTE.match(said), _ATTRIBUTE.match(claim)
    if not new or not old or terms(new["name"]) != terms(old["name"]):
        return False
    if cues.DENIAL.search(written_out(said)) or read_fact(said).signals("addition"):
        return False
    was, now = terms(old["value"]), _matter(new["value"])
    if was <= now or now <= was or _kind(was, claim) != _kind(now, said):
        return False
    # "My car is red" and "My car is old" are both true.
    return _kind(was, claim) != "word" or " of " in old["name"]


def _kind(value: Words, text: str) -> str:
    return "number" if any(map(is_exact, value)) else "name" if value & marks(text) else "word"


def _matter(text: str) -> Words:
    return terms(text) - TRIMMINGS - _FILLER
