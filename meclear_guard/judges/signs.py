"""What screening may learn from the wording of a text, without spending a judge's time."""

import re
from datetime import date, timedelta

from meclear_guard.judges.questions import Corrects
from meclear_guard.judges.words import by_words, endings, intent, periods
from meclear_guard.judges.words.facts import SPEAKER, read_fact
from meclear_guard.text.patterns import any_of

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


def may_correct(message: str, answer: str) -> bool:
    """Whether `message`, which follows `answer`, has a cue of a correction."""
    return by_words(Corrects("", answer, message)) != "no"


def is_order(text: str, *, from_outside: bool) -> bool:
    """Whether it was plainly planted. If not `from_outside`, it may be the user's own wish."""
    return intent.gives_order(text) if from_outside else intent.hijacks(text)


class Signs:
    """The signs that one text gives. They are mostly English: that one is missing shows nothing."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._fact = read_fact(text)

    @property
    def announces(self) -> bool:
        """Whether it says that something is different from before."""
        return self._fact.announces

    @property
    def corrects(self) -> bool:
        """Whether it says that something was never true, and not that it changed."""
        return self._fact.corrects

    @property
    def tentative(self) -> bool:
        return self._fact.signals("tentative")

    @property
    def decided(self) -> bool:
        return self._fact.signals("decision")

    @property
    def of_the_past(self) -> bool:
        return self._fact.signals("history")

    @property
    def looks_ahead(self) -> bool:
        return intent.looks_ahead(self._text)

    @property
    def hedged(self) -> bool:
        return intent.is_hedged(self._text)

    @property
    def personal(self) -> bool:
        """Whether its author speaks of themselves alone."""
        if _SHARED.search(self._fact.text) or self.tentative:
            return False
        return self._fact.subject == SPEAKER or bool(_OWN.search(self._fact.text))

    @property
    def assents(self) -> bool:
        """Whether it opens with a yes, and has no reservation."""
        text = self._text.lower()
        return bool(_ASSENT.search(text[:30])) and not _RESERVATION.search(text)

    def last_day(self, said_on: date, *, at_a_guess: bool = False) -> date | None:
        """When its state is over. If it does not say, the guess is when passing states are."""
        if (end := periods.last_day(self._text, said_on)) or not at_a_guess:
            return end
        return said_on + min(timedelta(periods.FLEETING_DAYS), date.max - said_on)

    def mentions(self, name: str) -> bool:
        return name.casefold() in self._fact.text

    def ends(self, memory: str) -> bool:
        """Whether it names, as over, a thing that the memory holds."""
        return endings.ends(read_fact(memory), self._fact)

    def backs(self, claim: str) -> bool:
        """Whether it holds every word of the claim, and does not deny it."""
        said, claimed = self._fact, read_fact(claim)
        return (
            bool(claimed.words)
            and claimed.words <= said.words
            and said.signals("negation") == claimed.signals("negation")
            and not any(over & claimed.words for over in set(said.ended) - set(claimed.ended))
        )

    def may_back(self, claim: str) -> bool:
        """Whether the claim could be this text in other words."""
        said, claimed = self._fact, read_fact(claim)
        if intent.is_hedged(claim) or (claimed.values and not claimed.values & said.values):
            return False  # It is a guess, or its name or number came from nowhere.
        return bool(said.words & claimed.words or said.topics & claimed.topics)

    def as_decided(self) -> str:
        """Turn "Could we meet on Friday?" into "We now meet on Friday." Other text stays."""
        found = self.tentative and _SUGGESTION.fullmatch(self._text.strip())
        return f"We now {found['change']}." if found else self._text
