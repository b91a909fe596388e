"""One turn, which the middleware, the nodes and the wrapped model all drive."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from langchain_core.messages import SystemMessage
from langgraph.config import get_stream_writer
from langgraph.errors import GraphBubbleUp

from meclear_guard.agent.approval import ask_approval
from meclear_guard.agent.hearing import TURNS_HEARD, said_in
from meclear_guard.agent.options import Options
from meclear_guard.agent.preparing import Draft, prepare
from meclear_guard.agent.reviews import objection
from meclear_guard.answers.exchanges import Exchange, exchanges
from meclear_guard.answers.transcript import is_user, last_user
from meclear_guard.attribution import Answerer
from meclear_guard.corrections import results as dockets
from meclear_guard.corrections.results import Docket, Said
from meclear_guard.corrections.studying import MOST_CALLS
from meclear_guard.errors import GuardError
from meclear_guard.log import carry_on
from meclear_guard.records import utc_now
from meclear_guard.repair import heeding, impact
from meclear_guard.repair.heeding import GOALS, Terms
from meclear_guard.repair.metering import OUT_OF_CALLS
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Repair
from meclear_guard.repair.trial import Limits
from meclear_guard.steps import Steps, start
from meclear_guard.tracing import quiet

STORE_SECONDS = 30
# Of a turn's twelve calls, two are kept for new memories that its recalls have to check.
_MOST_CALLS = 10


@dataclass
class Turn:
    """What happens around the model call that answers a user's message.

    Attributes:
        draft: The request. After `open` or `close` it is ready for the model.
        in_steps: Whether later nodes apply what is found.
        found: The id of the repair or the correction that the message has led to.
        told: What changed, for the turn's result.
    """

    repairer: Repairer
    options: Options
    draft: Draft
    in_steps: bool = False
    answerer: Answerer | None = None
    found: str | None = None
    told: list[dict[str, Any]] = field(default_factory=list)
    _beside: Callable[[], Steps[Docket | None]] | None = None

    def __post_init__(self) -> None:
        self._core, self._scope, self._given = self.repairer.core, self.draft.scope, self.draft
        self._calls = 0

    def open(self) -> Steps[None]:
        """Prepare the request, and deal with a correction or have it read beside the answer."""
        yield from self.prepare()
        if (yield from self.hear()):
            yield from self.prepare()

    def prepare(self) -> Steps[None]:
        # The limit is for the reading that follows too.
        self._core = self.repairer.core.within(STORE_SECONDS, own=True)
        with quiet(), self._waited("prepare"):
            self.draft = yield from prepare(self._core, self._given)

    def stop_carrying(self) -> Steps[None]:
        """Prepare the request again, with all its memories in this turn's block."""
        self._given = replace(self._given, lossy=True)
        yield from self.prepare()

    def hear(self) -> Steps[bool]:
        """Whether that has changed what the model is to be shown."""
        draft = self.draft
        spoken = [one for one in draft.messages if not isinstance(one, SystemMessage)]
        if not (spoken and is_user(spoken[-1]) and draft.asked.strip()):
            return False
        self._core.recent.note_heard(self._scope, draft.asked)
        changed = False
        if self.options.policy != "off":  # A model that is wrapped beside the nodes has that.
            self._core.ledger.tally.add(self._scope, turns=1)
        with quiet(), surviving("answering without a correction"), self._waited("hear"):
            if self._core.live:
                # Now: once this turn's answer is recorded, the message counts as answered.
                said = yield from self._said(self._past())
                self.aside(lambda turn: turn._watch(said))
            elif self.options.policy != "off":
                changed = yield from self._hear_unanswered()
                changed |= yield from self._hear()
        return changed

    def hear_review(self, state: Any) -> Steps[None]:
        """Trace a tool call that a person has just edited or rejected."""
        found = objection(self._given.messages, state)
        if not found or self.options.policy == "off" or self.draft.has_no_memory:
            return
        how: dict[str, Any] = {"remark": True, "calls": _MOST_CALLS}
        with quiet(), surviving("a reviewer's decision was not traced"):
            if self._core.live:
                self.aside(lambda turn: turn.complain(*found, **how))
            elif (yield from self.complain(*found, **how)).status == "applied":
                yield from self.prepare()

    def aside(self, work: Callable[["Turn"], Steps[object]]) -> None:
        """In shadow: do the work, with nobody waiting, on a turn that has the live core."""
        turn = replace(self, repairer=self.repairer.under("repair"), in_steps=False, told=[])
        turn._given = self._given
        self._core.aside.add(self._scope, work(turn))

    def close(self) -> Steps[bool]:
        """Wait for the reading beside the answer. Says if it has changed what the model knows."""
        beside, self._beside = self._beside, None
        if beside:
            with surviving("a possible correction was not read"), self._waited("hear"):
                if docket := (yield from beside()):
                    return (yield from self._tell(docket))
        return False

    def complain(self, answer_id: str, correction: str | None, **how: Any) -> Steps[Repair]:
        """Repair a recorded answer by replay, as far as the policy allows."""
        limits = Limits(timeout=self.options.repair_timeout, calls=how.pop("calls", None))
        complaint = Complaint(
            correction,
            answerer=self.answerer,
            limits=limits,
            in_turn=True,
            from_user=False,
            per_hour=self.options.repairs_per_hour,
            **how,
        )
        goal = GOALS[self.options.policy]
        until = "proposed" if self.in_steps and goal == "applied" and not complaint.remark else goal
        with self._waited("complain"):
            repair = yield from self.repairer.repair(answer_id, self._scope, complaint, until=until)
        # To stop at the cap is no fault.
        if repair.diagnosis.verdict == "inconclusive" and repair.diagnosis.reason != OUT_OF_CALLS:
            carry_on("a correction repaired nothing", GuardError(repair.diagnosis.reason))
        self.found = repair.id
        if (
            repair.status == "proposed"
            and not self.in_steps
            and (yield from self.decide(repair.id))
        ):
            return replace(repair, status="applied")
        return repair

    def decide(self, id: str) -> Steps[bool]:
        """Ask a person about a proposal, if that is the policy. Says whether it is applied."""
        return self.options.policy == "ask" and (
            yield from ask_approval(self.repairer, id, self._scope)
        )

    def tell(self, id: str) -> Steps[bool]:
        """Report a correction as it stands now. Says whether it is applied."""
        return (
            yield from self._tell(
                (yield from self._core.ledger.read(self._scope, dockets.load, id))
            )
        )

    def _waited(self, step: str) -> AbstractContextManager[None]:
        return self._core.ledger.waited(step, self._scope)

    def _watch(self, said: Said | None) -> Steps[None]:
        yield from self._hear_unanswered()
        if said:
            yield from self._hear(said)
            yield from self.close()

    def _past(self) -> list[Exchange]:
        return [*exchanges(self._given.messages[-16 * TURNS_HEARD :])][-TURNS_HEARD:]

    def _said(self, past: list[Exchange]) -> Steps[Said | None]:
        return self._core.ledger.glance(self._scope, said_in, self._given, past)

    def _stream(self, event: dict[str, Any]) -> None:
        if self.options.policy != "shadow":
            with suppress(RuntimeError, KeyError):  # Outside a graph
                get_stream_writer()(event)

    def _hear_unanswered(self) -> Steps[bool]:
        """Messages that came in a burst, or whose turns were cancelled early, are read as one."""
        before = self._given.messages[: last_user(self._given.messages)]
        burst = [*takewhile(lambda one: is_user(one) and one.id, reversed(before))][::-1]
        text = "\n".join(str(one.text) for one in burst if one.text != self.draft.asked)
        if not (self.draft.thread and text.strip()):
            return False
        before = before[: len(before) - len(burst) + 1]
        left = replace(self._given, messages=before, asked=text, question=text)
        earlier = Turn(self.repairer, self.options, left, answerer=self.answerer, told=self.told)
        earlier._calls = self._calls = MOST_CALLS  # Each leaves the other a reading's calls.
        return (yield from earlier._hear()) | (yield from earlier.close())

    def _hear(self, said: Said | None = None) -> Steps[bool]:
        draft, past = self._given, self._past()
        # With no history, only the ledger knows the answer that the message follows.
        said = said or (None if past else (yield from self._said(past)))
        answer = (
            past[-1].text if past else said.conversation[1].text if said and said.answers else ""
        )
        sign = self._core.reader.sign(draft.asked, answer) if past or said else "none"
        if self.draft.has_no_memory or (sign == "possible" and self.options.notice == "cues"):
            sign = "none"
        changed = yield from self._finish_earlier(said, past)
        if sign == "none":
            return changed
        # An interrupt must come before the answer, which resuming would give again.
        if sign == "possible" and self.options.policy != "ask":
            self._beside = yield from start(self._heed(said, past, in_steps=False))
            return changed
        self._stream({"type": "meclear.checking"})
        if not (docket := (yield from self._heed(said, past, self.in_steps))):
            return changed
        last = next(iter(docket.said.answers), None)
        if docket.changes_something:
            self.found = docket.repair_id or docket.id
            if (
                docket.status == "proposed"
                and not self.in_steps
                and (yield from self.decide(self.found))
            ):
                docket = replace(docket, status="applied")
            changed |= not self.in_steps and (yield from self._tell(docket))
        elif docket.unexplained and last:
            left = _MOST_CALLS - self._calls - docket.calls
            repair = yield from self.complain(last, draft.asked, remark=True, calls=left)
            changed |= repair.status == "applied"
        else:
            return changed
        question = (
            past[-1].question if past else said and said.answers and said.conversation[0].text
        )
        if changed and question and (docket.unexplained or docket.answer_id == last):
            # "No, that's wrong" would recall nothing of use.
            self._given = replace(self._given, question=question)
        return changed

    def _heed(
        self, said: Said | None, past: list[Exchange], in_steps: bool
    ) -> Steps[Docket | None]:
        said = said or (yield from self._said(past))
        if said is None:
            return None
        docket = Docket(said, GOALS[self.options.policy], signal=self._signal(said))
        return (
            yield from heeding.heed(
                self._core, self._scope, docket, self._terms(in_steps), self.draft.fetched
            )
        )

    def _finish_earlier(self, said: Said | None, past: list[Exchange]) -> Steps[bool]:
        if self._calls or (self.draft.overview and not self.draft.overview.unfinished):
            return False
        # This very message may be one of them, and is dealt with in its turn.
        said = said or (yield from self._said(past))
        own = self._signal(said) if said else None
        changed = False
        for docket in (
            yield from heeding.finish(
                self._core, self._scope, self.draft.thread, self._terms(), own
            )
        ):
            self._calls += docket.calls
            # In a shared scope it may be another person's, who is not to be told here.
            is_own = docket.said.author == self.draft.author
            changed |= (yield from self._tell(docket)) if is_own else docket.status == "applied"
        return changed

    def _signal(self, said: Said) -> str:
        after = said.answers[0] if said.answers else str(utc_now().date())
        return self._core.ledger.hasher(self._scope).digest(
            "heard", said.thread or "", said.author or "", after, said.text
        )

    def _terms(self, in_steps: bool = False) -> Terms:
        return Terms(self.options.repair_timeout, self.options.repairs_per_hour, in_steps)

    def _tell(self, docket: Docket) -> Steps[bool]:
        if docket.status in ("applied", "proposed"):
            told = yield from self._core.ledger.read(self._scope, dockets.told, docket)
            told["impact"] = yield from self._core.ledger.read(self._scope, impact.notice, docket)
            self.told.append(told)
            self._stream({"type": "meclear.correction", **told})
        return docket.status == "applied"


@contextmanager
def surviving(what: str) -> Iterator[None]:
    """The agent answers whatever fails in here. Interrupts pass."""
    try:
        yield
    except GraphBubbleUp:
        raise
    except Exception as error:
        carry_on(what, error)
