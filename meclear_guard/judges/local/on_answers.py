"""Local models' rulings on the questions about answers.

Words decide first. The entailment model then adds the yeses that other wording hides from them.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from meclear_guard.judges.local.inference import Infer, with_inference
from meclear_guard.judges.protocol import Question, Ruling, Verdict
from meclear_guard.judges.questions import Agrees, Refutes, Repeats
from meclear_guard.judges.words import by_words
from meclear_guard.judges.words.claims import claim, gist, is_exact, options, read, terms
from meclear_guard.judges.words.complaints import denied, told
from meclear_guard.judges.words.premises import part_with, spans_of, statement
from meclear_guard.judges.words.restating import qualifies, tells_of_the_past
from meclear_guard.judges.words.voice import first_person
from meclear_guard.local.language import is_english

_SAME = 0.98
_STATES = 0.95
_ON_THE_MATTER = 0.3
_CLASHES = 0.5
_VALUES = 2
_REWORDED = 2  # words
# The model holds that "I enjoy chess" contradicts "I enjoy hiking".
_MANY_ANSWERS = re.compile(
    r"^(?!.*\b(?:favou?rite|most|best|main|did)\b)"
    r".*\b(?:likes?|loves?|enjoys?|hates?|hobbies|interest\w*|one of|any\w*)\b",
    re.IGNORECASE | re.DOTALL,
)
_REDIRECTS = re.compile(
    r"\b(?:also|too|as well|both|forgot to mention|missed|meant?|ask(?:ed|ing)|talking about"
    r"|not (?:just|only))\b",
    re.IGNORECASE,
)


def agrees(q: Agrees, infer: Infer) -> Verdict:
    if by_words(q) == "yes":
        return "yes"
    if q.wrong_answer and by_words(Repeats(q.question, q.answer, q.wrong_answer)) == "yes":
        return "no"
    same = (_gives(q.question, q.answer, value, infer) for value in _right_values(q))
    return "yes" if any(same) else "no"


def repeats(q: Repeats, infer: Infer) -> Verdict:
    if by_words(q) == "yes":
        return "yes"
    complaint = Agrees(q.question, q.answer, None, q.correction, q.wrong_answer)
    rejected = _rejected(complaint)
    return "yes" if _gives(q.question, q.answer, rejected, infer) else "no"


def refutes(q: Refutes, infer: Infer) -> Verdict:
    """A memory is false if it states the rejected answer itself, and the truth excludes it.

    A true memory that was misread fails the first test. One that gives a second good answer, as
    to "What do I like?", fails the other.
    """
    if by_words(q) == "yes":
        return "yes"
    if not q.wrong_answer or _REDIRECTS.search(q.correction or ""):
        return "no"
    if _MANY_ANSWERS.search(q.question) and not denied(q):
        return "no"
    memory, rejected = first_person(q.memory), statement(q.question, _rejected(q))
    context = f"{q.question} {q.wrong_answer}"
    passage = part_with(gist(q.wrong_answer, q.question), memory)
    in_the_past = any(map(tells_of_the_past, (q.question, rejected)))
    if (
        qualifies(context, passage)
        or (tells_of_the_past(passage) and not in_the_past)
        or infer(memory, rejected).entails < _STATES
    ):
        return "no"
    # "You went to Bali" leaves out that the question was about the honeymoon.
    values = spans_of(denied(q) or gist(q.wrong_answer, q.question), q.wrong_answer)
    if values and terms(q.question) - terms(rejected) - terms(memory) and q.question.endswith("?"):
        in_full = statement(q.question, values[0])
        if infer(memory, in_full).entails < _ON_THE_MATTER:
            return "no"
    truths = [statement(q.question, value) for value in _right_values(q)]
    truths += [q.correction] if q.correction else []
    clash = any(infer(memory, truth).contradicts > _CLASHES for truth in truths)
    return "yes" if clash else "no"


def _gives(question: str, answer: str, value: str, infer: Infer) -> bool:
    """Whether `answer` is at least as specific as `value`, and no other."""
    if read(answer).abstains or read(value).abstains or options(answer) - options(value):
        return False
    # The model takes one date for another, and a loose summary for a whole description.
    missing = claim(value, question) - terms(answer)
    if any(map(is_exact, missing)) or (len(missing) > _REWORDED and is_english(answer)):
        return False
    return infer(statement(question, answer), statement(question, value)).entails > _SAME


def _right_values(q: Agrees | Refutes) -> list[str]:
    if q.reference is not None:
        return [q.reference]
    return spans_of(frozenset().union(*told(q)), q.correction or "")[:_VALUES]


def _rejected(q: Agrees | Refutes) -> str:
    """The part of the wrong answer that the complaint is about."""
    wrong = q.wrong_answer or ""
    return part_with(denied(q) or gist(wrong, q.question), wrong)


RULES: dict[type[Question], Callable[[Sequence[Any]], Sequence[Ruling]]] = {
    Agrees: with_inference(agrees),
    Repeats: with_inference(repeats),
    Refutes: with_inference(refutes),
}
