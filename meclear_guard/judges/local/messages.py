"""Local models' rulings on the questions about messages."""

from collections.abc import Callable, Sequence
from typing import Any

from meclear_guard.judges.local.inference import Answer, Infer, by_words, with_inference
from meclear_guard.judges.local.wording import as_the_user, part_with, statement
from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.questions.messages import Corrects, Restates
from meclear_guard.judges.words.claims import is_exact, terms
from meclear_guard.judges.words.messages import asserted, statements
from meclear_guard.judges.words.restating import disowns, qualifies, tells_of_the_past
from meclear_guard.judges.words.utterance import own_clauses, sentences
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local.language import is_english

_CONTRADICTS = 0.6
_ENTAILS = 0.9
_CLAUSES = 2
_SENTENCES = 3


def corrects(q: Corrects, infer: Infer) -> Answer:
    """Where words are unsure, a correction is a statement that contradicts the answer."""
    if (ruling := by_words(q)) != "unsure":
        return "yes" if ruling == "yes" else "no"
    claims = asserted(q.answer)
    for said in statements(own_clauses(q.message))[:_CLAUSES]:
        claim = max(claims, key=lambda claim: len(terms(claim) & terms(f"{said} {q.question}")))
        if (
            infer(statement(q.question, claim), _in_full(q.question, said)).contradicts
            > _CONTRADICTS
        ):
            return "yes"
    return "no"


def _in_full(question: str, said: str) -> str:
    return statement(question, said) if len(said.split()) < 3 else f"{said.capitalize()}."


def restates(q: Restates, infer: Infer) -> Answer:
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
        ):
            continue
        pair = f"{sentence}.", q.fact
        if all(map(is_english, pair)):
            pair = first_person(as_the_user(pair[0])), first_person(as_the_user(q.fact))
        if infer(*pair).entails > _ENTAILS:
            return "yes"
    return "no"


def _has_other_numbers(fact: str, sentence: str) -> bool:
    lacks_one = any(word.isdecimal() for word in terms(fact) - terms(sentence))
    return lacks_one and any(map(is_exact, terms(sentence) - terms(fact)))


RULES: dict[type[Question], Callable[[Sequence[Any]], Sequence[Ruling]]] = {
    Corrects: with_inference(corrects),
    Restates: with_inference(restates),
}
