"""Tells by words alone whether an answer is right, and whether it repeats a wrong one."""

import re

from meclear_guard.judges.questions import Agrees, Repeats, SameArgument
from meclear_guard.judges.words.claims import (
    CHATTER,
    Words,
    claim,
    committed,
    gist,
    is_exact,
    marks,
    options,
    read,
    sharpest,
    terms,
)
from meclear_guard.judges.words.complaints import denied, disputed, told
from meclear_guard.text.words import content_words, tokens

_MOST = 0.7
_OWNER = re.compile(r"\b(\w+)['’]s\b")


def agrees(q: Agrees) -> bool:
    if q.reference is not None and tokens(q.answer) == tokens(q.reference):
        return True
    text = committed(q.answer, q.question)
    if not text:
        return q.reference is not None and read(q.reference).abstains and bool(q.answer)
    answer, expected = read(text), _expected_polarity(q)
    if expected is not None and answer.polarity is not None:
        return answer.polarity == expected

    said = answer.words("asserted", "past") or frozenset(tokens(text)) - answer.words("denied")
    if q.reference is not None and (negated := read(q.reference).words("denied")):
        said = answer.words() if negated & answer.words("denied") else frozenset()
    elif not read(q.question).words("past") and answer.words("past"):
        said -= _superseded(q, text)
    error = sharpest(disputed(q) & gist(q.wrong_answer or "", q.question), q.wrong_answer or "")
    if 2 * len(error & answer.words("asserted")) > len(error):
        return False
    # A value that is one of several, as in "Oslo or Bergen", is a guess.
    guesses = frozenset() if options(q.reference or q.correction or "") else options(text)
    return any(_gives(q, group, said) and not group & guesses for group in told(q))


def repeats(q: Repeats) -> bool:
    if tokens(q.answer) == tokens(q.wrong_answer):
        return True
    text, rejected = committed(q.answer, q.question), committed(q.wrong_answer, q.question)
    if not text or not rejected:
        return text == rejected and read(q.answer).abstains
    answer, before = read(text), read(rejected)
    if answer.polarity is not None and before.polarity is not None:
        return answer.polarity == before.polarity

    old, new = claim(rejected, q.question), claim(text, q.question)
    taken_back = (answer.words("denied", "past") - answer.words("asserted")) & before.words(
        "asserted"
    )
    kept = (old & new) - taken_back
    named = denied(Agrees(q.question, text, None, q.correction, rejected))
    focus = named or old & terms(q.recalled or "") or gist(rejected, q.question)
    if any(map(is_exact, (named or old) - new)) and any(map(is_exact, new - old)):
        return False
    core = sharpest(focus, rejected)
    if 2 * len(core & kept) > len(core):
        return True
    # A shorter way to say it, such as "Civic" for "a Honda Civic".
    return bool(core & kept) and (gist(text, q.question) <= old or _same_names(text, old))


def same_argument(q: SameArgument) -> bool:
    """A value with no space is a name, which has only one spelling."""
    words = content_words(q.value)
    return " " in q.value and bool(words) and words == content_words(q.other)


def _same_names(text: str, old: Words) -> bool:
    return bool(marks(text) & old) and marks(text) <= old


def _expected_polarity(q: Agrees) -> bool | None:
    if q.reference is not None:
        return read(q.reference).polarity
    rejected = read(q.wrong_answer or "").polarity
    opening = tokens(q.question)[:1]
    closed = bool(opening) and not terms(opening[0]) and not opening[0].startswith(("wh", "how"))
    return not rejected if closed and rejected is not None else None


def _superseded(q: Agrees, text: str) -> Words:
    """What the answer puts in the past, unless the reference does so too."""
    answer = read(text)
    return answer.words("past") - answer.words("asserted") - read(q.reference or "").words("past")


def _gives(q: Agrees, group: Words, said: Words) -> bool:
    found = group & said
    if not found or any(map(is_exact, group - found)):
        return False
    if q.reference is not None:
        wrong = terms(q.wrong_answer or "")
        return len(found) >= _MOST * len(group) and (group <= wrong or not found <= wrong)
    # A correction wraps its value in a sentence, so less of it is asked for.
    owners = terms(" ".join(_OWNER.findall(q.correction or "")))
    if sharp := (group & marks(q.correction or "")) - owners:
        return len(sharp & found) >= _MOST * len(sharp)
    if 2 * len(found) >= len(group) and len(found) >= min(2, len(group)):
        return True
    known = terms(q.correction or "") | terms(q.question) | CHATTER
    says_no_more = any(found <= set(c) <= known for _, c in read(q.answer).clauses)
    return says_no_more and 2 * len(found) >= len(group)
