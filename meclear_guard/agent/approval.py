"""Asks a person about a proposed repair, through LangGraph's `interrupt()`."""

from typing import Any

from langgraph.types import interrupt

from meclear_guard.errors import InvalidInputError, UnknownIdError
from meclear_guard.ledger import Transaction, versions
from meclear_guard.repair import applying, results
from meclear_guard.repair.repairer import Repairer
from meclear_guard.repair.results import Repair
from meclear_guard.steps import Steps

_DECISIONS = ("approve", "edit", "reject")


def ask_approval(repairer: Repairer, repair: Repair, scope: str) -> Steps[Repair]:
    """The proposal is in the ledger, so the node's second run, on resuming, repeats no replay."""
    request = yield from repairer.core.ledger.read(scope, _request, repair.id)
    while True:
        try:
            return (yield from _decide(repairer, repair.id, scope, interrupt(request)))
        except (InvalidInputError, UnknownIdError) as error:
            # Raising would leave the thread stuck on the bad decision.
            request = {**request, "error": str(error)}


def _decide(repairer: Repairer, id: str, scope: str, reply: Any) -> Steps[Repair]:
    decision = reply if isinstance(reply, dict) else {"type": reply}
    if decision.get("type") not in _DECISIONS:
        raise InvalidInputError(f"The decision's type must be one of {', '.join(_DECISIONS)}.")
    if decision["type"] == "reject":
        return (yield from repairer.core.ledger.write(scope, applying.reject, id)).repair
    edits = {name: decision.get(name) for name in ("quarantine", "suppress")}
    if (decision["type"] == "edit") != any(ids is not None for ids in edits.values()):
        raise InvalidInputError(
            "An edit, and only an edit, lists ids under quarantine or suppress."
        )
    return (
        yield from repairer.approve(
            id, scope, quarantine=edits["quarantine"], suppress=edits["suppress"], check=False
        )
    )


def _request(tx: Transaction, id: str) -> dict[str, Any]:
    entry = results.load(tx, id)
    repair, known = entry.repair, versions.by_key(tx, entry.plan.keys.values())
    return {
        "type": "meclear.repair",
        "repair_id": repair.id,
        "verdict": repair.diagnosis.verdict,
        "quarantine": sorted(repair.quarantined),
        "suppress": sorted(repair.suppressed),
        "texts": {
            version.memory.id: version.memory.text
            for version in known.values()
            if version.memory.id in repair.quarantined | repair.suppressed
        },
        "decisions": list(_DECISIONS),
    }
