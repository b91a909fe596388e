"""Splits a memory into the claims that can be cut alone. Only English is split within sentences."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from meclear_guard.judges.questions import LONGEST_FACT
from meclear_guard.judges.words.facts import COMMON_VERB
from meclear_guard.judges.words.voice import VERB
from meclear_guard.text.cuts import parts
from meclear_guard.text.fields import Field, fields

_ADVERBS = r"(?:(?:\w+ly|also|now|still|never|always|often|only|just|no longer) )*"
_AUXILIARY = r"(?:am|is|are|was|were|has|have|had|do|does|did|can|will|must|should)(?:n['’]t|not)?"
_FINITE = rf"(?:{_AUXILIARY}|{VERB})\b(?!['’])"
_PRONOUN = r"(?:I|[Ww]e|[Ss]?[Hh]e|[Tt]hey|[Ii]t)\b"
_OWNER = r"(?:[Tt]he|[Mm]y|[Oo]ur|[Hh]is|[Hh]er|[Tt]heir|[Ii]ts|\w+['’]s)"
_PREPOSITION = r"(?:to|in|at|on|for|with|of|about|from|by)"
_SUBJECT = re.compile(
    rf"(?:{_PRONOUN}|(?:\S+ ){{0,5}}?\S+?(?= {_ADVERBS}{_AUXILIARY}\b)(?<!\band)"
    rf"|(?:{_OWNER} )*+\S+(?: \S+){{0,3}}?(?= {_ADVERBS}(?![A-Z]){_FINITE}))"
)
_ATTRIBUTE = re.compile(r"[Tt]he (?:[\w-]+ ){1,4}of .+?(?= (?:is|are|was|were) )")
_SHORT_SUBJECT = re.compile(rf"(?:[Tt]he )?[\w-]+(?= {_ADVERBS}(?![A-Z]){_FINITE} )")
_OWN_CLAUSE = re.compile(
    rf"{_PRONOUN}['’ ]\w|(?:{_OWNER} (?:[\w-]+ ){{1,3}}?|(?:[A-Z]\w+ ){{1,2}}|user )"
    rf"{_ADVERBS}(?![A-Z]){_FINITE} |(?:[\w-]+ ){{1,3}}(?:is|are) |[\w ]{{1,30}}: "
)
# "And peanuts" ends a list, while "and keeps bees" goes on.
_PREDICATE = re.compile(
    rf"{_ADVERBS}(?![A-Z])(?:{_AUXILIARY}\b"
    rf"|{_FINITE} (?!(?:and|or|of|who|that|which|{_AUXILIARY})\b)\S)"
)
# "James lives" and "Parents are" open with a noun that looks like a verb.
_NAME_FIRST = re.compile(rf"(?!(?:{COMMON_VERB}|{_AUXILIARY}) )\w+ {_ADVERBS}{_FINITE} ")
_PLAIN_VERB = re.compile(rf"{_ADVERBS}[a-z]+ (?:{_PREPOSITION}|an?|the|my|our) ")
_JOINT = re.compile(r"[,;]? (?:and|but|while|whereas|so|because|although) |[,;] ")
# "Is a nurse who lives in Leeds" and "is a vegan with a nut allergy" each make two claims.
_ROLE_AND_MORE = re.compile(
    r" (?P<role>(?:is|am) an? (?:[\w-]+ ){1,4}?)"
    r"(?:(?P<who>who )|(?P<has>with )(?=an? )|(?=(?:living|based|working) (?:in|at|for) ))"
)
_ADJECTIVE = re.compile(r"[a-z]+(?:ic|[ae]nt|ive|ing|fraid|fond) (?:to|in|of|at) ")
_RELATIVE = re.compile(r", (?:who|which|where) (?P<said>[^,]+)(?:, |$)")
_ANTECEDENT = re.compile(r"(?:[A-Z][\w-]* ?)+$|[\w-]+$")
_COMPANY = re.compile(r" with (?=(?:my|our|his|her|their|an?|two|three) |[A-Z][a-z])")
_HEAD = re.compile(rf".*(?:\b(?:{_PREPOSITION}|is|are)|:) (?=\S)")
_VERB_AFTER = re.compile(rf" ?{_ADVERBS}\S+ ")
_LIST = re.compile(r",? and |, ")
_LABEL = re.compile(r"[\w *]{1,40}:\** ")
_PLURAL = re.compile(r"[^su]s\W*$")
# A fact in the user's own words means nothing without its question.
_REPLY = re.compile(r'Asked ".*", the user said: ')
_INITIAL = re.compile(r" [A-Z]\. ")
_LONGEST_ITEM = 4  # words


class Claim(NamedTuple):
    """What `text[start:end]` says, as a `statement` that stands alone.

    The span has the conjunction that must go with it, so the spans of two neighbours may overlap.
    """

    start: int
    end: int
    statement: str


def claims_in(text: str) -> list[Claim]:
    """The fields, lines, sentences, clauses and list items of a memory, in order."""
    return list(_claims(text))


def quotes(text: str, chosen: Sequence[Claim]) -> list[str]:
    """The words to delete for the chosen claims to go, and the rest to read well."""
    if _REPLY.match(text):
        return [text]
    found, claims = [], _claims(text)
    for start, end in _sentences(text):
        own = claims[
            bisect_left(claims, start, key=attrgetter("start")) : bisect_left(
                claims, end, key=attrgetter("start")
            )
        ]
        if own and all(claim in chosen for claim in own):
            found.append(text[start:end])
            continue
        for gone, run in groupby(own, lambda claim: claim in chosen):
            if gone:
                first, *_, last = [*run] * 2
                # What opened the sentence takes along the conjunction that would now open it.
                joint = _JOINT.search(text, last.end - 1, end) if first == own[0] else None
                stop = joint.end() if joint and joint.start() <= last.end else last.end
                found.append(text[first.start : stop].strip())
    return found


def subject_of(statement: str) -> str:
    """The words before the verb, or none where the statement opens with its verb."""
    opening = statement[:1].lower() + statement[1:]
    if _PREDICATE.match(opening) and not _NAME_FIRST.match(opening):
        return ""
    found = (
        _ATTRIBUTE.match(statement) or _SHORT_SUBJECT.match(statement) or _SUBJECT.match(statement)
    )
    return found[0] if found else ""


@lru_cache(maxsize=512)
def _claims(text: str) -> tuple[Claim, ...]:
    if root := fields(text):
        return tuple(claim for leaf in root.leaves() for claim in _in_field(text, leaf))
    if _REPLY.match(text):
        return (Claim(0, len(text), text),)
    found, subject = [], ""
    for start, end in _sentences(text):
        for low, high, said in _in_sentence(text[start:end]):
            said = _resolved(said, subject)
            subject = subject_of(said) or subject
            low = high - len(text[start + low : start + high].lstrip(",; "))
            found.append(Claim(start + low, start + high, said))
    return tuple(found)


def _sentences(text: str) -> list[tuple[int, int]]:
    """The dot of an initial ends no sentence, unless a whole one stands on each side of it."""
    found: list[tuple[int, int]] = []
    for start, end in parts(text):
        low, high = found[-1] if found else (0, 0)
        is_initial = _INITIAL.fullmatch(text, max(0, high - 2), start)
        if is_initial and not (subject_of(text[low:high]) and subject_of(text[start:end])):
            start = found.pop()[0]
        found.append((start, end))
    return found


def _in_field(text: str, leaf: Field) -> Iterator[Claim]:
    written = text[leaf.start : leaf.end]
    value = json.loads(written)
    name = " ".join(step.replace("_", " ") for step in leaf.path if isinstance(step, str))
    name = name.removeprefix("content").strip()
    label = f"{name}: " if name else ""
    # An escape would shift the offsets.
    plain = value if isinstance(value, str) and written[1:-1] == value else ""
    inner: Sequence[Claim] = _claims(plain)
    if len(inner) == 1 and not subject_of(plain):
        inner = _listed(plain, 0, plural=bool(_PLURAL.search(name)))
    if len(inner) > 1:
        at = leaf.start + 1
        yield from (Claim(at + low, at + high, label + said) for low, high, said in inner)
    elif value not in ("", None, [], {}):
        yield Claim(leaf.opening, leaf.end, label + (value if isinstance(value, str) else written))


def _resolved(said: str, subject: str) -> str:
    found = re.match(r"(?i)(?:s?he|they)(?= )|(his|her|their)(?= )", said)
    if not found or not subject or re.match(_PRONOUN, subject):
        return said
    return subject + "'s" * bool(found[1]) + said[found.end() :]


def _in_sentence(text: str) -> list[Claim]:
    if len(text) > LONGEST_FACT:
        return [Claim(0, len(text), text)]
    if relative := _RELATIVE.search(text):
        return _around(relative)
    subject = subject_of(text)
    if (role := _ROLE_AND_MORE.match(text, len(subject))) and not _JOINT.search(text):
        verb = "has " if role["has"] else "" if role["who"] else "is "
        return [
            Claim(
                role.start("role"),
                role.end("who" if role["who"] else "role") - 1,
                text[: role.end("role") - 1],
            ),
            Claim(role.end("role"), len(text), f"{subject} {verb}{text[role.end() :]}".strip()),
        ]
    joints = [joint for joint in _JOINT.finditer(text) if _divides(joint, subject)]
    edges = [(0, 0), *(joint.span() for joint in joints), (len(text), len(text))]
    found = []
    for (lead, start), (end, following) in pairwise(edges):
        clause = text[start:end]
        inherits = bool(start) and not _OWN_CLAUSE.match(clause)
        subject = subject if inherits else subject_of(clause)
        opening = f"{subject} " if inherits and subject else ""
        opening += "is " if opening and _ADJECTIVE.match(clause) else ""
        lends = end < len(text) and not _OWN_CLAUSE.match(text, following)
        if items := _items(clause, "" if inherits else subject):
            found += [Claim(start + a, start + b, opening + said) for a, b, said in items]
            continue
        # A subject stays for as long as the next clause needs it.
        keeps = lends and not inherits
        low = start + len(subject) + bool(subject) if keeps else lead
        high = len(text[:following].rstrip()) if keeps or not start else end
        found.append(Claim(low, high, opening + clause))
    return found


def _divides(joint: re.Match[str], subject: str) -> bool:
    text, after = joint.string, joint.end()
    before = text[len(subject) : joint.start()]
    if (
        len(before.split()) < 2
        or len(subject) > joint.start()
        or text.count("(", 0, after) > text.count(")", 0, after)
    ):
        return False
    if subject.lower() in ("i", "we"):
        as_if_another = re.sub(r"(?= )", "s", text[after:], count=1)
        if _PLAIN_VERB.match(text, after) or re.match(rf"{COMMON_VERB} ", as_if_another):
            return True
    opens = (pattern.match(text, after) for pattern in (_OWN_CLAUSE, _PREDICATE, _ADJECTIVE))
    return ";" in joint[0] or any(opens)


def _around(relative: re.Match[str]) -> list[Claim]:
    """A sentence with a relative clause, which keeps its antecedent when the rest is cut."""
    text, (start, end) = relative.string, relative.span()
    before, after = text[:start], text[end:]
    antecedent = _ANTECEDENT.search(before)
    if not antecedent:
        return [Claim(0, len(text), text)]
    said = relative["said"]
    if after and not subject_of(before):
        aside = Claim(start, end - 1, f"{before} {said}")
        return [aside, Claim(end, len(text), f"{before} {after}")]
    if after or not antecedent.start():
        return [Claim(0, len(text), text)]
    said = said if _OWN_CLAUSE.match(said) else f"{antecedent[0]} {said}"
    main = _in_sentence(before)
    main = main if len(main) > 1 else [Claim(0, antecedent.start() - 1, before)]
    return [*main, Claim(start, end, said)]


def _items(clause: str, subject: str) -> list[Claim]:
    """The items of a list that ends the clause, or the clause and the company that it names."""
    if label := _LABEL.match(clause):
        return _listed(clause, label.end(), plural=bool(_PLURAL.search(label[0])))
    if not (verb := _VERB_AFTER.match(clause, len(subject))):
        return []
    company = _COMPANY.search(clause)
    if company and re.match(r"(?:in|at) ", clause[verb.end() : company.start()]):
        at = company.start()
        return [
            Claim(verb.end(), at, clause[:at]),
            Claim(at + 1, len(clause), clause[: verb.end()] + clause[at + 1 :]),
        ]
    joint = _LIST.search(clause, len(subject))
    head = _HEAD.match(clause, 0, joint.start()) if joint else None
    start = max(verb.end(), head.end() if head else 0)
    is_one_name = re.match(r"is [A-Z]", clause[start - 3 :])  # As "Trinidad and Tobago" is.
    return [] if is_one_name else _listed(clause, start)


def _listed(text: str, start: int, *, plural: bool = False) -> list[Claim]:
    """Commas alone may be those of an address, unless what they follow is `plural`."""
    joints = list(_LIST.finditer(text, start))
    if not joints or not (plural or "and" in joints[-1][0]) or re.search(r"between|[(`]", text):
        return []
    edges = [(start, start), *(joint.span() for joint in joints), (len(text), len(text))]
    found = []
    for (lead, low), (high, following) in pairwise(edges):
        if not 0 < len(text[low:high].split()) <= _LONGEST_ITEM:
            return []
        span = (low, following - 1) if low == start else (lead, high)
        found.append(Claim(*span, text[:start] + text[low:high]))
    return found
