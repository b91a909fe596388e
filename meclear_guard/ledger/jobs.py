"""Queued work. The queue itself holds only ids, so all that a job needs is here."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import select

from meclear_guard.errors import UnknownIdError
from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.jobs import jobs
from meclear_guard.ledger.transaction import Transaction, new_id
from meclear_guard.records import utc_now

JobKind = Literal["repair", "sweep", "erasure"]

_BY_ID = Lookup(jobs.c.id)


@dataclass(frozen=True)
class Job:
    """A repair, sweep or erasure that was handed to the workers.

    Attributes:
        id: Names it for `get_job`.
        status: `"queued"` until it is over, so also while it runs or waits to be tried again.
        attempts: How often a worker has taken it up.
        result: The id of its repair or its receipt, once it has one.
        error: Why the last attempt failed.
    """

    kind: JobKind
    status: Literal["queued", "done", "failed"] = "queued"
    attempts: int = 0
    result: str | None = None
    error: str | None = None
    id: str = field(default_factory=lambda: new_id("job"))
    created_at: datetime = field(default_factory=utc_now)


def add(tx: Transaction, job: Job, arguments: dict[str, Any]) -> None:
    tx.insert(jobs, [{**vars(job), "arguments": arguments}])


def find(tx: Transaction, id: str) -> tuple[Job, Any]:
    """The job and its arguments."""
    for row in tx.among(_BY_ID, [id] if isinstance(id, str) and id.isprintable() else []):
        return _job(row), row.arguments
    raise UnknownIdError("job", id)


def queued(tx: Transaction) -> list[tuple[Job, Any]]:
    rows = tx.db.execute(select(jobs).filter_by(scope=tx.scope, status="queued"))
    return [(_job(row), row.arguments) for row in rows]


def take_up(tx: Transaction, id: str) -> tuple[Job, Any]:
    job, arguments = find(tx, id)
    return note(tx, id, attempts=job.attempts + 1), arguments


def note(tx: Transaction, id: str, /, **changes: Any) -> Job:
    """Change a job, unless it is over: an erasure or another worker may have ended it."""
    job, arguments = find(tx, id)
    if job.status == "queued":
        job = replace(job, **changes)
        row = {**vars(job), "arguments": arguments if job.status == "queued" else None}
        tx.insert(jobs, [row], replace=("arguments", *changes))
    return job


def _job(row: Any) -> Job:
    return Job(**{name: getattr(row, name) for name in Job.__dataclass_fields__})
