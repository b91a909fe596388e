"""Finds the parts that a message shows to be false, each with the statements that show it."""

import re
from dataclasses import dataclass

from meclear_guard.judges.keyless import denials
from meclear_guard.judges.keyless.forgetting import named_by
from meclear_guard.judges.keyless.message import Message
from meclear_guard.judges.keyless.rulings import nearness, yeses
from meclear_guard.judges.keyless.scene import Exchange, Part, voiced, wordings
from meclear_guard.judges.keyless.wording import in_full, is_denial, stands_alone, swapped, value_in
from meclear_guard.judges.protocol import Judge
from meclear_guard.judges.questions import Overrides, Refutes, Restates
from meclear_guard.judges.words.claims import CHATTER, read, terms
from meclear_guard.judges.words.correcting import TRIMMINGS
from meclear_guard.judges.words.facts import about_others, read_fact
from meclear_guard.judges.words.falsehood import ADDS_OR_REDIRECTS
from meclear_guard.local.language import is_english
from meclear_guard.steps import Steps

Grounds = dict[Part, list[str]]

_NEAR = 0.35
_MARGIN = 0.1
_TRIED = 3
_ASKS_A_FACT = re.compile(
    r"(?is)(?!.*\b(?:should|shall|could|would|can|will|likes?|enjoy)\b)"
    r"\W*(?:wh(?:at|ere|en|o|ich)|how|remind me)"
)


@dataclass(frozen=True)
class Case:
    """A message and what it is read against.

    Attributes:
        objects: It sets itself against something, or the app vouches that it does.
        disputes: It says that the answer of `exchange` is wrong.
    """

    judge: Judge
    text: str
    said: Message
    parts: list[Part]
    exchange: Exchange
    user: str | None
    objects: bool
    disputes: bool

    def grounds(self) -> Steps[Grounds]:
        found: Grounds = {}
        for one in self.said.statements:
            for part in self._exchanged(one) or (yield from self._overridden(one)):
                found.setdefault(part, []).append(one)
        if not found and self.disputes and self.said.statements:
            found = {part: [] for part in (yield from self._refuted())}
        if not found and self.said.label and self.objects:
            found = {part: [] for part in (yield from self._labelled())}
        return found

    def sources(self) -> list[Part]:
        """The parts that the answer took the most from."""
        heard = terms(" ".join(self.exchange))
        fed = [part for part in self.parts if part.feeds(self.exchange)]
        most = max((len(part.words & heard) for part in fed), default=0)
        return [p for p in fed if len(p.words & heard) == most or p.words - CHATTER <= heard]

    def _exchanged(self, said: str) -> list[Part]:
        """The one part to which a bare value, as in "No, the 14th", gives another."""
        question, answer = self.exchange
        value = value_in(said)
        if not value or not _ASKS_A_FACT.match(question) or answer.rstrip().endswith("?"):
            return []
        changed = any(read_fact(one).signals("change") for one in self.said.statements)
        if ADDS_OR_REDIRECTS.search(self.text) or not (self.objects or self.disputes or changed):
            return []
        # A word that is no day or number may be a remark, unless it is all that is said.
        alone = self.disputes and [said] == [s for s in self.said.statements if not is_denial(s)]
        found = [
            part
            for part in self.sources()
            if (swapped(part.claim.statement, value) and swapped(answer, value))
            or (
                alone
                and part.is_all_of(self.exchange)
                and denials.is_rival(value, self.text, self.exchange)
            )
        ]
        return found if len({part.words for part in found}) == 1 else []

    def _overridden(self, said: str) -> Steps[list[Part]]:
        own = voiced(said, self.user)
        rejects = self.disputes and not ADDS_OR_REDIRECTS.search(self.text)
        evident = [
            part
            for part in self.parts
            for new, old in wordings(own, part.voiced)
            if denials.negates(new, old)
            or (self.objects and denials.rivals(new, old))
            or (rejects and part.feeds(self.exchange) and denials.reframes(new, old))
        ]
        if evident or not (
            self.objects or self.disputes or read_fact(own).announces or is_denial(said)
        ):
            return evident
        tried = {}
        for part in (yield from self._near(said, own)):
            fact = (
                None
                if value_in(said) and not stands_alone(said)
                else in_full(said, part.claim.statement, "")
            )
            if fact and _may_clash(new := voiced(fact.text, self.user), part):
                tried[part] = new
        lead = "Actually, " if self.objects else ""
        ruled = yield from yeses(
            self.judge,
            (
                (part, Overrides(old, lead + new))
                for part, full in tried.items()
                for new, old in sorted(wordings(full, part.voiced))
            ),
        )
        # Its echoes are located later, by the stricter test of saying the same.
        return [part for part in ruled if part.words == ruled[0].words]

    def _near(self, said: str, own: str) -> Steps[list[Part]]:
        """The few parts that the statement may be about, the nearest first."""
        if not stands_alone(said):
            return self.sources()[:_TRIED]
        scores = yield from nearness(self.judge, own, [part.voiced for part in self.parts])
        topics = read_fact(own).topics
        ranked = [
            (score + _MARGIN * part.feeds(self.exchange), part)
            for part, measured in zip(self.parts, scores, strict=True)
            for score in [max(measured, _NEAR * bool(topics & read_fact(part.voiced).topics))]
            if score >= _NEAR
        ]
        return [part for _, part in sorted(ranked, key=lambda one: -one[0])[:_TRIED]]

    def _refuted(self) -> Steps[list[Part]]:
        question, answer = self.exchange
        sources = self.sources()[:_TRIED]
        if not _ASKS_A_FACT.match(question):
            # After a request, a complaint is about memory only where it is near to one.
            scores = yield from nearness(self.judge, self.text, [part.voiced for part in sources])
            sources = [part for part, score in zip(sources, scores, strict=True) if score >= _NEAR]
        ruled = yield from yeses(
            self.judge,
            (
                (part, Refutes(question, part.voiced, None, self.text, answer))
                for part in sources
                if any(_may_clash(voiced(one, self.user), part) for one in self.said.statements)
            ),
        )
        return ruled if len({part.words for part in ruled}) == 1 else []

    def _labelled(self) -> Steps[list[Part]]:
        """What "Correction about my employer: ..." names, unless the rest bears it out."""
        if ADDS_OR_REDIRECTS.search(self.text) or not self.said.statements:
            return []
        named = yield from named_by(self.judge, self.said.label, self.parts)
        if len(named) > 1:
            return []
        said = ". ".join(self.said.statements)
        upheld = yield from yeses(
            self.judge, ((p, Restates(p.voiced, voiced(said))) for p in named)
        )
        return [] if upheld else named


def _may_clash(said: str, part: Part) -> bool:
    """Models find a clash in any denial, and between the doings of any two people."""
    if about_others(read_fact(part.voiced), read_fact(said)):
        return False
    denied = read(said).words("denied") - TRIMMINGS - CHATTER
    return not (denied and is_english(said) and is_denial(said)) or denied <= part.words
