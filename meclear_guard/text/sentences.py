"""Splits text into sentences and clauses by its punctuation, in any script and in linear time."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# Python's \w takes in the scripts without spaces, in which a dot before a letter ends a sentence.
_DOT = r"\.(?![^\W\u3040-\u30ff\u3400-\u9fff])"
_STOP = re.compile(rf"(?:[!?。！？؟।॥۔։።။។]|{_DOT})+(?:[\"'”’»)\]*_]+(?!\S)|[」』”）]+)?|[\n\r]")
# The marks in "1,200", "May 7, 2023", "9:30", "https://" and a range of numbers are no pauses.
_PAUSE = re.compile(
    r"(?<!\d),|,(?!\d| \d{4}\b)|:(?![A-Za-z\d/])|(?<!\d)–|–(?!\d)|[;，、；：،؛—…]|(?<=\s)-+(?=\s)"
)
# Dots that end nothing: after a title, a saint that is no street, initials that are no place,
# and "e.g" in mid-sentence.
_SHORTENED = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr)|(?:^|\b[a-z]+ )St"
    r"|(?<![\w.])(?<!\bthe )(?<!\bin )(?<!\bto )(?<!\bfrom )(?:[A-Z]\.)+[A-Z])\.$"
)
_DOTTED = re.compile(r"(?<=\b\w\.[^\W\d])\. [a-z]")
_LOOK_BACK = 30  # characters


class Span(NamedTuple):
    """A sentence or a clause.

    Attributes:
        text: What stands at `[start:end]` in the original, without the space and the mark after it.
        mark: What closes it, such as `"?!"` or `","`. At the end of a line there may be nothing.
    """

    text: str
    start: int
    end: int
    mark: str

    @property
    def asks(self) -> bool:
        return any(mark in self.mark for mark in "?？؟")


def sentences(text: str, joints: re.Pattern[str] | None = None) -> list[Span]:
    """The sentences, in order. A line break ends one too, and so does each match of `joints`."""
    stops = (stop for stop in _STOP.finditer(text) if not _shortens_a_word(stop))
    return _divided(_between(stops, Span(text, 0, len(text), "")), joints)


def clauses(text: str, joints: re.Pattern[str] | None = None) -> list[Span]:
    """The parts of each sentence between its commas, colons and dashes.

    `joints` matches what else divides them, such as the conjunctions of a language.
    """
    return _divided(sentences(text, _PAUSE), joints)


def _divided(spans: Iterable[Span], marks: re.Pattern[str] | None) -> list[Span]:
    if marks is None:
        return list(spans)
    return [part for span in spans for part in _between(marks.finditer(span.text), span)]


def _shortens_a_word(stop: re.Match[str]) -> bool:
    text, at = stop.string, stop.start()
    return stop[0] == "." and bool(
        _SHORTENED.search(text, max(0, at - _LOOK_BACK), at + 1) or _DOTTED.match(text, at)
    )


def _between(marks: Iterable[re.Match[str]], whole: Span) -> Iterator[Span]:
    """The parts of `whole` that the marks leave. The last is closed by the mark of `whole`."""
    edges = [(*found.span(), found[0].strip()) for found in marks]
    at = 0
    for end, after, mark in (*edges, (len(whole.text), 0, whole.mark)):
        part = whole.text[at:end].lstrip()
        start = whole.start + end - len(part)
        if part := part.rstrip():
            yield Span(part, start, start + len(part), mark)
        at = after
