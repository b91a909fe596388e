"""Compares two texts of a memory for a person to read."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby

Run = tuple[str, str]

# Coarse to fine, since matching takes quadratic time: lines, sentences, words.
_UNITS = (r"[^\n]*\n|[^\n]+", r"[^.!?]*[.!?]\s*|[^.!?]+", r"\w+|\W")
_MOST_PAIRS = 1_000_000
_CONTEXT = 160
_CONTEXT_LINES = 3


def changes(before: str, after: str) -> list[Run]:
    """Runs of words, each after "kept", "cut" or "new"."""
    runs = groupby((run for run in _compare(before, after, _UNITS) if run[1]), lambda run: run[0])
    return [(kind, "".join(words for _, words in own)) for kind, own in runs]


def folded(before: str, after: str) -> Iterator[Run]:
    """The changes with JSON laid out, and with "folded" for what is far from any of them."""
    runs = changes(laid_out(before), laid_out(after))
    for at, (kind, words) in enumerate(runs):
        head = "\n".join(words[:_CONTEXT].split("\n")[:_CONTEXT_LINES]) if at else ""
        tail = "\n".join(words[-_CONTEXT:].split("\n")[-_CONTEXT_LINES:]) * (at < len(runs) - 1)
        middle = words[len(head) : len(words) - len(tail)]
        if kind == "kept" and len(middle) > _CONTEXT:
            yield from (("kept", head), ("folded", middle), ("kept", tail))
        else:
            yield kind, words


def laid_out(text: str) -> str:
    """JSON gets a line for each field."""
    with suppress(ValueError, RecursionError):
        if text.lstrip()[:1] in ("{", "["):
            return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    return text


def _compare(before: str, after: str, units: Sequence[str]) -> Iterator[Run]:
    if not (units and before and after):
        yield from (("cut", before), ("new", after))
        return
    old, new = re.findall(units[0], before), re.findall(units[0], after)
    is_long, is_finest = len(old) * len(new) > _MOST_PAIRS, len(units) == 1
    # A space that both have is no anchor: it would chop a phrase into single words.
    matcher = SequenceMatcher(lambda unit: unit == " ", old, new, autojunk=is_long)
    if is_long and is_finest:
        yield from _compare(before, after, ())
        return
    for kind, a, b, c, d in matcher.get_opcodes():
        gone, come = "".join(old[a:b]), "".join(new[c:d])
        yield from [("kept", gone)] if kind == "equal" else _compare(gone, come, units[1:])
