"""The guard's methods beyond the core calls: to review, list, queue, move and wrap."""

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any, cast

from langchain_core.language_models import BaseChatModel

from meclear_guard.answers import calls as answer_calls
from meclear_guard.answers.recorded import Answer
from meclear_guard.attribution import Answerer, Diagnosis, Method
from meclear_guard.core import Core
from meclear_guard.corrections import rewriting
from meclear_guard.corrections.results import Correction, CorrectionStatus
from meclear_guard.corrections.rewriting import Commit
from meclear_guard.erasure import caches, eraser
from meclear_guard.erasure import calls as erasure_calls
from meclear_guard.erasure.receipts import ErasurePlan, Receipt
from meclear_guard.erasure.resuming import Resumer
from meclear_guard.ledger.activity import Activity, activity
from meclear_guard.ledger.jobs import Job
from meclear_guard.lineage.setting import Source
from meclear_guard.memory import calls as memory_calls
from meclear_guard.memory import census, review
from meclear_guard.memory import listing as memory_listing
from meclear_guard.memory.audits import Sweep
from meclear_guard.memory.current import Current
from meclear_guard.memory.listing import Page
from meclear_guard.memory.review import Finding
from meclear_guard.memory.states import MemoryStatus, State
from meclear_guard.memory.transfer import Imported
from meclear_guard.records import MemoryRecord, Moment
from meclear_guard.repair import by_hand, jobs
from meclear_guard.repair import calls as repair_calls
from meclear_guard.repair import listing as repair_listing
from meclear_guard.repair.calls import Named, WritePolicy, id_of
from meclear_guard.repair.impact import Use, impact
from meclear_guard.repair.listing import Stats
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Action, Repair, Status
from meclear_guard.repair.trial import Limits
from meclear_guard.screening.audit import Audit
from meclear_guard.screening.trust import Trust
from meclear_guard.steps import arun, run


class Operations:
    """The base of `MemoryGuard`, which builds these parts."""

    _core: Core
    _repairer: Repairer
    _resumer: Resumer
    _model: BaseChatModel | None

    # Answers and repairs

    def record(
        self,
        question: str,
        memories: Iterable[Any],
        answer: str,
        *,
        scope: str,
        thread: str | None = None,
    ) -> Answer:
        """Record an answer whose model call the app made itself. Its repair needs `answerer=`.

        Args:
            memories: What the model was shown: records, a store's items or Mem0's results.
        """
        return run(answer_calls.record(self._core, question, memories, answer, scope, thread))

    async def arecord(
        self,
        question: str,
        memories: Iterable[Any],
        answer: str,
        *,
        scope: str,
        thread: str | None = None,
    ) -> Answer:
        """`record`, for async code."""
        return await arun(
            answer_calls.record(self._core, question, memories, answer, scope, thread)
        )

    def get_answer(self, answer_id: str, *, scope: str) -> Answer:
        """The answer with this id, or the one of the turn that has a message with this id."""
        return run(answer_calls.get(self._core, id_of(answer_id), scope))

    async def aget_answer(self, answer_id: str, *, scope: str) -> Answer:
        """`get_answer`, for async code."""
        return await arun(answer_calls.get(self._core, id_of(answer_id), scope))

    def last_answer(self, *, scope: str, thread: str | None = None) -> Answer | None:
        """The answer that a correction means: the last of the thread, or of the whole scope."""
        return run(answer_calls.last(self._core, scope, thread))

    async def alast_answer(self, *, scope: str, thread: str | None = None) -> Answer | None:
        """`last_answer`, for async code."""
        return await arun(answer_calls.last(self._core, scope, thread))

    def diagnose(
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
    ) -> Diagnosis:
        """Only find the guilty memories of a recorded answer. Nothing is written."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, answerer=answerer, limits=limits)
        return run(self._repairer.diagnose(id_of(answer_id), scope, complaint))

    async def adiagnose(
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
    ) -> Diagnosis:
        """`diagnose`, for async code."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, answerer=answerer, limits=limits)
        return await arun(self._repairer.diagnose(id_of(answer_id), scope, complaint))

    def propose(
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
    ) -> Repair:
        """Like `repair`, but no memory is touched until `approve`."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return run(self._repairer.repair(id_of(answer_id), scope, complaint, until="proposed"))

    async def apropose(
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
    ) -> Repair:
        """`propose`, for async code."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return await arun(
            self._repairer.repair(id_of(answer_id), scope, complaint, until="proposed")
        )

    def approve(
        self,
        repair_id: str | Named,
        *,
        scope: str,
        quarantine: Iterable[str] | None = None,
        suppress: Iterable[str] | None = None,
        answerer: Answerer | None = None,
    ) -> Named:
        """Apply a proposed repair and answer again, or apply a proposed correction.

        A list of ids replaces the proposal's own. Returns the `Repair` or the `Correction`.

        Raises:
            ConflictError: The repair was rejected or undone.
        """
        return cast(
            "Named",
            run(
                repair_calls.approve(
                    self._repairer, repair_id, scope, quarantine, suppress, answerer
                )
            ),
        )

    async def aapprove(
        self,
        repair_id: str | Named,
        *,
        scope: str,
        quarantine: Iterable[str] | None = None,
        suppress: Iterable[str] | None = None,
        answerer: Answerer | None = None,
    ) -> Named:
        """`approve`, for async code."""
        return cast(
            "Named",
            await arun(
                repair_calls.approve(
                    self._repairer, repair_id, scope, quarantine, suppress, answerer
                )
            ),
        )

    def reject(self, repair_id: str | Named, *, scope: str) -> Named:
        """Close a proposed repair or correction without applying it, and return it."""
        return cast("Named", run(repair_calls.reject(self._core, repair_id, scope)))

    async def areject(self, repair_id: str | Named, *, scope: str) -> Named:
        """`reject`, for async code."""
        return cast("Named", await arun(repair_calls.reject(self._core, repair_id, scope)))

    def reanswer(
        self, repair_id: str | Repair, *, scope: str, answerer: Answerer | None = None
    ) -> Repair:
        """Recall afresh, answer and judge. The result has the new `answer` and `verified`."""
        return run(repair_calls.reanswer(self._repairer, repair_id, scope, answerer))

    async def areanswer(
        self, repair_id: str | Repair, *, scope: str, answerer: Answerer | None = None
    ) -> Repair:
        """`reanswer`, for async code."""
        return await arun(repair_calls.reanswer(self._repairer, repair_id, scope, answerer))

    def edit(self, id: str, text: str, *, scope: str, author: str | None = None) -> Correction:
        """Make one memory read as `text`, with no model. The store is unchanged until `commit`.

        Each changed sentence or JSON field is cut. New sentences are facts of role `"system"`.

        Args:
            author: Who made the edit, for the record.

        Raises:
            ConflictError: The memory is out of use.
            InvalidInputError: Cuts cannot give that text, as when JSON gains a top-level field.
        """
        return run(by_hand.edit(self._core, id, text, scope, author))

    async def aedit(
        self, id: str, text: str, *, scope: str, author: str | None = None
    ) -> Correction:
        """`edit`, for async code."""
        return await arun(by_hand.edit(self._core, id, text, scope, author))

    def commit(
        self,
        correction_id: str | Correction,
        *,
        scope: str,
        dry_run: bool = False,
        digest: str | None = None,
    ) -> Commit:
        """Write a correction into the store, for readers that do not pass the guard.

        `undo` still takes it back, and keeps what was written since.

        Args:
            dry_run: Only return what would change.
            digest: That of a dry run. Nothing is written unless the changes are still the same.

        Raises:
            ConflictError: A memory has changed since, or the correction is not applied.
        """
        return run(rewriting.commit(self._core, id_of(correction_id), scope, dry_run, digest))

    async def acommit(
        self,
        correction_id: str | Correction,
        *,
        scope: str,
        dry_run: bool = False,
        digest: str | None = None,
    ) -> Commit:
        """`commit`, for async code."""
        return await arun(
            rewriting.commit(self._core, id_of(correction_id), scope, dry_run, digest)
        )

    def get_correction(self, correction_id: str, *, scope: str) -> Correction:
        """The correction as it stands now."""
        return run(repair_calls.get_correction(self._core, correction_id, scope))

    async def aget_correction(self, correction_id: str, *, scope: str) -> Correction:
        """`get_correction`, for async code."""
        return await arun(repair_calls.get_correction(self._core, correction_id, scope))

    def list_corrections(
        self,
        *,
        scope: str,
        status: CorrectionStatus | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[Correction]:
        """The corrections, proposed and pending ones too, the newest first."""
        return run(repair_listing.corrections(self._core, scope, status, limit, offset))

    async def alist_corrections(
        self,
        *,
        scope: str,
        status: CorrectionStatus | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[Correction]:
        """`list_corrections`, for async code."""
        return await arun(repair_listing.corrections(self._core, scope, status, limit, offset))

    def impact(self, id: str, *, scope: str, limit: int = 50, offset: int = 0) -> Page[Use]:
        """The answers and tool calls that were shown a memory, or what a correction cut.

        Those that used it come first. No model is called, and nothing is reversed.
        """
        return run(impact(self._core, id, scope, limit, offset))

    async def aimpact(self, id: str, *, scope: str, limit: int = 50, offset: int = 0) -> Page[Use]:
        """`impact`, for async code."""
        return await arun(impact(self._core, id, scope, limit, offset))

    def note_messages(
        self,
        messages: Iterable[Source],
        *,
        scope: str,
        author: str | None = None,
        purpose: str | None = None,
        policy: WritePolicy = "repair",
        repairs_per_hour: int | None = None,
    ) -> Correction | None:
        """For a wrapper, before it has memories extracted: read the user's last message.

        Returns `None` if that corrects nothing, is dated over a day ago, or if a guarded turn has
        just dealt with it. Past `repairs_per_hour`, the correction waits as `"pending"`.
        """
        return run(
            repair_calls.note_messages(
                self._core, messages, scope, author, purpose, policy, repairs_per_hour
            )
        )

    async def anote_messages(
        self,
        messages: Iterable[Source],
        *,
        scope: str,
        author: str | None = None,
        purpose: str | None = None,
        policy: WritePolicy = "repair",
        repairs_per_hour: int | None = None,
    ) -> Correction | None:
        """`note_messages`, for async code."""
        return await arun(
            repair_calls.note_messages(
                self._core, messages, scope, author, purpose, policy, repairs_per_hour
            )
        )

    def get_repair(self, repair_id: str, *, scope: str) -> Repair:
        """The repair as it stands now."""
        return run(repair_calls.get(self._core, repair_id, scope))

    async def aget_repair(self, repair_id: str, *, scope: str) -> Repair:
        """`get_repair`, for async code."""
        return await arun(repair_calls.get(self._core, repair_id, scope))

    def repair_feedback(
        self, feedback: Any, *, scope: str, key: str = "correctness"
    ) -> Repair | None:
        """Repair the traced answer that LangSmith feedback calls wrong, once for each feedback.

        Args:
            feedback: A `Feedback`, or its JSON. Its correction is the reference.
            key: The feedback key on which a score of 0 means a wrong answer. Feedback on another
                key, or with a higher score, gives `None`.
        """
        return run(repair_calls.repair_feedback(self._repairer, feedback, scope, key))

    async def arepair_feedback(
        self, feedback: Any, *, scope: str, key: str = "correctness"
    ) -> Repair | None:
        """`repair_feedback`, for async code."""
        return await arun(repair_calls.repair_feedback(self._repairer, feedback, scope, key))

    # Screening

    def current(
        self, topic: str, *, scope: str, purpose: str | None = None, as_of: Moment | None = None
    ) -> Current | None:
        """What holds on `topic`, what it replaced, who changed it and when.

        The value is the usable memory nearest to `topic`, or what has replaced that one. It is
        `None` only if the search finds nothing usable.
        """
        return run(memory_calls.what_holds(self._core, topic, scope, purpose, as_of))

    async def acurrent(
        self, topic: str, *, scope: str, purpose: str | None = None, as_of: Moment | None = None
    ) -> Current | None:
        """`current`, for async code."""
        return await arun(memory_calls.what_holds(self._core, topic, scope, purpose, as_of))

    def flagged(self, *, scope: str) -> list[Finding]:
        """What screening has found and repairs have suppressed, newest first, for review.

        `restore` overrules a finding for good, and `quarantine` upholds it. Only the ledger is
        read.
        """
        return run(self._core.ledger.read(scope, review.flagged))

    async def aflagged(self, *, scope: str) -> list[Finding]:
        """`flagged`, for async code."""
        return await arun(self._core.ledger.read(scope, review.flagged))

    def trust(self, id: str, *, scope: str) -> Trust:
        """How far the memory can be relied on, from 0 to 1, with the reasons.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        return run(memory_calls.trust(self._core, id, scope))

    async def atrust(self, id: str, *, scope: str) -> Trust:
        """`trust`, for async code."""
        return await arun(memory_calls.trust(self._core, id, scope))

    def audit(
        self,
        *,
        scopes: Iterable[str] | None = None,
        sample: int | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Audit:
        """Find what is wrong with the memories of every scope. Nothing is written or withheld.

        Args:
            scopes: Only these.
            sample: Only so many scopes.
            progress: Is given how many memories are read, and how many there are.
        """
        return run(census.audit(self._core, scopes, sample, progress))

    async def aaudit(
        self,
        *,
        scopes: Iterable[str] | None = None,
        sample: int | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Audit:
        """`audit`, for async code."""
        return await arun(census.audit(self._core, scopes, sample, progress))

    def sweep(
        self,
        *,
        scope: str,
        limit: int | None = None,
        progress: Callable[[Sweep], object] | None = None,
    ) -> Sweep:
        """Audit the memories that this judge has not, such as those from before the guard.

        Each memory's audit is kept at once, so a sweep that was stopped goes on where it was.

        Args:
            limit: The most memories to audit in this run.
            progress: Is given the state so far after each memory.
        """
        return run(memory_calls.sweep(self._core, scope, limit, progress))

    async def asweep(
        self,
        *,
        scope: str,
        limit: int | None = None,
        progress: Callable[[Sweep], object] | None = None,
    ) -> Sweep:
        """`sweep`, for async code."""
        return await arun(memory_calls.sweep(self._core, scope, limit, progress))

    # Deletion and erasure

    def delete(self, ids: Iterable[str], *, scope: str) -> None:
        """Remove the rows and withhold their descendants. The same words may be stored again.

        It is quick, and leaves the text in the ledger and in threads. `erase` does not.
        """
        run(memory_calls.delete(self._core, ids, scope))

    async def adelete(self, ids: Iterable[str], *, scope: str) -> None:
        """`delete`, for async code."""
        await arun(memory_calls.delete(self._core, ids, scope))

    def plan_erasure(self, ids: Iterable[str] | None, *, scope: str) -> ErasurePlan:
        """What `erase` would take, or with `None` what `erase_scope` would. Nothing is written."""
        return run(erasure_calls.plan(self._core, ids, scope))

    async def aplan_erasure(self, ids: Iterable[str] | None, *, scope: str) -> ErasurePlan:
        """`plan_erasure`, for async code."""
        return await arun(erasure_calls.plan(self._core, ids, scope))

    def erase_scope(
        self, scope: str, *, wait: float = eraser.WAIT, plan: ErasurePlan | str | None = None
    ) -> Receipt:
        """Remove all of the scope's memories, answer records and threads, for good."""
        return run(erasure_calls.erase_scope(self._core, self._model, scope, wait, plan))

    async def aerase_scope(
        self, scope: str, *, wait: float = eraser.WAIT, plan: ErasurePlan | str | None = None
    ) -> Receipt:
        """`erase_scope`, for async code."""
        return await arun(erasure_calls.erase_scope(self._core, self._model, scope, wait, plan))

    def verify(self, receipt: str | Receipt, *, scope: str) -> Receipt:
        """Look at a receipt's surfaces again, and say how they are now. It erases nothing."""
        return run(erasure_calls.verify(self._core, receipt, scope))

    async def averify(self, receipt: str | Receipt, *, scope: str) -> Receipt:
        """`verify`, for async code."""
        return await arun(erasure_calls.verify(self._core, receipt, scope))

    def get_receipt(self, receipt_id: str, *, scope: str) -> Receipt:
        """The receipt as the erasure last left it."""
        return run(erasure_calls.get_receipt(self._core, receipt_id, scope))

    async def aget_receipt(self, receipt_id: str, *, scope: str) -> Receipt:
        """`get_receipt`, for async code."""
        return await arun(erasure_calls.get_receipt(self._core, receipt_id, scope))

    def resume_erasures(self) -> list[Receipt]:
        """Go on with the unfinished erasures of all scopes. Returns those that were taken up.

        A guard does this itself when it starts, and when it is given a checkpointer or a cache.
        """
        return run(erasure_calls.resume(self._core, self._model))

    async def aresume_erasures(self) -> list[Receipt]:
        """`resume_erasures`, for async code."""
        return await arun(erasure_calls.resume(self._core, self._model))

    def register_cache(self, cache: Any, *, name: str | None = None) -> None:
        """Have each erasure empty a cache that may hold memories or answers.

        Args:
            cache: Anything with `clear()`, such as a LangChain or LangGraph cache, or a function
                that takes the scope. `None` withdraws the name, for a cache that is gone for good.
            name: Its name on receipts. The ledger keeps it, so that an erasure in a process
                without this cache is not complete. The default is its class's name.
        """
        run(caches.register(self._core, cache, name))
        self._resumer.start()

    # Lists

    def get_memory(self, id: str, *, scope: str) -> MemoryStatus:
        """A memory with its state, whether or not it is in use."""
        return run(memory_listing.memory(self._core, id, scope))

    async def aget_memory(self, id: str, *, scope: str) -> MemoryStatus:
        """`get_memory`, for async code."""
        return await arun(memory_listing.memory(self._core, id, scope))

    def list_memories(
        self,
        *,
        scope: str,
        state: State | None = None,
        contains: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[MemoryStatus]:
        """The scope's memories with their states, the newest first.

        It scans the scope in the backend. If that cannot be read, it warns and lists what the
        ledger has seen.

        Args:
            contains: Words that must all be in the text, in any case.
        """
        return run(memory_listing.memories(self._core, scope, state, contains, limit, offset))

    async def alist_memories(
        self,
        *,
        scope: str,
        state: State | None = None,
        contains: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[MemoryStatus]:
        """`list_memories`, for async code."""
        return await arun(
            memory_listing.memories(self._core, scope, state, contains, limit, offset)
        )

    def list_answers(
        self, *, scope: str, thread: str | None = None, limit: int = 50, offset: int = 0
    ) -> Page[Answer]:
        """The answers that are neither erased nor expired, the newest first."""
        return run(answer_calls.page(self._core, scope, thread, limit, offset))

    async def alist_answers(
        self, *, scope: str, thread: str | None = None, limit: int = 50, offset: int = 0
    ) -> Page[Answer]:
        """`list_answers`, for async code."""
        return await arun(answer_calls.page(self._core, scope, thread, limit, offset))

    def list_repairs(
        self,
        *,
        scope: str,
        status: Status | None = None,
        answer_id: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[Repair]:
        """The repairs, proposed ones too, the newest first. Erasure takes a repair off the list."""
        return run(repair_listing.repairs(self._core, scope, status, answer_id, limit, offset))

    async def alist_repairs(
        self,
        *,
        scope: str,
        status: Status | None = None,
        answer_id: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Page[Repair]:
        """`list_repairs`, for async code."""
        return await arun(
            repair_listing.repairs(self._core, scope, status, answer_id, limit, offset)
        )

    def list_receipts(self, *, scope: str, limit: int = 50, offset: int = 0) -> Page[Receipt]:
        """The scope's receipts, the newest first."""
        return run(erasure_calls.receipts(self._core, scope, limit, offset))

    async def alist_receipts(
        self, *, scope: str, limit: int = 50, offset: int = 0
    ) -> Page[Receipt]:
        """`list_receipts`, for async code."""
        return await arun(erasure_calls.receipts(self._core, scope, limit, offset))

    def list_scopes(self, *, limit: int = 50, offset: int = 0) -> Page[str]:
        """The scopes of which the ledger has seen a memory or an answer, by name."""
        return run(memory_listing.scopes(self._core, limit, offset))

    async def alist_scopes(self, *, limit: int = 50, offset: int = 0) -> Page[str]:
        """`list_scopes`, for async code."""
        return await arun(memory_listing.scopes(self._core, limit, offset))

    def stats(self, *, scope: str) -> Stats:
        """Count the scope's memories, answers and repairs."""
        return run(repair_listing.stats(self._core, scope))

    async def astats(self, *, scope: str) -> Stats:
        """`stats`, for async code."""
        return await arun(repair_listing.stats(self._core, scope))

    def activity(
        self, *, since: Moment | timedelta = "7d", scopes: Iterable[str] | None = None
    ) -> Activity:
        """What the guard did and what that cost, by time and by scope.

        Args:
            since: A time, or how far back: a `timedelta`, or a string such as `"24h"` or `"7d"`.
            scopes: Whose. Left out, it is every scope's.
        """
        return run(activity(self._core.ledger, since, scopes))

    async def aactivity(
        self, *, since: Moment | timedelta = "7d", scopes: Iterable[str] | None = None
    ) -> Activity:
        """`activity`, for async code."""
        return await arun(activity(self._core.ledger, since, scopes))

    # Work off the request path

    def queue_repair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        signal_id: str | None = None,
        timeout: float = 300,
    ) -> Job:
        """Have a worker `repair` the answer. On SQLite, which has no workers, it is done at once.

        A scope's jobs run in the order in which they were queued. The same repair queued twice is
        made once, even if it was undone in between.

        Raises:
            UnknownIdError: The scope has no such answer.
            ExpiredError: Its record is past the retention period.
        """
        complaint = Complaint(correction, reference, action, signal_id=signal_id)
        return run(jobs.queue_repair(self._repairer, answer_id, scope, complaint, timeout))

    async def aqueue_repair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        signal_id: str | None = None,
        timeout: float = 300,
    ) -> Job:
        """`queue_repair`, for async code."""
        complaint = Complaint(correction, reference, action, signal_id=signal_id)
        return await arun(jobs.queue_repair(self._repairer, answer_id, scope, complaint, timeout))

    def queue_sweep(self, *, scope: str) -> Job:
        """Have a worker `sweep` the scope. On SQLite it is done at once."""
        return run(jobs.queue_sweep(self._repairer, scope))

    async def aqueue_sweep(self, *, scope: str) -> Job:
        """`queue_sweep`, for async code."""
        return await arun(jobs.queue_sweep(self._repairer, scope))

    def queue_erase(self, ids: Iterable[str], *, scope: str) -> Job:
        """Quarantine the memories now, and have a worker `erase` them. On SQLite, both at once.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        return run(jobs.queue_erase(self._repairer, ids, scope))

    async def aqueue_erase(self, ids: Iterable[str], *, scope: str) -> Job:
        """`queue_erase`, for async code."""
        return await arun(jobs.queue_erase(self._repairer, ids, scope))

    def queue_erase_scope(self, scope: str) -> Job:
        """Have a worker `erase_scope`. On SQLite it is done at once."""
        return run(jobs.queue_erase_scope(self._repairer, scope))

    async def aqueue_erase_scope(self, scope: str) -> Job:
        """`queue_erase_scope`, for async code."""
        return await arun(jobs.queue_erase_scope(self._repairer, scope))

    def get_job(self, job_id: str | Job, *, scope: str) -> Job:
        """The job as it stands now."""
        return run(jobs.get(self._core, job_id, scope))

    async def aget_job(self, job_id: str | Job, *, scope: str) -> Job:
        """`get_job`, for async code."""
        return await arun(jobs.get(self._core, job_id, scope))

    def prune_answers(self) -> int:
        """Remove every scope's answer records that are past their time, and say how many.

        A guard that is being written to does this by itself, in the background.
        """
        return run(answer_calls.prune(self._core))

    async def aprune_answers(self) -> int:
        """`prune_answers`, for async code."""
        return await arun(answer_calls.prune(self._core))

    # Export and import

    def export_memories(self, *, scope: str) -> list[dict[str, Any]]:
        """Each memory as a row of JSON, with its state and its lineage among the others.

        Deleted and erased memories, answers and repairs are left out.
        """
        return run(repair_listing.export(self._core, scope))

    async def aexport_memories(self, *, scope: str) -> list[dict[str, Any]]:
        """`export_memories`, for async code."""
        return await arun(repair_listing.export(self._core, scope))

    def import_memories(
        self,
        rows: Iterable[Mapping[str, Any]],
        *,
        scope: str,
        progress: Callable[[int, int], object] | None = None,
    ) -> Imported:
        """Store all of the rows, or none. A row needs only `text`, and overwrites nothing.

        Args:
            rows: As `export_memories` gives them.
            progress: Is given how many are stored, and of how many.

        Raises:
            InvalidInputError: A row is bad. The message has its number.
        """
        return run(memory_calls.take_in(self._core, rows, scope, progress))

    async def aimport_memories(
        self,
        rows: Iterable[Mapping[str, Any]],
        *,
        scope: str,
        progress: Callable[[int, int], object] | None = None,
    ) -> Imported:
        """`import_memories`, for async code."""
        return await arun(memory_calls.take_in(self._core, rows, scope, progress))

    # For wrappers of other memory systems

    def filter(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        question: str | None = None,
        k: int | None = None,
        purpose: str | None = None,
    ) -> list[MemoryRecord]:
        """For a wrapper: the first `k` that may be used of the memories that it fetched."""
        return run(memory_calls.usable(self._core, memories, scope, question, k, purpose))

    async def afilter(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        question: str | None = None,
        k: int | None = None,
        purpose: str | None = None,
    ) -> list[MemoryRecord]:
        """`filter`, for async code."""
        return await arun(memory_calls.usable(self._core, memories, scope, question, k, purpose))

    def note_write(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        sources: Iterable[Source] = (),
        seen: Iterable[MemoryRecord] = (),
    ) -> frozenset[str]:
        """For a wrapper: tell the guard what was written to the backend.

        Returns the ids that a tombstone stopped. Those that repeat an erased fact are erased, and
        the others are quarantined.

        Args:
            sources: The messages that the memories were made from.
            seen: The memories that their writer had read.
        """
        return run(erasure_calls.note_write(self._core, memories, scope, sources, seen))

    async def anote_write(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        sources: Iterable[Source] = (),
        seen: Iterable[MemoryRecord] = (),
    ) -> frozenset[str]:
        """`note_write`, for async code."""
        return await arun(erasure_calls.note_write(self._core, memories, scope, sources, seen))

    def note_delete(self, memories: Iterable[MemoryRecord], *, scope: str) -> None:
        """For a wrapper: tell the guard what was deleted from the backend."""
        run(memory_calls.note_delete(self._core, memories, scope))

    async def anote_delete(self, memories: Iterable[MemoryRecord], *, scope: str) -> None:
        """`note_delete`, for async code."""
        await arun(memory_calls.note_delete(self._core, memories, scope))


def attempt_job(guard: Operations, id: str, scope: str) -> Job:
    """For a worker: one attempt. A job that is still `"queued"` afterwards is to be tried again."""
    return run(jobs.attempt(guard._repairer, id, scope))
