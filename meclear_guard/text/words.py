"""Splits text into the words that carry its meaning, in any script and with no model."""

import re
import unicodedata
from functools import lru_cache

_FUNCTION_WORDS = frozenset(
    """a an the and or but of in on to at by for from with as about into is are was were be been
    being am do does did have has had i me my mine you your yours he him his she her hers it its
    we us our they them their that this these those there s t d m ll re ve so then than also just
    what which who whom whose when where why how will would shall should can could""".split()  # noqa: SIM905
)
_ASCII_WORD = re.compile(r"[a-z0-9]+")
# Scripts written without spaces are compared by pairs of characters.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")


def tokens(text: str) -> list[str]:
    """Every word in order, case-folded. Combining marks stay in their word; joiners are dropped."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    kept = []
    for character in unicodedata.normalize("NFKC", text).casefold():
        category = unicodedata.category(character)
        if category != "Cf":
            kept.append(character if category[0] in "LMN" else " ")
    return _UNSPACED.sub(_pairs, "".join(kept)).split()


def stem(word: str) -> str:
    """Strip the commonest English endings, so that "lives", "lived" and "living" meet."""
    for ending, replacement in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + replacement
            break
    return word[:-1] if len(word) > 3 and word[-1] == "e" else word


@lru_cache(maxsize=2048)
def content_words(text: str) -> frozenset[str]:
    """The stems of the words that are not English function words."""
    return frozenset(stem(word) for word in tokens(text) if word not in _FUNCTION_WORDS)


def carries(text: str, memory: str, question: str = "") -> bool:
    """Whether `text` repeats the words of `memory`, leaving aside those of the question."""
    given = content_words(question) | {"user"}
    said, fact = content_words(text) - given, content_words(memory) - given
    return 2 * len(said & fact) >= max(1, min(len(said), len(fact)))


def _pairs(match: re.Match[str]) -> str:
    run = match.group()
    return f" {' '.join(run[i : i + 2] for i in range(max(1, len(run) - 1)))} "
