"""What happens before a model call, whichever way the guard got into the agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from langgraph.errors import GraphBubbleUp

from meclear_guard.agent.approval import ask_approval
from meclear_guard.agent.corrections import find_suspect, is_correction
from meclear_guard.agent.options import Options
from meclear_guard.agent.preparing import Draft, prepare
from meclear_guard.answers.transcript import is_user
from meclear_guard.errors import GuardError
from meclear_guard.log import carry_on
from meclear_guard.repair import results
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Repair, Status
from meclear_guard.repair.trial import Limits
from meclear_guard.steps import Steps
from meclear_guard.tracing import quiet

_FURTHEST: dict[str, Status] = {"repair": "applied", "shadow": "shadow"}


@dataclass(frozen=True)
class Turns:
    repairer: Repairer
    options: Options

    def open(self, draft: Draft) -> Steps[Draft]:
        """Deal with a correction, if the message is one, and prepare the request."""
        with quiet():
            if self.options.policy != "off":
                with surviving("answering without a repair"):
                    draft = yield from self._heed(draft)
            return (yield from prepare(self.repairer.core, draft))

    def complaint(self, correction: str | None, *, from_user: bool = True) -> Complaint:
        return Complaint(
            correction,
            limits=Limits(timeout=self.options.repair_timeout),
            in_turn=True,
            from_user=from_user,
            per_hour=self.options.repairs_per_hour,
        )

    def repair(self, answer_id: str, scope: str, complaint: Complaint) -> Steps[Repair]:
        """Go as far as the policy allows."""
        until = _FURTHEST.get(self.options.policy, "proposed")
        repair = yield from self.repairer.repair(answer_id, scope, complaint, until=until)
        if repair.diagnosis.verdict == "inconclusive":
            carry_on("a correction repaired nothing", GuardError(repair.diagnosis.reason))
        return (yield from self.decide(repair, scope))

    def decide(self, repair: Repair, scope: str) -> Steps[Repair]:
        if self.options.policy == "ask" and repair.status == "proposed":
            return (yield from ask_approval(self.repairer, repair, scope))
        return repair

    def _heed(self, draft: Draft) -> Steps[Draft]:
        core, scope = self.repairer.core, draft.scope
        suspect = yield from find_suspect(core, scope, draft.thread, draft.messages, draft.asked)
        if suspect is None:
            return draft
        complaint = self.complaint(draft.asked)
        signal = complaint.signal(core.ledger.hasher(scope), suspect.id)
        # A turn's later calls, a retry and a resumed node all come here again.
        if earlier := (yield from core.ledger.read(scope, results.for_signal, signal)):
            yield from self.decide(earlier.repair, scope)
        elif is_user(draft.messages[-1]) and (yield from is_correction(core, suspect, draft.asked)):
            yield from self.repair(suspect.id, scope, complaint)
        else:
            return draft
        if self.options.policy == "shadow":
            return draft
        # "No, that's wrong" would recall nothing of use.
        return replace(draft, question=suspect.question or draft.question)


@contextmanager
def surviving(what: str) -> Iterator[None]:
    """The agent answers whatever fails in here. Interrupts pass."""
    try:
        yield
    except GraphBubbleUp:
        raise
    except Exception as error:
        carry_on(what, error)
