"""Takes a user's message apart: what it states, whether it objects, and what it asks to forget."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, terms
from meclear_guard.judges.words.correcting import own_clauses
from meclear_guard.judges.words.facts import CUES, read_fact
from meclear_guard.judges.words.voice import written_out
from meclear_guard.text.patterns import any_of
from meclear_guard.text.sentences import Span, clauses, sentences

_LONGEST = 600  # Characters. The rest of a long message is pasted text or a new subject.
_MOST_STATEMENTS = 6
_JOINTS = re.compile(r"[()]|\b(?=but\b)|\b(?:and|so|because)(?= (?:I|i|my|we)\b)")
_LEAD = re.compile(
    rf"(?:{cues.PREAMBLE.pattern}|{cues.NO.pattern}|(?:fyi|since|because|as) (?=\w))+",
    re.IGNORECASE,
)
_OPENS = re.compile(
    r"(?:i|we|my|our|he|she|they|it|its|that|there|the|not|you)\b|.*\b(?:is|are|was|has)\b"
)
_FORGETS = re.compile(
    r"(?:(?:please|ok|okay|also|and|now|just|actually|(?:can|could|would|will) you"
    r"|i(?: want| need|['’]d like| would like) you to),? )*"
    r"(?:(?:forget|stop remembering|do(?: not|n['’]?t) remember)(?: about| that)?"
    r"|(?:delete|erase|remove|wipe|purge)(?=.*\b(?:you (?:know|remember|have (?:stored|saved|on))"
    r"|your (?:memory|notes|records)|i (?:told you|said))\b))"
    r" (?:(?:what(?:ever)?|everything|anything|all)(?: that)?(?: (?:you|i)(?: \w+){1,3}?)?"
    r" (?:about|on|regarding) |the fact that |i (?:ever )?(?:told you|said|mentioned)"
    r"(?: that| about)? )?"
    r"(?P<topic>.+?)(?: from your \w+)?(?:,? please)?",
    re.IGNORECASE,
)
_TAKES_BACK = any_of(
    r"""you (?:were|had it) right|after all|i was (?:wrong|mistaken)|my (?:mistake|bad)
    take (?:that|it|this) back|(?:ignore|forget|disregard|undo) (?:what i (?:just )?said
    (?:that|my) (?:last )?correction)|(?:scratch|undo) that|(?:put|change) it back"""
)
_EXCEPTION = any_of(r"this (?:time|once)|for once|just (?:for|today|tonight)|only (?:for|today)")
_FOR_NOW = any_of(r"for (?:now|this|today|tonight|a (?:moment|minute|second))|this (?:time|once)")
_TOLD = re.compile(r"(?i)\b(?:told you about|mentioned) (?:that |the )?([^.,;!?]+)")
_LABEL = re.compile(r"(?i)(?:an? )?(?:correction|update) (?:about|on|to|regarding) ([^:.]{1,80}): ")
_RETOLD = re.compile(r"(?i)\bI (?:said|told (?!you)\w+)[,:][^.!?]*")
_OF_MEMORY = any_of(r"forget|remember\w*|delete|erase|remove|wipe|purge")
_CONTRAST = any_of(r"actually|in fact|correction")


class Topic(NamedTuple):
    """What is to be forgotten. `whole` is for "everything about" it."""

    text: str
    whole: bool = False


@dataclass(frozen=True)
class Message:
    """What the wording of a message shows.

    Attributes:
        statements: What the user states in their own voice and as settled, as they wrote it.
        verdicts: The clauses that call something wrong, in lower case.
        objects: It has a verdict, opens with a no, or sets itself against what was said.
        bare: It objects, and says nothing else.
        forget: The topics that it asks to have forgotten.
        label: The topic in "About my job: ...", if it opens so.
        takes_back: It withdraws something that the user said.
    """

    statements: tuple[str, ...]
    verdicts: tuple[str, ...]
    objects: bool
    bare: bool
    forget: tuple[Topic, ...]
    label: str
    takes_back: bool


@lru_cache(maxsize=256)
def parse(message: str) -> Message:
    text = message.strip()[:_LONGEST]
    label = _LABEL.match(text)
    text = text[label.end() :] if label else text
    text = _RETOLD.sub("", text)
    own = own_clauses(text)
    spoken = {clause.text for clause in own}
    stating = {clause.text for clause in own if not clause.asks}
    whole = ", ".join(clause.text for clause in own)
    verdicts = tuple(
        said
        for clause in own
        if cues.VERDICT.match(
            said := _LEAD.sub("", clause.text, 1) if _no(clause.text) else clause.text
        )
        and (not clause.asks or said.startswith(("wh", "since")))
    )
    statements, forget = [], []
    for sentence in sentences(text):
        # Each piece is read alone, to find it among the clauses that are the user's own.
        heard = {
            one: {clause.text for clause in own_clauses(one.text)}
            for one in clauses(sentence.text, _JOINTS)
        }
        pieces = [one for one in heard if heard[one] & spoken]
        if topic := _topic(pieces, text):
            forget.append(topic)
        elif not _EXCEPTION.search(whole):
            statements += _stated(sentence.text, [one for one in pieces if heard[one] & stating])
    says_no = bool(own) and _no(own[0].text)
    rest = [c.text for c in own if not c.text.endswith(verdicts) and terms(c.text) - CHATTER]
    return Message(
        statements=tuple(statements[:_MOST_STATEMENTS]),
        verdicts=verdicts,
        objects=bool(label or verdicts or says_no or _CONTRAST.search(text.lower())),
        bare=bool(verdicts or (says_no and len(own) == 1)) and not rest,
        forget=tuple(forget),
        label=label[1] if label else "",
        takes_back=bool(_TAKES_BACK.search(whole)),
    )


def has_a_cue(message: str) -> bool:
    """A glance at a message, which spares most healthy ones the cost of `parse`."""
    text = written_out(message.strip()[:_LONGEST])
    marks = (cues.DENIAL, _CONTRAST, _TAKES_BACK, _OF_MEMORY, CUES["change"], CUES["end"])
    return any(mark.search(text) for mark in marks) or any(
        _no(one.text) or cues.VERDICT.match(one.text) for one in own_clauses(message)
    )


def _no(clause: str) -> bool:
    return bool(cues.NO.match(clause))


def _topic(pieces: list[Span], text: str) -> Topic | None:
    """What a sentence asks to have forgotten. "Forget hiking, let's swim" only drops an idea."""
    for piece in pieces:
        found = _FORGETS.fullmatch(piece.text)
        if not found or _TAKES_BACK.search(piece.text.lower()) or _FOR_NOW.search(text.lower()):
            continue
        topic = found["topic"]
        if re.match(r"(?i)(?:it|that|this)(?: \w+ly| altogether)?$", topic):
            told = _TOLD.search(text)
            return Topic(told[1]) if told else None
        of_memory = re.search(r"(?i)\b(?:i|my|our|your?|everything)\b", piece.text)
        if terms(topic) - CHATTER and (of_memory or len(sentences(text)) + len(pieces) == 2):
            return Topic(topic, bool(re.search(r"(?i)\b(?:every|any)thing\b", piece.text)))
    return None


def _stated(sentence: str, pieces: list[Span]) -> list[str]:
    """The statements of a sentence. A fragment after a comma belongs to the one before it."""
    spans: list[tuple[int, int]] = []
    goes_on = False
    for piece in pieces:
        lead = _LEAD.match(piece.text)
        start = piece.start + (lead.end() if lead else 0)
        said = written_out(sentence[start : piece.end])
        if re.match(r"(?:if|unless|when|suppose|imagine|pretend)\b", said):
            return []
        if piece.mark == ":" and cues.REQUEST.match(said):
            break  # What follows is the material of a task.
        if not _states(said):
            goes_on = False
            continue
        if goes_on and not lead and not _OPENS.match(said):
            start = spans.pop()[0]
        spans.append((start, piece.end))
        goes_on = piece.mark in (",", ":") and not said.startswith("not ")
    return [sentence[start:end] for start, end in spans]


def _states(said: str) -> bool:
    fact = read_fact(said)
    passing = cues.ONE_OCCASION.search(said) and not fact.signals("change", "end")
    verdict = cues.VERDICT.match(said)
    return bool(terms(said) - CHATTER or "`" in said) and not (
        (verdict and not terms(said[verdict.end() :]) - CHATTER)
        or passing
        or (fact.signals("tentative") and not said.startswith("it should be "))
        or cues.REQUEST.match(said)
        or cues.COURTESY.match(said)
    )
