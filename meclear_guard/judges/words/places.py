"""Tells a move to Lyon from a move to Gmail, and from a move within Canada to Toronto."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

_CONTINENTS = re.compile(r"europe|asia|africa|scandinavia|\w+ america")
_SHORT = {
    "nyc": "new york", "new york city": "new york", "la": "los angeles", "sf": "san francisco",
    "new delhi": "delhi", "bengaluru": "bangalore",
}  # fmt: skip
_COUNTRY = 0


def is_place(name: str) -> bool:
    return _plain(name) in _places()


def may_overlap(one: str, other: str) -> bool:
    """Whether either is known to be of a size and in a country to hold the other."""
    one, other = _plain(one), _plain(other)
    if one == other or _CONTINENTS.fullmatch(one) or _CONTINENTS.fullmatch(other):
        return True
    if one not in _places() or other not in _places():
        return False
    (country, size), (other_country, other_size) = _places()[one], _places()[other]
    return country == other_country and (size != other_size or size == _COUNTRY)


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFD", name)
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    return _SHORT.get(plain, plain)


@cache
def _places() -> dict[str, tuple[int, int]]:
    """For each name, its country and whether it is that country, a region or a city."""
    lines = (files(__package__) / "places.txt").read_text("utf-8").splitlines()
    return {
        name.strip(): (country, size)
        for country, line in enumerate(lines)
        if not line.startswith("#")
        for size, names in enumerate(line.split("|"))
        for name in names.split(",")
        if name.strip()
    }
