"""The transactions of a repair. Each checks the state that it finds under the scope's lock."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress as ignoring
from dataclasses import replace
from datetime import timedelta

from meclear_guard.answers.block import flat
from meclear_guard.answers.recorded import Record, outline
from meclear_guard.attribution import Diagnosis
from meclear_guard.corrections import applying as correcting
from meclear_guard.corrections import results as dockets
from meclear_guard.corrections.results import Amendment, Docket, Said
from meclear_guard.erasure import planning as erasing
from meclear_guard.erasure import tasks
from meclear_guard.erasure.surveying import ErasureRequest, Survey
from meclear_guard.errors import (
    ConflictError,
    ErasedError,
    ExpiredError,
    InvalidInputError,
    UnknownIdError,
)
from meclear_guard.ledger import Transaction, answers, events, holds, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade, tombstones
from meclear_guard.memory import rebuilding
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.repair import results
from meclear_guard.repair.results import Entry, Plan, Repair, Status
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.rewording import fingerprint
from meclear_guard.text.words import carries

CLOSED = ("rejected", "undone", "shadow")


def propose(
    tx: Transaction, entry: Entry, met: Sequence[MemoryRecord], again: bool, read: Docket | None
) -> Entry:
    """Store the proposal, unless the same signal got there first. `read` goes with it."""
    outline(tx, answers.find(tx, entry.repair.answer_id))  # It may have been erased meanwhile.
    if earlier := entry.signal and results.for_signal(tx, entry.signal):
        if not (again and earlier.repair.status in CLOSED):
            return earlier
        results.save(tx, replace(earlier, signal=None))
    versions.note(tx, met)
    if read:
        read = correcting.propose(
            tx, replace(read, answer_id=entry.repair.answer_id, repair_id=entry.repair.id)
        )
        return _store(
            tx, _with_correction(tx, entry, read), "shadow" if read.goal == "shadow" else "proposed"
        )
    return _store(tx, entry, entry.repair.status)


def propose_by_reading(tx: Transaction, docket: Docket) -> Docket:
    """Give the wrong answer, if there is one, a repair that needed no replay."""
    rows = [row for row in answers.by_id(tx, filter(None, [docket.answer_id])) if row.body]
    if not rows:
        return docket
    keys = {slot.memory.id: slot.key for slot in outline(tx, rows[0]).slots}
    false = frozenset(id for id, key in keys.items() if key in docket.cuts)
    found = Diagnosis(
        "unverified",
        false,
        false,
        false,
        judge_calls=docket.calls,
        tokens=docket.tokens,
        method="reading",
    )
    repair = Repair(rows[0].id, "proposed", found, correction=docket.said.text)
    entry = _with_correction(tx, Entry(repair, Plan(keys)), docket)
    _store(tx, entry, "shadow" if docket.goal == "shadow" else "proposed")
    return replace(docket, repair_id=repair.id)


def apply_correction(
    tx: Transaction,
    id: str,
    only: Iterable[str] | None = None,
    suppress_for: timedelta = timedelta(),
) -> Docket:
    """`only` names the memories that are to be cut, of those that the correction lists."""
    spared: set[str] = set()
    if only is not None:
        ids = {
            key: one.memory.id
            for key, one in versions.by_key(tx, dockets.load(tx, id).cuts).items()
        }
        for unknown in (names := set(check_ids(only))) - set(ids.values()):
            raise UnknownIdError("memory in this correction", unknown)
        spared = {key for key, name in ids.items() if name not in names}
    docket = correcting.apply(tx, id, spared)
    follow(tx, docket, lambda tx, repair_id: apply(tx, repair_id, suppress_for))
    return docket


def follow(tx: Transaction, docket: Docket, step: Callable[[Transaction, str], object]) -> None:
    """Take a correction's repair along, unless an erasure or the retention period has ended it."""
    with ignoring(ErasedError, ExpiredError):
        if docket.repair_id:
            step(tx, docket.repair_id)


def adopt(tx: Transaction, id: str) -> Entry:
    """The repair, with a correction of its own if it is a proposal of revision 0004."""
    entry = results.load(tx, id)
    repair, plan = entry.repair, entry.plan
    is_bare = plan.store_correction and repair.correction and not repair.correction_id
    if is_bare and repair.status in ("proposed", "shadow"):
        record = outline(tx, answers.find(tx, repair.answer_id))
        results.save(tx, entry := _with_correction(tx, entry, _as_said(tx, repair, record, plan)))
    return entry


def survey(tx: Transaction, entry: Entry, stored: Mapping[str, MemoryRecord]) -> Survey | None:
    """What a repair that deletes would erase. `stored` holds the backend's rows by key."""
    plan = entry.plan
    roots = plan.keys_of(plan.quarantine.difference(plan.spans))
    request = ErasureRequest(stored, roots, cascade.Judged({**plan.repeats}))
    return Survey(tx, request, Fingerprinter(tx)) if roots else None


def apply(
    tx: Transaction,
    id: str,
    suppress_for: timedelta,
    quarantine: Iterable[str] | None = None,
    suppress: Iterable[str] | None = None,
    going: Survey | None = None,
) -> Entry:
    """`going` is the `survey` of a repair that deletes."""
    entry = adopt(tx, id)
    edited = quarantine is not None or suppress is not None
    if entry.repair.status in ("applied", "unchanged") and not edited:
        return entry
    _require(entry, "approved", "proposed", "shadow")
    record = outline(tx, answers.find(tx, entry.repair.answer_id))
    plan = _edited(entry.plan, quarantine, suppress) if edited else entry.plan

    read = None
    if correction_id := entry.repair.correction_id:
        cutting = {
            name: key
            for name, key in plan.keys.items()
            if key in dockets.load(tx, correction_id).cuts
        }
        kept = cutting.keys() if quarantine is None else plan.quarantine
        read = correcting.apply(
            tx,
            correction_id,
            {key for name, key in cutting.items() if name not in kept or name in plan.suppress},
        )
        plan = replace(plan, quarantine=plan.quarantine.difference(cutting))
    roots = plan.keys_of(plan.quarantine.difference(plan.spans))
    if going and roots:
        erasure = erasing.begin(tx, going)
        holds.add(tx, [Hold(record.exchange, erasure, record.id, "withdrawn")])
        deleted = tasks.load(tx, erasure).receipt.erased
        repair = replace(entry.repair, deleted=deleted, receipt=erasure)
        return _store(tx, replace(entry, repair=repair), "applied")

    taken = cascade.spread(tx, roots, id, judged=plan.repeats)
    false = {
        key: one.memory.text for key, one in versions.by_key(tx, roots).items() if not one.erased
    }
    tombstones.raise_over(tx, false, id, "refuted")
    spans = {plan.keys[name]: edits for name, edits in plan.spans.items()}
    cut = {key: spans[key] for key in plan.keys_of(plan.quarantine) if key in spans}
    correcting.hold_spans(tx, cut, id)
    hidden = [key for key in plan.keys_of(plan.suppress) if key not in taken]
    until, question = utc_now() + suppress_for, fingerprint(tx, record.question)
    for key in hidden:
        # A suppressed memory may be true, so only the answers that repeat the error go with it.
        wrong = {
            row.exchange
            for row in cascade.echoes(tx, [key])
            if carries(row.body["text"], record.text, record.question)
        }
        holds.add(
            tx, [Hold(key, id, key, "suppressed", question | {"spans": spans.get(key)}, until)]
        )
        holds.add(tx, (Hold(one, id, key, "withdrawn", None, until) for one in wrong))
    if taken or cut or hidden:
        holds.add(tx, [Hold(record.exchange, id, record.id, "withdrawn")])
    repair = replace(
        entry.repair,
        quarantined=versions.ids_of(tx, taken),
        suppressed=versions.ids_of(tx, hidden),
        cut=versions.ids_of(tx, cut),
        deleted=frozenset(),
    )
    entry = replace(entry, repair=repair, plan=plan)
    return _store(tx, _with_correction(tx, entry, read) if read else entry, "applied")


def note_rebuilt(tx: Transaction, id: str, ids: frozenset[str]) -> Entry:
    entry = results.load(tx, id)
    results.save(tx, entry := replace(entry, repair=replace(entry.repair, rebuilt=ids)))
    return entry


def note_answer(tx: Transaction, id: str, answer: str | None, verified: bool, calls: int) -> Entry:
    entry = results.load(tx, id)
    replays = entry.repair.replays + calls
    repair = replace(entry.repair, answer=answer, verified=verified, replays=replays)
    results.save(tx, entry := replace(entry, repair=repair))
    return entry


def reject(tx: Transaction, id: str) -> Entry:
    entry = results.load(tx, id)
    if entry.repair.status == "rejected":
        return entry
    _require(entry, "rejected", "proposed", "shadow")
    if entry.repair.correction_id:
        correcting.reject(tx, entry.repair.correction_id)
    return _store(tx, entry, "rejected")


def undo(tx: Transaction, id: str) -> Entry:
    entry = results.load(tx, id)
    if entry.repair.status in ("undone", "unchanged"):
        return entry
    _require(entry, "undone", "applied")
    taken, correction_id = entry.plan.quarantine, entry.repair.correction_id
    # It follows a correction that is undone by its own id, which frees whatever is left.
    if not correction_id or dockets.load(tx, correction_id).status != "undone":
        taken |= entry.repair.quarantined.intersection(entry.plan.keys)
    roots = versions.by_key(tx, entry.plan.keys_of(taken)).values()
    if entry.repair.receipt or any(version.erased for version in roots):
        raise ErasedError(f"What the repair {id!r} took was erased, which cannot be undone.")
    freed = {hold.subject for hold in holds.release_cause(tx, id)}
    rebuilding.take_back(tx, freed, f"undo:{id}")
    if entry.repair.correction_id:
        correcting.undo(tx, entry.repair.correction_id)
    if entry.plan.stored_key:  # Quarantined, not deleted: only an explicit request deletes.
        cascade.spread(tx, [entry.plan.stored_key], f"undo:{id}")
    return _store(tx, entry, "undone")


def _as_said(tx: Transaction, repair: Repair, record: Record, plan: Plan) -> Docket:
    """A proposal of revision 0004 was never read, so the user's words are its fact."""
    docket = Docket(Said(repair.correction or ""), answer_id=record.id, repair_id=repair.id)
    # "No, Oslo" means nothing without its question.
    asked = f'Asked "{flat(record.question)[:200]}", ' if record.question else ""
    text = f"{asked}the user said: {repair.correction}"
    fact = MemoryRecord(
        f"{docket.id}-1", text, repair.created_at, "user", purposes=record.purpose or ()
    )
    versions.note(tx, [fact])
    about = tuple(plan.keys_of(plan.quarantine | plan.suppress))
    amendment = Amendment(fact.id, "", tx.key(fact), about=about)
    return correcting.propose(tx, replace(docket, amendments=(amendment,)))


def _with_correction(tx: Transaction, entry: Entry, docket: Docket) -> Entry:
    """The repair reports the correction's cuts as its own."""
    repair, cuts = entry.repair, dockets.public(tx, docket).cuts
    keys = {one.memory.id: key for key, one in versions.by_key(tx, docket.cuts).items()}
    repair = replace(
        repair,
        correction_id=docket.id,
        stored=next((one.id for one in docket.amendments if one.fact), None),
        quarantined=repair.quarantined | {one.memory_id for one in cuts if not one.after},
        cut=repair.cut | {one.memory_id for one in cuts if one.after},
    )
    return replace(entry, repair=repair, plan=replace(entry.plan, keys={**entry.plan.keys, **keys}))


def _edited(plan: Plan, quarantine: Iterable[str] | None, suppress: Iterable[str] | None) -> Plan:
    """A list that is given replaces the plan's, and takes its ids out of the other."""
    taken, hidden = (frozenset(check_ids(ids or ())) for ids in (quarantine, suppress))
    for id in (taken | hidden) - plan.keys.keys():
        raise UnknownIdError("memory in this repair", id)
    if taken & hidden:
        raise InvalidInputError(f"{min(taken & hidden)!r} is in both quarantine and suppress.")
    return replace(
        plan,
        quarantine=plan.quarantine - hidden if quarantine is None else taken,
        suppress=plan.suppress - taken if suppress is None else hidden,
    )


def _require(entry: Entry, verb: str, *allowed: Status) -> None:
    if entry.repair.status not in allowed:
        raise ConflictError(
            f"The repair {entry.repair.id!r} is {entry.repair.status}, so it cannot be {verb}."
        )


def _store(tx: Transaction, entry: Entry, status: Status) -> Entry:
    entry = replace(entry, repair=replace(entry.repair, status=status))
    results.save(tx, entry)
    ids = {"answer": entry.repair.answer_id, "correction": entry.repair.correction_id}
    events.add(tx, f"repair.{status}", repair=entry.repair.id, **ids)
    return entry
