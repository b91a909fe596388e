"""Cuts spans out of a memory's text. What is left keeps its shape, as prose, a list or JSON."""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from meclear_guard.text.fields import Field, fields
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import content_words, tokens

_MARKER = re.compile(r"[ \t]*(?:(?:[-*+•>]|\d+[.)]|#+)[ \t]+(?:\[[ xX]\][ \t]+)?)?")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.")
_PAUSES = " \t,;:，、；—–"
_ENDS = ".!?。！？" + _PAUSES + "\r\n"
_MARKUP = frozenset("'\"‘’“”«»„*_`\\\u200b\u00ad")
_FIRST_UNSPACED = "\u0e00"


class Edit(NamedTuple):
    """A span of the stored text that is out of use.

    Attributes:
        value: What a JSON field holds in its place. `""` says only that the old value is false.
        fact: A sentence to be written in its place, in prose.
    """

    start: int
    end: int
    value: str | None = None
    fact: str = ""


class _Splice(NamedTuple):
    start: int
    end: int
    new: str = ""


def cut(text: str, edits: Sequence[Edit]) -> str:
    """What is left of the text, or `""` if that says nothing. Of two values the later counts."""
    return _spliced(text, _splices(text, edits))


def point(text: str, edits: Sequence[Edit], quote: str) -> list[tuple[int, int]]:
    """The spans of `text` that a quote from `cut(text, edits)` means.

    A quote that is not there means none. Nor does one that is there twice, unless each is a
    sentence of its own: the other may be true.
    """
    splices = _splices(text, edits)
    shown = _spliced(text, splices)
    words = quote.strip(_ENDS).split()
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    exact = [found.span() for found in pattern.finditer(shown)] if words else []
    places = [
        span
        for span in exact or _loosely(shown, "".join(words))
        if not any(_within_word(shown, edge) for edge in span)
    ]
    if len(places) > 1:
        alone = {(content_start(shown, one.start), one.end) for one in sentences(shown)}
        places = [span for span in places if (content_start(shown, span[0]), span[1]) in alone]
    return [stored for span in places for stored in _stored(span, splices, len(text))]


def parts(text: str, *, headings: bool = False) -> list[tuple[int, int]]:
    """The spans that can each be cut alone: a JSON text's fields, or sentences."""
    if root := fields(text):
        return [(leaf.opening, leaf.end) for leaf in root.leaves()]
    spans = ((content_start(text, one.start), one.end) for one in sentences(text))
    found = [(start, end) for start, end in spans if start < end and _says(text[start:end])]
    body = [span for span in found if not text.startswith("#", _line_start(text, span[0]))]
    return found if headings else body or found


def _loosely(text: str, quote: str) -> list[tuple[int, int]]:
    """A model that copies words may change their case, spacing, quote marks or emphasis."""

    def folded(character: str) -> str:
        is_layout = character.isspace() or character in _MARKUP
        return "" if is_layout else unicodedata.normalize("NFD", character.casefold())

    wanted, pieces = "".join(map(folded, quote)), [*map(folded, text)]
    at = [index for index, piece in enumerate(pieces) for _ in piece]
    found = re.finditer(re.escape(wanted), "".join(pieces)) if wanted else ()
    return [(at[one.start()], at[one.end() - 1] + 1) for one in found]


def _splices(text: str, edits: Sequence[Edit]) -> list[_Splice]:
    if not edits:
        return []
    if any(edit.start <= 0 and len(text) <= edit.end for edit in edits):
        return [_Splice(0, len(text), " ".join(" ".join(edit.fact for edit in edits).split()))]
    root = fields(text)
    return sorted(_in_json(text, root, edits) if root else _in_prose(text, edits))


def _spliced(text: str, splices: Iterable[_Splice]) -> str:
    pieces, at = [], 0
    for start, end, new in splices:
        pieces += [text[at:start], new]
        at = max(at, end)
    return "".join([*pieces, text[at:]])


def _stored(span: tuple[int, int], splices: list[_Splice], size: int) -> list[tuple[int, int]]:
    """Where a span of the shown text lies in the stored one. It takes in no earlier cut."""
    found, at, shown = [], 0, 0
    for start, end, new in (*splices, _Splice(size, size)):
        kept = max(0, start - at)
        low, high = max(span[0], shown), min(span[1], shown + kept)
        found += [(at + low - shown, at + high - shown)] if low < high else []
        shown += kept
        if new.strip() and max(span[0], shown) < min(span[1], shown + len(new)):
            found.append((start, end))
        shown, at = shown + len(new), max(at, end)
    joined = _merged(found)
    # What stands before an earlier cut is its subject too, which an undo of that cut will need.
    longest = max(joined, key=lambda one: one[1] - one[0], default=None)
    return joined if len(joined) < 2 or joined[0] == longest else joined[1:]


def _in_prose(text: str, edits: Sequence[Edit]) -> list[_Splice]:
    spans = _merged((edit.start, edit.end) for edit in edits)
    ends, facts = [end for _, end in spans], sorted(edit for edit in edits if edit.fact)[::-1]
    splices: list[_Splice] = []
    for sentence in sentences(text):
        start, end = content_start(text, sentence.start), sentence.end
        inside = []
        for low, high in spans[bisect_right(ends, start) :]:
            if low >= end:
                break
            inside.append((max(low, start), min(high, end)))
        if not inside or start >= end:
            continue
        new = []
        while facts and facts[-1].start < end:
            new.append(" ".join(facts.pop().fact.split()))
        stop = text.index(sentence.mark, end) + len(sentence.mark) if sentence.mark else end
        own = [_tidied(text, span, start, end) for span in inside]
        if not _says(_spliced(text[start:end], (_Splice(a - start, b - start) for a, b, _ in own))):
            splices.append(_Splice(start, stop, " ".join(new)))
        else:
            added = "." * (not sentence.mark) + " " + " ".join(new)
            splices += [*own, _Splice(stop, stop, added)] if new else own
    return _without_gaps(text, splices)


def _tidied(text: str, span: tuple[int, int], start: int, end: int) -> _Splice:
    """The span, with the comma or the space that it would leave doubled or dangling."""
    low, high = span
    while low > start and text[low - 1] in _PAUSES:
        low -= 1
    while high < end and text[high] in _PAUSES:
        high += 1
    if low == start or high == end:
        return _Splice(low, high)
    before, after = text[low : span[0]], text[span[1] : high]
    # A colon belongs to the label before it, and a lone comma to the words that are cut.
    keeps_before = ":" in before or bool(before.strip() and after.strip()) or not after
    return _Splice(span[0], high) if keeps_before else _Splice(low, high, " " * bool(before))


def _without_gaps(text: str, splices: list[_Splice]) -> list[_Splice]:
    """Take the space after a sentence that is gone, and each line that is left with no word."""
    lines: dict[int, list[_Splice]] = {}
    for splice in splices:
        lines.setdefault(_line_start(text, splice.start), []).append(splice)
    found = []
    for start, own in lines.items():
        end = text.find("\n", start) + 1 or len(text)
        moved = (_Splice(a - start, b - start, new) for a, b, new in own)
        if not any(map(str.isalnum, _MARKER.sub("", _spliced(text[start:end], moved), count=1))):
            found.append(_Splice(start, end))
            continue
        for low, high, new in own:
            opens = low == start or text[low - 1] == " " or text[low - 1] >= _FIRST_UNSPACED
            while not new and opens and text[high : high + 1] == " ":
                high += 1
            while (
                not new and low > start and text[low - 1] == " " and text[high : high + 1] in "\r\n"
            ):
                low -= 1
            found.append(_Splice(low, high, new))
    rest = _spliced(text, sorted(found))
    return found if not found or set(tokens(rest)) - {"user"} else [_Splice(0, len(text))]


def _in_json(text: str, root: Field, edits: Sequence[Edit]) -> list[_Splice]:
    if any(edit.start <= root.start and root.end <= edit.end for edit in edits):
        return [_Splice(0, len(text))]
    return list(_in_fields(text, root, edits))


def _in_fields(text: str, parent: Field, edits: Sequence[Edit]) -> Iterator[_Splice]:
    gone, children = set(), parent.children
    for index, child in enumerate(children):
        own = [edit for edit in edits if edit.start < child.end and child.opening < edit.end]
        is_text = text[child.start] == '"'
        start, end = child.start + is_text, child.end - is_text
        # A number is cut whole, and to point at a name alone is to point at its value.
        whole = [
            edit
            for edit in own
            if (edit.start <= start and len(text[start:end].rstrip(_ENDS)) + start <= edit.end)
            or edit.end <= child.start
            or not (is_text or child.children)
        ]
        if whole:
            new = _in_place_of(text[child.start : child.end], whole[-1].value, child.is_item)
            gone |= {index} if new is None else set()
            yield from [] if new is None else [_Splice(child.start, child.end, new)]
        elif own and is_text:
            yield from _in_string(text, start, end, own)
        elif own:
            yield from _in_fields(text, child, own)
    last = max((index for index in range(len(children)) if index not in gone), default=-1)
    for index in gone:
        if index < last:
            yield _Splice(children[index].opening, children[index + 1].opening)
        else:
            before = children[index - 1].end if index else children[0].opening
            yield _Splice(before, children[index].end)


def _in_string(text: str, start: int, end: int, edits: Sequence[Edit]) -> Iterator[_Splice]:
    """Cut prose inside a JSON string, whose escapes shift every offset."""
    places = [*(found.start() for found in _CHARACTER.finditer(text, start, end)), end]
    inner = [
        Edit(bisect_left(places, edit.start), bisect_left(places, edit.end), None, edit.fact)
        for edit in edits
    ]
    for low, high, new in _splices(json.loads(text[start - 1 : end + 1]), inner):
        yield _Splice(places[low], places[high], json.dumps(new, ensure_ascii=False)[1:-1])


def _in_place_of(written: str, value: str | None, is_item: bool) -> str | None:
    """JSON of the old value's type. With no new value it is empty, or `None` for no field."""
    old = json.loads(written)
    if value is not None and isinstance(old, bool):
        return json.dumps(not old)
    if value and not isinstance(old, str):
        with suppress(ValueError):
            new = json.loads(value)
            if type(new) is type(old) or {type(new), type(old)} == {int, float} or old is None:
                return json.dumps(new, ensure_ascii=False)
    if value and (old is None or isinstance(old, str | list)):
        return json.dumps([value] if isinstance(old, list) else value, ensure_ascii=False)
    return json.dumps(type(old)()) if isinstance(old, str | list | dict) and not is_item else None


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def content_start(text: str, at: int) -> int:
    """`at`, or if that is in a list's bullet or number, the place after it."""
    marker = _MARKER.match(text, _line_start(text, at))
    return max(at, marker.end() if marker else at)


def _says(text: str) -> bool:
    return bool(content_words(text) - {"user"})


def _within_word(text: str, index: int) -> bool:
    pair = text[max(0, index - 1) : index + 1]
    after_escape = text[max(0, index - 2) : index] in ("\\n", "\\t")
    return len(pair) == 2 and not after_escape and pair.isalnum() and max(pair) < _FIRST_UNSPACED
