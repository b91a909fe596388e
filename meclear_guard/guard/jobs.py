"""The guard's methods for work that is done off the request path."""

from collections.abc import Iterable
from typing import Any

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.errors import (
    InvalidInputError,
)
from meclear_guard.guard.attempts import Attempts
from meclear_guard.guard.repairs import _id
from meclear_guard.ledger import Transaction, jobs, queue, retention
from meclear_guard.ledger.jobs import Job, JobKind
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import check_scope
from meclear_guard.repair.by_hand import quarantine
from meclear_guard.repair.repairer import Complaint
from meclear_guard.repair.results import Action
from meclear_guard.steps import Steps, awaitable, blocking, call


class JobMethods(Attempts):
    def _queue_repair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        signal_id: str | None = None,
        timeout: float = 300,
    ) -> Steps[Job]:
        """Have a worker `repair` the answer. On SQLite, which has no workers, it is done at once.

        A scope's jobs run in the order in which they were queued. The same repair queued twice is
        made once, even if it was undone in between.

        Raises:
            UnknownIdError: The scope has no such answer.
            ExpiredError: Its record is past the retention period.
        """
        complaint = Complaint(correction, reference, action, signal_id=signal_id)
        if not isinstance(timeout, int | float) or not timeout > 0:
            raise InvalidInputError("timeout must be a positive number of seconds.")
        ledger = self._core.ledger
        record = yield from ledger.read(scope, recorded.load, _id(answer_id))
        arguments = {
            "answer_id": record.id,
            "correction": correction,
            "reference": reference,
            "action": action,
            "signal_id": signal_id or complaint.signal(ledger.hasher(scope), record.id),
            "timeout": timeout,
        }
        return (yield from self._queue("repair", scope, arguments))

    def _queue_sweep(self, *, scope: str) -> Steps[Job]:
        """Have a worker `sweep` the scope. On SQLite it is done at once."""
        return self._queue("sweep", check_scope(scope), {})

    def _queue_erase(self, ids: Iterable[str], *, scope: str) -> Steps[Job]:
        """Quarantine the memories now, and have a worker `erase` them. On SQLite, both at once.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        if not (names := check_ids(ids)):
            raise InvalidInputError("Name at least one memory, or call queue_erase_scope.")
        yield from quarantine(self._core, names, check_scope(scope))
        return (yield from self._queue("erasure", scope, {"ids": names}))

    def _queue_erase_scope(self, scope: str) -> Steps[Job]:
        """Have a worker `erase_scope`. On SQLite it is done at once."""
        return self._queue("erasure", check_scope(scope), {"ids": None})

    def _get_job(self, job_id: str | Job, *, scope: str) -> Steps[Job]:
        """The job as it stands now."""
        id = job_id.id if isinstance(job_id, Job) else job_id
        return (yield from self._core.ledger.read(scope, jobs.find, id))[0]

    def _prune_answers(self) -> Steps[int]:
        """Remove every scope's answer records that are past their time, and say how many.

        A guard that is being written to does this by itself, in the background.
        """
        return call(lambda: sum(retention.pruning(self._core.ledger)))

    def _queue(self, kind: JobKind, scope: str, arguments: dict[str, Any]) -> Steps[Job]:
        ledger, job = self._core.ledger, Job(kind)
        if ledger.is_sqlite:
            yield from ledger.write(scope, jobs.add, job, arguments)
            return (yield from self._attempt(job.id, scope, attempts=1))

        def change(tx: Transaction) -> None:
            jobs.add(tx, job, arguments)
            queue.defer(tx, job.id)

        yield from call(lambda: queue.install(ledger))
        yield from ledger.write(scope, change)
        return job

    queue_repair, aqueue_repair = blocking(_queue_repair), awaitable(_queue_repair)
    queue_sweep, aqueue_sweep = blocking(_queue_sweep), awaitable(_queue_sweep)
    queue_erase, aqueue_erase = blocking(_queue_erase), awaitable(_queue_erase)
    queue_erase_scope = blocking(_queue_erase_scope)
    aqueue_erase_scope = awaitable(_queue_erase_scope)
    get_job, aget_job = blocking(_get_job), awaitable(_get_job)
    prune_answers, aprune_answers = blocking(_prune_answers), awaitable(_prune_answers)
