"""One attempt at a queued job. Each can be made again, after a failure or a crash."""

from typing import Any

from meclear_guard.erasure import eraser
from meclear_guard.erasure.receipts import Receipt
from meclear_guard.errors import (
    BackendError,
    GuardError,
    LedgerError,
    ModelError,
    ModelMismatchError,
)
from meclear_guard.guard.forgetting import ForgettingMethods
from meclear_guard.guard.repairs import RepairMethods
from meclear_guard.guard.screening import ScreeningMethods
from meclear_guard.ledger import jobs
from meclear_guard.ledger.jobs import Job
from meclear_guard.log import logger
from meclear_guard.steps import Steps

_ATTEMPTS = 5


class Attempts(RepairMethods, ForgettingMethods, ScreeningMethods):
    def _attempt(self, id: str, scope: str, attempts: int = _ATTEMPTS) -> Steps[Job]:
        """For the worker. A job that is still `"queued"` afterwards is to be tried again."""
        job, arguments = yield from self._core.ledger.write(scope, jobs.take_up, id)
        if job.status != "queued":
            return job
        result, error, may_pass = job.result, None, True
        try:
            if job.attempts > attempts:
                raise GuardError(f"No worker lived to finish it, in {attempts} attempts.")
            result, error = yield from self._perform(job, scope, arguments)
            # An open erasure goes on by itself.
            may_pass = job.kind != "erasure"
        except GuardError as failure:
            error = str(failure)
            may_pass = isinstance(failure, LedgerError | BackendError | ModelError)
            may_pass &= not isinstance(failure, ModelMismatchError)
        except Exception as failure:  # Its message may quote a memory.
            error = f"It raised {type(failure).__name__}."
        status = (
            "done" if not error else "queued" if may_pass and job.attempts < attempts else "failed"
        )
        outcome = {"status": status, "result": result, "error": error}
        job = yield from self._core.ledger.write(scope, jobs.note, id, **outcome)
        logger().info("job", id=id, kind=job.kind, attempts=job.attempts, **outcome)
        return job

    def _perform(
        self, job: Job, scope: str, arguments: dict[str, Any]
    ) -> Steps[tuple[str | None, str | None]]:
        """The id of what came of it, and what is still undone."""
        if job.kind == "repair":
            repair = yield from self._repair(scope=scope, **arguments)
            if repair.diagnosis.verdict == "inconclusive":
                return repair.id, f"The diagnosis was inconclusive. {repair.diagnosis.reason}"
            return repair.id, None
        if job.kind == "sweep":
            sweep = yield from self._sweep(scope=scope)
            return None, None if sweep.complete else f"The judge failed on {sweep.unchecked}."
        if arguments["ids"]:
            receipt = yield from self._erase(arguments["ids"], scope=scope)
        else:
            receipt = yield from self._erase_scope_once(job, scope)
        undone = ", ".join(one.name for one in receipt.surfaces if one.status != "erased")
        return receipt.id, None if receipt.complete else f"The receipt is not complete: {undone}."

    def _erase_scope_once(self, job: Job, scope: str) -> Steps[Receipt]:
        """A second attempt must not take what the user has said since the first."""
        receipts = (yield from self._list_receipts(scope=scope)).items if job.attempts > 1 else ()
        for receipt in receipts:
            if receipt.whole_scope and receipt.created_at >= job.created_at:
                model = self._repairer.models.given
                return (
                    yield from eraser.carry_out(self._core, model, receipt.id, scope, eraser.WAIT)
                )
        return (yield from self._erase_scope(scope))
