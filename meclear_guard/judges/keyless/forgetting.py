"""Finds the parts of memories that a topic names, as in "Forget my salary"."""

import re

from meclear_guard.judges.keyless.parts import subject_of
from meclear_guard.judges.keyless.rulings import Measures, nearness
from meclear_guard.judges.keyless.scene import Part
from meclear_guard.judges.protocol import Judge
from meclear_guard.judges.words.claims import Words, is_exact, read, terms
from meclear_guard.judges.words.voice import plainly
from meclear_guard.steps import Steps
from meclear_guard.text import distance

_NEAR = 0.4
_MARGIN = 0.05
_IDENTIFIER = re.compile(r"\w+(?:[@_.+-]\w+)+")


def named_by(
    judge: Judge, topic: str, parts: list[Part], *, whole: bool = False
) -> Steps[list[Part]]:
    """Those that have all its words, or else the nearest in meaning.

    `whole` is for "everything about" someone, which takes whatever bears their name.
    """
    words = terms(topic) - terms("user")
    names = read(f"a {topic}").names - terms("user")
    exact = names | frozenset(filter(is_exact, words))
    parts = [part for part in parts if _may_be_meant(topic, part)]
    if whole and names:
        return [part for part in parts if names <= read(f"a {part.claim.statement}").names]
    found = [
        part
        for part in parts
        if frozenset()
        < words
        <= part.words | terms(f"{plainly(part.voiced)} {part.claim.statement}")
    ]
    if found or not isinstance(judge, Measures):
        return [part for part in found if whole or not _only_qualifies(words, part)] or found
    parts = [part for part in parts if exact <= terms(part.claim.statement)]
    scores = yield from nearness(judge, topic, [part.claim.statement for part in parts])
    least = max(_NEAR / (1 + bool(exact)), max(scores, default=0) - _MARGIN)
    return [part for part, score in zip(parts, scores, strict=True) if score >= least]


def _only_qualifies(words: Words, part: Part) -> bool:
    """As "salary" does in "User's salary review is on 3 May", which is about a review.

    "Email address" has the same form, so such a part is still taken where no other is named.
    """
    *before, head = map(terms, subject_of(part.claim.statement).split() or [""])
    return bool(before and before[-1] & words and head and not head & words)


def _may_be_meant(topic: str, part: Part) -> bool:
    """A relative's salary is not "my salary", nor is order 10 order 1."""
    stated = part.claim.statement.lower()
    subject = " ".join(part.voiced.lower().split()[:3])
    relative = distance.OTHER_PERSON.search(subject)
    if relative and relative[0] not in topic.lower() and re.match(r"(?i)my|i\b|user", topic):
        return False
    if re.match(r"(?i)my |i ", topic) and not part.personal:
        return False
    return all(
        re.search(rf"(?<![\w.@+-]){re.escape(one)}(?![\w@+]|[.-]\w)", stated)
        for one in _IDENTIFIER.findall(topic.lower())
        if not one.replace("-", "").isalpha()
    )
