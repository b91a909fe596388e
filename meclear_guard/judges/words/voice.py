"""Brings the many ways of writing a fact into one. The rules are English: other text passes."""

import re

from meclear_guard.text.patterns import rewriter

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
# As a repair stores it, or a correction writes it into a row.
_STORED_REPLY = re.compile(r'^(?:Asked ".*?", |On [\d-]{10} )?the user said: ', re.I)
_KIN = re.compile(
    r"(?:her |his |their )?((?:wife|husband|partner|sister|brother|mother|father|mum|mom|dad|son"
    r"|daughter|friend|colleague|roommate|neighbou?r|manager|boss|parents|favou?rite)\b.*)",
    re.I | re.S,
)

# Where a statement about the user begins. Mem0 leaves the subject out.
_OPENING = r"(?:^|(?<=[.;] ))(?:(?:(?:the )?user(?:['’]s)?|my|your) )?"
_IS = r"(?: is|:)"
_BE = r"(?:\b(?:is|are|am)|['’](?:m|re))"
_ROLE = r"an?(?: (?!(?:of|to|for|with|at)\b)\w+){1,3}?"
_FIRM = r"(?:at|for)(?: (?-i:[A-Z])\w*)+(?![\w'’])"
_END = r"(?=(?: now)?(?:[.,;!?]|$))"
# Lists, since "is a father" and "is a runner" stay true whatever the job or the diet.
_JOBS = """accountant analyst architect cashier chef consultant dentist designer developer doctor
    electrician engineer journalist lawyer librarian manager mechanic nurse pharmacist plumber
    professor programmer researcher scientist surgeon teacher therapist waiter waitress"""
_JOB = rf"an? ((?:software |data |product |project |school )?(?:{'|'.join(_JOBS.split())})){_END}"
_DIET = rf"(?:an? )?(vegan|vegetarian|pesc[ae]tarian){_END}"

_in_one_wording = rewriter(
    (r"^(?:the )?user (?:said|says|mentioned|stated)(?: that)? (?:they|s?he)\b", "User"),
    (rf"{_OPENING}is {_ROLE} (?:who (?=lives|works)|(?=living|working))", "User "),
    (rf"\bresid(?:es?|ing) in\b|{_BE} based in\b", " lives in"),
    (rf"{_OPENING}(?:current )?(?:home is in|(?:location|city|residence){_IS})", "lives in"),
    (r"\b(liv(?:es?|ing) in) an? (?:apartment|flat|house) in\b", r"\1"),
    (rf"{_BE} employed (?:by|at)\b|\bha(?:s|ve) a job at\b", " works at"),
    (rf"{_OPENING}(?:current )?employer{_IS}", "works at"),
    (r"\bwho(?: is|['’]s) my employer\b", "where do I work"),
    (rf"\b(work(?:s|ing)?) (as {_ROLE}) ({_FIRM})", r"\1 \3, \2"),
    (r"\bwhat do I do for (?:a living|work)\b", "what is my job"),
    (r"\b(?:occupation|profession)\b", "job"),
    (r"\bworks? as an?\b", "job is"),
    (rf"\bam I {_JOB}", r"is my job \1"),
    (rf"{_BE} {_JOB}", r" job is \1"),
    (r"\bwhat diet do I follow\b", "what is my diet"),
    (r"\bfollows? an? (\w+) diet\b", r"diet is \1"),
    (rf"\bam I {_DIET}", r"is my diet \1"),
    (rf"{_BE} {_DIET}", r" diet is \1"),
    (r"\bhow old am I\b", "what is my age"),
    (rf"(?:{_OPENING}is|\b(?:I|you) ?{_BE}) (\d+)(?: years old)?{_END}", r"age is \1"),
    (rf"{_OPENING}is (?:called|named)\b", "name is"),
    (r"\bowns? (?=an? \w+ (?:called|named)\b)", "has "),
    (r"\bha(?:s|ve) an? (\w+) allergy\b", r"is allergic to \1"),
    (r"\be-?mail address\b", "email"),
    (rf"{_OPENING}was born on\b", "birthday is"),
)
_uncontracted = rewriter(
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b|(?:(?<=\bdo)|(?<=\bis)|(?<=\bdid|\bare|\bwas)|(?<=\bdoes|\bhave))nt\b", " not"),
    (r"\b(he|she|it|that)'s (?=been|got)", r"\1 has "),
    (r"\b(that|it)'?s\b|\b(he|she|what|who|there)'s\b", r"\1\2 is"),
    (r"\b(you|they)'?re\b|\b(we)'re\b", r"\1\2 are"),
    (r"\bi'm\b|^im\b", "i am"),
    (r"\blet'?s\b", "let us"),
    (r"'ve\b", " have"),
    (r"'d\b", " would"),
    (r"'ll\b", " will"),
)


def plainly(text: str) -> str:
    """With the commonest facts about a person in one wording, so that words can compare them."""
    return " ".join(_in_one_wording(text).split())


def written_out(text: str) -> str:
    """Lower case, without English contractions."""
    return _uncontracted(text.replace("’", "'").lower())


def first_person(memory: str) -> str:
    """Extractors write "Lives in Leeds", "User lives in Leeds" or the user's own words.

    Unless they are made alike, a model takes "Sister lives in Boston" to contradict all three.
    """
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
