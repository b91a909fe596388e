"""The guard's calls on repairs: each checks what the app passed, and sets the work going."""

from collections.abc import Iterable
from typing import Any

from meclear_guard.answers.recorded import Answer
from meclear_guard.attribution import Answerer
from meclear_guard.core import Core
from meclear_guard.errors import InvalidInputError
from meclear_guard.repair import applying, results
from meclear_guard.repair.feedback import read_feedback
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Repair
from meclear_guard.steps import Steps


def id_of(thing: str | Answer | Repair) -> str:
    if isinstance(thing, Answer | Repair):
        return thing.id
    if not isinstance(thing, str):
        raise InvalidInputError(f"An id must be a string, not {type(thing).__name__}.")
    return thing


def repair_feedback(
    repairer: Repairer, feedback: Any, scope: str, key: str
) -> Steps[Repair | None]:
    if (found := read_feedback(feedback, key)) is None:
        return None
    signal_id = f"langsmith:{found.id}"
    complaint = Complaint(found.comment, found.reference, signal_id=signal_id, from_user=False)
    return (yield from repairer.repair(found.trace_id, scope, complaint))


def approve(
    repairer: Repairer,
    repair_id: str | Repair,
    scope: str,
    quarantine: Iterable[str] | None,
    suppress: Iterable[str] | None,
    answerer: Answerer | None,
) -> Steps[Repair]:
    return repairer.approve(
        id_of(repair_id), scope, quarantine=quarantine, suppress=suppress, answerer=answerer
    )


def reanswer(
    repairer: Repairer, repair_id: str | Repair, scope: str, answerer: Answerer | None
) -> Steps[Repair]:
    repair, _ = yield from repairer.reanswer(id_of(repair_id), scope, answerer)
    return repair


def reject(core: Core, repair_id: str | Repair, scope: str) -> Steps[Repair]:
    return (yield from core.ledger.write(scope, applying.reject, id_of(repair_id))).repair


def undo(core: Core, repair_id: str | Repair, scope: str) -> Steps[Repair]:
    return (yield from core.ledger.write(scope, applying.undo, id_of(repair_id))).repair


def get(core: Core, repair_id: str, scope: str) -> Steps[Repair]:
    return (yield from core.ledger.read(scope, results.load, repair_id)).repair
