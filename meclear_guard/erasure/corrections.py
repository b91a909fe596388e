"""The erased text that corrections hold: in messages, denied claims, facts and JSON values.

A cut always stays, so that an erasure never brings a false claim back. Erasing the false memory
takes the message and the denied claim. The new fact loses a clause that only denies an erased name,
and is a mention if it has the name elsewhere. Erasing the fact takes the message, the fact and the
values that it gave to JSON fields. A pending message is still read, without the erased words.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from meclear_guard.corrections import results
from meclear_guard.corrections.results import Amendment, Docket
from meclear_guard.erasure.traces import Span, Traces
from meclear_guard.gate import edits_of
from meclear_guard.judges.reading import Line
from meclear_guard.ledger import Transaction, corrections, holds, versions, wiping
from meclear_guard.ledger.corrections import AmendmentRow
from meclear_guard.ledger.holds import Hold
from meclear_guard.records import MemoryRecord
from meclear_guard.text.cuts import Edit
from meclear_guard.text.fingerprints import ERASED


def every(tx: Transaction) -> list[Docket]:
    return [results.docket_of(row) for row in corrections.every(tx)]


def facts_of(dockets: Iterable[Docket]) -> set[str]:
    return {one.fact for docket in dockets for one in docket.amendments if one.fact}


def messages_about(dockets: Iterable[Docket], keys: Collection[str]) -> list[str]:
    """What the user said in making these facts, or in cutting these memories."""
    return [
        docket.said.text
        for docket in dockets
        if any(_concerns(one, keys) for one in docket.amendments)
    ]


def values_of(dockets: Iterable[Docket], facts: Collection[str]) -> list[tuple[str, list[Edit]]]:
    """Each memory whose JSON fields were given a value for these facts, as it was then served."""
    return [
        (key, [*docket.earlier.get(key, ()), *edits])
        for docket in dockets
        for one in docket.amendments
        for key, edits in one.cuts.items()
        if one.fact in facts and any(edit.value for edit in edits)
    ]


def forgotten(
    tx: Transaction, dockets: Iterable[Docket]
) -> tuple[list[str], dict[str, list[Span]]]:
    """What these corrections were asked to forget, and by key the spans that they hold for it."""
    asked = [one for d in dockets if d.status == "applied" for one in d.amendments if one.forget]
    held = holds.from_origins(tx, (one.id for one in asked))
    known, spans = (
        versions.by_key(tx, (hold.subject for hold in held)),
        defaultdict[str, list[Span]](list),
    )
    for hold in (hold for hold in held if hold.subject in known):
        spans[hold.subject] += [edit[:2] for edit in edits_of(hold, known[hold.subject].memory)]
    return [one.denied for one in asked if one.denied], spans


def restate(tx: Transaction, restated: Mapping[str, MemoryRecord]) -> None:
    """Put what is left of each fact, by key, in its place."""
    versions.note(tx, restated.values())
    for docket in every(tx) if restated else ():
        amendments = tuple(
            replace(one, fact=tx.key(new)) if (new := restated.get(one.fact or "")) else one
            for one in docket.amendments
        )
        if amendments != docket.amendments:
            _save(tx, replace(docket, amendments=amendments))


def blank(tx: Transaction, ids: Iterable[str]) -> None:
    """Take the words of the corrections that an erasure names."""
    for id in ids:
        docket = results.load(tx, id)
        if docket.status == "pending":
            corrections.remove(tx, id)
            continue
        amendments = tuple(replace(a, denied="") if a.forget else a for a in docket.amendments)
        _save(tx, replace(docket, said=replace(docket.said, text=ERASED), amendments=amendments))


def count(tx: Transaction, traces: Traces) -> int:
    """How many corrections have text to lose."""
    found = Redaction(tx, traces)
    return len(
        {docket.id for docket in every(tx) if traces._takes_all_of(docket.created_at)}
        | {docket.id for docket in found.dockets()}
        | {row.correction for row in found.lifted()}
        | {hold.cause for hold in found.holds()}
    )


class Redaction:
    """Each row that has text to lose, without it. All but `save` only read."""

    def __init__(self, tx: Transaction, traces: Traces) -> None:
        self._tx, self._traces = tx, traces
        self._dockets = [one for one in every(tx) if one.created_at <= traces.before]
        self._amendments = {a.id: a for docket in self._dockets for a in docket.amendments}
        named = (k for a in self._amendments.values() for k in (a.fact, *a.cuts) if k)
        self._erased = {key for key, one in versions.by_key(tx, named).items() if one.erased}
        # The value of an erased fact, as later corrections of the same memory have it.
        self._lost = {
            (key, edit)
            for one in self._amendments.values()
            if one.fact in self._erased
            for key, edits in one.cuts.items()
            for edit in edits
        }

    def save(self) -> None:
        tx = self._tx
        for docket in self._dockets:
            if self._traces._takes_all_of(docket.created_at):
                corrections.remove_whole(tx, docket.id, docket.repair_id)
        for docket in list(self.dockets()):
            if not self._traces._takes_all_of(docket.created_at):
                _save(tx, docket)
        for row in list(self.lifted()):
            corrections.mark_taken_back(tx, row.id, row.taken_back_by, row.lifted)
        wiping.replace_details(tx, list(self.holds()))

    def dockets(self) -> Iterator[Docket]:
        answers = wiping.erased_answers(self._tx)
        for docket in self._dockets:
            said, redact = docket.said, self._traces._redact_own
            # A message that is about an erased memory may hold its fact in any words.
            goes = docket.answer_id in answers or messages_about([docket], self._erased)
            # It is approved with its repair, which has no record left to replay.
            closes = docket.status == "proposed" and docket.answer_id in answers
            clean = replace(
                docket,
                status="rejected" if closes else docket.status,
                said=replace(
                    said,
                    text=ERASED if goes and said.text else redact(said.text),
                    conversation=tuple(Line(who, redact(text)) for who, text in said.conversation),
                ),
                amendments=tuple(map(self._amendment, docket.amendments)),
                earlier={key: self._edits(None, key, old) for key, old in docket.earlier.items()},
            )
            if clean != docket:
                yield clean

    def lifted(self) -> Iterator[AmendmentRow]:
        for row in corrections.amendments_by_id(self._tx, self._amendments):
            clean = [[k, kind, self._detail(row.id, k, old)] for k, kind, old in row.lifted or ()]
            if clean != (row.lifted or []):
                yield replace(row, lifted=clean)

    def holds(self) -> Iterator[Hold]:
        for hold in holds.from_origins(self._tx, self._amendments):
            if (detail := self._detail(hold.origin, hold.subject, hold.detail)) != hold.detail:
                yield replace(hold, detail=detail)

    def _amendment(self, one: Amendment) -> Amendment:
        goes = not self._erased.isdisjoint(one.cuts) or self._traces._may_be_in(one.denied)
        cuts = {key: self._edits(one.id, key, edits) for key, edits in one.cuts.items()}
        return replace(one, denied="" if goes else one.denied, cuts=cuts)

    def _detail(self, amendment: str, key: str, detail: Any) -> Any:
        old = tuple(Edit(*span) for span in (detail or {}).get("spans") or ())
        new = self._edits(amendment, key, old)
        return detail if new == old else detail | {"spans": new}

    def _edits(self, amendment: str | None, key: str, edits: Sequence[Edit]) -> tuple[Edit, ...]:
        all_go = amendment and self._amendments[amendment].fact in self._erased
        return tuple(
            edit._replace(value=None)
            if all_go or (key, edit) in self._lost or self._traces._may_be_in(edit.value or "")
            else edit
            for edit in edits
        )


def _concerns(amendment: Amendment, keys: Collection[str]) -> bool:
    return any(key in keys for key in (amendment.fact, *amendment.cuts))


def _save(tx: Transaction, docket: Docket) -> None:
    results.save(tx, docket)
    ids = {row.id for row in corrections.amendments_by_id(tx, (a.id for a in docket.amendments))}
    corrections.add_amendments(tx, (results.row_of(a) for a in docket.amendments if a.id in ids))
