"""Builds patterns from lists of phrases, and rewrites text by a table of them."""

import re
from collections.abc import Callable


def any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """Whole words or phrases, divided by `|` or line breaks. `unspaced` ones match anywhere."""
    spaced = re.sub(r"\s*\n\s*", "|", words.strip())
    return re.compile(rf"\b(?:{spaced})(?!\w)" + (f"|{unspaced}" if unspaced else ""))


def rewriter(*rules: tuple[str, str]) -> Callable[[str], str]:
    """Replaces each pattern in turn, whatever the case, so a rule reads what earlier ones left."""
    compiled = [(re.compile(pattern, re.IGNORECASE), new) for pattern, new in rules]

    def rewrite(text: str) -> str:
        for pattern, new in compiled:
            text = pattern.sub(new, text)
        return text

    return rewrite
