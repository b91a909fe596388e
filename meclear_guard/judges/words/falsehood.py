"""Tells by words alone that a memory is false, in the plain cases and in no other.

A yes takes a memory out of use everywhere, while a no only hides it from one question. So every
doubt is a no: another subject, another time, another occasion, or a matter with many answers.
"""

import re
from dataclasses import replace
from itertools import islice

from meclear_guard.judges.questions import Refutes
from meclear_guard.judges.words.claims import (
    CHATTER,
    Words,
    gist,
    is_exact,
    marks,
    read,
    sharpest,
    terms,
    vocabulary,
)
from meclear_guard.judges.words.complaints import CHANGES, denied, disputed, told
from meclear_guard.judges.words.voice import plainly
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import tokens

# They make a statement one about someone else, another time, or what is only wished for.
_QUALIFIERS = vocabulary(
    """wife husband partner spouse girlfriend boyfriend mother father parent sister brother sibling
    son daughter child cousin aunt uncle niece nephew grandmother grandfather friend colleague
    coworker boss neighbor neighbour roommate client ex former until ago once childhood grew born
    want wish hope dream plan consider might maybe if visit suggest ask wonder sometimes
    occasionally during summer winter weekend holiday vacation temporarily part pretend joke"""
)
_CATEGORIES = vocabulary("kind type sort name call many much long old often city town country time")
_NEUTRAL = vocabulary(
    """user assistant human ai summary profile fact update current now still always actually really
    definitely"""
)
_TASTES = vocabulary("love enjoy hobby interest hate dislike fan allergic allergy speak")
_UNIQUE = vocabulary("name call favorite prefer main current")

_PRESENT = re.compile(
    r"\b(?:(?:do|does|is|are|can|should)(?:n['’]?t)?|am|longer)\b|\w['’](?:m|re)\b|\b(?:wh\w+|s?he)['’]s\b",
    re.I,
)
_MOST_DENIALS = 8
# These name other people and dates, yet leave the statement as true or false as it was.
_COMPANY = re.compile(
    r" with (?:my|his|her|their|a) \w+(?: and \w+(?: \w+)?)?(?=\s?(?:[.;]|$))"
    r"| since (?:\w+ )?\d{4}\b|(?<=day) at \d[\d:]* ?[ap]m\b",
    re.I,
)
_NEXT_STATEMENT = re.compile(r";(?=\s+[A-Z])")
_YEAR = re.compile(r"(?:19|20)\d\d")
_THIRD_PERSON = re.compile(r"\b(?:s?he|they|it)\b|^\W*(?:his|her|their)\b", re.I)
_KIND = re.compile(r"\b(?:what|which) (\w+)", re.I)
_ONE_ANSWER = re.compile(
    r"\b(?:where|when|how (?:many|much|long|old|often)|wh(?:at|o|ich)(?: is|['’]s))\b", re.I
)
_REJECTS = re.compile(r"\W*(?:no|nope|nah|wrong|incorrect|that(?:['’]s| is) (?:wrong|not))\b", re.I)
ADDS_OR_REDIRECTS = re.compile(
    r"\b(?:also|too|as well|both|forgot|missed|meant?|ask(?:ed|ing)|talking about|other|not me"
    r"|not (?:just|only)|that(?:['’]s| is| was) (?:my(?! old)|our|his|her|where|when|what))\b",
    re.I,
)
_ONLY_A_VALUE = re.compile(
    r"\W*(?:no\w*\W+)?(?:it(?:['’]?s| is) )?\w[\w@.-]*(?: \w+)?(?:\W+actually)?\W*",
    re.I,
)
_YES_OR_NO_QUESTION = re.compile(r"\W*(?:am i|are we|do (?:i|we)|is my|does my)\b", re.I)
# A change, or a bare denial. "No, I never eat meat" and "No! I just ate one" may agree with a yes.
_SAYS_WHAT_HOLDS = re.compile(
    r"\W*\w+\W+(?!.*\b(?:say|tell|share|sure|know|want|need)\b)"
    r"(?:(?:i|we|not)\b.*\b(?:now|any ?more|no longer|these days|stopped|quit)\b"
    r"|(?:i|we)(?:['’]m| am|['’]re| are| do)(?: not|n['’]?t)\W*$)",
    re.I,
)
_NEIGHBOURS = re.compile(r"(?=(?:^|\b(\w+)\W+(?:the |an? )?)(\w+)(['’]s\b| is an? |))")
_WHERE_I = re.compile(r"(?:where|wh\w+ \w+) do i (live|work|study)(?: in| at| for)?\W*", re.I)
# How a repair stores the user's correction.
_STORED = re.compile(r'Asked "(.+?)", the user said: (.+)', re.S)
# Before a value, they change its part: to work with Acme is not to work there.
_RELATIONS = frozenset({"with", "about", "from", "by", "on", "to"})
_DENIED_STATEMENT = re.compile(
    r"\b(?:i|we|s?he|they)(?:['’]?(?:m|ve|re|s)| am| are| is| was| were| do| does| did| have| has)?"
    r"(?:n['’]?t| not| never| no longer)\b((?:(?!\b(?:but|and|i)\b)[^.,;!?])+)",
    re.I,
)


def refutes(q: Refutes) -> bool:
    if stored := _STORED.fullmatch(q.memory):
        return _overrules(q, *stored.groups())
    plain = Refutes(
        plainly(q.question),
        plainly(q.memory),
        q.reference,
        q.correction and plainly(q.correction),
        q.wrong_answer and plainly(q.wrong_answer),
    )
    readings = (
        replace(one, memory=memory)
        for one in (q, plain)
        for memory in (one.memory, _COMPANY.sub("", one.memory))
    )
    return any(map(_contradicts, dict.fromkeys(readings)))


def _overrules(q: Refutes, question: str, earlier: str) -> bool:
    """Whether an earlier correction, to the same question, gave what is now rejected."""
    error, given = _error(q), read(earlier).words("asserted")
    return (
        terms(question) - CHATTER == terms(q.question) - CHATTER
        and frozenset() < error <= given
        and not any(group <= given for group in told(q))
        and _excludes(q, error)
    )


def _error(q: Refutes) -> Words:
    wrong = q.wrong_answer or ""
    return sharpest(denied(q) or disputed(q) & gist(wrong, q.question), wrong)


def _contradicts(q: Refutes) -> bool:
    memory, wrong = read(q.memory), q.wrong_answer or ""
    stated = memory.words("asserted")
    if (memory.words() & _QUALIFIERS) - terms(q.question) - terms(wrong) or "?" in q.memory:
        return False
    if any(group <= stated for group in told(q)):
        return False
    for match in islice(_DENIED_STATEMENT.finditer(q.correction or ""), _MOST_DENIALS):
        denial = terms(match[1]) - (CHATTER - vocabulary("like")) - vocabulary("more longer")
        if denial & (disputed(q) or denial) and _states(q, denial, match[0]):
            return True
    if _YES_OR_NO_QUESTION.match(q.question) and read(wrong).polarity:
        return _takes_back_a_yes(q)
    error = _error(q)
    topic = terms(q.question) - CHATTER - _CATEGORIES - error or terms(q.question) - error
    if error <= read(wrong).names and any(g & read(q.correction or "").names for g in told(q)):
        # One name is set against another, so "Drives a Kia" need not say "car".
        topic = topic - terms(" ".join(_KIND.findall(q.question))) or topic
    return bool(error and topic) and _excludes(q, error) and _states(q, topic | error, q.question)


def _takes_back_a_yes(q: Refutes) -> bool:
    """As "No, I eat meat now" does after "Am I vegetarian?". Nothing may say more than that."""
    said, matter = q.correction or q.reference or "", terms(q.question) - _NEUTRAL
    return (
        read(said).polarity is False
        and not ADDS_OR_REDIRECTS.search(said)
        and bool(matter and (q.reference or _SAYS_WHAT_HOLDS.match(said)))
        and not matter & read(said).words("asserted")
        and terms(q.wrong_answer or "") - CHATTER <= matter
        and terms(q.memory) - _NEUTRAL == matter
        and not _RELATIONS.intersection(tokens(q.memory)).difference(tokens(q.question))
        and _states(q, matter, q.question)
    )


def _states(q: Refutes, matter: Words, source: str) -> bool:
    """Whether the memory asserts `matter` of the same subject, time and occasion as `source`."""
    known = matter | terms(q.question) | terms(q.wrong_answer or "") | _NEUTRAL | _CATEGORIES
    for sentence in (one.text for one in sentences(q.memory, _NEXT_STATEMENT)):
        words = [w for stance, c in read(sentence).clauses if stance == "asserted" for w in c]
        if not matter <= set(words) or _looks_back(sentence, matter, source):
            continue
        # Other words may only follow: before, they would give it another subject or verb.
        end = max(map(words.index, matter)) + 1
        rest = frozenset(words[end:]) - known
        if (
            set(words[:end]) - known
            or _another_occasion(matter, rest)
            or (rest and len(matter) == 1)
        ):
            continue
        # "Italian cooking" is not Italian.
        pairs = re.findall(r"(\w+)[ -](?=(\w+))", sentence)
        if any(terms(one) & matter and terms(next_one) & rest for one, next_one in pairs):
            continue
        if _same_person(q, sentence) and not _in_another_part(q, sentence, matter):
            return True
    return False


def _in_another_part(q: Refutes, sentence: str, matter: Words) -> bool:
    """Whether the same words are put together to say something else."""
    source = f"{q.question} {q.wrong_answer or ''}"
    value, said = matter - terms(q.question), set(tokens(source))
    for before, word, after in _NEIGHBOURS.findall(sentence):
        if not terms(word) & value:
            continue
        # A date takes its preposition from its form.
        if before.lower() in _RELATIONS - said and not any(map(is_exact, value)):
            return True
        # "Tom's manager" and "Tom is a manager" do not say that Tom is mine.
        if re.match(r"['’]s\b| is an? ", after) and f"{word}{after}" not in source:
            return True
    # "Two children in school" may be two of three.
    return "many" in said and bool(re.search(r"\w (?:in|at|who|that|from) ", sentence))


def _another_occasion(matter: Words, rest: Words) -> bool:
    """Whether the rest has a date, or a number where numbers are the matter."""
    dates = (word for word in rest if word.isalpha() or _YEAR.fullmatch(word))
    return any(map(is_exact, rest if any(map(is_exact, matter)) else dates))


def _same_person(q: Refutes, sentence: str) -> bool:
    """A question about "me" is not settled by what is said of a "she", or of someone named."""
    if not {"i", "my", "me"} & set(tokens(q.question)):
        return True
    opening = tokens(sentence)[:1]
    named = terms(" ".join(opening)) & (read(q.wrong_answer or "").names - disputed(q))
    return not named and not _THIRD_PERSON.search(sentence)


def _looks_back(sentence: str, matter: Words, source: str) -> bool:
    """Whether the sentence tells of another time, where `source` is about the present."""
    forms = set(tokens(sentence)) - set(tokens(source))
    changed = [(form, term) for form in forms for term in terms(form) & matter]
    return bool(_PRESENT.search(source)) and (
        bool(forms & {"was", "were", "had", "will", "would"})
        or any(_is_past(form, term) for form, term in changed)
    )


def _is_past(form: str, term: str) -> bool:
    irregular = not (form.startswith(term[:3]) or form.endswith("s") or is_exact(term))
    return irregular or form.endswith("ed")


def _excludes(q: Refutes, error: Words) -> bool:
    """Whether the complaint rules the error out, and does not just ask for something else."""
    correction, asked = q.correction or "", terms(q.question)
    if ADDS_OR_REDIRECTS.search(correction):
        return False
    if denied(q) or _has_left(q):
        return True
    if not _PRESENT.search(q.question) or not _offers_a_rival(q, error):
        return False
    if (asked & _TASTES or "like" in tokens(q.question)) and not asked & _UNIQUE:
        return False
    return bool(
        _ONE_ANSWER.search(q.question) or _REJECTS.match(correction) or terms(correction) & CHANGES
    )


def _has_left(q: Refutes) -> bool:
    """As "I moved" and "I don't work there anymore" say, without naming either place."""
    if not (place := _WHERE_I.fullmatch(q.question)):
        return False
    left = r"(?:^|[.,;!] |\b(?:i|we) )(?:do ?n['’o]{0,2}t|no longer)"
    left += rf" {place[1]} there(?: any ?more| now)?"
    left += r"|i(?:['’]ve| have)? moved(?: away| out)?" * (place[1].lower() == "live")
    return bool(re.search(rf"(?:{left})\s*(?:[.,;!]|$)", q.correction or "", re.I))


def _offers_a_rival(q: Refutes, error: Words) -> bool:
    """Whether the complaint gives another value, and is not a remark such as "that's private"."""
    groups, correction = told(q), q.correction or ""
    if q.reference is not None or not groups:
        return bool(groups)
    news = frozenset().union(*groups)
    if any(map(is_exact, error)):
        return any(map(is_exact, news)) or "may" in news & read(correction).names
    on_topic = read(correction).words("asserted") & ((terms(q.question) - CHATTER) | CHANGES)
    return bool(news & marks(correction) or on_topic or _ONLY_A_VALUE.fullmatch(correction))
