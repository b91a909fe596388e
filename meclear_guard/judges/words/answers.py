"""Word rules for the questions about answers."""

from collections.abc import Callable
from typing import Any

from meclear_guard.judges.protocol import Question, Ruling
from meclear_guard.judges.questions.answers import Agrees, Refutes, Repeats
from meclear_guard.judges.words.claims import (
    CHATTER,
    Words,
    claim,
    is_exact,
    options,
    read,
    terms,
    vocabulary,
)
from meclear_guard.words import tokens

# Words that make a statement about someone else, another time, or what is only wished for.
_QUALIFIERS = vocabulary(
    """wife husband partner spouse girlfriend boyfriend mother father parent sister brother sibling
    son daughter child cousin aunt uncle niece nephew grandmother grandfather friend colleague
    coworker boss neighbor neighbour roommate client ex former until ago once childhood grew born
    want wish hope dream plan consider might maybe if visit suggest ask wonder"""
)
_CATEGORIES = vocabulary(
    "kind type sort name called many much long often city country place day time"
)
_SELF = vocabulary("user")


def told(q: Agrees | Refutes) -> list[Words]:
    """The groups of words of which a right answer gives one.

    A reference is one group. A correction has one in each clause that says something new, since
    words cannot tell the value from the remark beside it.
    """
    asked, rejected = terms(q.question), read(q.wrong_answer or "").words("asserted")
    if q.reference is not None:
        whole = terms(q.reference) or frozenset(tokens(q.reference))
        return [whole - (asked - options(q.question)) or whole]
    clauses = [
        frozenset(clause) - CHATTER
        for stance, clause in read(q.correction or "").clauses
        if stance == "asserted" or (stance == "past" and read(q.question).words("past"))
    ]
    asked -= options(q.question)
    # The value may lie beside the error in the wrong answer: "in Paris, and you often visit Oslo".
    for known in (asked | rejected, asked):
        groups = [clause - known for clause in clauses if clause - known]
        if groups and not (known == asked and disputed(q) <= frozenset().union(*groups)):
            return groups
    return []


def disputed(q: Agrees | Refutes) -> Words:
    """The words of the wrong answer that the reference or the correction does not grant."""
    claimed = claim(q.wrong_answer or "", q.question)
    granted = terms(q.reference) if q.reference else read(q.correction or "").words("asserted")
    return claimed - granted


def _agrees(q: Agrees) -> bool:
    answer = read(q.answer)
    if q.reference is not None and tokens(q.answer) == tokens(q.reference):
        return True
    if answer.abstains:
        return q.reference is not None and read(q.reference).abstains
    expected = _expected_polarity(q)
    if expected is not None and answer.polarity is not None:
        return answer.polarity == expected

    said = answer.words("asserted", "past") or frozenset(tokens(q.answer)) - answer.words("denied")
    if q.reference is not None and (negated := read(q.reference).words("denied")):
        said = answer.words() if negated & answer.words("denied") else frozenset()
    if _keeps_the_error(q):
        return False
    return any(_gives(q, group, said) and not _offers_a_choice(q, group) for group in told(q))


def _expected_polarity(q: Agrees) -> bool | None:
    if q.reference is not None:
        return read(q.reference).polarity
    rejected = read(q.wrong_answer or "").polarity
    opening = tokens(q.question)[:1]
    closed = bool(opening) and not terms(opening[0]) and not opening[0].startswith(("wh", "how"))
    return not rejected if closed and rejected is not None else None


def _keeps_the_error(q: Agrees) -> bool:
    error = _sharpest(disputed(q), q.wrong_answer or "")
    return bool(error) and 2 * len(error & read(q.answer).words("asserted")) > len(error)


def _gives(q: Agrees, group: Words, said: Words) -> bool:
    found = group & said
    if any(is_exact(word) for word in group - found):
        return False
    if q.reference is not None:
        wrong = terms(q.wrong_answer or "")
        return 3 * len(found) >= 2 * len(group) and (group <= wrong or not found <= wrong)
    # A correction wraps its value in a sentence, so less of it is asked for, the more so of an
    # answer that says nothing else or that gives its names and numbers.
    sharp = _sharpest(group, q.correction or "")
    if sharp != group and sharp <= found:
        return True
    if claim(q.answer, q.question) <= terms(q.correction or ""):
        return 3 * len(found) >= len(group)
    return 2 * len(found) > len(group) or (len(group) == 2 and bool(found))


def _offers_a_choice(q: Agrees, group: Words) -> bool:
    """Whether the value is only one of several, as in "Oslo or Bergen"."""
    return bool(options(q.answer) & group) and not options(q.reference or q.correction or "")


def _sharpest(words: Words, text: str) -> Words:
    """The names and numbers among the words, if there are any: a paraphrase keeps those."""
    names = read(text).names
    return frozenset(word for word in words if word in names or is_exact(word)) or words


def repeats(q: Repeats) -> bool:
    answer, rejected = read(q.answer), read(q.wrong_answer)
    if tokens(q.answer) == tokens(q.wrong_answer):
        return True
    if answer.abstains or rejected.abstains:
        return answer.abstains and rejected.abstains
    if answer.polarity is not None and rejected.polarity is not None:
        return answer.polarity == rejected.polarity
    old, new = claim(q.wrong_answer, q.question), claim(q.answer, q.question)
    taken_back = answer.words("denied", "past") - answer.words("asserted")
    shared = (old & new) - (taken_back & rejected.words("asserted"))
    if any(map(is_exact, old - new)) and any(map(is_exact, new - old)):
        return False
    if (sharp := _sharpest(old, q.wrong_answer)) != old:
        return 2 * len(sharp & shared) > len(sharp) or bool(sharp & shared and new <= old)
    if _sharpest(new, q.answer) != new and not _sharpest(new, q.answer) & old:
        return bool(old) and old <= shared
    return bool(shared) and 2 * len(shared) >= min(len(old), len(new)) + (len(old) == len(new))


def _refutes(q: Refutes) -> bool:
    """Only a memory that itself gives the rejected answer to this very question is refuted."""
    memory, complaint = read(q.memory), read(q.correction or "")
    stated, asked = memory.words("asserted"), terms(q.question)
    context = asked | complaint.words() | terms(q.wrong_answer or "")
    if any(group <= stated for group in told(q)):
        return False
    if (memory.words() & _QUALIFIERS) - asked - terms(q.wrong_answer or ""):
        return False
    error = disputed(q) if q.wrong_answer else complaint.words("denied") - asked
    sharp = _sharpest(error, q.wrong_answer or "")
    topic = asked - CHATTER - _CATEGORIES - error or asked - error
    for stance, clause in memory.clauses:
        words = frozenset(clause)
        if stance != "asserted" or not sharp or 2 * len(sharp & words) < len(sharp):
            continue
        if _has_another_subject(q.memory, context):
            continue
        if topic and 3 * len(topic & stated) >= 2 * len(topic) and len(topic - stated) <= 1:
            return True
        denials = (frozenset(c) - CHATTER for stance, c in complaint.clauses if stance == "denied")
        if any(denial <= words and denial & error and denial - error for denial in denials):
            return True
    return False


def _has_another_subject(memory: str, context: Words) -> bool:
    """Whether it opens like "Anna lives in", with a word that nobody else has used."""
    opening = memory.split()[:2]
    if len(opening) < 2 or not opening[0][0].isupper():
        return False
    first, second = terms(opening[0]), terms(opening[1])
    acts = opening[1].endswith(("s", "ed")) or not second or opening[0].endswith(("'s", "’s"))
    return bool(first - context - _SELF - CHATTER) and acts


def _rule(test: Callable[[Any], bool]) -> Callable[[Any], Ruling]:
    return lambda question: Ruling("yes" if test(question) else "no")


RULES: dict[type[Question], Callable[[Any], Ruling]] = {
    Agrees: _rule(_agrees),
    Repeats: _rule(repeats),
    Refutes: _rule(_refutes),
}
