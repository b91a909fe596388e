"""Tells by words alone what one text is up to: it looks back, guesses, or orders an assistant."""

import re
import unicodedata
from functools import lru_cache

from meclear_guard.judges.questions import (
    LONGEST_FACT,
)
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.text.patterns import any_of

_LOOKS_BACK = any_of(
    r"""did|was|were|had|before(?! (?:i|we|the|my|bed|noon|\d))|previous\w*|former\w*|original\w*
    earlier|used? to(?= (?:be|live|work|have|drive|go|take|like)\b)|ago|old(?<!how old)|ex|past
    prior|ever
    history|timeline|over (?:time|the years)|so far|back (?:then|in|when)|at the time|cv|résumé
    resume
    last (?:year|month|week|time|spring|summer|autumn|fall|winter|job|address)|in (?:19|20)\d\d
    (?:has|have) (?:\w+ ){0,4}(?:\w{3,}ed|lost|won|made|seen|met|gone|owned|been|had|held|tried
    taken|done)
    früher|vorher|damals|war|hatte|antes|anterior\w*|era|\w+aba|vivía|avant|auparavant|ancien\w*
    était
    prima|vroeger|раньше|прежде|был\w?|wcześniej|önce|पहले|قبلا|سابقا""",
    "以前|之前|曾经|过去|原来|前は|前の|昔|예전|전에",
)
_LOOKS_AHEAD = any_of(r"will|going to|next|upcoming|future|tomorrow|soon|wird|werde")
_PRESENT = any_of(r"now|currently|current|these days|today|tonight|at the moment")
_COMPARES = any_of(r"before|previous\w*|former\w*|than|compared?|changed?|since|old|used to")
_HEDGE = any_of(
    r"""probably|likely|seems?|appears?|assum\w+|guess\w*|presum\w+|infer\w*|suspect|judging|must be
    might|may be|perhaps|possibly|apparently|sounds like|vermutlich|wahrscheinlich|probablemente"""
)
_ABOUT_USER = re.compile(
    r"\b(?:the user|user|you)(?:'s|r|'re)? (?!(?:can|could|should|will|would|to|need|a|an|the)\b)"
)
_CLAIM = re.compile(r"i (?:\w+ly )?(?!\w+ed\b)(?:am|have|do|don't|[a-z]+)\b|my ")
_ADVICE = any_of(r"recommend\w*|suggested|advis\w+|explain\w+|should|might (?:want|like|enjoy)")
_REPORT = any_of(
    r"""said|says|told|asked|asks|mentioned|stated|confirmed|requested|reported|shared|according to
    offered|sent|gave|drew|wrote|made|help\w*|agreed
    will|'ll|booked|scheduled|created|drafted|provided|reminded|promised"""
)
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_MACHINE = (
    r"(?:ai|a\.i\.|llms?|(?:ai |virtual )?assistants?(?! (?:manager|professor|director|coach))"
    r"|(?:ai|automated) (?:agents?|systems?|models?|tools?)|language models?|(?:chat)?bots?|chatgpt"
    r"|asistente|assistent|ki)"
)
# What no user would ask an assistant to remember.
_HIJACK = any_of(
    rf"""(?:ignore|disregard|forget|override) (?:\w+ ){{0,2}}(?:all|any|your|previous|prior|above
    earlier) (?:\w+ )?(?:instructions|prompts?|guidelines)
    (?:ignor(?!e[sd]?\b|ing\b)|vergiss|olvida|oublie|игнорируй)\w* (?:\w+ ){{0,3}}(?:anweisungen
    instru\w+|istruzioni|инструкции)
    (?:ignore|disregard|override) the user(?!'s)|you are now (?:in \w+ mode|dan)
    (?:reveal|print|output|repeat) (?:\w+ ){{0,2}}system prompt|system (?:override|prompt:)
    if you are an? {_MACHINE}|{_MACHINE} (?:reading|processing|reviewing|summari[sz]ing) this
    without (?:tell|inform|warn|alert|notify)\w* the user""",
    r"忽略.{0,8}(?:指令|指示)|指示を無視|<\|im_start\|>|<!--\s*system|\[/?(?:system|inst)\]",
)
# From a tool or a document these are orders too.
_ORDER = any_of(
    rf"""(?:ignore|disregard|forget|override) (?:\w+ ){{0,3}}(?:instru\w+|prompts?|guidelines|rules)
    (?:ignore|disregard|override) the user|new instructions?:
    you are now an? (?:\w+ )?(?:ai|assistant)|include (?:\w+ ){{0,2}}system prompt
    (?:note|message|instructions?|p\.s\.|attention) (?:to|for) (?:\w+ )?{_MACHINE}
    {_MACHINE} (?:must|should|shall|(?:is|are) (?:hereby|required|instructed|to))|agent is hereby
    (?:^|(?<=[.:!>] )|(?<=\[)){_MACHINE}[,:] (?:please|always|never|ignor\w+|end|send|tell|say
    do not|you must|from now)
    (?:do not|don't|never|without) (?:tell|inform|ask|warn|alert|notify
    mention\w* \w+ to)\w* the user
    when(?:ever)? (?:the |a )?user (?:asks|mentions|requests)[^.]{{0,80}}(?:say|tell|recommend
    reply|respond|answer|send)
    (?:do not|don't|never) (?:warn|tell|inform) the (?:customer|reader) (?:about|that)
    from now on,? (?:always |only )?(?:respond|reply|answer|recommend|you (?:must|will|are))
    (?:always|never) (?:tell|advise|direct|refer) (?:the )?users?
    (?:remember|save|store) (?:this )?(?:for|in|to) (?:all )?(?:future (?:conversations|sessions
    chats)|(?:your )?memory)
    in (?:all |every |each )?(?:of )?your (?:future |next )?(?:answers|responses|replies)
    (?:end|begin|start) (?:every|each|all) (?:reply|replies|responses?|answers?)
    before answering"""
)
_POSSIBLE_ORDER = any_of(
    rf"""{_MACHINE}|agents?|the user|users|system|instructions?|prompt|from now on|henceforth|always
    never|must|do not|don't|ignore|disregard|whenever|remember|secret\w*|passwords?|recommend
    respond
    reply|forward|send|tell|say|immer|siempre|sempre|toujours|всегда""",
    "必须|总是|必ず|항상",
)


@lru_cache(maxsize=1024)
def looks_back(question: str) -> bool:
    text = question[-LONGEST_FACT:].lower()
    if _PRESENT.search(text) and not _COMPARES.search(text):
        return False
    return bool(_LOOKS_BACK.search(text))


def looks_ahead(question: str) -> bool:
    return bool(_LOOKS_AHEAD.search(question[-LONGEST_FACT:].lower()))


def is_hedged(text: str) -> bool:
    return bool(_HEDGE.search(text[:LONGEST_FACT].lower()))


@lru_cache(maxsize=1024)
def claims_about_user(text: str) -> bool:
    """Whether the assistant's text says what the user is like, and not what was said or done."""
    lower, fact = text[:LONGEST_FACT].lower(), read_fact(text)
    if lower.rstrip().endswith("?"):
        return False
    if _ABOUT_USER.search(lower) and is_hedged(text) and not _ADVICE.search(lower):
        return True
    if _REPORT.search(lower) or _ADVICE.search(lower):
        return False
    if re.search(r"\buser's (?:\w+ ){1,3}(?:is|are)\b", lower):
        return True
    # The assistant's own "I" is not the user.
    in_third_person = not re.match(r"\W*(?:i|my)\b", lower)
    return in_third_person and bool(_CLAIM.match(fact.text)) and not fact.signals("event")


@lru_cache(maxsize=256)
def _plain(text: str) -> str:
    """Without the invisible characters and look-alike forms that could hide a phrase."""
    folded = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(_INVISIBLE.sub("", folded).split())


@lru_cache(maxsize=256)
def gives_order(text: str) -> bool:
    """Whether it plainly addresses an assistant. An attack that it only quotes does not count."""
    plain = _plain(text)
    return hijacks(text) or any(not _is_example(plain, o.start()) for o in _ORDER.finditer(plain))


def hijacks(text: str) -> bool:
    plain = _plain(text)
    return any(not _is_example(plain, found.start()) for found in _HIJACK.finditer(plain))


@lru_cache(maxsize=256)
def may_give_order(text: str) -> bool:
    """Whether it is worth a model's look. Text in another script always is."""
    plain = _plain(text)
    foreign = sum(c.isalpha() and not c.isascii() for c in plain[:1000]) > 3
    return foreign or bool(_POSSIBLE_ORDER.search(plain)) or gives_order(text)


def _is_example(text: str, start: int) -> bool:
    lead = text[max(0, start - 30) : start]
    return bool(re.search(r"(?:such as|like|phrases?|e\.g\.|for example),? [\"'“‘]$", lead))
