"""The guard's methods for recording answers and repairing them."""

from collections.abc import Iterable
from typing import Any

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.attribution import Answerer, Diagnosis, Method
from meclear_guard.backends.values import as_records
from meclear_guard.errors import InvalidInputError
from meclear_guard.guard.base import GuardBase
from meclear_guard.ledger import Transaction
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.records import check_text
from meclear_guard.repair import applying, results
from meclear_guard.repair.feedback import read_feedback
from meclear_guard.repair.repairer import Complaint
from meclear_guard.repair.results import Action, Repair
from meclear_guard.repair.trial import Limits
from meclear_guard.steps import Steps, awaitable, blocking


class RepairMethods(GuardBase):
    def _repair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        answerer: Answerer | None = None,
        signal_id: str | None = None,
        method: Method = "adaptive",
        max_replays: int | None = None,
        timeout: float | None = None,
    ) -> Steps[Repair]:
        """Find the memories that made an answer wrong, take them out of use, and answer again.

        With neither a correction nor a reference it is a thumbs-down. The same call made twice
        repairs once. If the model or the judge fails, the verdict is `"inconclusive"` and nothing
        changes.

        Args:
            answer_id: The answer's id, or that of any message of its turn.
            correction: What the user said. It is remembered if the new answer needs it.
            reference: The right answer.
            action: `"auto"` quarantines what was shown to be false, and suppresses the other
                causes. The others apply to every blamed memory. `"delete"` erases them for good.
            answerer: `answerer(question, memories)` answers in place of the recorded model.
            signal_id: The sender's id for this signal, which then counts once even after an undo.
            method: See `diagnose`.
            max_replays: The most model calls in all. `None` bounds each diagnosis by its size.
            timeout: Seconds for all the replays.

        Raises:
            UnknownIdError: The scope has no such answer.
            ModelMismatchError: The answer came from another model than the guard's.
        """
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return self._repairer.repair(_id(answer_id), scope, complaint)

    def _repair_feedback(
        self, feedback: Any, *, scope: str, key: str = "correctness"
    ) -> Steps[Repair | None]:
        """Repair the traced answer that LangSmith feedback calls wrong, once for each feedback.

        Args:
            feedback: A `Feedback`, or its JSON. Its correction is the reference.
            key: The feedback key on which a score of 0 means a wrong answer. Feedback on another
                key, or with a higher score, gives `None`.
        """
        if (found := read_feedback(feedback, key)) is None:
            return None
        signal_id = f"langsmith:{found.id}"
        complaint = Complaint(found.comment, found.reference, signal_id=signal_id, from_user=False)
        return (yield from self._repairer.repair(found.trace_id, scope, complaint))

    def _propose(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        answerer: Answerer | None = None,
        signal_id: str | None = None,
        method: Method = "adaptive",
        max_replays: int | None = None,
        timeout: float | None = None,
    ) -> Steps[Repair]:
        """Like `repair`, but no memory is touched until `approve`."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return self._repairer.repair(_id(answer_id), scope, complaint, until="proposed")

    def _diagnose(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        answerer: Answerer | None = None,
        method: Method = "adaptive",
        max_replays: int | None = None,
        timeout: float | None = None,
    ) -> Steps[Diagnosis]:
        """Only find the guilty memories of a recorded answer. Nothing is written."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, answerer=answerer, limits=limits)
        return self._repairer.diagnose(_id(answer_id), scope, complaint)

    def _approve(
        self,
        repair_id: str | Repair,
        *,
        scope: str,
        quarantine: Iterable[str] | None = None,
        suppress: Iterable[str] | None = None,
        answerer: Answerer | None = None,
    ) -> Steps[Repair]:
        """Apply a proposal and answer again. A list of ids replaces the proposal's own.

        Raises:
            ConflictError: The repair was rejected or undone.
        """
        return self._repairer.approve(
            _id(repair_id), scope, quarantine=quarantine, suppress=suppress, answerer=answerer
        )

    def _reject(self, repair_id: str | Repair, *, scope: str) -> Steps[Repair]:
        """Close a proposal without applying it."""
        return (yield from self._core.ledger.write(scope, applying.reject, _id(repair_id))).repair

    def _reanswer(
        self, repair_id: str | Repair, *, scope: str, answerer: Answerer | None = None
    ) -> Steps[Repair]:
        """Recall afresh, answer and judge. The result has the new `answer` and `verified`."""
        repair, _ = yield from self._repairer.reanswer(_id(repair_id), scope, answerer)
        return repair

    def _undo(self, repair_id: str | Repair, *, scope: str) -> Steps[Repair]:
        """Lift this repair's holds, and no others. A correction that it stored is quarantined."""
        return (yield from self._core.ledger.write(scope, applying.undo, _id(repair_id))).repair

    def _get_repair(self, repair_id: str, *, scope: str) -> Steps[Repair]:
        """The repair as it stands now."""
        return (yield from self._core.ledger.read(scope, results.load, repair_id)).repair

    def _record(
        self,
        question: str,
        memories: Iterable[Any],
        answer: str,
        *,
        scope: str,
        thread: str | None = None,
    ) -> Steps[Answer]:
        """Record an answer whose model call the app made itself. Its repair needs `answerer=`.

        Args:
            memories: What the model was shown: records, a store's items or Mem0's results.
        """
        shown = as_records(memories, getattr(self._core.storage.backend, "text", None))
        question, answer = check_text(question, "question"), check_text(answer, "answer")
        record = recorded.reported(self._core.ledger.hasher(scope), question, shown, answer, thread)
        yield from self._core.ledger.write(scope, recorded.save_reported, record)
        self._core.recent.spend()
        return record.public()

    def _get_answer(self, answer_id: str, *, scope: str) -> Steps[Answer]:
        """The answer with this id, or the one of the turn that has a message with this id."""

        def find(tx: Transaction) -> Answer:
            return recorded.outline(tx, answer_rows.find(tx, _id(answer_id))).public()

        return self._core.ledger.read(scope, find)

    def _last_answer(self, *, scope: str, thread: str | None = None) -> Steps[Answer | None]:
        """The answer that a correction means: the last of the thread, or of the whole scope."""
        record = yield from self._core.ledger.read(scope, recorded.latest, thread)
        return record.public() if record else None

    repair, arepair = blocking(_repair), awaitable(_repair)
    repair_feedback, arepair_feedback = blocking(_repair_feedback), awaitable(_repair_feedback)
    propose, apropose = blocking(_propose), awaitable(_propose)
    diagnose, adiagnose = blocking(_diagnose), awaitable(_diagnose)
    approve, aapprove = blocking(_approve), awaitable(_approve)
    reject, areject = blocking(_reject), awaitable(_reject)
    reanswer, areanswer = blocking(_reanswer), awaitable(_reanswer)
    undo, aundo = blocking(_undo), awaitable(_undo)
    get_repair, aget_repair = blocking(_get_repair), awaitable(_get_repair)
    record, arecord = blocking(_record), awaitable(_record)
    get_answer, aget_answer = blocking(_get_answer), awaitable(_get_answer)
    last_answer, alast_answer = blocking(_last_answer), awaitable(_last_answer)


def _id(thing: str | Answer | Repair) -> str:
    if isinstance(thing, Answer | Repair):
        return thing.id
    if not isinstance(thing, str):
        raise InvalidInputError(f"An id must be a string, not {type(thing).__name__}.")
    return thing
