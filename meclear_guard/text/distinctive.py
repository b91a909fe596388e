"""The words that give a fact away wherever they stand: its names, and its uncommon words."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from meclear_guard.text.words import content_words, tokens

# How extractors call the user.
USER = (
    "user|utilisat(?:eur|rice)|usu[aá]ri[oa]|utilizadora?|utente|(?:be)?nutzer(?:s|in)?|gebruiker"
    r"|användaren?s?|u[żz]ytkowni\w+|kullanıcı\w*|пользовател\w+"
)

# Python's \w lacks combining marks. Scripts without spaces have no words to pick out.
_LETTER = r"(?:[^\W\d_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[\u0300-\u036f\u0900-\u0963])"
# An escape is passed over, so that in a repr the "n" of a line break joins no word.
_WORD = re.compile(rf"\\[nrt]|({_LETTER}+|(?<![\w.-])\d{{4,}}(?![\w-]))")
_FOREIGN_USER = re.compile(rf"\b(?!user)(?:{USER})\b", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORTEST = 3
_ENGLISH = re.compile(r"\b(?:user|the|and|with|my|his|her|their)\b", re.IGNORECASE)
_MOST_UNKNOWN = 2
# In a short sentence each uncommon word carries the fact. In a longer one these only colour it.
_SHORT_SENTENCE = 5
_FORMED = re.compile(
    r"(?:ly|ing|ed|ness|ment|[ae]nce|ity|[st]ion|ship|ive|ful|ous|al|able|ic|ize)s?$"
)
_ADVERB = re.compile(r"ly$")
LONG = 7  # letters, from which no other word begins with a name by chance


def words_in(text: str) -> Iterator[tuple[str, int, int]]:
    """The stem and the place of each word that could be a distinctive one."""
    for found in _WORD.finditer(text):
        if len(word := found.group(1) or "") >= _SHORTEST:
            yield from ((stem, *found.span()) for stem in _stems(word))


def of(sentence: str) -> set[str]:
    """The stems of the sentence's distinctive words."""
    names, plain, last = set[str](), set[str](), set[str]()
    formed = _FORMED if len(content_words(sentence)) > _SHORT_SENTENCE else _ADVERB
    for place, (stem, start, end) in enumerate(words_in(sentence)):
        last = {stem} if len(stem) >= LONG else set()
        word = sentence[start:end]
        if _is_everyday(word, stem):
            continue
        if not word.islower() and (word != word.swapcase() or word.isdigit()):
            names.add(stem)
        elif not formed.search(word) and not (place < 2 and _is_the_verb(sentence, start, end)):
            plain.add(stem)
    is_short = len(plain) <= _MOST_UNKNOWN and not _FOREIGN_USER.search(sentence)
    # In another language no word is known to be common, so only a long last one is taken.
    return names | (plain if is_short or _ENGLISH.search(sentence) else plain & last)


def _is_the_verb(sentence: str, start: int, end: int) -> bool:
    """As "resides" is in "User resides in Oslo", and in "Ida resides in Oslo"."""
    before = tokens(sentence[:start])
    is_second = before[-1:] == ["user"] or (len(before) == 1 and bool(of(sentence[:start])))
    return is_second and bool(tokens(sentence[end:]))


def _is_everyday(word: str, stem: str) -> bool:
    if _YEAR.fullmatch(word) or re.fullmatch(USER, word, re.IGNORECASE):
        return True
    spelt, stems = _everyday()
    if word.istitle() and len(stem) <= _SHORTEST:  # "James" is no form of "jam".
        return word.lower() in spelt or word.lower().removesuffix("s") in spelt
    return stem in stems or (stem[-1] == stem[-2:-1] and stem[:-1] in stems)


def _stems(word: str) -> frozenset[str]:
    return content_words.__wrapped__(word)  # Single words would crowd texts out of its cache.


@cache
def _everyday() -> tuple[frozenset[str], frozenset[str]]:
    _, _, text = Path(__file__).with_name("everyday.txt").read_text("utf-8").partition("\n")
    return frozenset(text.split()), _stems(text)
