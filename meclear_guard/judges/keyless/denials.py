"""What the wording of a statement shows about one claim, where both are in the user's voice."""

import re

from meclear_guard.judges.keyless.scene import Exchange
from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, Words, is_exact, marks, read, terms
from meclear_guard.judges.words.correcting import TRIMMINGS
from meclear_guard.judges.words.facts import about_others, read_fact
from meclear_guard.judges.words.restating import qualifies, tells_of_the_past
from meclear_guard.judges.words.voice import written_out
from meclear_guard.text.words import tokens

_LACKS = re.compile(
    r"(?:(?:i|we) (?:do not|never|no longer|have never|have not) (?:even |ever )?"
    r"(?:used?|have|had|got|own|take)|there is no|(?:i|we) have no) (?P<thing>.+)"
    r"|(?P<tool>.+) (?:is not|is no longer) (?:even )?(?:installed|in use)\b.*"
)
_MEANS = re.compile(r"(?!.*\b(?:am|is|are)\b).*\b(?:with|by|in|on|via|uses?|using) (?P<thing>.+)")
_ATTRIBUTE = re.compile(
    r"(?i)(?P<name>(?:the|my|our|\w+['’]s) .+?) (?:is|are|was) (?:now |actually )*(?P<value>.+)"
)
_MANY = re.compile(r"\b(?:like|love|enjoy|hate|speak|know|visit|allerg)")
FILLER = CHATTER - terms("like need want go help know")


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
    denied = read(said).words("denied") - TRIMMINGS - FILLER
    if not denied or not _matter(said) <= _matter(claim):
        return False
    # "I don't drive a Fiat" denies a red one too, while "I don't like tea" leaves "tea cakes".
    stated_words = [word for _, clause in stated.clauses for word in clause]
    ends_alike = len(denied) > 1 and {stated_words[0], stated_words[-1]} <= _matter(said)
    return _matter(said) == _matter(claim) or (ends_alike and not leaves_some(said, claim))


def leaves_some(denial: str, claim: str) -> bool:
    """Whether the claim joins things that could not be split, and the denial passes one by."""
    return any(
        not _matter(one) & _matter(denial) for one in re.split(r", | and ", claim) if _matter(one)
    )


def reframes(said: str, claim: str) -> bool:
    """Whether it is the claim word for word, up to another name or number."""
    new, old = _matter(said), _matter(claim)
    added, dropped = new - old, old - new
    return (
        len(new & old) > 1
        and frozenset() < added <= marks(said)
        and frozenset() < dropped <= marks(claim)
        and _kind(added, said) == _kind(dropped, claim)
        and not read(said).words("denied", "past")
        and not _MANY.search(claim)
        and _links(said) == _links(claim)
    )


def _links(text: str) -> set[str]:
    return {"at", "in", "on", "to", "with", "for", "from", "by"}.intersection(tokens(text))


def is_of_its_kind(value: str, exchange: Exchange) -> bool:
    """Whether it is a number, a name or a plain word, as something in the answer is."""
    words, claimed = terms(value), exchange.claimed
    if any(map(is_exact, words)):
        return any(map(is_exact, claimed)) and all(map(is_exact, words - terms(exchange.text)))
    names = marks(f"a {exchange.answer}") & claimed
    if marks(f"a {value}"):
        return bool(names) and not re.search(r"['’]s$", value)
    return not names and not re.match(r"(?:the|in|for|more|less) ", value)


def is_rival(value: str, message: str, exchange: Exchange) -> bool:
    """Whether a bare value is another answer to the question, and no remark on the answer."""
    words = terms(value) - CHATTER
    if words <= terms(exchange.text) or exchange.claimed <= words:
        return False
    named = value[0].isupper() and not message.startswith(value)
    return named or bool(re.search(rf"(?i)\banswer is {re.escape(value)}", message))


def rivals(said: str, claim: str) -> bool:
    """Whether both give a value of one kind to the same attribute, and not the same value."""
    new, old = _ATTRIBUTE.match(said), _ATTRIBUTE.match(claim)
    if not new or not old or terms(new["name"]) != terms(old["name"]):
        return False
    if cues.DENIAL.search(written_out(said)) or read_fact(said).signals("addition"):
        return False
    was, now = terms(old["value"]), _matter(new["value"])
    if was <= now or now <= was:
        return False
    if re.match(r"(?i)the .+ of ", old["name"]):
        return True
    # "My car is red" and "My car is old" are both true.
    return _kind(was, claim) != "word" and _kind(was, claim) == _kind(now, said)


def _kind(value: Words, text: str) -> str:
    return "number" if any(map(is_exact, value)) else "name" if value & marks(text) else "word"


def _matter(text: str) -> Words:
    return terms(text) - TRIMMINGS - FILLER
