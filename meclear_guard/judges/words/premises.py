"""Rewords questions and answers as the plain statements that entailment models know.

The rules are English. Other text passes through, with a question put before its answer.
"""

import re

from meclear_guard.judges.words.claims import CHATTER, Words, terms
from meclear_guard.text.sentences import clauses, sentences

_AUXILIARY = "is|are|was|were|am|do|does|did|has|have|had|will|would|can|could|should|might"
_WH_QUESTION = re.compile(
    r"(?P<lead>.*?)\b(?P<wh>what|which|whom?|whose|where|when|why|how)\b(?P<noun>.*?)"
    rf"(?:\b(?P<verb>{_AUXILIARY})\b(?P<rest>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_LINKS = {"where": "in", "why": "because of"}
_USERS_VOICE = {
    "you are": "I am", "you're": "I am", "you were": "I was", "you've": "I have",
    "tu": "mi", "tus": "mis", "dein": "mein", "deine": "meine", "votre": "mon", "你": "我",
    "you'd": "I would", "you'll": "I will", "yours": "mine", "your": "my", "you": "I",
}  # fmt: skip
_YOU = re.compile(rf"你|\b(?:{'|'.join(_USERS_VOICE)})\b", re.IGNORECASE)
_BREAK = re.compile(r";|\s[-–—]\s")
_LEAD_IN = re.compile(
    r"^(?:.*\b(?:answer|bet|guess) (?:is|was|seems to be|would be)|i(?:'d| would) say"
    r"|(?:.*\bi (?:think|believe|can tell) )?(?:it|that)(?:'s| is| was| would be)) ",
    re.IGNORECASE,
)
_CONNECTIVE = re.compile(
    r"^(?:since|because|as|given that|so|and|but) (?=you|(?-i:[A-Z]))", re.IGNORECASE
)
_POINTS_BACK = re.compile(r"\b(?:it|there|them)\b", re.IGNORECASE)
_FINITE = re.compile(r"^(?:(?!\b(?:that|wh\w+)\b).)*\w (?:is|are|was|were|has|have) ")
_MAX_CHARACTERS = 600


def as_the_user(answer: str) -> str:
    """What the assistant said of "you", said by the user."""
    return _YOU.sub(lambda found: _USERS_VOICE[found[0].lower()], answer.replace("’", "'"))


def plain(answer: str) -> str:
    """An answer without its greetings, hedges and questions."""
    parts = _clauses(answer[:_MAX_CHARACTERS].replace("’", "'"))
    kept = [part for part in parts if terms(part) - CHATTER and not part.endswith(("?", "？"))]
    return _LEAD_IN.sub("", " ".join(kept) or answer[:_MAX_CHARACTERS]).strip(" .,!;:")


def parts(sentence: str) -> list[str]:
    """The sentence's clauses, if each can stand alone, or else the sentence."""
    clauses = [_CONNECTIVE.sub("", part).rstrip(",;:") for part in _clauses(sentence)]
    return clauses if all(len(clause.split()) > 2 for clause in clauses) else [sentence]


def part_with(words: Words, text: str) -> str:
    """The first of the clauses that have most of the words, or all of `text` if none has any."""
    best = max(_clauses(text[:_MAX_CHARACTERS]), key=lambda part: len(terms(part) & words))
    # A bare value needs the clauses around it.
    return _CONNECTIVE.sub("", best) if terms(best) & words and len(best.split()) > 2 else text


def spans_of(words: Words, text: str) -> list[str]:
    """In each sentence, the phrase from the first of the words to the last, as it is written."""
    spans = []
    for sentence in sentences(text[:_MAX_CHARACTERS], _BREAK):
        written = sentence.text.split()
        if places := [place for place, word in enumerate(written) if terms(word) & words]:
            end = places[-1] + 1
            if written[end - 1][-1].isalnum() and terms(" ".join(written[end : end + 1])) - CHATTER:
                end += 1  # The noun of "creative writing" may be one of the question's words.
            spans.append(" ".join(written[places[0] : end]).strip(".,;!?"))
    return spans


def statement(question: str, answer: str) -> str:
    """One sentence that says that `answer` answers `question`."""
    question, value = question.strip()[-_MAX_CHARACTERS:].replace("’", "'"), plain(answer)
    asked = terms(question)
    echoes = 2 * len(asked & terms(value)) > len(asked) > 1
    if echoes or _YOU.search(value) or _FINITE.search(value):
        return f"{question if _POINTS_BACK.search(value) else ''} {as_the_user(value)}.".strip()
    parts = _WH_QUESTION.fullmatch(re.sub(r"(?i)\b(wh\w+)'s\b", r"\1 is", question).rstrip("?"))
    if not parts:
        return f"{question} {value}." if question.endswith(("?", "？")) else f"{value}."
    lead, wh, noun = parts["lead"].strip(), parts["wh"].lower(), parts["noun"].strip()
    verb, rest = (parts["verb"] or "").lower(), (parts["rest"] or "").strip()
    subject, _, predicate = rest.partition(" ")
    keeps_verb = subject.istitle() and subject.isalpha() and verb not in ("do", "does", "did")
    clause = f"{subject} {verb} {predicate}" if keeps_verb else rest
    if not verb:
        words = [lead, value, noun] if wh == "who" else [lead, "the", noun, "is", value]
    elif noun and wh in ("what", "which"):
        words = [lead, "the", noun, clause, "is", value]
    elif verb in ("is", "are", "was", "were") and not noun and not keeps_verb:
        words = [lead, rest, verb, _LINKS.get(wh, ""), value]
    else:
        words = [lead, clause, _LINKS.get(wh, ""), value]
    text = " ".join(filter(None, words))
    return f"{text[:1].upper()}{text[1:]}."


def _clauses(text: str) -> list[str]:
    """Each with its mark, since the models read punctuation. A text with none is its own."""
    return [one.text + one.mark.strip("-–—") for one in clauses(text)] or [text]
