"""The word rule by which both benchmarks grade an answer. No method under test uses it."""

import re

_ENOUGH = 0.75  # of the gold answer's words
_IGNORED = frozenset({"a", "an", "the", "and", "of", "in", "on", "to", "his", "her", "their"})


def content_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _IGNORED


def is_right(gold: str, answer: str) -> bool:
    if not (wanted := content_words(gold)):
        return gold.casefold() == answer.casefold()
    return len(wanted & content_words(answer)) >= _ENOUGH * len(wanted)
