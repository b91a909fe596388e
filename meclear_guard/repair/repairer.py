"""A repair from its signal to the new answer: diagnose, propose, apply, answer again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from meclear_guard.answers import recorded
from meclear_guard.answers.block import flat
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.replaying import Models, Replayer
from meclear_guard.attribution import Answerer, Diagnosis
from meclear_guard.core import Core
from meclear_guard.corrections import results as dockets
from meclear_guard.corrections.results import Docket, Goal, Said
from meclear_guard.corrections.studying import study
from meclear_guard.erasure import eraser
from meclear_guard.erasure.planning import stored_rows
from meclear_guard.errors import BackendError, ConflictError, GuardError, ModelError
from meclear_guard.judges.reading import Line
from meclear_guard.ledger import Transaction
from meclear_guard.log import carry_on, logger
from meclear_guard.memory import rebuilding
from meclear_guard.records import MemoryRecord, check_choice, check_text, utc_now
from meclear_guard.repair import applying, results
from meclear_guard.repair.acts import CallReplayer
from meclear_guard.repair.feedback import send_verdict
from meclear_guard.repair.metering import check_budget
from meclear_guard.repair.proposing import in_doubt, plan_repair
from meclear_guard.repair.results import Action, Entry, Plan, Repair
from meclear_guard.repair.trial import Limits, Trial
from meclear_guard.steps import Steps, within
from meclear_guard.text.hashing import Hasher
from meclear_guard.tracing import span


@dataclass(frozen=True)
class Complaint:
    """A signal that an answer is wrong, and how to deal with it.

    Attributes:
        signal_id: The sender's name for the signal. It then counts once, even after an undo.
        in_turn: Whether the guard noticed it itself. That too counts once, whatever became of it.
        from_user: Whether the correction is the user's own word, and so is read and made to stand.
        remark: Whether a user's remark alone set it off. A suppression is then only proposed.
        per_hour: The most repairs that the scope may have had in the last hour.
    """

    correction: str | None = None
    reference: str | None = None
    action: Action = "auto"
    answerer: Answerer | None = None
    limits: Limits = field(default_factory=Limits)
    signal_id: str | None = None
    in_turn: bool = False
    from_user: bool = True
    remark: bool = False
    per_hour: int | None = None

    def __post_init__(self) -> None:
        check_choice(self.action, "action", Action)
        for name in ("correction", "reference", "signal_id"):
            if getattr(self, name) is not None:
                check_text(getattr(self, name), name)

    def signal(self, hasher: Hasher, answer_id: str) -> str:
        if self.signal_id:
            return hasher.digest("signal", self.signal_id)
        said = (flat(self.correction or ""), flat(self.reference or ""))
        return hasher.digest("signal", answer_id, *said, self.action)


@dataclass(frozen=True)
class Repairer:
    core: Core
    models: Models
    suppress_for: timedelta

    def under(self, policy: str) -> "Repairer":
        return replace(self, core=self.core.under(policy))

    def diagnose(self, answer_id: str, scope: str, complaint: Complaint) -> Steps[Diagnosis]:
        record = yield from self.core.ledger.read(scope, recorded.load, answer_id)
        with span("meclear.diagnose", answer_id=record.id) as metadata:
            diagnosis = yield from self._trial(record, scope, complaint).diagnose()
            metadata.update(verdict=diagnosis.verdict, blamed=sorted(diagnosis.blamed))
        return diagnosis

    def repair(
        self, answer_id: str, scope: str, complaint: Complaint, *, until: Goal = "applied"
    ) -> Steps[Repair]:
        """Take a repair as far as `"applied"`, `"proposed"` or `"shadow"`."""
        ledger = self.core.ledger
        record = yield from ledger.read(scope, recorded.load, answer_id)
        trial = self._trial(record, scope, complaint)
        signal = complaint.signal(ledger.hasher(scope), record.id)
        again = not (complaint.signal_id or complaint.in_turn)
        entry = yield from ledger.read(scope, results.for_signal, signal)
        if entry and again and entry.repair.status in applying.CLOSED:
            entry = None
        if entry and (until != "applied" or not _has_work_left(entry, complaint.remark)):
            return entry.repair
        if not entry and complaint.per_hour is not None:
            yield from ledger.read(scope, check_budget, complaint.per_hour)

        with span("meclear.repair", answer_id=record.id) as metadata:
            if entry is None:
                entry = yield from self._propose(trial, complaint, signal, until, again)
                yield from send_verdict(record, entry.repair)
            if until == "applied" and _has_work_left(entry, complaint.remark):
                entry = yield from self._apply(trial.core, entry, scope)
                entry = yield from self._finish(entry, record, scope, trial)
            metadata.update(_summary(entry.repair))
        logger().info("repair", **metadata)
        return entry.repair

    def approve(
        self,
        id: str,
        scope: str,
        *,
        quarantine: Iterable[str] | None = None,
        suppress: Iterable[str] | None = None,
        answerer: Answerer | None = None,
        check: bool = True,
    ) -> Steps[Repair]:
        """Apply a proposal. A caller that gives the real answer next needs no `check`."""
        ledger = self.core.ledger
        entry = yield from ledger.read(scope, results.load, id)
        if entry.repair.receipt:
            return entry.repair
        # Before it is applied, since a deletion takes the record with it.
        record = yield from ledger.read(scope, recorded.load, entry.repair.answer_id)
        entry = yield from self._apply(self.core, entry, scope, quarantine, suppress)
        if _has_work_left(entry):
            try:
                trial = self._retrial(entry, record, scope, answerer) if check else None
            except ModelError as error:
                carry_on("approved without answering again", error)
                trial = None
            with span("meclear.approve", repair_id=id) as metadata:
                entry = yield from self._finish(entry, record, scope, trial)
                metadata.update(_summary(entry.repair))
        return entry.repair

    def reanswer(
        self, id: str, scope: str, answerer: Answerer | None
    ) -> Steps[tuple[Repair, Record | None]]:
        """Also returns the new answer's record, for a caller that gives that answer to the user."""
        entry = yield from self.core.ledger.read(scope, results.load, id)
        if entry.repair.status not in ("applied", "unchanged"):
            raise ConflictError(f"The repair {id!r} is {entry.repair.status}, not applied.")
        record = yield from self.core.ledger.read(scope, recorded.load, entry.repair.answer_id)
        trial = self._retrial(entry, record, scope, answerer)
        with span("meclear.reanswer", repair_id=id):
            repair = (yield from self._finish(entry, record, scope, trial)).repair
        return repair, None if repair.answer is None else trial.record_of(repair.answer)

    def _propose(
        self, trial: Trial, complaint: Complaint, signal: str, goal: Goal, again: bool
    ) -> Steps[Entry]:
        record, read = trial.record, None
        facts: Sequence[MemoryRecord] = ()
        try:
            if complaint.from_user and complaint.correction:
                read, facts = yield from self._read(trial, complaint, goal)
            repair, plan, met = yield from plan_repair(
                trial, complaint.action, read, complaint.remark
            )
        except (ModelError, TimeoutError) as error:
            reason = str(error) if isinstance(error, GuardError) else "The time ran out."
            failed = Diagnosis("inconclusive", reason=reason)
            repair = Repair(
                record.id,
                "unchanged",
                failed,
                complaint.action,
                complaint.correction,
                complaint.reference,
            )
            plan, met = Plan(), []
        if goal == "shadow" and repair.status == "proposed":
            repair = replace(repair, status="shadow")
        if repair.diagnosis.verdict == "inconclusive":
            read = None
        # A failed diagnosis may be tried again. So may one that a single odd reply has ended.
        settled = read or repair.diagnosis.verdict not in ("inconclusive", "not_reproduced")
        proposal = Entry(repair, plan, signal if settled else None)
        met += facts if read else []

        def store(tx: Transaction) -> Entry:
            if not results.for_signal(tx, signal):
                check_budget(tx, complaint.per_hour)  # Others may have spent it meanwhile.
            return applying.propose(tx, proposal, met, again, read)

        return (yield from self.core.ledger.write(trial.scope, store))

    def _read(
        self, trial: Trial, complaint: Complaint, goal: Goal
    ) -> Steps[tuple[Docket | None, Sequence[MemoryRecord]]]:
        record = trial.record
        lines = Line("user", record.question), Line("assistant", record.text)
        said = Said(
            complaint.correction or "", lines, (record.id,), None, record.thread, record.purpose
        )
        reading = study(self.core, trial.scope, Docket(said, goal), record.memories)
        try:
            read, memories = yield from within(reading, complaint.limits.timeout)
        except BackendError as error:  # The replays need no backend, so they can go on.
            docket = Docket(said, goal, due_at=utc_now())
            yield from self.core.ledger.write(trial.scope, dockets.save, docket)
            carry_on(f"the correction is kept as {docket.id!r}, to be read later", error)
            return None, ()
        if complaint.action != "auto":  # The caller has said what becomes of the guilty memories.
            facts = (
                replace(one, denied="", cuts={}, withdrawn={})
                for one in read.amendments
                if one.fact
            )
            read = replace(read, amendments=tuple(facts))
        return read if read.changes_something else None, memories

    def _apply(
        self,
        core: Core,
        entry: Entry,
        scope: str,
        quarantine: Iterable[str] | None = None,
        suppress: Iterable[str] | None = None,
    ) -> Steps[Entry]:
        ledger, id, going = self.core.ledger, entry.repair.id, None
        # An edited approval deletes nothing.
        if entry.repair.action == "delete" and quarantine is None and suppress is None:
            stored = yield from stored_rows(core, scope)
            entry = yield from ledger.write(scope, applying.adopt, id)
            going = yield from ledger.read(scope, applying.survey, entry, stored)
        return (
            yield from ledger.write(
                scope, applying.apply, id, self.suppress_for, quarantine, suppress, going
            )
        )

    def _finish(
        self, entry: Entry, record: Record, scope: str, trial: Trial | None
    ) -> Steps[Entry]:
        """What follows the transaction. It can be done again after a crash."""
        core, model, id = self.core, self.models.given, entry.repair.id
        core = replace(core, storage=trial.core.storage) if trial else core
        if erasure := entry.repair.receipt:
            # The erasure comes last, so that it also cleans what the new answer left behind.
            yield from self._answer_again(entry, record, scope, trial)
            receipt = yield from eraser.carry_out(core, model, erasure, scope, eraser.WAIT)
            return (yield from core.ledger.write(scope, applying.note_rebuilt, id, receipt.rebuilt))
        if rebuilt := (yield from rebuilding.rebuild_held(core, model, scope, id)):
            entry = yield from core.ledger.write(scope, applying.note_rebuilt, id, rebuilt)
        return (yield from self._answer_again(entry, record, scope, trial))

    def _answer_again(
        self, entry: Entry, record: Record, scope: str, trial: Trial | None
    ) -> Steps[Entry]:
        ledger, id = self.core.ledger, entry.repair.id
        # After a wrong tool call, a new answer would need the tool to run again.
        if trial is None or entry.repair.diagnosis.step or record.calls:
            return entry
        before = trial.replays
        fresh = yield from trial.recall()
        check = yield from trial.check(fresh)
        verified = bool(
            check and check.outcome == "right" and (fresh.whole or trial.record.redacted)
        )
        if verified and (told := entry.repair.correction_id):
            docket = yield from ledger.read(scope, dockets.load, told)
            verified = not trial.still_shows(
                fresh, (yield from ledger.read(scope, dockets.public, docket))
            )
        answer, calls = check.answer if check else None, trial.replays - before
        return (yield from ledger.write(scope, applying.note_answer, id, answer, verified, calls))

    def _retrial(
        self, entry: Entry, record: Record, scope: str, answerer: Answerer | None
    ) -> Trial:
        repair = entry.repair
        complaint = Complaint(repair.correction, repair.reference, answerer=answerer)
        return self._trial(record, scope, complaint)

    def _trial(self, record: Record, scope: str, complaint: Complaint) -> Trial:
        def replayer(one: Record) -> Answerer:
            # A sub-agent may have a model of its own.
            live = complaint.in_turn or one.model != record.model
            model = self.models.find(one.model or "", live=live)
            return (CallReplayer if one.calls else Replayer)(one, model)

        answerer = complaint.answerer
        if answerer is None:
            if record.model is None or not record.messages:
                raise ModelError(
                    "The app made this answer's model call itself, so a replay needs answerer=."
                )
            answerer = replayer(record)
        correction, reference = complaint.correction, complaint.reference
        core = self.core.within(complaint.limits.timeout)
        others = None if complaint.answerer else replayer
        return Trial(core, scope, record, answerer, correction, reference, complaint.limits, others)


def _has_work_left(entry: Entry, remark: bool = False) -> bool:
    if entry.repair.status == "applied":
        return entry.repair.answer is None
    waits = (
        remark or in_doubt(entry.repair.diagnosis, entry.repair.action)
    ) and entry.plan.suppress
    return entry.repair.status == "proposed" and not waits


def _summary(repair: Repair) -> dict[str, object]:
    return {
        "repair_id": repair.id,
        "status": repair.status,
        "verdict": repair.diagnosis.verdict,
        "blamed": sorted(repair.diagnosis.blamed),
        "quarantined": sorted(repair.quarantined),
        "cut": sorted(repair.cut),
        "suppressed": sorted(repair.suppressed),
        "deleted": sorted(repair.deleted),
        "replays": repair.replays,
        "verified": repair.verified,
    }
