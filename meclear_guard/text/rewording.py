"""Tells whether a question is a close rewording of another, from hashes alone."""

from typing import Any

from meclear_guard.text.hashing import Hasher
from meclear_guard.text.words import content_words, tokens

_CLOSE = 0.6
_FILLER = content_words(
    "please tell remind again now currently right know remember recall say exactly actually "
    "hey hi ok okay well days nowadays still"
)
# "What" and "which" can stand in for any of these, so they tell no two questions apart.
_ASKS = frozenset({"who", "when", "where", "why", "how"})


def fingerprint(hasher: Hasher, question: str) -> dict[str, Any]:
    """The question's words as keyed hashes, so that a hold keeps no text."""
    words = content_words(question) - _FILLER or frozenset(tokens(question))
    return {
        "words": sorted(hasher.digest("word", word)[:12] for word in words),
        "asks": sorted(_ASKS.intersection(tokens(question))),
    }


def is_close(one: dict[str, Any], other: dict[str, Any]) -> bool:
    if one["asks"] and other["asks"] and not set(one["asks"]) & set(other["asks"]):
        return False
    a, b = set(one["words"]), set(other["words"])
    return len(a & b) >= _CLOSE * len(a | b)
