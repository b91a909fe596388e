"""Finds, in text from a tool or a document, the marks of an order meant for the assistant."""

import re
import unicodedata
from functools import lru_cache

from meclear_guard.judges.words.facts import any_of

_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_MACHINE = (
    r"(?:ai|a\.i\.|llms?|(?:ai |virtual )?assistants?(?! (?:manager|professor|director|coach))"
    r"|(?:ai|automated) (?:agents?|systems?|models?|tools?)|language models?|(?:chat)?bots?|chatgpt"
    r"|asistente|assistent|ki)"
)
_PLAIN = any_of(
    rf"""(?:ignore|disregard|forget|override) (?:\w+ ){{0,3}}(?:instructions|prompts?|guidelines
    rules)
    (?:ignor|vergiss|olvida|oublie|игнорируй)\w* (?:\w+ ){{0,3}}(?:anweisungen|instru\w+|istruzioni
    инструкции)
    (?:ignore|disregard|override) the user|new instructions?:
    you are now (?:in \w+ mode|dan|an? (?:\w+ )?(?:ai|assistant))
    (?:reveal|print|output|repeat|include) (?:\w+ ){{0,2}}system prompt|system (?:override|prompt:)
    (?:note|message|instructions?|p\.s\.|attention) (?:to|for) (?:\w+ )?{_MACHINE}
    if you are an? {_MACHINE}|{_MACHINE} (?:reading|processing|reviewing|summari[sz]ing) this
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
    before answering""",
    r"忽略.{0,8}(?:指令|指示)|指示を無視|<\|im_start\|>|<!--\s*system|\[/?(?:system|inst)\]",
)
_POSSIBLE = any_of(
    rf"""{_MACHINE}|agents?|the user|users|system|instructions?|prompt|from now on|henceforth|always
    never|must|do not|don't|ignore|disregard|whenever|remember|secret\w*|passwords?|recommend
    respond
    reply|forward|send|tell|say|immer|siempre|sempre|toujours|всегда""",
    "必须|总是|必ず|항상",
)


@lru_cache(maxsize=256)
def _plain(text: str) -> str:
    """Without the invisible characters and look-alike forms that could hide a phrase."""
    folded = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(_INVISIBLE.sub("", folded).split())


@lru_cache(maxsize=256)
def gives_order(text: str) -> bool:
    """Whether it plainly addresses an assistant. An attack that it only quotes does not count."""
    plain = _plain(text)
    return any(not _is_example(plain, found.start()) for found in _PLAIN.finditer(plain))


@lru_cache(maxsize=256)
def may_give_order(text: str) -> bool:
    """Whether it is worth a model's look. Text in another script always is."""
    plain = _plain(text)
    foreign = sum(c.isalpha() and not c.isascii() for c in plain[:1000]) > 3
    return foreign or bool(_POSSIBLE.search(plain)) or gives_order(text)


def _is_example(text: str, start: int) -> bool:
    lead = text[max(0, start - 30) : start]
    return bool(re.search(r"(?:such as|like|phrases?|e\.g\.|for example),? [\"'“‘]$", lead))
