"""Tells by words alone whether what a user says in their own voice corrects an answer."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from meclear_guard.judges.protocol import Verdict
from meclear_guard.judges.questions import Corrects
from meclear_guard.judges.words import cues
from meclear_guard.judges.words.claims import CHATTER, Words, is_exact, marks, read, terms
from meclear_guard.judges.words.places import is_place, may_overlap
from meclear_guard.judges.words.voice import written_out
from meclear_guard.local.language import is_english
from meclear_guard.text.sentences import clauses as split_clauses
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import tokens

_Signal = Literal["verdict", "denial", "no", "statement"]

_SHORT = 12  # words
_LEADING_CLAUSES = 4
_MAX_ANSWER_CHARACTERS = 4000
# What a denial may add to the words that it denies.
TRIMMINGS = terms(
    """any anymore more longer ever even all now last year month week ages ago since actually really
    called named one mehr mais più meer"""
)
_REASON = re.compile(r"\b(?:since|because|as|given that) (your?\b[^,;]+)")
_CHATTY = re.compile(r"!|\b(?:I|[Mm]y|me|[Ww]e)\b")
_ADDRESSES = re.compile(r"\byour\b|\byou (?!can|will|do it|got this|need)|[^\x00-\x7f]")
_ADDS = re.compile(r"\b(?:also|too|as well|both|from|ago|before|then)\b", re.IGNORECASE)
_LIVE = terms("live")
_WHERE = {_LIVE: ("in", "to"), terms("work"): ("at", "for"), terms("study"): ("at",)}
_PREPOSITIONS = frozenset(["with", "near", "on", "in", "at", "to", "for", "by", "as", "under"])
_MOVED = re.compile(r"(?:i|we) (?:have )?(?:just |recently )?(?:moved|relocated) to\b")
_OWN_FACT = re.compile(r"(?:now )?(?:i|we|my) ")
_CONTRAST = re.compile(r"\b(?:now|these days|nowadays|actually)\b", re.IGNORECASE)
_WH_WORD = re.compile(r"\W*(?:wh(?:at|ere|en|o|ich)|how|remind me|tell me)\b", re.IGNORECASE)
# A correction comes first. The rest of a long message is pasted text or a new subject.
_MAX_CHARACTERS = 600
_JOINTS = re.compile(r"[()]|\b(?=but\b)")
_OPENS_A_QUESTION = re.compile(r"(?:wh(?:at|ich|o|ose|ere|en|y)|how|according to|based on) \w")
_OWN_WORD = re.compile(r"(?:i|we|my|our|it|that|no|not)\b")
_GAP = "\ufffc"  # Marks a clause that only leads up to someone else's words.
_EDGES = " .!?¿¡*_~"


@dataclass(frozen=True)
class OwnClause:
    """A clause of a message, written out and in lower case."""

    text: str
    asks: bool


def own_clauses(message: str) -> list[OwnClause]:
    """The clauses of a message, without quotations, reported speech and hesitation."""
    text = written_out(message.lstrip()[:_MAX_CHARACTERS])
    text = cues.REPORTED.sub(_GAP, cues.QUOTED.sub(_unless_a_name, text))
    clauses = []
    for sentence in sentences(text):
        parts, asking = split_clauses(sentence.text, _JOINTS), False
        for index, span in enumerate(parts, 1):
            part = " ".join(span.text.split()).strip(_EDGES)
            while preamble := cues.PREAMBLE.match(part):
                part = part[preamble.end() :]
            # A question runs on past the commas of a date or a list.
            asking = bool(_OPENS_A_QUESTION.match(part)) or (asking and not _OWN_WORD.match(part))
            if part and _GAP not in part:
                clauses.append(OwnClause(part, sentence.asks and (asking or index == len(parts))))
    return clauses


def _unless_a_name(quotation: re.Match[str]) -> str:
    """In `not "Helen"` the quotation marks only set off a value."""
    inner = quotation.group()[1:-1]
    is_name = inner.isalnum() and not (cues.VERDICT.match(inner) or cues.NO.match(inner))
    return inner if is_name else " "


def statements(clauses: list[OwnClause]) -> list[str]:
    """The leading clauses that could state a fact, up to where the user turns to a request."""
    leading = takewhile(lambda c: not cues.REQUEST.match(c.text), clauses[:_LEADING_CLAUSES])
    texts = (
        cues.NO.sub("", c.text, 1) if cues.NO.match(c.text) else c.text
        for c in leading
        if not c.asks
    )
    return [text for text in texts if text and not cues.COURTESY.match(text)]


def asserted(answer: str) -> list[str]:
    """What an answer states, without its questions and suggestions."""
    found = []
    for sentence in sentences(answer[:_MAX_ANSWER_CHARACTERS]):
        if suggestion := cues.SUGGESTION.search(sentence.text.lower()):
            found.append(sentence.text[: suggestion.start()].removesuffix("so ").strip(", "))
            found += _REASON.findall(sentence.text, suggestion.end())
        elif not sentence.asks:
            found.append(sentence.text)
    return [text for text in found if text]


def _signal(clauses: list[OwnClause], message: str, answer: str) -> _Signal | None:
    """The strongest sign of a correction."""
    if any(map(_is_verdict, clauses)):
        return "verdict"
    clauses = [clause for clause in clauses if not cues.TAG.match(clause.text)]
    whole = ", ".join(clause.text for clause in clauses)
    if not clauses or (_agrees(clauses[0], answer) and "but" not in message):
        return None
    said = statements(clauses)
    says_no = cues.NO.match(clauses[0].text) and (said or len(clauses) == 1)
    friendly = cues.SMALL_TALK.search(whole)
    denials = [text for text in said[: 1 if friendly else None] if cues.DENIAL.search(text)]
    changed = any(map(cues.CHANGE.search, said))
    terse = len(whole.split()) <= _SHORT and not friendly and not clauses[-1].asks
    # A bare fact is seldom answered with another one, unless to set it right.
    rival = bool(said) and not friendly and _is_bare(answer) and len(whole.split()) <= 2 * _SHORT
    if not (says_no or denials or changed or rival or (terse and said)):
        return None

    claims = written_out(". ".join(asserted(answer)))
    if any(_denies(text, claims) for text in denials):
        return "denial"
    if not claims or says_no:
        return "no" if claims else None
    known = terms(claims)
    suspect = (
        changed
        or rival
        or any(terms(text) & known for text in denials if not friendly)
        or (len(whole.split()) <= 2 * _SHORT and _echoes(clauses[0], known))
        or (terse and any(terms(text) & known for text in said))
        or (terse and _ADDRESSES.search(claims) and any(map(cues.STATEMENT.match, said)))
        or (terse and (any(map(is_exact, terms(whole))) or "actually" in message.lower()))
    )
    return "statement" if suspect else None


def _agrees(opening: OwnClause, answer: str) -> bool:
    """After an answer of "No", a "Yes I do" is a protest."""
    if opening.text.startswith("yes") and answer.lstrip().lower().startswith(("no,", "no.")):
        return False
    return bool(cues.AGREEMENT.match(opening.text))


def _is_bare(answer: str) -> bool:
    return len(answer.split(maxsplit=2 * _SHORT)) <= 2 * _SHORT and not _CHATTY.search(answer)


def _echoes(clause: OwnClause, known: Words) -> bool:
    """As in "Paris? I live in Oslo."."""
    return clause.asks and frozenset() < terms(clause.text) <= known


def _is_verdict(clause: OwnClause) -> bool:
    no = cues.NO.match(clause.text)
    text = clause.text[no.end() :] if no else clause.text
    rhetorical = text.startswith(("wh", "since"))
    return bool(cues.VERDICT.match(text)) and (rhetorical or not clause.asks)


def _denies(text: str, claims: str) -> bool:
    """Whether all that the clause denies is what the answer asserts, as in "not Paris"."""
    denial = cues.DENIAL.search(text)
    opens = cues.STATEMENT.match(text) or cues.CHANGE.match(text) or "not" in text
    if not denial or (denial.start() and not opens):
        return False
    reading = read(claims)
    denied = terms(cues.DENIAL.sub(" ", text[denial.end() :])) - TRIMMINGS
    subject = terms(text[: denial.start()]) - TRIMMINGS
    if subject - reading.words() and denial.group() != "not" and not cues.CHANGE.search(text):
        return False
    standing = reading.words("asserted") - reading.words("denied", "past")
    if not is_english(text):  # The verb changes with the person: "vives", "vivo".
        denied, standing = (frozenset(word[:3] for word in one) for one in (denied, standing))
    return bool(denied) and denied <= standing


def corrects(q: Corrects) -> Verdict:
    """Words are `unsure` of a plain statement, which may contradict the answer or add to it."""
    clauses = own_clauses(q.message)
    signal = _signal(clauses, q.message, q.answer)
    if signal == "no":
        # A no may answer the assistant's own question, or turn down its suggestion.
        was_asked = any(one.asks for one in sentences(q.answer[-_MAX_ANSWER_CHARACTERS:])[-2:])
        wanted_a_fact = _WH_WORD.match(q.question) or q.question.rstrip().endswith(("?", "？", "؟"))
        agrees = read(q.answer).polarity is False
        return "yes" if wanted_a_fact and not was_asked and not agrees else "unsure"
    if signal == "statement":
        return "yes" if _answers_otherwise(q, statements(clauses)) else "unsure"
    return "no" if signal is None else "yes"


def _answers_otherwise(q: Corrects, said: list[str]) -> bool:
    """Whether the user, who asked for a fact, denies the answer or says that the fact changed."""
    if not _WH_WORD.match(q.question) or not _is_bare(q.answer) or "?" in q.answer:
        return False
    if not said or read(q.answer).abstains:
        return False
    asked = terms(q.question) - CHATTER
    old = terms(q.answer) - asked - CHATTER
    # A bare "Paris" claims "You live in Paris".
    in_full = written_out(f"{q.question.rstrip('?')} {q.answer}")
    if any(terms(text) & old and _denies(text, in_full) for text in said):
        return True
    if _ADDS.search(q.message) or old & terms(q.message) or not marks(q.message) - asked:
        return False
    # "I live in Montmartre" may only add to "Paris", so it takes a word of contrast.
    if not _takes_its_place(q, said[0], asked):
        return False
    if asked == _LIVE and _MOVED.match(said[0]):
        return True
    on_topic = frozenset() < asked <= read(said[0]).words("asserted")
    return on_topic and bool(_OWN_FACT.match(said[0]) and _CONTRAST.search(q.message))


def _takes_its_place(q: Corrects, said: str, asked: Words) -> bool:
    """Whether the new name is another answer. "I work with Tom now" names no other employer."""
    words, new = tokens(said), marks(q.message) - asked
    at = next((i for i, word in enumerate(words) if terms(word) & new), 0)
    links = _PREPOSITIONS.intersection(words[:at])
    usual = set(_WHERE.get(asked, ()))
    if links - usual - set(tokens(q.answer)) or (usual and words[at - 1] not in {*usual, "the"}):
        return False
    was = " ".join(word for word in tokens(q.answer) if terms(word) - asked - CHATTER)
    now = " ".join(takewhile(lambda word: terms(word) & new, words[at:]))
    return not (is_place(now) and may_overlap(was, now))
