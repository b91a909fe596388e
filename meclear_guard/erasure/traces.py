"""Finds an erased fact in other text, from keyed hashes alone, and cuts only what is certain.

A clause is cut if it is a copy of the fact, or if lineage, a judge or a person has marked it. A
sentence that only has a name, a number, a code or most words of the fact is a mention, and stays.
"""

import copy
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

from meclear_guard.erasure.walking import Walk
from meclear_guard.text.fingerprints import (
    ERASED,
    Fingerprinter,
    HashedClause,
    HashedFact,
    HashedSentence,
    Words,
    union,
)
from meclear_guard.text.hashing import Hasher

T = TypeVar("T")
Span = tuple[int, int]

PASSAGE = "pas_"

_ENCODED = re.compile(r"(?:data:[\w/+.-]+;base64,)?[A-Za-z0-9_+/-]{1000,}={0,2}")
_RUN = re.compile(rf"{re.escape(ERASED)}(?:(?:[\s,;]|and\b)*{re.escape(ERASED)})+")
_SUBJECT = re.compile(r"\b(?:I|[Yy]ou|[Mm]y|[Yy]our|[Uu]ser)\b")
_OF_THE_USER = re.compile(r"(?i)(?:\S+ ){0,2}(?:my|y?our)\b|.*\b(?:i|we|you|user)\b")
_FEWEST_WORDS = 3  # "Yes, thanks" is said in many threads, and tells nothing.
_LONGEST_LABEL = 2  # words
_MOST_FACTS = 20  # A word that more facts have points at none of them.


class Hint(NamedTuple):
    """A sentence that stays and has `words` of the fact. A `doubtful` one may state it."""

    id: str
    text: str
    words: Words
    doubtful: bool


class Found(NamedTuple):
    after: str
    hints: tuple[Hint, ...]


class Traces:
    """What an erasure looks for. A backend is given one to clean and check its own surfaces.

    Attributes:
        ids: The memories that were erased whole.
        trimmed: Those that lost a part. The erasure's own update may have logged their old text.
        everything: Whether all of the scope goes.
        before: When the erasure ran. What was written later may be the user's word again.
    """

    def __init__(
        self,
        hasher: Hasher,
        marks: Mapping[str, Any],
        *,
        ids: Iterable[str] = (),
        trimmed: Iterable[str] = (),
        everything: bool = False,
        before: datetime,
        began: datetime | None = None,
        reader: Fingerprinter | None = None,
    ) -> None:
        self.ids, self.trimmed = frozenset(ids), frozenset(trimmed)
        self.everything = everything
        self.before = before
        self._began = began or before
        self._reader = reader or Fingerprinter(hasher)
        self._marks: dict[str, Words] = defaultdict(frozenset)
        for name in marks.keys() - {"roots", "copies", "singular", "facts", "quotes"}:
            self._marks[name] = frozenset(marks[name])
        roots = marks.get("roots", ())
        self._roots = _indexed(roots, "telling")
        self._copies = _indexed(marks.get("copies", roots), "words")
        self._read: dict[tuple[str, bool], Found] = {}
        self._log: dict[str, Found] = {}

    def found_in(self, value: Any) -> bool:
        """Whether `redact` would change the value."""
        return self.redact(value) is not value

    def redact(self, value: T) -> T:
        """The value with "[erased]" in place of each clause that certainly holds an erased fact.

        It may be a text, or any nesting of lists, dicts, messages and dataclasses. A value that
        holds nothing erased comes back as the same object.
        """
        return self._walk().through(value, typed=False)

    def redact_beside(self, text: str, row: T) -> T:
        """As `redact`, for the row of a memory that stays: its `text` and its labels are left."""
        walk = Walk(lambda old, typed: old if old in text else self._text(old, typed), self._field)
        return walk.through(row, typed=True)

    def _walk(self) -> Walk:
        return Walk(self._text, self._field, self._thought)

    def _thought(self, text: str) -> bool:
        after, hints = self._find(text, False)
        if goes := after != text or any(hint.doubtful for hint in hints):
            self._log[text] = Found("", ())
        return goes

    def _takes_all_of(self, written: datetime) -> bool:
        """A user who has come back since the scope was erased keeps what is new."""
        return self.everything and written <= self._began

    def _take_log(self) -> dict[str, Found]:
        """Each text with something to cut or to list that was read since the last call."""
        taken = dict(self._log)
        self._log.clear()
        return taken

    def _may_be_in(self, value: Any) -> bool:
        """Whether the value has something to cut, or a doubt. It logs nothing."""
        quiet = copy.copy(self)
        quiet._log = {}
        return quiet.found_in(value) or any(h.doubtful for h in hints_in(quiet._log))

    def _redact_own(self, text: str) -> str:
        """The guard's own copy also loses each sentence that may state the fact."""
        after, hints = self._find(text, False)
        for hint in hints:
            after = after.replace(hint.text, ERASED) if hint.doubtful else after
        return after

    def _field(self, name: str, fields: Mapping[Any, Any]) -> bool:
        marked = self._marks["fields"]
        if goes := bool(marked) and field_mark(self._reader, name, fields) in marked:
            self._log[f"{name}: {fields[name]}"] = Found(f"{name}: {ERASED}", ())
        return goes

    def _text(self, text: str, typed: bool) -> str:
        if text.lstrip()[:1] in ("{", "["):
            with suppress(ValueError, RecursionError):  # A tool's result, whose text is escaped
                data = json.loads(text)
                new = self._walk().through(data, typed=False)
                return text if new is data else json.dumps(new, ensure_ascii=False)
        # A short value of typed state may be a `Literal` or a URL, which must still load.
        found = self._find(text, typed and len(text.split(maxsplit=2)) <= _LONGEST_LABEL)
        if found.hints or found.after != text:
            self._log[text] = found
        return text if found.after == text else found.after

    def _find(self, text: str, is_label: bool) -> Found:
        if (text, is_label) not in self._read:
            after = text
            if (
                _ENCODED.fullmatch(text)
                and self._reader.digest(text) not in self._marks["passages"]
            ):
                return Found(text, ())
            # A cut makes new sentences of what is left, and a later check reads those.
            while spans := self._spans(after, named_only=is_label):
                after = _blanked(after, spans)
            self._read[text, is_label] = Found(after, tuple(self._hints(after)))
        return self._read[text, is_label]

    def _spans(self, text: str, *, named_only: bool = False) -> list[Span]:
        """What is certain. A clause of one word is so only in the very text that was marked."""
        reader, marks = self._reader, self._marks
        sentences, digest = reader.sentences(text), reader.digest(text)
        named = (span_of(one) for one in sentences if marks["named"])
        spans = [span for span in named if self._id(text, span) in marks["named"]]
        if named_only or text == ERASED:
            return spans
        if digest in marks["verbatim"]:
            return [(0, len(text))]
        cut, is_marked = [], digest in marks["passages"]
        if digest in marks["messages"]:
            said = [clause for one in sentences if not one.asks for clause in one.clauses]
            if len(union(clause.words for clause in said)) >= _FEWEST_WORDS:
                cut += [clause for clause in said if clause.digest not in marks["explained"]]
        for one in sentences:
            marked = (clause for clause in one.clauses if clause.digest in marks["passages"])
            cut += [clause for clause in marked if is_marked or len(clause.words) > 1]
            for fact in _looked_up(self._copies, one.words):
                cut += copied(reader, text, one, fact)
        return sorted({*spans, *((c.start, c.end) for c in cut if c.digest not in marks["spared"])})

    def _hints(self, text: str) -> Iterator[Hint]:
        reader, marks = self._reader, self._marks
        for one in reader.sentences(text):
            said = text[slice(*(span := span_of(one)))]
            codes = marks["codes"] and marks["codes"] & {code for code, _, _ in reader.codes(said)}
            facts = {*_looked_up(self._roots, one.words), *_looked_up(self._copies, one.words)}
            words = one.words & marks["words"]
            near = [fact for fact in facts if fact.telling & words or fact.telling <= one.words]
            # Most of a fact's words are not enough without those that are its own.
            alike = (f for f in near if f.within(one) and f.words & marks["words"] <= one.words)
            words |= union(fact.words & one.words for fact in alike)
            if words or codes:
                id = self._id(text, span)
                is_settled = id in marks["cleared"] or all(
                    clause.digest in marks["spared"] for clause in one.clauses
                )
                may = any(self._may_state(text, one, fact, words) for fact in near)
                yield Hint(id, said + "?" * one.asks, words or one.words, may and not is_settled)

    def _may_state(self, text: str, one: HashedSentence, fact: HashedFact, words: Words) -> bool:
        """As "I moved to Paris" and "Paris" may. It only keeps a receipt open, and cuts nothing."""
        is_anothers = not fact.personal and fact.words & self._marks["words"] - one.words
        if fact.is_not_meant(one, words) or one.asks or is_anothers:
            return False
        return any(
            len(clause.words - fact.words) <= 1
            or len(clause.words & fact.words) > 1
            or bool(_OF_THE_USER.match(text, clause.start, clause.end))
            for clause in one.clauses
            if clause.words & fact.telling
        )

    def _id(self, text: str, span: Span) -> str:
        return PASSAGE + self._reader.digest(text[slice(*span)])


def copied(
    reader: Fingerprinter, text: str, sentence: HashedSentence, fact: HashedFact
) -> list[HashedClause]:
    """The clauses that say the fact with its very words and no others, in any person."""
    if not fact.words <= sentence.words or not fact.agrees(sentence):
        return []
    own = [clause for clause in sentence.clauses if clause.words & fact.words]
    exact = [clause for clause in own if clause.words == fact.words]
    if (exact or all(clause.words <= fact.words for clause in own)) and (
        len(fact.words) > 1 or (fact.personal and sentence.personal)
    ):
        return exact or own
    return [  # As in "Please forget that I live in Paris".
        clause
        for clause in own
        for subject in list(_SUBJECT.finditer(text, clause.start, clause.end))[-2:]
        if fact.personal and reader.words(text[subject.start() : clause.end]) == fact.words
    ]


def field_mark(reader: Fingerprinter, name: str, fields: Mapping[Any, Any]) -> str:
    """A field is a copy only in an object of the same shape: a forecast has a city too."""
    return reader.digest(repr((sorted(map(str, fields)), name, fields[name])))


def span_of(sentence: HashedSentence) -> Span:
    return sentence.clauses[0].start, sentence.clauses[-1].end


def hints_in(log: Mapping[str, Found]) -> Iterator[Hint]:
    return (hint for found in log.values() for hint in found.hints)


def _blanked(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], ERASED]
        position = max(position, end)
    return _RUN.sub(ERASED, "".join(pieces) + text[position:])


def _indexed(stored: Iterable[Any], by: Literal["telling", "words"]) -> dict[str, list[HashedFact]]:
    """Each fact under its rarest word or its telling ones, so that a sentence meets few."""
    facts = list(dict.fromkeys(map(HashedFact.from_json, stored)))
    counts = Counter(word for fact in facts for word in fact.words)
    index = defaultdict(list)
    for fact in facts:
        telling = (word for word in fact.telling if counts[word] <= _MOST_FACTS)
        for word in telling if by == "telling" else [min(fact.words, key=counts.__getitem__)]:
            index[word].append(fact)
    return index


def _looked_up(index: Mapping[str, list[HashedFact]], words: Words) -> Iterator[HashedFact]:
    return (fact for word in words for fact in index.get(word, ()))
