"""Reads text into keyed hashes of its words, so that a fact can be known again without its text.

Tombstones and receipts store what is made here. A change to it, or to what it imports, makes older
ones blind: `tests/release/test_hashes.py` pins the values.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from meclear_guard.text import distinctive
from meclear_guard.text.distance import DISOWNING, NOT_SO_NOW, OTHER_PERSON
from meclear_guard.text.hashing import Hasher
from meclear_guard.text.words import content_words, tokens

Words = frozenset[str]

ERASED = "[erased]"

# Quotes and brackets end a sentence too, since memories reach prompts inside JSON and reprs.
_SENTENCE = re.compile(
    r"""(?:[^.!?\n。！？؟।"{}\[\]<>|]|\.(?=\w)|(?<=\b[A-Z][rs])\.)+[.!?。！？؟।]*"""
)
_PAUSE = re.compile(r"[;，、،—–()]|[,:](?!\d)|\s-+\s|\b(?:and|but|because)\b")
_NAME = re.compile(r"(?<=[\w,] )['‘“*]*([^\W\d_][\w-]*)|(?<!\w)(\w*\d\w*)")
_CODE = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_@.+/-]*[A-Za-z0-9])?")
_MEASURE = re.compile(r"\d{4}-\d\d(?:-\d\d.*)?|\d\d?[./-]\d\d?[./-]\d+|\d+\.\d\d?|\d{1,3}-[a-z-]+")
_PERSONAL = re.compile(rf"\b(?:{distinctive.USER}|i|me|my|we|us|our|you|your)\b", re.IGNORECASE)
_THEIRS = re.compile(
    rf"(?:my|our|your|(?:the )?user['’]s) (?:\w+ )?{OTHER_PERSON.pattern}s?\b(?P<rest>.*)"
)
_LIKEWISE = re.compile(r"\b(?:too|also|as well|together|both|same|so (?:do|am|did|have))\b", re.I)
_WHEREABOUTS = re.compile(
    r"\b(?:(?:mov|liv|work|stud|stay|travel|fl[eiy]|go|went)\w*|born|is|was) (?:in|to|at|from) "
)
# In Portuguese "no" is "in the".
_PORTUGUESE = re.compile(r"usuári[oa]|utilizador", re.IGNORECASE)
_NEGATION = re.compile(
    r"\b(?:not|no|never|nor|without|cannot|nicht|keine?|pas|jamais|nunca|não|niet|не)\b|n['’]t\b",
    re.IGNORECASE,
)
_REMINDS = re.compile(r"\b(?:remember|note|save) (?:that|i|my)\b", re.IGNORECASE)
_FILLER = content_words("user assistant said says told mentioned now currently still really fact")
_REVERSING = content_words("stop stopped quit gave hate dislike avoid refuse cancelled canceled")
SHORTEST_CODE = 6


@dataclass(frozen=True)
class HashedClause:
    """A part of a sentence, between two pauses.

    Attributes:
        names: Its proper names and numbers.
        distance: Words such as "sister" and "wish".
        relative: Whether it names a relative, a friend or the like.
        theirs: Whether it is plainly about such a person, and not about the user as well.
        whereabouts: Whether it says where its subject is or goes.
    """

    start: int
    end: int
    digest: str
    words: Words
    names: Words
    last: Words
    distance: Words
    reversing: Words
    negated: bool
    relative: bool
    theirs: bool
    whereabouts: bool


@dataclass(frozen=True)
class HashedSentence:
    clauses: Sequence[HashedClause]
    personal: bool
    asks: bool

    @cached_property
    def words(self) -> Words:
        return union(clause.words for clause in self.clauses)


@dataclass(frozen=True)
class HashedFact:
    """What one sentence says. `telling` holds its names and numbers, or else its last word."""

    words: Words
    telling: Words
    named: bool
    negated: bool
    personal: bool
    relative: bool = False

    @classmethod
    def of(cls, sentence: HashedSentence) -> Self:
        names = union(clause.names for clause in sentence.clauses)
        negated = any(clause.negated for clause in sentence.clauses)
        telling = names or sentence.clauses[-1].last
        relative = any(clause.relative for clause in sentence.clauses)
        return cls(sentence.words, telling, bool(names), negated, sentence.personal, relative)

    def is_of_another_in(self, clause: HashedClause) -> bool:
        """As in "My sister lives in Oslo". "My wife is Ida" may be "User is married to Ida"."""
        has_it = self.words <= clause.words or clause.whereabouts
        return clause.theirs and has_it and self.personal and not self.relative

    def is_not_meant(self, sentence: HashedSentence, words: Words) -> bool:
        """Whether its clauses with `words` plainly speak of someone else, or take the fact back."""
        clauses = [clause for clause in sentence.clauses if clause.words & words]
        denies = any(c.negated != self.negated or c.reversing - self.words for c in clauses)
        return all(map(self.is_of_another_in, clauses)) or (denies and self.words <= sentence.words)

    def within(self, sentence: HashedSentence) -> bool:
        """Whether the sentence has the fact's words, whatever it says of them."""
        shared = len(self.words & sentence.words)
        return self.telling <= sentence.words and 4 * shared >= 3 * len(self.words)

    def agrees(self, sentence: HashedSentence) -> bool:
        """Whether the sentence does not ask or deny it, nor say it of another person or time."""
        own = self.place_in(sentence)
        last = max((clause.end for clause in own), default=0)
        distance = union(clause.distance for clause in sentence.clauses if clause.end <= last)
        return (
            bool(own)
            and not sentence.asks
            and distance <= self.words
            and self.negated == any(clause.negated for clause in own)
        )

    def resembles(self, sentence: HashedSentence) -> bool:
        """Whether the sentence asserts the fact, or something that is worded much like it."""
        return self.within(sentence) and self.agrees(sentence)

    def altered_in(self, sentence: HashedSentence) -> bool:
        """Whether the sentence swaps one of the fact's words, or adds one such as "stopped".

        Hashes cannot tell a synonym from another drug or another person, so it may be a new fact.
        """
        own = self.place_in(sentence)
        if union(clause.reversing for clause in own) - self.words:
            return True
        return not self.words <= sentence.words and any(c.words - self.words for c in own)

    def repeated_by(self, sentence: HashedSentence) -> bool:
        """Whether the sentence says the same of the same subject, alone or among other things."""
        if not self.resembles(sentence) or self.altered_in(sentence):
            return False
        if self.personal and not sentence.personal and sentence.words - self.words:
            return False
        added = union(clause.words for clause in self.place_in(sentence)) - self.words
        return 3 * len(added) <= len(self.words)

    def place_in(self, sentence: HashedSentence) -> list[HashedClause]:
        """The clauses that hold the fact, or a telling part of it."""
        return [
            c for c in sentence.clauses if c.words & self.telling or len(c.words & self.words) > 1
        ]

    def to_json(self) -> list[Any]:
        flags = self.named, self.negated, self.personal, self.relative
        return [sorted(self.words), sorted(self.telling), *flags]

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        return cls(frozenset(data[0]), frozenset(data[1]), *data[2:])


class Fingerprinter:
    """Reads with one scope's key. It remembers what it read, so keep it no longer than needed."""

    def __init__(self, hasher: Hasher) -> None:
        self._hasher = Hasher(hasher.secret, hasher.scope)
        self._hashes: dict[str, str] = {}
        self._read: dict[str, list[HashedSentence]] = {}
        self._distinctive: dict[str, Words] = {}

    def sentences(self, text: str) -> list[HashedSentence]:
        if text not in self._read:
            spans = _SENTENCE.finditer(text.replace(ERASED, "|" * len(ERASED)))
            self._read[text] = [one for span in spans if (one := self._sentence(span)).clauses]
        return self._read[text]

    def facts(self, text: str) -> list[HashedFact]:
        """One for each sentence. Beside longer ones, a single word is a label or a JSON key."""
        facts = [HashedFact.of(sentence) for sentence in self.sentences(text) if not sentence.asks]
        return [fact for fact in facts if len(fact.words) > 1 or fact.named] or facts[-1:]

    def words(self, text: str) -> Words:
        return union(sentence.words for sentence in self.sentences(text))

    def distinctive(self, text: str) -> Words:
        """Its names and uncommon words. The scope's name is the user's own, and tells nothing."""
        if text not in self._distinctive:
            spans = _SENTENCE.findall(text.replace(ERASED, "|"))
            found = {word for span in spans for word in distinctive.of(span)}
            own = content_words(self._hasher.scope) | _FILLER
            self._distinctive[text] = frozenset(map(self.hash, found - own))
        return self._distinctive[text]

    def subject(self, text: str) -> Words:
        """The name that it begins with, if that may be the user's own."""
        if _PERSONAL.search(text):
            return frozenset()
        return self.distinctive("".join(text.split(maxsplit=1)[:1]))

    def digest(self, text: str) -> str:
        """The same for texts that differ only in case, spacing and punctuation."""
        return self._hasher.digest("text", " ".join(tokens(text)) or text)[:16]

    def codes(self, text: str) -> list[tuple[str, int, int]]:
        """Each word that is nobody else's, such as a key or an e-mail address, with its place."""
        return [
            (self.hash(found.group().lower()), *found.span())
            for found in _CODE.finditer(text)
            if _is_code(found.group())
        ]

    def _sentence(self, span: re.Match[str]) -> HashedSentence:
        text = span.group()
        names = [word or number for word, number in _NAME.findall(text) if not word.islower()]
        named = self._hashed(
            " ".join(name for name in names if name != name.swapcase() or name.isdigit())
        )
        edges = [0, *(edge for pause in _PAUSE.finditer(text) for edge in pause.span()), len(text)]
        clauses = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            part = text[start:end].rstrip(" \t\r.!?。！？'")
            start += len(part) - len(part := part.lstrip(" \t\r'*#-"))
            if words := self._hashed(part):
                clauses.append(self._clause(part, span.start() + start, words, named, text))
        asks = any(mark in text[-3:] for mark in "?？؟") and not _REMINDS.search(text)
        return HashedSentence(clauses, bool(_PERSONAL.search(text)), asks)

    def _clause(
        self, text: str, start: int, words: Words, named: Words, sentence: str
    ) -> HashedClause:
        lower = text.lower()
        far = [cue.findall(lower) for cue in (OTHER_PERSON, NOT_SO_NOW, DISOWNING)]
        last = next(filter(None, map(self._hashed, reversed(tokens(text)))), words)
        distance = self._hashed(" ".join(word for found in far for word in found))
        denials = set(_NEGATION.findall(lower))
        theirs = _THEIRS.match(lower)
        return HashedClause(
            start,
            start + len(text),
            self.digest(text),
            words,
            words & named,
            last,
            distance,
            reversing=frozenset(map(self.hash, content_words(text) & _REVERSING)),
            negated=bool(denials - {"no"} or (denials and not _PORTUGUESE.search(text))),
            relative=bool(far[0]),
            theirs=bool(
                theirs and not _PERSONAL.search(theirs["rest"]) and not _LIKEWISE.search(sentence)
            ),
            whereabouts=bool(theirs and _WHEREABOUTS.search(lower)),
        )

    def _hashed(self, text: str) -> Words:
        return frozenset(map(self.hash, content_words(text) - _FILLER))

    def hash(self, word: str) -> str:
        if word not in self._hashes:
            self._hashes[word] = self._hasher.digest("word", word)[:12]
        return self._hashes[word]


def union(sets: Iterable[Words]) -> Words:
    return frozenset().union(*sets)


def repeats(facts: Iterable[HashedFact], sentences: Sequence[HashedSentence]) -> bool:
    """Whether any of the sentences repeats any of the facts."""
    near = finder(sentences)
    return any(fact.repeated_by(sentence) for fact in facts for sentence in near(fact))


def finder(sentences: Sequence[HashedSentence]) -> Callable[[HashedFact], Sequence[HashedSentence]]:
    """Gives the few sentences that a fact can be `within`: those with its rarest telling word."""
    if len(sentences) < 2:
        return lambda _: sentences
    having = defaultdict(list)
    for sentence in sentences:
        for word in sentence.words:
            having[word].append(sentence)
    return lambda fact: min((having[word] for word in fact.telling), key=len, default=sentences)


def _is_code(word: str) -> bool:
    if len(word) < SHORTEST_CODE or _MEASURE.fullmatch(word):
        return False
    return "@" in word or word.isupper() or any(character.isdigit() for character in word)
