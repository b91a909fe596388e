"""Reads a user's message for what the user says in their own voice."""

import re
from dataclasses import dataclass

from meclear_guard.judges.words import cues

# A correction comes first. The rest of a long message is pasted text or a new subject.
_MAX_CHARACTERS = 600

_CONTRACTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b|(?:(?<=\bdo)|(?<=\bis)|(?<=\bdid|\bare|\bwas)|(?<=\bdoes|\bhave))nt\b", " not"),
        (r"\b(he|she|it|that)'s (?=been|got)", r"\1 has "),
        (r"\b(that|it)'?s\b|\b(he|she|what|who|there)'s\b", r"\1\2 is"),
        (r"\b(you|they)'?re\b|\b(we)'re\b", r"\1\2 are"),
        (r"\bi'm\b|^im\b", "i am"),
        (r"\blet'?s\b", "let us"),
        (r"'ve\b", " have"),
        (r"'d\b", " would"),
        (r"'ll\b", " will"),
    )
]
_SENTENCE = re.compile(r"(?:[^.!?\n。！？؟।]|\.(?=\w))+[.!?。！？؟।]*")
_PAUSE = re.compile(r"[,;，、،—–…()]|:(?!\d)|\s-+\s|\b(?=but\b)")
_OPENS_A_QUESTION = re.compile(r"(?:wh(?:at|ich|o|ose|ere|en|y)|how|according to|based on) \w")
_OWN_WORD = re.compile(r"(?:i|we|my|our|it|that|no|not)\b")
_GAP = "\ufffc"  # Marks a clause that only leads up to someone else's words.
_EDGES = " \t\r.!?¿¡。！？؟।*_~"


@dataclass(frozen=True)
class Clause:
    text: str
    asks: bool


def written_out(text: str) -> str:
    """Lower case, without English contractions."""
    text = text.replace("’", "'").lower()
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    return text


def sentences(text: str) -> list[Clause]:
    return [
        Clause(sentence.strip(_EDGES), any(mark in sentence[-3:] for mark in "?？؟"))
        for sentence in _SENTENCE.findall(text)
        if sentence.strip(_EDGES)
    ]


def own_clauses(message: str) -> list[Clause]:
    """The clauses of a message, without quotations, reported speech and hesitation."""
    text = written_out(message.lstrip()[:_MAX_CHARACTERS])
    text = cues.REPORTED.sub(_GAP, cues.QUOTED.sub(_unless_a_name, text))
    clauses = []
    for sentence in sentences(text):
        parts, asking = _PAUSE.split(sentence.text), False
        for index, part in enumerate(parts, 1):
            part = " ".join(part.split()).strip(_EDGES)
            while preamble := cues.PREAMBLE.match(part):
                part = part[preamble.end() :]
            # A question runs on past the commas of a date or a list.
            asking = bool(_OPENS_A_QUESTION.match(part)) or (asking and not _OWN_WORD.match(part))
            if part and _GAP not in part:
                clauses.append(Clause(part, sentence.asks and (asking or index == len(parts))))
    return clauses


def _unless_a_name(quotation: re.Match[str]) -> str:
    """In `not "Helen"` the quotation marks only set off a value."""
    inner = quotation.group()[1:-1]
    is_name = inner.isalnum() and not (cues.VERDICT.match(inner) or cues.NO.match(inner))
    return inner if is_name else " "
