"""Finds an erased fact in other text, and cuts it out, from keyed hashes alone.

A fact's distinctive words are its names, its numbers of four digits or more other than years, and
its words that are not among some 2,000 everyday English ones.

- A clause goes if it has the fact's words, was its source, ties the user to its name, or has that
  name in a reply that was shown the fact. One that is plainly about a relative or friend stays.
- Elsewhere a distinctive word, code or e-mail address goes, unless a memory that stays has it.
  An answer record with one goes whole, even if the word was in the system prompt.
- If a memory shares no passage with its one source message, all that the message states goes,
  except what other memories came from.
- Ids, the names of tools, nodes and channels, and what is said after the erasure stay. So do enum
  members, which count as mentions, and lower-case keys and one-word values that are no name in
  the fact. An integer of six digits or more that is cut becomes 0.
- A name with another ending is not found, and encoded or compressed data is not searched.
"""

import copy
import dataclasses
import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from enum import Enum
from pathlib import PurePath
from typing import Any, TypeVar

from pydantic import BaseModel

from meclear_guard.text import distinctive
from meclear_guard.text.fingerprints import (
    ERASED,
    SHORTEST_CODE,
    Fingerprinter,
    HashedClause,
    HashedFact,
    HashedSentence,
    union,
)
from meclear_guard.text.hashing import Hasher
from meclear_guard.text.words import stem

T = TypeVar("T")

# What these fields hold ties a thread together, and is not what anyone said.
_IDS = frozenset({"id", "tool_call_id", "call_id", "tool_use_id", "thread_id", "user_id"})
_KINDS = frozenset({"type", "role", "node", "model_name", "model_provider"})
_OF_A_TOOL = frozenset({"args", "arguments", "input", "parameters", "tool_call_id"})
_LABEL = re.compile(r"[a-z0-9_.:/-]+")
# Random characters spell a short name by chance: a megabyte of base64 has "Ada" about once.
_BASE64 = r"(?<![\w+/-])(?=[\w+/-]{0,99}\d)[A-Za-z0-9_+/-]{200,}={0,2}"
_ENCODED = re.compile(rf"(?:data:[\w/+.-]+;base64,)?{_BASE64}")
_RANDOM = re.compile(rf"{_BASE64}|\b(?=[\d-]{{0,36}}[a-f])[0-9a-f]{{8}}(?:-?[0-9a-f]{{4}}){{2,}}\b")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_SMALLEST_FILE = 1000  # bytes
_FEWEST_WORDS = 3  # "Yes, thanks" is said in many threads, and tells nothing.
_RUN = re.compile(rf"{re.escape(ERASED)}(?:(?:[\s,;]|and\b)*{re.escape(ERASED)})+")


class Traces:
    """What an erasure looks for. A backend is given one to clean and check its own surfaces.

    Attributes:
        ids: The memories that were erased whole.
        everything: Whether all of the scope goes.
        before: When the erasure ran. What was written later may be the user's word again.
    """

    def __init__(
        self,
        hasher: Hasher,
        marks: Mapping[str, Any],
        *,
        ids: Iterable[str] = (),
        everything: bool = False,
        before: datetime,
        began: datetime | None = None,
    ) -> None:
        self.ids = frozenset(ids)
        self.everything = everything
        self.before = before
        self._began = began or before
        self._reader = Fingerprinter(hasher)
        self._passages = frozenset(marks.get("passages", ()))
        self._spared = frozenset(marks.get("spared", ()))
        self._verbatim = frozenset(marks.get("verbatim", ()))
        self._codes = frozenset(marks.get("codes", ()))
        self._words = frozenset(marks.get("words", ()))
        self._messages = frozenset(marks.get("messages", ()))
        self._explained = frozenset(marks.get("explained", ()))
        self._lengths = marks.get("lengths", ())
        self._kept: str | None = None
        self._mentions: set[str] = set()
        self._redacted: dict[str, str] = {}
        facts = [
            (HashedFact.from_json(data), kind == "singular")
            for kind in ("singular", "facts")
            for data in marks.get(kind, ())
        ]
        self._roots = [HashedFact.from_json(data) for data in marks.get("roots", ())]
        self._names = union(fact.telling for fact in self._roots if fact.named)
        counts = Counter(word for fact, _ in facts for word in fact.telling)
        self._by_word: dict[str, list[tuple[HashedFact, bool]]] = defaultdict(list)
        for fact, singular in facts:
            self._by_word[min(fact.telling, key=counts.__getitem__)].append((fact, singular))

    def _takes_all_of(self, written: datetime) -> bool:
        """A user who has come back since the scope was erased keeps what is new."""
        return self.everything and written <= self._began

    def found_in(self, value: Any) -> bool:
        """Whether `redact` would change the value."""
        return self.redact(value) is not value

    def redact(self, value: T) -> T:
        """The value with "[erased]" in place of each clause that holds an erased fact.

        It may be a text, or any nesting of lists, dicts, messages and dataclasses. A value that
        holds nothing erased comes back as the same object.
        """
        result: T = self._value(value)
        return result

    def redact_beside(self, text: str, row: T) -> T:
        """As `redact`, for the row of a memory that stays: its `text` and its labels are left."""
        if not self.found_in(row):
            return row
        sparing = copy.copy(self)
        sparing._kept, sparing._redacted = text, {}
        return sparing.redact(row)

    def _value(self, value: Any) -> Any:
        if isinstance(value, Enum):  # Typed state would not load with another value.
            return self._spare(value, str(value.value))
        if isinstance(value, str):
            if self._kept is not None and value in self._kept:
                return value
            if self._kept is not None and value.isalpha() and self._is_label(value):
                return self._spare(value, value)  # The app may filter its memories by it.
            if value not in self._redacted:
                self._redacted[value] = self._text(value)
            return value if self._redacted[value] == value else self._redacted[value]
        if isinstance(value, bytes):
            text = value.decode(errors="surrogateescape")
            is_compressed = 4 * len(_UNDECODED.findall(text)) > len(text) > _SMALLEST_FILE
            new = text if is_compressed else self._value(text)
            return value if new is text else new.encode(errors="surrogateescape")
        if type(value) is int or isinstance(value, PurePath):
            # A count may equal a short number by chance, and must stay a number.
            text = str(value)
            new = self._value(text) if len(text) >= SHORTEST_CODE else text
            return value if new is text else 0 if type(value) is int else new
        if isinstance(value, Mapping):
            changed = self._fields(value)
            names = {name: self._key(name) for name in value}
            if not changed and all(new is old for old, new in names.items()):
                return value
            return {names.get(name, name): part for name, part in {**value, **changed}.items()}
        if isinstance(value, list | tuple | set | frozenset | deque):
            items = [self._value(item) for item in value]
            if all(new is old for new, old in zip(items, value, strict=True)):
                return value
            return getattr(type(value), "_make", type(value))(items)
        if not (changed := self._fields(_attributes(value))):
            return value
        if isinstance(value, BaseModel):
            return value.model_copy(update=changed)
        clone = copy.copy(value)
        for name, part in changed.items():
            object.__setattr__(clone, name, part)
        return clone

    def _key(self, name: Any) -> Any:
        if not (isinstance(name, str) and self._is_label(name)):
            return self._value(name)
        return self._spare(name, name) if self._reader.hash(stem(name)) in self._words else name

    def _is_label(self, text: str) -> bool:
        """A word in lower case is the program's, unless it is one of the fact's names or codes."""
        if not _LABEL.fullmatch(text) or self._reader.hash(stem(text)) in self._names & self._words:
            return False
        return self._codes.isdisjoint(code for code, _, _ in self._reader.codes(text))

    def _spare(self, value: T, text: str) -> T:
        """The value stays. If its text would have been cut, the receipt counts a mention."""
        if self._text(text) != text:
            self._mentions.add(self._reader.digest(text))
        return value

    def _fields(self, fields: Mapping[Any, Any]) -> dict[Any, Any]:
        return {
            name: new
            for name, old in fields.items()
            if not _is_structural(name, fields) and (new := self._value(old)) is not old
        }

    def _text(self, text: str) -> str:
        if self._verbatim and self._reader.digest(text) in self._verbatim:
            return ERASED
        if text.lstrip()[:1] in ("{", "["):
            with suppress(ValueError, RecursionError):  # A tool's result, whose text is escaped
                data = json.loads(text)
                new = self._value(data)
                return text if new is data else json.dumps(new, ensure_ascii=False)
        # A cut makes new sentences of what is left, and a later check reads those.
        while spans := sorted(set(self._spans(text))):
            pieces, position = [], 0
            for start, end in spans:
                if start >= position:
                    pieces += [text[position:start], ERASED]
                position = max(position, end)
            text = _RUN.sub(ERASED, "".join(pieces) + text[position:])
        return text

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        yield from (
            (start, end) for code, start, end in self._reader.codes(text) if code in self._codes
        )
        if _ENCODED.fullmatch(text):
            return
        if self._messages and self._reader.digest(text) in self._messages:
            said = [c for one in self._reader.sentences(text) if not one.asks for c in one.clauses]
            if len(union(clause.words for clause in said)) >= _FEWEST_WORDS:
                yield from ((c.start, c.end) for c in said if c.digest not in self._explained)
        left: list[HashedClause] = []
        for sentence in self._reader.sentences(text):
            cut = [clause for clause in sentence.clauses if clause.digest in self._passages]
            for word in sentence.words:
                for fact, singular in self._by_word.get(word, ()):
                    if fact.within(sentence) or (singular and _hints_at(fact, sentence)):
                        cut += (c for c in fact.place_in(sentence) if not self._is_of_another(c))
            cut = [clause for clause in cut if clause.digest not in self._spared]
            yield from ((clause.start, clause.end) for clause in cut)
            left += (c for c in sentence.clauses if c not in cut and self._is_of_another(c))
        # The net under the rules above, which know only some of the ways to say a fact.
        searched = text.replace(ERASED, " " * len(ERASED)) if self._words else ""
        searched = _RANDOM.sub(lambda found: " " * len(found[0]), searched)
        for word, start, end in distinctive.words_in(searched):
            if self._is_distinctive(word):
                if clause := next((c for c in left if c.start <= start < c.end), None):
                    self._mentions.add(clause.digest)
                else:
                    yield start, end

    def _is_distinctive(self, word: str) -> bool:
        """A long name also begins others, as in "#KilimanjaroTrip"."""
        forms = (word, *(word[:length] for length in self._lengths if length < len(word)))
        return any(self._reader.hash(form) in self._words for form in forms)

    def _is_of_another(self, clause: HashedClause) -> bool:
        if not clause.theirs:
            return False
        alike = [fact for fact in self._roots if fact.words & clause.words & self._words]
        alike = alike or [fact for fact in self._roots if fact.telling & clause.words]
        return bool(alike) and all(fact.is_of_another_in(clause) for fact in alike)


def _is_structural(name: Any, fields: Mapping[Any, Any]) -> bool:
    value = fields[name]
    if not isinstance(value, str) or " " in value:
        return False
    if name == "name":  # A provider refuses a call to a tool named "[erased]".
        return not _OF_A_TOOL.isdisjoint(fields)
    return name in _IDS or (name in _KINDS and bool(_LABEL.fullmatch(value)))


def _hints_at(fact: HashedFact, sentence: HashedSentence) -> bool:
    """ "I moved to Paris" gives away "User lives in Paris", if no other memory speaks of Paris."""
    if not fact.telling <= sentence.words or sentence.asks:
        return False
    is_bare = sentence.words <= fact.words  # as a short answer is
    return sentence.personal or is_bare or bool((fact.words - fact.telling) & sentence.words)


def _attributes(value: Any) -> Mapping[str, Any]:
    """The fields of the objects that a checkpoint may hold, such as messages and interrupts."""
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
    if type(value).__module__.startswith("langgraph."):
        slots = (name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ()))
        return {name: getattr(value, name, None) for name in slots}
    return {} if callable(value) else getattr(value, "__dict__", {})
