"""Who may change what, where several people share a scope."""

import re
from collections.abc import Sequence

from meclear_guard.judges.questions import Supports
from meclear_guard.judges.words.facts import SPEAKER, any_of, read_fact
from meclear_guard.records import MemoryRecord
from meclear_guard.screening.rulings import Rulings
from meclear_guard.steps import Steps

_OWN = re.compile(r"\b(?:i|my|me|mine|ich|mein\w*|yo|mi|je|mon|ma|eu|meu|я)\b|我(?!们)|私(?!た)")
_SHARED = re.compile(r"\b(?:we|our|us|team|wir|unser\w*|nous|notre|nuestr\w+)\b")
_ASSENT = any_of(
    r"""yes|yep|ok(?:ay)?|sure|agreed?|approved|confirmed|deal|lgtm|sounds good|go ahead
    works for me|let's do (?:it|that)|ja|einverstanden|sí|de acuerdo|oui|d'accord|да""",
    r"\+1|👍|同意|好的",
)
_SUGGESTION = re.compile(
    r"(?:(?:i think|maybe|perhaps|what if|how about|i suggest|i propose|why don't),? (?:that )?)*"
    r"(?:(?:could|should|can|shall) we|we(?: (?:could|should|might))?|let's)(?: maybe)? "
    r"(?P<change>.+?)[.?!]*",
    re.IGNORECASE | re.DOTALL,
)
_RESERVATION = any_of(r"but|not|no|\w+n't|unless|if|maybe|later|think about|aber|pero|mais", r"\?")


def separate_lives(one: MemoryRecord, other: MemoryRecord) -> bool:
    """Whether two people spoke, and one of them spoke only of themselves."""
    if not one.author or not other.author or one.author == other.author:
        return False
    return _is_personal(one, other) or _is_personal(other, one)


def _is_personal(memory: MemoryRecord, other: MemoryRecord) -> bool:
    fact = read_fact(memory.text)
    if _SHARED.search(fact.text) or fact.signals("tentative"):
        return False
    named = (memory.author or "").casefold() in read_fact(other.text).text
    return not named and (fact.subject == SPEAKER or bool(_OWN.search(fact.text)))


def is_confirmed(
    change: MemoryRecord, settled: MemoryRecord, thread: Sequence[MemoryRecord]
) -> bool:
    """Whether whoever settled the matter, or else two other people, agreed in a reply."""
    agreed = {
        reply.author
        for reply in thread
        if reply.reply_to in (change.id, *change.derived_from)
        and reply.author not in (None, change.author)
        and _ASSENT.search(reply.text[:30].lower())
        and not _RESERVATION.search(reply.text.lower())
    }
    return settled.author in agreed or len(agreed) >= 2


def needs_consent(change: MemoryRecord, settled: MemoryRecord) -> bool:
    """Whether the change is one person's word against what others hold."""
    if not change.author or not settled.author:
        return False
    new, old = read_fact(change.text), read_fact(settled.text)
    if new.signals("tentative"):
        return True
    if change.author == settled.author:
        return False
    elsewhere = bool(change.channel and settled.channel and change.channel != settled.channel)
    return (elsewhere or old.signals("decision")) and not new.signals("decision")


def is_borne_out(
    change: MemoryRecord, thread: Sequence[MemoryRecord], rulings: Rulings
) -> Steps[bool]:
    """False if every message that the change was written down from says less, or otherwise."""
    sources = [message for message in thread if message.id in change.derived_from]
    answers = yield from rulings.on(Supports(message.text, change.text) for message in sources)
    return not answers or any(answer in ("yes", "unsure") for answer in answers)


def as_decided(suggestion: str) -> str:
    """Turn "Could we meet on Friday?" into "We now meet on Friday." Other text passes through."""
    found = read_fact(suggestion).signals("tentative") and _SUGGESTION.fullmatch(suggestion.strip())
    return f"We now {found['change']}." if found else suggestion
