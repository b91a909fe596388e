"""Finds memories in text that an app or a tool has formatted, and cuts them out."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from meclear_guard.answers.block import flat
from meclear_guard.backends.values import value_as_json

_ROW = re.compile(r"\s*(?:[-*•\[{<(]|\d+[.)]\s|id\b)", re.IGNORECASE)
# A row's id, date, score and such are no longer than this. A longer line is prose.
_LONGEST_TRIMMINGS = 400
_LONGEST_OBJECT = 2000
_FIELD = re.compile(r"[(\[{<][^()\[\]{}<>]*[)\]}>]|(?:[,;|]\s*\w+:|\w+=)[^()\[\]{}<>]*$")
_SENTENCE = re.compile(r"[^\W\d]+ [^\W\d]+[.!?](?:\s|$)")
_PLAIN_WORD = re.compile("[A-Za-z0-9]+")
_WORD_BESIDE = re.compile(" [A-Za-z]")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FIRST_UNSPACED = "\u0e00"


class Needle(NamedTuple):
    """What to look for. `text` is the id itself where only that occurs."""

    id: str
    text: str


def occurs(needle: Needle, text: str) -> bool:
    return may_occur(needle.text, text) and next(_places(needle, text), None) is not None


def may_occur(memory: str, text: str) -> bool:
    """A quick test that never misses: no way of quoting changes ASCII letters and digits."""
    memory = _COMMENT.sub(" ", memory)
    # From the middle, since so many memories begin alike.
    for word in _PLAIN_WORD.finditer(memory, len(memory) // 2):
        # But a value that is read as JSON has "null" where its repr has "None".
        if word[0] not in text and not (memory[0] == "{" and word[0] in "true false null"):
            return False
    return True


def as_json(text: str) -> Any:
    """The list or object that `text` spells, or `None`."""
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.lstrip()[:1] in ("[", "{") else None
    return None


def cut(text: str, drop: Sequence[Needle], keep: Sequence[Needle]) -> str:
    """`text` without the memories of `drop`, and with all of `keep`."""
    drop = [needle for needle in drop if occurs(needle, text)]
    if not drop:
        return text
    if (parsed := as_json(text)) is None:
        return _cut_text(text, drop, keep)
    rest = _cut_json(parsed, drop, keep)
    return text if rest == parsed else json.dumps(rest, ensure_ascii=text.isascii())


def swap(text: str, old: str, new: str) -> str:
    """`text` with one memory's words in place of another's, quoted as those were."""
    if not may_occur(old, text):
        return text
    forms = dict(zip(_spellings(old)[::-1], _spellings(new)[::-1], strict=True))
    pieces, at = [], 0
    for span in sorted(_places(Needle("", old), text), key=lambda span: (span.start, -span.stop)):
        if span.start >= at:
            pieces += [text[at : span.start], forms.get(text[span.start : span.stop], new)]
            at = span.stop
    return "".join([*pieces, text[at:]])


def _cut_json(value: Any, drop: Sequence[Needle], keep: Sequence[Needle]) -> Any:
    if isinstance(value, list):
        return [_cut_json(v, drop, keep) for v in value if not _is_dropped(v, drop, keep)]
    if isinstance(value, dict):
        if value_as_json(value) in {n.text for n in drop} - {n.text for n in keep}:
            return {}
        return {name: _cut_json(part, drop, keep) for name, part in value.items()}
    return cut(value, drop, keep) if isinstance(value, str) else value


def _is_dropped(row: Any, drop: Sequence[Needle], keep: Sequence[Needle]) -> bool:
    """An id decides between two rows with the same text."""
    leaves = set(_leaves(row))

    def match(needles: Sequence[Needle]) -> int:
        return max((1 + (n.id in leaves) for n in needles if n.text in leaves), default=0)

    return match(drop) > match(keep)


def _leaves(value: Any) -> Iterator[str]:
    """The strings of one row. A list inside it holds rows of its own."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield value_as_json(value)
        for part in value.values():
            yield from _leaves(part)


def _cut_text(text: str, drop: Sequence[Needle], keep: Sequence[Needle]) -> str:
    # Longest first, so that "likes tea" is not cut out of "likes tea with milk".
    kept: list[range] = []
    dropped: list[tuple[range, Needle]] = []
    ranked = [(n, True) for n in keep] + [(n, False) for n in drop]
    for needle, stays in sorted(ranked, key=lambda pair: -len(pair[0].text)):
        for span in _places(needle, text):
            if _touches(span, kept) or _touches(span, [s for s, _ in dropped]):
                continue
            if stays:
                kept.append(span)
            else:
                dropped.append((span, needle))
    pieces, position = [], 0
    widened = (_widen(text, span, needle, kept) for span, needle in dropped)
    for span in sorted(widened, key=lambda span: span.start):
        pieces.append(text[position : span.start])
        position = max(position, span.stop)
    return "".join([*pieces, text[position:]])


def _widen(text: str, span: range, needle: Needle, kept: list[range]) -> range:
    """The memory's whole row or object, whose other fields may repeat it."""
    start = text.rfind("\n", 0, span.start) + 1
    stop = text.find("\n", span.stop) + 1 or len(text)
    before, after = text[start : span.start], text[span.stop : stop]
    is_row = bool(_ROW.match(before)) or text.startswith(needle.id, start)
    is_alone = not any(map(str.isalpha, before + after))
    if (
        (is_row or is_alone)
        and len(before + after) <= _LONGEST_TRIMMINGS
        and not _touches(range(start, stop), kept)
        and not _has_a_sentence(before + after)
    ):
        return range(start, stop)
    return _object_around(text, span, range(start, stop), kept) or span


def _has_a_sentence(trimmings: str) -> bool:
    """A sentence outside a row's brackets and named fields is the app's own."""
    removed = 1
    while removed:
        trimmings, removed = _FIELD.subn(" ", trimmings)
    return bool(_SENTENCE.search(trimmings))


def _object_around(text: str, span: range, line: range, kept: list[range]) -> range | None:
    """The list's element that holds the span, or else the innermost object on its line."""
    before = text[max(0, span.start - _LONGEST_OBJECT) : span.start][::-1]
    after = text[span.stop : span.stop + _LONGEST_OBJECT]
    objects: list[range] = []
    for left, right in zip(_unmatched(before, "{["), _unmatched(after, "}]"), strict=False):
        if before[left] == "[":
            return objects[-1] if objects else None
        wider = range(span.start - left - 1, span.stop + right + 1)
        if _touches(wider, kept):
            break
        objects.append(wider)
    return next((o for o in objects[:1] if line.start <= o.start and o.stop <= line.stop), None)


def _unmatched(text: str, brackets: str) -> Iterator[int]:
    depth = 0
    for match in re.finditer(r"[][{}]", text):
        depth += -1 if match.group() in brackets else 1
        if depth < 0:
            depth = 0
            yield match.start()


def _touches(span: range, others: Sequence[range]) -> bool:
    return any(span.start < other.stop and other.start < span.stop for other in others)


def _places(needle: Needle, text: str) -> Iterator[range]:
    """A memory of one word is not that word in a sentence."""
    is_word = needle.text != needle.id and needle.text.isalnum() and needle.text.isascii()
    for span in _spans(needle.text, text):
        before, after = text[max(0, span.start - 2) : span.start], text[span.stop : span.stop + 2]
        if not (is_word and (_WORD_BESIDE.match(before[::-1]) or _WORD_BESIDE.match(after))):
            yield span


def _spans(memory: str, text: str) -> Iterator[range]:
    for form in _forms(memory):
        start = text.find(form)
        while start >= 0:
            stop = start + len(form)
            after_escape = text[max(0, start - 2) : start] in ("\\n", "\\t")
            if (after_escape or not _within_word(text, start)) and not _within_word(text, stop):
                yield range(start, stop)
            start = text.find(form, stop)
    if memory.startswith('{"'):
        yield from (span for span, spelling in _objects(text) if spelling == memory)


@lru_cache(maxsize=4)
def _objects(text: str) -> list[tuple[range, str]]:
    """The dictionaries that the text spells, as JSON or as a repr, with their keys in any order."""
    found, opened = [], []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened and brace.end() - (start := opened.pop()) <= _LONGEST_OBJECT:
            written = text[start : brace.end()]
            with suppress(Exception):  # Anything may stand between two braces.
                value = as_json(written) or ast.literal_eval(written)
                found.append((range(start, brace.end()), value_as_json(value)))
    return found


def _within_word(text: str, index: int) -> bool:
    pair = text[max(0, index - 1) : index + 1]
    return len(pair) == 2 and pair.isalnum() and max(pair) < _FIRST_UNSPACED


@lru_cache(maxsize=4096)
def _forms(text: str) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(_spellings(text)))) if text.strip() else ()


def _spellings(text: str) -> list[str]:
    """The text as it is, in a repr, in JSON, and in either of those inside JSON.

    An app that loads a file may also trim it, change its line ends and leave out its comments.
    """
    once = [text, repr(text)[1:-1], *_in_json(text)]
    trimmed = [text.strip(), _COMMENT.sub("", text).strip()]
    loaded = [*trimmed, *(one.replace("\r\n", "\n") for one in trimmed)]
    return [*once, *(form for inner in once for form in _in_json(inner)), flat(text), *loaded]


def _in_json(text: str) -> list[str]:
    return [json.dumps(text, ensure_ascii=escaped)[1:-1] for escaped in (True, False)]
