"""The transactions of a repair. Each checks the state that it finds under the scope's lock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from meclear_guard.answers.recorded import outline
from meclear_guard.erasure import planning as erasing
from meclear_guard.erasure import tasks
from meclear_guard.errors import ConflictError, ErasedError, InvalidInputError, UnknownIdError
from meclear_guard.ledger import Transaction, answers, events, holds, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade, tombstones
from meclear_guard.memory import rebuilding
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.repair import results
from meclear_guard.repair.results import Entry, Plan, Status
from meclear_guard.text.rewording import fingerprint
from meclear_guard.text.words import carries

CLOSED = ("rejected", "undone", "shadow")


def propose(tx: Transaction, entry: Entry, met: Sequence[MemoryRecord], again: bool) -> Entry:
    """Store the proposal, unless the same signal got there first."""
    outline(tx, answers.find(tx, entry.repair.answer_id))  # It may have been erased meanwhile.
    if earlier := entry.signal and results.for_signal(tx, entry.signal):
        if not (again and earlier.repair.status in CLOSED):
            return earlier
        results.save(tx, replace(earlier, signal=None))
    versions.note(tx, met)
    return _store(tx, entry, entry.repair.status)


def apply(
    tx: Transaction,
    id: str,
    suppress_for: timedelta,
    quarantine: Iterable[str] | None = None,
    suppress: Iterable[str] | None = None,
    stored: Mapping[str, MemoryRecord] | None = None,
) -> Entry:
    """`stored` holds the backend's rows by key, for a repair that deletes. An edit deletes none."""
    entry = results.load(tx, id)
    edited = quarantine is not None or suppress is not None
    if entry.repair.status in ("applied", "unchanged") and not edited:
        return entry
    _require(entry, "approved", "proposed", "shadow")
    record = outline(tx, answers.find(tx, entry.repair.answer_id))
    plan = _edited(entry.plan, quarantine, suppress) if edited else entry.plan

    roots = plan.keys_of(plan.quarantine)
    if stored is not None and roots and not edited:
        erasure = erasing.begin(
            tx, erasing.ErasureRequest(stored, roots, cascade.Judged({**plan.repeats}))
        )
        holds.add(tx, [Hold(record.exchange, erasure, record.id, "withdrawn")])
        deleted = tasks.load(tx, erasure).receipt.erased
        repair = replace(entry.repair, deleted=deleted, receipt=erasure)
        return _store(tx, replace(entry, repair=repair), "applied")

    taken = cascade.spread(tx, roots, id, judged=plan.repeats)
    false = {
        key: one.memory.text for key, one in versions.by_key(tx, roots).items() if not one.erased
    }
    tombstones.raise_over(tx, false, id, "refuted")
    hidden = [key for key in plan.keys_of(plan.suppress) if key not in taken]
    until, question = utc_now() + suppress_for, fingerprint(tx, record.question)
    for key in hidden:
        # A suppressed memory may be true, so only the answers that repeat the error go with it.
        wrong = {
            row.exchange
            for row in cascade.echoes(tx, [key])
            if carries(row.body["text"], record.text, record.question)
        }
        holds.add(tx, [Hold(key, id, key, "suppressed", question, until)])
        holds.add(tx, (Hold(one, id, key, "withdrawn", None, until) for one in wrong))
    if taken or hidden:
        holds.add(tx, [Hold(record.exchange, id, record.id, "withdrawn")])
    repair = replace(
        entry.repair,
        quarantined=versions.ids_of(tx, taken),
        suppressed=versions.ids_of(tx, hidden),
        deleted=frozenset(),
    )
    return _store(tx, replace(entry, repair=repair, plan=plan), "applied")


def note_stored(tx: Transaction, id: str, memory: MemoryRecord) -> Entry:
    entry = results.load(tx, id)
    entry = replace(
        entry,
        repair=replace(entry.repair, stored=memory.id),
        plan=replace(entry.plan, stored_key=tx.key(memory)),
    )
    if entry.repair.status == "undone":  # while the correction was being written
        _take_back_correction(tx, entry)
    results.save(tx, entry)
    return entry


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
    return _store(tx, entry, "rejected")


def undo(tx: Transaction, id: str) -> Entry:
    entry = results.load(tx, id)
    if entry.repair.status in ("undone", "unchanged"):
        return entry
    _require(entry, "undone", "applied")
    roots = versions.by_key(tx, entry.plan.keys_of(entry.plan.quarantine)).values()
    if entry.repair.receipt or any(version.erased for version in roots):
        raise ErasedError(f"What the repair {id!r} took was erased, which cannot be undone.")
    freed = {hold.subject for hold in holds.release_cause(tx, id)}
    rebuilding.take_back(tx, freed, f"undo:{id}")
    _take_back_correction(tx, entry)
    return _store(tx, entry, "undone")


def _take_back_correction(tx: Transaction, entry: Entry) -> None:
    """Quarantined, not deleted: only an explicit request deletes."""
    if entry.plan.stored_key:
        cascade.spread(tx, [entry.plan.stored_key], f"undo:{entry.repair.id}")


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
    events.add(tx, f"repair.{status}", repair=entry.repair.id, answer=entry.repair.answer_id)
    return entry
