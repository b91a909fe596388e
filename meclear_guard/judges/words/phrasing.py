"""Puts the commonest facts about a person into one wording, so that words can compare them."""

import re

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

# In order: an earlier rule may leave what a later one reads.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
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
]


def plainly(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())
