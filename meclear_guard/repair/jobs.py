"""Repairs, sweeps and erasures off the request path. An attempt can be made again after a crash."""

from collections.abc import Iterable
from typing import Any

from langchain_core.language_models import BaseChatModel

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.core import Core
from meclear_guard.erasure import calls as erasure_calls
from meclear_guard.erasure import eraser, tasks
from meclear_guard.erasure.receipts import Receipt
from meclear_guard.errors import (
    BackendError,
    GuardError,
    InvalidInputError,
    LedgerError,
    ModelError,
    ModelMismatchError,
)
from meclear_guard.ledger import Transaction, queue
from meclear_guard.ledger import jobs as job_rows
from meclear_guard.ledger.jobs import Job, JobKind
from meclear_guard.log import logger
from meclear_guard.memory import calls as memory_calls
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import check_scope
from meclear_guard.repair.by_hand import quarantine
from meclear_guard.repair.calls import id_of
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.trial import Limits
from meclear_guard.steps import Steps, call

_ATTEMPTS = 5


def queue_repair(
    repairer: Repairer, answer_id: str | Answer, scope: str, complaint: Complaint, timeout: float
) -> Steps[Job]:
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InvalidInputError("timeout must be a positive number of seconds.")
    ledger = repairer.core.ledger
    record = yield from ledger.read(scope, recorded.load, id_of(answer_id))
    arguments = {
        "answer_id": record.id,
        "correction": complaint.correction,
        "reference": complaint.reference,
        "action": complaint.action,
        "signal_id": complaint.signal_id or complaint.signal(ledger.hasher(scope), record.id),
        "timeout": timeout,
    }
    return (yield from _queue(repairer, "repair", scope, arguments))


def queue_sweep(repairer: Repairer, scope: str) -> Steps[Job]:
    return _queue(repairer, "sweep", check_scope(scope), {})


def queue_erase(repairer: Repairer, ids: Iterable[str], scope: str) -> Steps[Job]:
    if not (names := check_ids(ids)):
        raise InvalidInputError("Name at least one memory, or call queue_erase_scope.")
    yield from quarantine(repairer.core, names, check_scope(scope))
    return (yield from _queue(repairer, "erasure", scope, {"ids": names}))


def queue_erase_scope(repairer: Repairer, scope: str) -> Steps[Job]:
    return _queue(repairer, "erasure", check_scope(scope), {"ids": None})


def get(core: Core, job_id: str | Job, scope: str) -> Steps[Job]:
    id = job_id.id if isinstance(job_id, Job) else job_id
    return (yield from core.ledger.read(scope, job_rows.find, id))[0]


def attempt(repairer: Repairer, id: str, scope: str, attempts: int = _ATTEMPTS) -> Steps[Job]:
    """For the worker. A job that is still `"queued"` afterwards is to be tried again."""
    job, arguments = yield from repairer.core.ledger.write(scope, job_rows.take_up, id)
    if job.status != "queued":
        return job
    result, error, may_pass = job.result, None, True
    try:
        if job.attempts > attempts:
            raise GuardError(f"No worker lived to finish it, in {attempts} attempts.")
        result, error = yield from _perform(repairer, job, scope, arguments)
        # An open erasure goes on by itself.
        may_pass = job.kind != "erasure"
    except GuardError as failure:
        error = str(failure)
        may_pass = isinstance(failure, LedgerError | BackendError | ModelError)
        may_pass &= not isinstance(failure, ModelMismatchError)
    except Exception as failure:  # Its message may quote a memory.
        error = f"It raised {type(failure).__name__}."
    status = "done" if not error else "queued" if may_pass and job.attempts < attempts else "failed"
    outcome = {"status": status, "result": result, "error": error}
    job = yield from repairer.core.ledger.write(scope, job_rows.note, id, **outcome)
    logger().info("job", id=id, kind=job.kind, attempts=job.attempts, **outcome)
    return job


def _queue(repairer: Repairer, kind: JobKind, scope: str, arguments: dict[str, Any]) -> Steps[Job]:
    ledger, job = repairer.core.ledger, Job(kind)
    if ledger.is_sqlite:
        yield from ledger.write(scope, job_rows.add, job, arguments)
        return (yield from attempt(repairer, job.id, scope, attempts=1))

    def change(tx: Transaction) -> None:
        job_rows.add(tx, job, arguments)
        queue.defer(tx, job.id)

    yield from call(lambda: queue.install(ledger))
    yield from ledger.write(scope, change)
    return job


def _perform(
    repairer: Repairer, job: Job, scope: str, arguments: dict[str, Any]
) -> Steps[tuple[str | None, str | None]]:
    """The id of what came of it, and what is still undone."""
    core, model = repairer.core, repairer.models.given
    if job.kind == "repair":
        said = {
            name: arguments[name] for name in ("correction", "reference", "action", "signal_id")
        }
        complaint = Complaint(**said, limits=Limits(timeout=arguments["timeout"]))
        repair = yield from repairer.repair(arguments["answer_id"], scope, complaint)
        if repair.diagnosis.verdict == "inconclusive":
            return repair.id, f"The diagnosis was inconclusive. {repair.diagnosis.reason}"
        return repair.id, None
    if job.kind == "sweep":
        sweep = yield from memory_calls.sweep(core, scope)
        return None, None if sweep.complete else f"The judge failed on {sweep.unchecked}."
    if arguments["ids"]:
        receipt = yield from erasure_calls.erase(core, model, arguments["ids"], scope, eraser.WAIT)
    else:
        receipt = yield from _erase_scope_once(core, model, job, scope)
    undone = ", ".join(one.name for one in receipt.surfaces if one.status != "erased")
    return receipt.id, None if receipt.complete else f"The receipt is not complete: {undone}."


def _erase_scope_once(
    core: Core, model: BaseChatModel | None, job: Job, scope: str
) -> Steps[Receipt]:
    """A second attempt must not take what the user has said since the first."""
    receipts = (yield from core.ledger.read(scope, tasks.receipts, 50)) if job.attempts > 1 else []
    for receipt in receipts:
        if receipt.whole_scope and receipt.created_at >= job.created_at:
            return (yield from eraser.carry_out(core, model, receipt.id, scope, eraser.WAIT))
    return (yield from erasure_calls.erase_scope(core, model, scope, eraser.WAIT))
