"""Tells by words alone that a text asserts a fact, in the plain cases and in no other.

A yes takes the text out of use, so the fact's words must stand together, in order, of the same
subject and in the same tense.
"""

import re

from meclear_guard.judges.protocol import Verdict
from meclear_guard.judges.questions import Supports
from meclear_guard.judges.words.claims import is_exact, terms
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.judges.words.voice import written_out
from meclear_guard.text import distance
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import tokens

_LONGEST_SENTENCE = 1000  # characters
_SELF = "user"
_PERSONS = re.compile(r"\b(?:the )?user(?:'s)?\b|\b(?:i|you|my|your)\b")
_OPENING = re.compile(
    r"(?:[\w ]{1,30}: )?"
    r"(?:(?:the )?assistant (?:said|told \w+(?: user)?|\w+ed)(?: that)? (?:they )?)?"
)
_JOINT = re.compile(r"[,;，、(]|\b(?:and|but)\b")
_FILLERS = frozenset({"now", "currently", "still", "actually", "really", "always", "indeed"})
_PREPOSITIONS = frozenset({"in", "at", "with", "as", "because", "since", "so", "which", "where"})
# These are function words, and yet they change what is claimed.
_TURNS = {"will", "would", "shall", "should", "could", "from", "or", "than", "by", "who"}
_LASTS = r"\b(?:now|still|these days|(?:moved|switched|changed)(?: from .*)? to)\b"
_PAST = re.compile(
    r"^(?:(?!\b(?:is|are|am|has|have|be)\b).)*?\b(?:(?!named|called|based)[a-z]{2,}[a-df-z]ed"
    r"|was|were|had|did|went|won|bought|took|made|gave|got|met|ran|wrote|taught|chose|drove|ate"
    r"|saw|felt|found|kept|began|flew|sang|swam|spoke|lost|built|broke|left|sold|spent|drank)"
    r"\b(?! born)"
)


def restates_plainly(fact: str, text: str) -> bool:
    if tokens(fact) == tokens(text):
        return bool(tokens(fact))
    if disowns(fact, text):
        return False
    claims = [_words(one.text) for one in sentences(written_out(fact))]
    said = [one.text for one in sentences(written_out(text)) if not one.asks]
    return bool(claims) and all(
        any(_asserts(sentence, claim, fact) for sentence in said) for claim in claims
    )


def supports(question: Supports) -> Verdict:
    message, memory = read_fact(question.message), read_fact(question.memory)
    if message.signals("tentative") and not memory.signals("tentative"):
        return "no"
    if any(c.isdigit() for value in memory.values - message.values for c in value):
        return "no"
    covered = 2 * len(memory.words & message.words) >= len(memory.words)
    alike = message.signals("negation") == memory.signals("negation")
    return "yes" if covered and alike else "unsure"


def disowns(fact: str, text: str) -> bool:
    """Whether the text calls something false, where the fact itself does not."""
    return _adds(distance.DISOWNING, text, fact)


def qualifies(fact: str, passage: str) -> bool:
    """Whether the passage brings in another person, another time or a mere possibility."""
    return _adds(distance.OTHER_PERSON, passage, fact) or _adds(distance.NOT_SO_NOW, passage, fact)


def tells_of_the_past(passage: str) -> bool:
    """Whether it is in the English past: "lived", but not "has lived" or "moved and now lives"."""
    passage = written_out(passage)
    return bool(_PAST.search(passage)) and not re.search(_LASTS, passage)


def _adds(cue: re.Pattern[str], text: str, fact: str) -> bool:
    added, known = (
        {terms(found) or found for found in cue.findall(written_out(one))} for one in (text, fact)
    )
    return bool(added - known)


def _asserts(sentence: str, claim: list[str], fact: str) -> bool:
    sentence = sentence[_OPENING.match(sentence).end() :]  # type: ignore[union-attr]
    if len(sentence) > _LONGEST_SENTENCE:
        return False
    whole = _words(sentence)
    if not frozenset() < frozenset(_content(claim)) <= frozenset(_content(whole)):
        return False
    subject = _content(claim)[0] if claim[0] != _SELF else _SELF
    starts = [0, *(joint.end() for joint in _JOINT.finditer(sentence))]
    for start in starts:
        before, rest = sentence[:start], _words(sentence[start:])
        # After "Ana paints and", the subject is still Ana.
        inherits = bool(start) and _term(whole[0] if whole else "") == subject
        if start and (qualifies(fact, before) or {"not", "that", "who"} & set(whole)):
            continue
        if start and not inherits and rest[:1] not in ([_SELF], claim[:1]):
            continue
        for words in (rest, [whole[0], *rest]) if inherits else (rest,):
            if (end := _match(claim, words)) and _ends_there(words[end:], fact):
                return True
    return False


def _match(claim: list[str], words: list[str]) -> int:
    """How many of the leading words say what the claim says, or 0."""
    wanted = _content(claim)
    for end in range(1, min(len(words), 2 * len(claim) + 4) + 1):
        if _content(words[:end]) == wanted:
            return end if _tense(words[:end]) == _tense(claim) else 0
    return 0


def _ends_there(rest: list[str], fact: str) -> bool:
    """Whether what follows leaves the claim whole, as "with a cat" does and "on Mondays" not."""
    clause = rest[: rest.index(",")] if "," in rest else rest
    if "and" in clause:
        clause = clause[: clause.index("and")]
    if qualifies(fact, " ".join(clause)) or any(map(is_exact, _content(clause))):
        return False
    return not clause or clause[0] in _PREPOSITIONS


def _words(sentence: str) -> list[str]:
    """The tokens, with a comma for each pause and one name for the user."""
    parts = re.split(r"[,;(]", _PERSONS.sub(_SELF, sentence))
    words = [word for part in parts for word in (",", *tokens(part)) if word not in _FILLERS]
    return words[1:]


def _term(word: str) -> str:
    return "not" if word in ("not", "no", "never") else min(terms(word), default="")


def _content(words: list[str]) -> list[str]:
    return [term for word in words if word != _SELF and (term := _term(word))]


def _tense(words: list[str]) -> tuple[bool, set[str]]:
    return tells_of_the_past(" ".join(words)), _TURNS.intersection(words)
