"""The words that set a fact at a distance, as stored fingerprints know them.

They are frozen. A judge that needs more words adds them on its own side.
"""

import re


def any_phrase(*alternatives: str, then: str = "") -> re.Pattern[str]:
    """In an alternative, a line break with its indentation is one more `|`."""
    joined = re.sub(r"\n\s*", "|", "|".join(alternatives))
    return re.compile(f"(?:{joined}){then}")


# Words by which a text calls a claim false, or holds it at a distance.
DISOWNING = any_phrase(
    r"""\b(?:wrong\w*|incorrect\w*|false\w*|untrue|not (?:true|correct|right|the case)|mistak\w+
    erro\w+
    den(?:y|ies|ied)|correction|corrected|outdated|retract\w*|lied?|myth|rumou?r\w*|no longer
    any ?more
    fals[oa]|faux|fausse|falsch\w*|irrt\w+|erreur|sbagliat\w|errad\w|onjuist|неправда|неверно
    ошиб\w+)\b""",
    r"[错錯]|間違",
)

OTHER_PERSON = any_phrase(
    r"""\b(?:wife|husband|partner|spouse|(?:girl|boy)?friend
    (?:grand)?(?:mother|father|parent|son|daughter)
    m[uo]m|dad|grand[mp]a|sister|brother|sibling|cousin|aunt|uncle|niece|nephew|colleague|co-?worker
    neighbou?r
    roommate|client|herman[oa]|espos[oa]|marido|[mp]adre|hij[oa]|amig[oa]|vecin[oa]|frère
    s(?:oe|œ)ur|[mp]ère
    mari|fils|fille|amie?|bruder|schwester|mutter|vater|sohn|tochter|freund(?:in)?|fratello|sorella
    irmão?
    брат|сестра|муж|жена|мама|папа|друг|сын|дочь)(?=s?\b)"""
)

# The past that is over, and what is only wished for, planned or supposed.
NOT_SO_NOW = any_phrase(
    r"""\b(?:former|previous|used to|until|once|ago\b|as a (?:child|kid|student)|childhood|grew up
    almost|nearly
    on (?:mon|tues|wednes|thurs|fri|satur|sun|week)days|(?:on|at) weekends|sometimes|occasionally
    want|wish|hop(?=e[sd]?\b|ing)|dream|plan(?=s? to|ning|ned)|consider|think(?=\w* (?:of|about))
    thought|might|maybe|perhaps
    if\b|whether|would|wonder|pretend|jok|quiere|quer\b|veut|voudrait|möchte|vuole|хочет|antes
    früher|раньше)
    \bex\b"""
)
