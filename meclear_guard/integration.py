"""For those who wrap another memory system, or serve a guard. See docs/backends.md.

Beside the package's own exports, it is all that the Mem0 wrapper, the servers and the command use.
"""

from collections.abc import Iterable
from contextlib import closing
from copy import copy
from importlib import import_module
from typing import TYPE_CHECKING, Any

from meclear_guard.errors import InvalidInputError
from meclear_guard.extras import require
from meclear_guard.home import app_file, default_file, with_variables
from meclear_guard.log import note_failure
from meclear_guard.records import (
    MemoryRecord,
    Role,
    as_utc,
    check_memories,
    check_scope,
    check_text,
    extra_fields,
)
from meclear_guard.steps import Call, Steps, awaitable, blocking, call, gather, pause

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

    from meclear_guard.agent.turn import surviving
    from meclear_guard.answers.replaying import ModelChoice, model_name
    from meclear_guard.backends.values import read_value
    from meclear_guard.corrections.results import CorrectionStatus
    from meclear_guard.guard import MemoryGuard
    from meclear_guard.judges import JudgeChoice
    from meclear_guard.ledger.jobs import Job
    from meclear_guard.memory.states import State
    from meclear_guard.memory.transfer import RowError
    from meclear_guard.repair.calls import WritePolicy
    from meclear_guard.repair.results import Status
    from meclear_guard.screening.audit import AuditPlan
    from meclear_guard.screening.reading import Found

# These bring in LangGraph or SQLAlchemy, which a command that opens no guard does not need.
_LAZY = {
    "AuditPlan": "screening.audit",
    "Found": "screening.reading",
    "CorrectionStatus": "corrections.results",
    "JudgeChoice": "judges",
    "ModelChoice": "answers.replaying",
    "RowError": "memory.transfer",
    "State": "memory.states",
    "Status": "repair.results",
    "WritePolicy": "repair.calls",
    "model_name": "answers.replaying",
    "read_value": "backends.values",
    "surviving": "agent.turn",
}

__all__ = [
    "AuditPlan",
    "Call",
    "CorrectionStatus",
    "Found",
    "JobQueue",
    "JudgeChoice",
    "ModelChoice",
    "Role",
    "RowError",
    "State",
    "Status",
    "Steps",
    "WritePolicy",
    "app_file",
    "as_utc",
    "awaitable",
    "blocking",
    "call",
    "check_budget",
    "check_memories",
    "check_scope",
    "check_text",
    "default_file",
    "extra_fields",
    "gather",
    "in_shadow",
    "in_use",
    "knows_memories",
    "model_name",
    "note_failure",
    "pause",
    "prompt",
    "read_value",
    "require",
    "surviving",
    "with_variables",
]


if not TYPE_CHECKING:  # A type checker would accept any name.

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"meclear_guard.{_LAZY[name]}"), name)


def prompt(question: str, memories: Iterable[MemoryRecord]) -> "list[BaseMessage]":
    """The question with its memories, as the middleware would send it."""
    from langchain_core.messages import HumanMessage

    from meclear_guard.answers import block

    return block.attach([HumanMessage(question)], list(map(block.line, memories)))


def in_shadow(guard: "MemoryGuard") -> "MemoryGuard":
    """The guard as a wrapper in shadow uses it: `filter` and the `note_` methods only watch."""
    watching = copy(guard)
    watching._core = guard._core.under("shadow")
    return watching


def knows_memories(ledger: str | None) -> bool:
    """Whether the ledger at this URL has seen any memory. No guard is opened on it."""
    from meclear_guard.ledger import Ledger, listing

    with closing(Ledger(ledger)) as opened, opened.reading() as db:
        return listing.has_memories(db)


def in_use(guard: "MemoryGuard", scopes: list[str] | None) -> dict[str, list[MemoryRecord]]:
    """What the guard's own `audit` would read."""
    from meclear_guard.memory import census

    return blocking(census.in_use)(guard._core, scopes)


class JobQueue:
    """A guard's jobs, for a worker. Opening it creates or migrates Procrastinate's tables.

    Attributes:
        url: The database, with its password.
        schema: Where in it the tables are.
        task: The task that each job is queued as. Its arguments are those of `attempt`.
    """

    def __init__(self, guard: "MemoryGuard") -> None:
        from meclear_guard.ledger import queue

        ledger = guard._core.ledger
        if ledger.is_sqlite:
            raise InvalidInputError(
                "A SQLite ledger needs no worker: its jobs run as they are queued. For workers, "
                "set ledger to a postgresql:// URL."
            )
        queue.install(ledger)
        self._guard = guard
        self.url = ledger.engine.url.set(drivername="postgresql").render_as_string(False)
        self.schema, self.task = queue.SCHEMA, queue.TASK

    def attempt(self, id: str, scope: str) -> "Job":
        """Try the job once. If it is still `"queued"`, it is to be tried again."""
        from meclear_guard.guard.operations import attempt_job

        return attempt_job(self._guard, id, scope)


def check_budget(guard: "MemoryGuard", scope: str, per_hour: int) -> None:
    """Raise `BudgetError` if the ledger has so many repairs and corrections of the last hour."""
    from meclear_guard.repair import metering
    from meclear_guard.steps import run

    run(guard._core.ledger.read(scope, metering.check_budget, per_hour))
