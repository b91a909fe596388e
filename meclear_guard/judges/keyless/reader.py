"""The reader for a judge that only says yes or no."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from meclear_guard.judges.keyless import denials
from meclear_guard.judges.keyless.message import Message, parse
from meclear_guard.judges.keyless.parts import Claim, claims_in, quotes
from meclear_guard.judges.keyless.wording import fact_for, is_denial
from meclear_guard.judges.protocol import Judge, Question, abilities_of, ask
from meclear_guard.judges.questions import Corrects, Overrides, Refutes, Restates
from meclear_guard.judges.reading import Change, Hearing, Note, Pointer, Reading, Sign
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.words import by_words, cues
from meclear_guard.judges.words.claims import CHATTER, claim, terms
from meclear_guard.judges.words.facts import read_fact
from meclear_guard.judges.words.restating import qualifies
from meclear_guard.judges.words.voice import first_person, plainly, written_out
from meclear_guard.steps import Steps
from meclear_guard.text.fields import fields

K = TypeVar("K")
_SHORT = 12  # words
_MOST_PARTS = 24
_EXCHANGES = 4


class _Failed(Exception):
    pass


class Exchange(NamedTuple):
    question: str
    answer: str


@dataclass(frozen=True)
class Part:
    """A claim of a note. `voiced` is how the user would say it."""

    note: Note
    claim: Claim
    voiced: str


class PartsReader:
    """Reads a message by having `judge` rule on each part of each memory. In doubt it cuts none."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def sign(self, message: str, answer: str) -> Sign:
        said = parse(message)
        if said.verdicts or said.bare or said.forget or said.takes_back:
            return "cue"
        if not said.statements:
            return "none"
        if said.objects or any(
            read_fact(one).announces or cues.DENIAL.search(written_out(one))
            for one in said.statements
        ):
            return "cue"
        if not abilities_of(self._judge).literal:
            return "possible"
        # A few words may complete a denial, or set an answer right.
        return "cue" if answer and len(message.split()) <= _SHORT else "none"

    def read(self, hearing: Hearing) -> Steps[Reading]:
        try:
            return (yield from self._read(hearing))
        except _Failed:
            return Reading(failed=True)

    def locate(self, changes: Sequence[Change], notes: Sequence[Note]) -> Steps[Reading]:
        parts, located = _parts(notes, None), []
        try:
            for change in changes:
                echoes = yield from self._echoes(change, parts)
                value = next((one.value for one in change.pointers if one.value), None)
                located.append(replace(change, pointers=_pointers(echoes, value)))
        except _Failed:
            return Reading(failed=True)
        return Reading(tuple(located))

    def _yeses(self, asked: Iterable[tuple[K, Question]]) -> Steps[list[K]]:
        """The keys of the questions that get a yes. Words rule on a kind that the judge lacks."""
        pairs = list(asked)
        questions = list(dict.fromkeys(question for _, question in pairs))
        rulings = yield from ask(self._judge, questions)
        if any(ruling.answer == "failed" for ruling in rulings):
            raise _Failed
        answers = {
            question: by_words(question) if ruling.answer == "unsupported" else ruling.answer
            for question, ruling in zip(questions, rulings, strict=True)
        }
        return list(dict.fromkeys(key for key, question in pairs if answers[question] == "yes"))

    def _echoes(self, change: Change, parts: list[Part]) -> Steps[list[Part]]:
        if not change.denied:
            return []
        denied = _voiced(change.denied, None)
        near = _nearest(parts, denied)
        return (
            yield from self._yeses(
                (part, Restates(one, other))
                for part in near
                for one, other in zip(_wordings(denied), _wordings(part.voiced), strict=True)
            )
        )

    def _read(self, hearing: Hearing) -> Steps[Reading]:
        said = parse(hearing.message)
        parts = _parts(hearing.notes, hearing.speaker)
        changes = [
            Change(
                part.claim.statement,
                "",
                _pointers([part], None),
                forget=True,
                personal=Signs(part.voiced).personal,
            )
            for topic in said.forget
            for part in parts
            if frozenset() < terms(topic) - {"user"} <= terms(part.voiced)
            and not qualifies(topic, part.voiced)
        ]
        taken_back = yield from self._taken_back(hearing, said)
        if taken_back:
            return Reading(tuple(changes), tuple(taken_back))
        # A bare denial is completed by what would have overridden the claim that it denied.
        parts += [
            Part(note, Claim(0, 0, note.replaced), _voiced(note.replaced, hearing.speaker))
            for note in hearing.notes
            if note.replaced and note.text and is_denial(note.text)
        ]
        exchange, protested = _disputed(hearing)
        parts = _nearest(parts, " ".join((hearing.message, *exchange)))
        objects = said.objects or protested or hearing.meant
        grounds: dict[Part, list[str]] = {}
        for one in said.statements:
            for part in (yield from self._overridden(one, parts, objects)):
                grounds.setdefault(part, []).append(one)
        disputes = bool(exchange.answer) and (
            protested
            or hearing.meant
            or bool((yield from self._yeses([(True, Corrects(*exchange, hearing.message))])))
        )
        sources = [part for part in parts if _is_source(part, exchange)]
        if disputes and said.statements:
            message = f"No, {hearing.message}" if protested else hearing.message
            refuted = yield from self._yeses(
                (part, Refutes(exchange.question, part.voiced, None, message, exchange.answer))
                for part in sources
            )
            for part in refuted:
                grounds.setdefault(part, list(said.statements))
        elif disputes and said.bare and _on_the_matter(said, exchange):
            alone = [part for part in sources if _is_all_of(part, exchange)]
            grounds.update({part: [] for part in alone if len(alone) == 1})
        changes += _changes(grounds, said, exchange)
        unexplained = (
            disputes
            and not changes
            and (
                (_on_the_matter(said, exchange) and bool(said.verdicts or said.bare))
                or hearing.meant
            )
            and any(note.shown for note in hearing.notes)
        )
        if hearing.meant and not changes and not unexplained and not said.forget:
            changes = [
                Change("", fact_for("", [one], "")[0], personal=Signs(one).personal)
                for one in said.statements
            ]
        return Reading(tuple(changes), unexplained=unexplained)

    def _overridden(self, said: str, parts: list[Part], objects: bool) -> Steps[list[Part]]:
        voiced = first_person(said)
        evident = [
            part
            for part in parts
            for new, old in zip(_wordings(voiced), _wordings(part.voiced), strict=True)
            if denials.negates(new, old) or (objects and denials.rivals(new, old))
        ]
        lead = "Actually, " if objects else ""
        ruled = yield from self._yeses(
            (part, Overrides(old, lead + new))
            for part in parts
            for new, old in zip(_wordings(voiced), _wordings(part.voiced), strict=True)
        )
        return list(dict.fromkeys(evident + ruled))

    def _taken_back(self, hearing: Hearing, said: Message) -> Steps[list[str]]:
        earlier = [note for note in hearing.notes if note.replaced]
        again = yield from self._yeses(
            (note.id, Restates(_voiced(note.replaced or "", hearing.speaker), first_person(one)))
            for note in earlier
            for one in (
                re.sub(r"(?i) after all| do(?= \w)(?! not)", "", one) for one in said.statements
            )
            if not read_fact(one).announces
        )
        if again or not said.takes_back:
            return again
        named = [
            n.id
            for n in earlier
            if (terms(n.replaced or "") - terms(n.text)) & terms(hearing.message)
        ]
        return named


def _parts(notes: Sequence[Note], speaker: str | None) -> list[Part]:
    return [
        Part(note, one, _voiced(one.statement, speaker))
        for note in notes
        for one in claims_in(note.text)
    ]


def _voiced(statement: str, speaker: str | None) -> str:
    if speaker:
        statement = re.sub(rf"(?i)^{re.escape(speaker)}\b", "User", statement)
    if labelled := re.fullmatch(r"([\w ]{1,40}): (.+)", statement):
        statement = f"My {labelled[1].lower()} is {labelled[2]}"
    return first_person(statement)


def _wordings(voiced: str) -> tuple[str, str]:
    return voiced, first_person(plainly(voiced))


def _nearest(parts: list[Part], text: str) -> list[Part]:
    words = terms(text)
    return sorted(parts, key=lambda part: -len(terms(part.voiced) & words))[:_MOST_PARTS]


def _disputed(hearing: Hearing) -> tuple[Exchange, bool]:
    """The exchange that the message is about, and whether the user has just called it wrong."""
    lines = [("user", ""), *hearing.conversation]
    exchanges = [
        Exchange(before[1] if before[0] == "user" else "", line[1])
        for before, line in pairwise(lines)
        if line[0] == "assistant"
    ][-_EXCHANGES:]
    if len(exchanges) > 1 and parse(exchanges[-1].question).bare:
        return exchanges[-2], True
    words = terms(hearing.message) - CHATTER
    best = max(exchanges[::-1], key=lambda one: len(terms(" ".join(one)) & words), default=None)
    return best or Exchange("", ""), False


def _is_source(part: Part, exchange: Exchange) -> bool:
    return bool(exchange.answer and terms(part.voiced) & claim(exchange.answer, exchange.question))


def _is_all_of(part: Part, exchange: Exchange) -> bool:
    stated = terms(part.voiced) | terms(plainly(part.voiced))
    return (
        part.note.shown
        and claim(exchange.answer, exchange.question) <= stated
        and not qualifies(" ".join(exchange), part.voiced)
    )


def _on_the_matter(said: Message, exchange: Exchange) -> bool:
    """A "wrong city" is a verdict on the answer, and a "wrong chat" is none."""
    named = (re.search(r"\bwrong (\w+)$", verdict) for verdict in said.verdicts)
    return all(
        terms(one[1]) <= terms(" ".join(exchange)) | CHATTER - terms("chat conversation")
        for one in named
        if one
    )


def _changes(grounds: dict[Part, list[str]], said: Message, exchange: Exchange) -> list[Change]:
    """One change for each new fact, however many parts it puts right."""
    by_fact: dict[tuple[str, str | None], list[Part]] = {}
    used = {one for own in grounds.values() for one in own if not is_denial(one)}
    for part, own in grounds.items():
        if all(map(is_denial, own)):
            own = [*own, *(one for one in said.statements if one not in used)]
        question = exchange.question if _is_source(part, exchange) else ""
        by_fact.setdefault(fact_for(part.claim.statement, own, question), []).append(part)
    changes = []
    for (fact, value), parts in by_fact.items():
        cut = [part for part in parts if part.claim.end]
        about = tuple(part.note.id for part in parts if not part.claim.end)
        if cut or not is_denial(fact):
            denied = cut[0].claim.statement if cut else ""
            personal = Signs(parts[0].voiced).personal
            changes.append(Change(denied, fact, _pointers(cut, value), about, personal=personal))
    return changes


def _pointers(parts: Sequence[Part], value: str | None) -> tuple[Pointer, ...]:
    return tuple(
        Pointer(note.id, quote, value if fields(note.text) else None)
        for note in dict.fromkeys(part.note for part in parts)
        for quote in quotes(note.text, [part.claim for part in parts if part.note == note])
    )
