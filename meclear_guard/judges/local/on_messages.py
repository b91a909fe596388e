"""Local models' rulings on the questions about messages."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from meclear_guard.judges.local.inference import Infer, with_inference
from meclear_guard.judges.protocol import Question, Ruling, Verdict
from meclear_guard.judges.questions import Corrects, Restates
from meclear_guard.judges.words import by_words, cues
from meclear_guard.judges.words.claims import CHATTER, is_exact, read, terms
from meclear_guard.judges.words.correcting import TRIMMINGS, asserted, own_clauses, statements
from meclear_guard.judges.words.premises import as_the_user, part_with, parts, statement
from meclear_guard.judges.words.restating import disowns, qualifies, tells_of_the_past
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local.language import is_english
from meclear_guard.text.sentences import sentences

_SURELY = 0.95
_LIKELY = 0.5
_ENTAILS = 0.9
_OBJECTS = re.compile(r"^\W*(?:no|nah|nope)\b|, not\b|\bactually\b", re.IGNORECASE)
_SELF = terms("user")
_CLAUSES = 2
_SENTENCES = 3


def corrects(q: Corrects, infer: Infer) -> Verdict:
    """Where words are unsure, a correction is a statement that contradicts the answer."""
    if (ruling := by_words(q)) != "unsure":
        return "yes" if ruling == "yes" else "no"
    claims = [
        part
        for sentence in asserted(q.answer)
        for part in parts(sentence)
        if terms(part) - CHATTER and " would be a" not in part
    ]
    asked = terms(q.question)
    for said in statements(own_clauses(q.message))[: _CLAUSES if claims else 0]:
        claim = max(claims, key=lambda c: (len(terms(c) & terms(said)), len(terms(c) & asked)))
        if _contradicts(said, claim, q, infer):
            return "yes"
    return "no"


def _contradicts(said: str, claim: str, q: Corrects, infer: Infer) -> bool:
    words, claimed, asked = terms(said), terms(claim), terms(q.question)
    offered = terms(" ".join(one.text for one in sentences(q.answer) if one.asks))
    objects = bool(_OBJECTS.search(q.message))
    if not words or (cues.ONE_OCCASION.search(said) and not cues.ONE_OCCASION.search(claim)):
        return False
    if is_english(said) and len(words & offered) > len(words & (claimed | asked)):
        return False
    if cues.CHANGE.search(said) and (words - TRIMMINGS) & (claimed | asked):
        return True  # The model sees no contradiction in a change.
    if all(map(is_exact, words)) and any(map(is_exact, claimed)) and (objects or not offered):
        return bool(words - claimed)  # The model takes one number for another.

    old, new = statement(q.question, claim), _in_full(q.question, said, q.message)
    forward = infer(old, new).contradicts
    denied = read(said).words("denied") - TRIMMINGS
    if is_english(said) and denied - claimed - asked and not denied & (claimed - asked):
        # The model finds a contradiction in most negations, but seldom from both sides.
        return forward > _SURELY and infer(new, old).contradicts > _SURELY
    if forward > _SURELY or (forward > _LIKELY and objects and not offered):
        return True
    return forward > _LIKELY and infer(new, old).contradicts > _LIKELY


def _in_full(question: str, said: str, message: str) -> str:
    """A clause as a sentence, with its capitals back: the model knows names by them."""
    written = {word.lower(): word for word in re.findall(r"\w+", message)} | {"i": "I"}
    said = re.sub(r"\w+", lambda word: written.get(word[0], word[0]), said)
    is_a_value = len(said.split()) < 3 or said.lower().startswith(("it is ", "it was "))
    return statement(question, said) if is_a_value else f"{said}."


def restates(q: Restates, infer: Infer) -> Verdict:
    if by_words(q) == "yes":
        return "yes"
    if disowns(q.fact, q.text):
        return "no"
    words = terms(q.fact)
    said = [one.text for one in sentences(q.text) if not one.asks]
    said.sort(key=lambda sentence: -len(terms(sentence) & words))
    for sentence in said[:_SENTENCES]:
        passage = part_with(words, sentence)
        if (
            qualifies(q.fact, passage)
            or (tells_of_the_past(passage) and not tells_of_the_past(q.fact))
            or _has_other_numbers(q.fact, sentence)
            or _has_a_longer_subject(q.fact, sentence)
        ):
            continue
        pair = f"{sentence}.", q.fact
        if all(map(is_english, pair)):
            if not (words - _SELF) & terms(sentence):
                continue
            pair = first_person(as_the_user(pair[0])), first_person(as_the_user(q.fact))
        if infer(*pair).entails > _ENTAILS:
            return "yes"
    return "no"


def _has_other_numbers(fact: str, sentence: str) -> bool:
    lacks_one = any(word.isdecimal() for word in terms(fact) - terms(sentence))
    return lacks_one and any(map(is_exact, terms(sentence) - terms(fact)))


def _has_a_longer_subject(fact: str, sentence: str) -> bool:
    """As "the birthday party is" has, against "the birthday is"."""
    subjects = re.findall(r"(\w+) (?:is|are) ", fact.lower())
    longer = re.findall(r"(\w+) \w+ (?:is|are) ", sentence.lower())
    return bool(set(subjects) & set(longer) - {"user"})


RULES: dict[type[Question], Callable[[Sequence[Any]], Sequence[Ruling]]] = {
    Corrects: with_inference(corrects),
    Restates: with_inference(restates),
}
