"""The transactions of a correction. Each checks the state that it finds under the scope's lock."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from meclear_guard.corrections import repeats, results
from meclear_guard.corrections.results import CorrectionStatus, Docket
from meclear_guard.errors import ConflictError
from meclear_guard.ledger import Transaction, corrections, events, findings, holds, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.text.cuts import Edit, cut


def propose(tx: Transaction, docket: Docket) -> Docket:
    """The conversation was only needed for the reading, and is not kept."""
    docket = replace(docket, said=replace(docket.said, conversation=()))
    repeats.note(tx, docket)
    return store(tx, docket, "shadow" if docket.goal == "shadow" else "proposed")


def apply(tx: Transaction, id: str, spared: Collection[str] = ()) -> Docket:
    """`spared` holds the keys of versions that a person has taken out of the proposal."""
    docket = results.load(tx, id)
    if docket.status in ("applied", "unchanged"):
        return docket
    _require(docket, "approved", "proposed", "shadow")
    amendments = tuple(
        replace(one, cuts={key: edits for key, edits in one.cuts.items() if key not in spared})
        for one in docket.amendments
    )
    for amendment in results.amendments_of(
        corrections.amendments_by_id(tx, docket.taken_back)
    ).values():
        lifted = holds.release_origin(tx, amendment.id, results.correction_of(amendment.id))
        kept = [[hold.subject, hold.kind, hold.detail] for hold in lifted]
        corrections.mark_taken_back(tx, amendment.id, id, kept)
        _retire(tx, docket, [amendment.fact])
    corrections.add_amendments(tx, map(results.row_of, amendments))
    for one in amendments:
        hold_spans(tx, one.cuts, id, one.id)
        holds.add(
            tx,
            (
                Hold(key, id, one.id, "withdrawn", {"spans": spans})
                for key, spans in one.withdrawn.items()
            ),
        )
        findings.mark_audited(tx, docket.read, one.id)
    _restate(tx, docket.taken_back)
    return store(tx, replace(docket, amendments=amendments), "applied")


def hold_spans(
    tx: Transaction, cuts: Mapping[str, Sequence[Edit]], cause: str, origin: str | None = None
) -> None:
    """A memory of which the spans leave nothing is quarantined."""
    for key, version in versions.by_key(tx, cuts).items():
        if cut(version.memory.text, cuts[key]):
            hold = Hold(key, cause, origin or key, "cut", {"spans": cuts[key]})
        else:
            hold = Hold(key, cause, origin or key, "quarantined")
        holds.add(tx, [] if version.erased else [hold])


def reject(tx: Transaction, id: str) -> Docket:
    docket = results.load(tx, id)
    if docket.status == "rejected":
        return docket
    _require(docket, "rejected", "pending", "proposed", "shadow")
    return store(tx, docket, "rejected")


def undo(tx: Transaction, id: str) -> Docket:
    docket = results.load(tx, id)
    if docket.status in ("undone", "unchanged"):
        return docket
    _require(docket, "undone", "applied", "taken_back")
    holds.release_cause(tx, id)
    corrections.remove_amendments(tx, id)
    for row in corrections.amendments_taken_back_by(tx, id):
        holds.add(
            tx,
            (Hold(key, row.correction, row.id, kind, detail) for key, kind, detail in row.lifted),
        )
        corrections.mark_taken_back(tx, row.id, None, None)
    _restate(tx, docket.taken_back)
    _retire(tx, docket, (one.fact for one in docket.amendments))
    return store(tx, docket, "undone")


def store(tx: Transaction, docket: Docket, status: CorrectionStatus) -> Docket:
    events.add(tx, f"correction.{status}", correction=docket.id, cuts=len(docket.cuts))
    return results.save(tx, replace(docket, status=status, due_at=None))


def _retire(tx: Transaction, docket: Docket, facts: Iterable[str | None]) -> None:
    """A checkpoint or a prompt may still hold a fact, and the gate goes by holds alone."""
    holds.add(tx, (Hold(key, docket.id, key, "quarantined") for key in facts if key))


def _restate(tx: Transaction, amendment_ids: Iterable[str]) -> None:
    """A correction counts as taken back while all of its amendments are."""
    for id in {row.correction for row in corrections.amendments_by_id(tx, amendment_ids)}:
        docket = results.load(tx, id)
        stands = results.amendments_of(
            corrections.amendments_by_id(tx, (one.id for one in docket.amendments))
        )
        results.save(tx, replace(docket, status="applied" if stands else "taken_back"))


def _require(docket: Docket, verb: str, *allowed: CorrectionStatus) -> None:
    if docket.status not in allowed:
        raise ConflictError(
            f"The correction {docket.id!r} is {docket.status}, so it cannot be {verb}."
        )
