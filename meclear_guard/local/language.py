"""Tells English from other languages, well enough to choose a model."""

import re
import unicodedata

_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of to is are were has have had does did not you your my it its he she his her
        they their our that this with for at from what where when who how which user""",
    )
)
# Short, common words of languages in Latin script, none of them common in English.
_FOREIGN = frozenset(
    re.findall(
        r"\w+",
        """el la los las es en un una de del que y mi tu su se con por para ya pero soy tengo vivo
        le les une est et je tu vous pas ne du des au ce dans mon ton avec sur suis non oui
        der die das ist und ich nicht ein eine mein meine dein deine mit bei wohnt bin habe nein
        il di che sono ho hai mio tuo della eu um uma em sou meu minha com het een ik niet mijn van
        jag inte det och er og jeg ikke nie jest mam ma bir ve ben bu saya tidak yang anda""",
    )
)


def is_english(text: str) -> bool:
    """Names do not count: "I live in São Paulo" is English."""
    english = foreign = 0
    for word in re.findall(r"[^\W\d_]+", text):
        if not unicodedata.name(word[-1], "").startswith("LATIN"):
            foreign += 1 + len(word) // 3  # Some scripts have no spaces.
        elif word.lower() in _ENGLISH:
            english += 1
        elif word.lower() in _FOREIGN or (word.islower() and not word.isascii()):
            foreign += 1
    return foreign <= english
