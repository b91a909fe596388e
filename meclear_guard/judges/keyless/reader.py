"""The reader for a judge that only says yes or no."""

import re
from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.judges.keyless.comparing import compare
from meclear_guard.judges.keyless.forgetting import named_by
from meclear_guard.judges.keyless.grounds import Case, Grounds
from meclear_guard.judges.keyless.message import Message, has_a_cue, parse
from meclear_guard.judges.keyless.parts import Claim
from meclear_guard.judges.keyless.retractions import said_again, withdrawn
from meclear_guard.judges.keyless.rulings import RulingError, nearness, yeses
from meclear_guard.judges.keyless.scene import (
    Exchange,
    Part,
    parts_of,
    pointers,
    taken_up,
    users_name,
    voiced,
    wordings,
)
from meclear_guard.judges.keyless.wording import Fact, fact_for, is_denial, stands_alone
from meclear_guard.judges.protocol import Judge, abilities_of
from meclear_guard.judges.questions import Corrects, Restates
from meclear_guard.judges.reading import Batch, Change, Hearing, Note, Reading, Remarks, Sign
from meclear_guard.judges.signs import Signs
from meclear_guard.judges.words.claims import marks, read, terms
from meclear_guard.judges.words.facts import about_others, read_fact
from meclear_guard.judges.words.falsehood import ADDS_OR_REDIRECTS
from meclear_guard.steps import Steps

_SHORT = 12  # words
_MOST_PARTS = 200
_MOST_ECHOES = 24
_ECHO = 0.5


class PartsReader:
    """Reads a message by having `judge` rule on the parts of memories. In doubt it cuts none."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def sign(self, message: str, answer: str) -> Sign:
        literal = abilities_of(self._judge).literal
        # A few words may complete a denial, or set an answer right.
        is_reply = (
            bool(answer) and len(message.split(maxsplit=_SHORT)) <= _SHORT and "?" not in message
        )
        if literal and not is_reply and not has_a_cue(message):
            return "none"
        said = parse(message)
        if said.verdicts or said.bare or said.forget or said.takes_back:
            return "cue"
        if not said.statements:
            return "none"
        if said.objects or any(read_fact(s).announces or is_denial(s) for s in said.statements):
            return "cue"
        return "possible" if not literal else "cue" if is_reply else "none"

    def read(self, hearing: Hearing) -> Steps[Reading]:
        try:
            return (yield from self._read(hearing))
        except RulingError:
            return Reading(failed=True)

    def locate(self, changes: Sequence[Change], notes: Sequence[Note]) -> Steps[Reading]:
        parts, located = parts_of(notes), []
        try:
            for change in changes:
                echoes = yield from self._echoes(change.denied, parts)
                value = next((one.value for one in change.pointers if one.value), None)
                located.append(replace(change, pointers=pointers(echoes, value)))
        except RulingError:
            return Reading(failed=True)
        return Reading(tuple(located))

    def compare(self, batch: Batch) -> Steps[Remarks]:
        return compare(self._judge, batch)

    def _echoes(self, denied: str, parts: list[Part]) -> Steps[list[Part]]:
        if not denied:
            return []
        claim = voiced(denied)
        parts = [
            part
            for part in _likeliest(parts, denied)
            if not about_others(read_fact(claim), read_fact(part.voiced))
        ]
        scores = yield from nearness(self._judge, claim, [part.voiced for part in parts])
        near = [
            part
            for part, score in zip(parts, scores, strict=True)
            if score >= _ECHO or frozenset() < marks(claim) <= part.words
        ]
        asked = (
            (part, Restates(*pair))
            for part in near[:_MOST_ECHOES]
            for pair in wordings(claim, part.voiced)
        )
        return (yield from yeses(self._judge, asked))

    def _read(self, hearing: Hearing) -> Steps[Reading]:
        said, user = parse(hearing.message), users_name(hearing)
        exchange, protested = taken_up(hearing)
        parts = _likeliest(parts_of(hearing.notes, user), f"{hearing.message} {exchange.text}")
        changes = []
        for topic, whole in said.forget:
            for part in (yield from named_by(self._judge, topic, parts, whole=whole)):
                found = part.claim.statement, "", pointers([part])
                changes.append(Change(*found, forget=True, personal=part.personal))
        if taken_back := (yield from said_again(self._judge, hearing, user)):
            return Reading(tuple(changes), tuple(taken_back))

        # A bare denial is completed by what would have overridden the claim that it denied.
        denials = {n: n.replaced for n in hearing.notes if n.replaced and is_denial(n.text)}
        parts = [part for part in parts if part.note not in denials]
        parts += [Part(n, Claim(0, 0, claim), voiced(claim, user)) for n, claim in denials.items()]
        disputes = bool(exchange.answer) and (protested or hearing.meant)
        if exchange.answer and not disputes and any(part.feeds(exchange) for part in parts):
            asked = [(True, Corrects(exchange.question, exchange.answer, hearing.message))]
            disputes = bool((yield from yeses(self._judge, asked)))
        text = f"No, {hearing.message}" if protested else hearing.message
        objects = said.objects or protested or hearing.meant
        case = Case(self._judge, text, said, parts, exchange, user, objects, disputes)
        grounds = yield from case.grounds()
        rejects = _rejects(said, exchange)
        outright = said.verdicts and (said.bare or not ADDS_OR_REDIRECTS.search(text))
        # After a request, "false" may answer a quiz, or judge someone else's words.
        if (
            rejects
            and exchange.asks_a_fact
            and not grounds
            and (outright or (said.bare and disputes))
        ):
            # To name the answer's own value again is to dispute something else.
            upheld = exchange.claimed & read(hearing.message).words("asserted")
            alone = [p for p in parts if p.note.shown and p.is_all_of(exchange) and not upheld]
            grounds = {alone[0]: []} if len({part.words for part in alone}) == 1 else {}
        changes += _changes(grounds, case)
        if changes or said.forget:
            return Reading(tuple(changes))
        if taken_back := withdrawn(hearing):
            return Reading(taken_back=tuple(taken_back))
        complains = hearing.meant or (rejects and bool(said.verdicts or (said.bare and disputes)))
        if complains and exchange.answer and any(note.shown for note in hearing.notes):
            return Reading(unexplained=True)
        told = [one for one in said.statements if hearing.meant and stands_alone(one)]
        return Reading(
            tuple(Change("", fact_for("", [s], "").text, personal=Signs(s).personal) for s in told)
        )


def _likeliest(parts: list[Part], text: str) -> list[Part]:
    words = terms(text)
    return sorted(parts, key=lambda part: -len(part.words & words))[:_MOST_PARTS]


def _rejects(said: Message, exchange: Exchange) -> bool:
    """A "wrong city" is a verdict on the answer, and a "wrong chat" is none."""
    known = terms(exchange.text) | terms("answer again")
    named = (re.search(r"\bwrong (\w+)$", verdict) for verdict in said.verdicts)
    return bool(exchange.answer) and all(terms(one[1]) <= known for one in named if one)


def _changes(grounds: Grounds, case: Case) -> list[Change]:
    """One change for each new fact, however many parts it puts right."""
    by_fact: dict[Fact, list[Part]] = {}
    used = {one for own in grounds.values() for one in own}
    spare = [one for one in case.said.statements if one not in used]
    for part, own in grounds.items():
        question = case.exchange.question if part.feeds(case.exchange) else ""
        # What holds instead may follow a denial: "I left Acme, I'm at Initech now."
        said = [*own, *spare] if all(map(is_denial, own)) else own
        by_fact.setdefault(fact_for(part.claim.statement, said, question), []).append(part)
    changes = []
    for (fact, value), parts in by_fact.items():
        cut = [part for part in parts if part.claim.end]
        about = tuple(part.note.id for part in parts if not part.claim.end)
        if cut or not is_denial(fact):
            denied = cut[0].claim.statement if cut else ""
            personal = parts[0].personal
            changes.append(Change(denied, fact, pointers(cut, value), about, personal=personal))
    return changes
