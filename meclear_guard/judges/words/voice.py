"""Puts a memory into the first person, so that a model sees who it is about.

Extractors write "Lives in Leeds", "User lives in Leeds" or the user's own words. Unless they
are made alike, an entailment model takes "Sister lives in Boston" to contradict all three.
The rules are English, and other text passes through.
"""

import re

_AGREEMENT = {
    "is": "am", "isn't": "am not", "has": "have", "hasn't": "haven't", "does": "do",
    "doesn't": "don't", "goes": "go", "was": "was", "are": "am",
}  # fmt: skip
_ADVERB = r"(?:(?:\w+ly|now|also|still|just|never|always|often|only|already|no longer|almost) )*"
_PAST = (
    "was|had|got|left|quit|sold|bought|went|gave|took|made|ran|met|lost|won|paid|grew|became|began"
    "|broke|came|found|saw|spent|swam|wrote|cut|put|hit|hung|ate|drew|built|flew|kept|set|slept"
)
VERB = rf"(?:\w+[^\Wsu']s|\w+ed|{_PAST}|is|can|can't|cannot|would|might|should|will|\w+n't)"
_USER = re.compile(rf"\b(?:the )?(?:user|customer)\b(?!')( {_ADVERB})?(\w+(?:'t)?)?", re.I)
_USERS = re.compile(r"\b(?:the )?(?:user|customer)'s\b", re.I)
_SUBJECTLESS = re.compile(rf"({_ADVERB})({VERB})\b(?!')", re.I)
# "Parents are", "Marcus plays" and "Jules took" start with a noun that looks like a verb.
_NOUN_FIRST = re.compile(rf"\w+s (?:is|are|was|were|has|have|can|will|go|{_PAST})\b", re.I)
_AUXILIARY = re.compile(r"(?:is|has|was|does)\b", re.I)
_STORED_REPLY = re.compile(r'^(?:Asked ".*?", )?the user said: ', re.I)  # As a repair stores it.
_KIN = re.compile(
    r"(?:her |his |their )?((?:wife|husband|partner|sister|brother|mother|father|mum|mom|dad|son"
    r"|daughter|friend|colleague|roommate|neighbou?r|manager|boss|parents|favou?rite)\b.*)",
    re.I | re.S,
)


def first_person(memory: str) -> str:
    text = _USERS.sub("my", _STORED_REPLY.sub("", " ".join(memory.replace("’", "'").split())))
    text = _USER.sub(lambda found: f"I{found[1] or ''}{_agree(found[2] or '')}", text)
    if kin := _KIN.match(text):
        text = f"My {kin[1][0].lower()}{kin[1][1:]}"
    elif (found := _SUBJECTLESS.match(text)) and not _starts_with_noun(text):
        text = f"I {found[1].lower()}{_agree(found[2].lower())}{text[found.end() :]}"
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


def _starts_with_noun(text: str) -> bool:
    if text.lower().startswith(
        ("preferred ", "latest ", "this ", "his ", "its ", "yes", "as ", "oops")
    ):
        return True
    return bool(_NOUN_FIRST.match(text)) and not _AUXILIARY.match(text)


def _agree(verb: str) -> str:
    if verb in _AGREEMENT:
        return _AGREEMENT[verb]
    verb = re.sub(r"(?<=\w\w)ies$", "y", verb)
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=[^s])s$", "", verb)
