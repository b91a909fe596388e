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
from meclear_guard.judges.words.premises import spans_of
from meclear_guard.local.language import is_english
from meclear_guard.steps import Steps

Grounds = dict[Part, list[str]]

_NEAR = 0.35
_AKIN = 0.25
_MARGIN = 0.1
_TRIED = 3
_NEW_THING = re.compile(r"\b(?:have|has|got) an? ")
# "I'm in Berlin now" need not be a move.
_WHEREABOUTS = re.compile(r"(?:\b(?:am|is|are)|'m) (?:now )?in ")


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
        statements = yield from self._without_remarks()
        for one in statements:
            for part in self._exchanged(one) or (yield from self._overridden(one)):
                found.setdefault(part, []).append(one)
        if not found and self.disputes and statements:
            found = {part: [] for part in (yield from self._refuted(statements))}
        if not found and self.said.label and self.objects:
            found = {part: [] for part in (yield from self._labelled())}
        return found

    def _without_remarks(self) -> Steps[list[str]]:
        """After "You live in Paris", "Oslo" is another answer, and "the street" is a remark."""
        kept = []
        for said in self.said.statements:
            value = "" if stands_alone(said) or not self._in_english else value_in(said)
            if not value or denials.is_of_its_kind(value, self.exchange):
                kept.append(said)
            elif not said.startswith(value):
                old = " ".join(spans_of(self.exchange.claimed, self.exchange.answer))
                scores = yield from nearness(self.judge, value, [old, self.exchange.question])
                kept += [said] if max(scores) >= _AKIN or self.said.verdicts else []
        return kept

    @property
    def _in_english(self) -> bool:
        return is_english(self.exchange.text) and is_english(self.text)

    def sources(self) -> list[Part]:
        """The parts that the answer took the most from."""
        heard = terms(self.exchange.text)
        fed = [part for part in self.parts if part.feeds(self.exchange)]
        most = max((len(part.words & heard) for part in fed), default=0)
        return [p for p in fed if len(p.words & heard) == most or p.words - CHATTER <= heard]

    def _exchanged(self, said: str) -> list[Part]:
        """The one part to which a bare value, as in "No, the 14th", gives another."""
        answer = self.exchange.answer
        value = value_in(said)
        if not value or not self.exchange.asks_a_fact or answer.rstrip().endswith("?"):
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
        # An objection makes a statement a correction, unless it brings in a new thing.
        lead = "Actually, " if self.objects and not _NEW_THING.search(said) else ""
        tried = []
        for part in (yield from self._near(said, own)):
            new = self._in_full(said, part)
            is_away = _WHEREABOUTS.search(new) and not _WHEREABOUTS.search(part.voiced)
            if (
                new
                and _may_clash(new, part)
                and (not is_away or (rejects and part.feeds(self.exchange)))
            ):
                tried += [(part, Overrides(b, lead + a)) for a, b in wordings(new, part.voiced)]
        # Where the user rejects an answer that was one claim alone, a doubt about it is enough.
        rejected = [
            (part, question)
            for part, question in tried
            if rejects and self.exchange.asks_a_fact and part.is_all_of(self.exchange)
        ]
        ruled = yield from yeses(self.judge, rejected, unsure=True)
        ruled = ruled or (
            yield from yeses(self.judge, (one for one in tried if one not in rejected))
        )
        # Its echoes are located later, by the stricter test of saying the same.
        return [part for part in ruled if part.words == ruled[0].words]

    def _in_full(self, said: str, part: Part) -> str:
        """The statement as a model can weigh it against the part, if it can."""
        asked = self.exchange.question if self.disputes and self.exchange.asks_a_fact else ""
        if not self._in_english or not is_english(said):
            return said if asked or stands_alone(said) else ""
        if (
            value_in(said)
            and not stands_alone(said)
            and not (asked and part.is_all_of(self.exchange))
        ):
            return ""
        fact = in_full(said, part.claim.statement, asked)
        return voiced(fact.text, self.user) if fact else ""

    def _near(self, said: str, own: str) -> Steps[list[Part]]:
        """The few parts that the statement may be about, the nearest first."""
        if not stands_alone(said):
            return [part for part in self.parts if part.feeds(self.exchange)][:_TRIED]
        scores = yield from nearness(self.judge, own, [part.voiced for part in self.parts])
        topics = read_fact(own).topics
        ranked = [
            (score + _MARGIN * part.feeds(self.exchange), part)
            for part, measured in zip(self.parts, scores, strict=True)
            for score in [max(measured, _NEAR * bool(topics & read_fact(part.voiced).topics))]
            if score >= _NEAR
        ]
        return [part for _, part in sorted(ranked, key=lambda one: -one[0])[:_TRIED]]

    def _refuted(self, statements: list[str]) -> Steps[list[Part]]:
        question, answer = self.exchange.question, self.exchange.answer
        sources = self.sources()[:_TRIED]
        if not self.exchange.asks_a_fact:
            # After a request, a complaint is about memory only where it is near to one.
            scores = yield from nearness(self.judge, self.text, [part.voiced for part in sources])
            sources = [part for part, score in zip(sources, scores, strict=True) if score >= _NEAR]
        ruled = yield from yeses(
            self.judge,
            (
                (part, Refutes(question, part.voiced, None, self.text, answer))
                for part in sources
                if any(_may_clash(voiced(one, self.user), part) for one in statements)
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
    old, new = read_fact(part.voiced), read_fact(said)
    looks_back = new.signals("history") and not (new.announces or old.signals("history"))
    if looks_back or about_others(old, new):
        return False
    if is_denial(said) and is_english(said) and denials.leaves_some(said, part.voiced):
        return False
    denied = read(said).words("denied") - TRIMMINGS - CHATTER
    # "I don't like Paris" shares a name with "I live in Paris", and not its topic.
    if is_denial(said) and is_english(said) and old.topics and not old.topics & new.topics:
        denied = read(said).words("denied") - TRIMMINGS - denials.FILLER
    return not (denied and is_english(said) and is_denial(said)) or denied <= part.words
