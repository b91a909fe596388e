"""Asks a person about a proposed repair or correction, through LangGraph's `interrupt()`."""

from typing import Any

from langgraph.types import interrupt

from meclear_guard.corrections import results as dockets
from meclear_guard.errors import InvalidInputError, UnknownIdError
from meclear_guard.ledger import Transaction, versions
from meclear_guard.repair import calls, results
from meclear_guard.repair.repairer import Repairer
from meclear_guard.steps import Steps

_DECISIONS = ("approve", "edit", "reject")


def ask_approval(repairer: Repairer, id: str, scope: str) -> Steps[bool]:
    """Whether it was applied. It is in the ledger, so the node's second run repeats no call."""
    request = yield from repairer.core.ledger.read(scope, _request, id)
    while True:
        try:
            return (yield from _decide(repairer, id, scope, interrupt(request)))
        except (InvalidInputError, UnknownIdError) as error:
            # Raising would leave the thread stuck on the bad decision.
            request = {**request, "error": str(error)}


def _decide(repairer: Repairer, id: str, scope: str, reply: Any) -> Steps[bool]:
    decision = reply if isinstance(reply, dict) else {"type": reply}
    if decision.get("type") not in _DECISIONS:
        raise InvalidInputError(f"The decision's type must be one of {', '.join(_DECISIONS)}.")
    if decision["type"] == "reject":
        yield from calls.reject(repairer.core, id, scope)
        return False
    quarantine, suppress = decision.get("quarantine"), decision.get("suppress")
    if (decision["type"] == "edit") != (quarantine is not None or suppress is not None):
        raise InvalidInputError(
            "An edit, and only an edit, lists ids under quarantine or suppress."
        )
    yield from calls.approve(repairer, id, scope, quarantine, suppress, None, check=False)
    return True


def _request(tx: Transaction, id: str) -> dict[str, Any]:
    request: dict[str, Any] = {"type": "meclear.repair", "repair_id": id, "verdict": "unverified"}
    request |= {"quarantine": [], "suppress": [], "texts": {}, "decisions": list(_DECISIONS)}
    correction_id: str | None = id
    if not id.startswith(dockets.PREFIX):
        entry = results.load(tx, id)
        repair, correction_id = entry.repair, entry.repair.correction_id
        taken, known = (
            repair.quarantined | repair.cut,
            versions.by_key(tx, entry.plan.keys.values()),
        )
        texts = {one.memory.id: one.memory.text for one in known.values()}
        request |= {
            "verdict": repair.diagnosis.verdict,
            "quarantine": sorted(taken),
            "suppress": sorted(repair.suppressed),
            "texts": {id: text for id, text in texts.items() if id in taken | repair.suppressed},
        }
    if correction_id:
        docket = dockets.load(tx, correction_id)
        correction = dockets.public(tx, docket)
        request["texts"] |= {one.memory_id: one.before for one in correction.cuts}
        request["quarantine"] = sorted(
            {*request["quarantine"], *(c.memory_id for c in correction.cuts)}
        )
        request["correction"] = dockets.told(tx, docket)
    return request
