"""The replays of one repair, under one budget. Nothing here changes anything."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from meclear_guard.answers import block
from meclear_guard.answers.recorded import Record, exchange_key
from meclear_guard.answers.slots import Slot, can_carry, render, retells
from meclear_guard.answers.spans import swap
from meclear_guard.answers.transcript import texts
from meclear_guard.attribution import Answerer, Diagnosis, Method, Replay, diagnosing
from meclear_guard.attribution.actions import Decision, Tracer, spelled
from meclear_guard.attribution.case import Case
from meclear_guard.attribution.check import checking
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.replays import Inconclusive
from meclear_guard.core import Core
from meclear_guard.corrections.results import Correction
from meclear_guard.errors import BackendError, ModelError
from meclear_guard.gate import gate
from meclear_guard.ledger.transaction import new_id
from meclear_guard.log import carry_on
from meclear_guard.memory import reads
from meclear_guard.records import MemoryRecord, stored_of, utc_now
from meclear_guard.repair.acts import results_of, steps_to
from meclear_guard.repair.metering import OUT_OF_CALLS, Meter
from meclear_guard.repair.players import Players
from meclear_guard.steps import Steps
from meclear_guard.text.sentences import sentences

_DEFAULT_K = 5
_CHECK_TRIES = 4
_NO_QUESTION = "(a message with no text)"


@dataclass(frozen=True)
class Limits:
    """`calls` caps the answerer's and the judge's together."""

    method: Method = "adaptive"
    max_replays: int | None = None
    timeout: float | None = None
    calls: int | None = None


@dataclass(frozen=True)
class Fresh:
    """What the question gets now. It is not `whole` if a recall could not be made or shown."""

    slots: Sequence[Slot]
    whole: bool

    @property
    def memories(self) -> tuple[MemoryRecord, ...]:
        return tuple(slot.memory for slot in self.slots)


class Trial:
    def __init__(
        self,
        core: Core,
        scope: str,
        record: Record,
        answerer: Answerer,
        correction: str | None,
        reference: str | None,
        limits: Limits,
        replayer: Callable[[Record], Answerer] | None = None,
    ) -> None:
        """`replayer` makes the answerers of the turn's other calls, which are else left alone."""
        if limits.calls is not None:
            answerer = meter = Meter(limits.calls, core.judge, answerer)
            core = replace(core, judge=meter)
        self.core, self.scope, self.record = core, scope, record
        wrong = spelled(record.calls) if record.calls else record.text
        self.case = Case(
            record.question or _NO_QUESTION, record.memories, wrong, correction, reference
        )
        self.slots = list(record.slots)
        self._replayer = replayer
        self.replays = 0
        self._answerer = answerer
        self._limits = limits
        self._started = time.monotonic()
        self._last = Fresh(record.slots, whole=True)
        self._checked: dict[tuple[MemoryRecord, ...], Replay | None] = {}

    def diagnose(self, fresh: Fresh | None = None) -> Steps[Diagnosis]:
        """Diagnose the recorded answer, or the same answer given again from fresh memories."""
        steps: list[Record] = []
        if self._replayer and not fresh:
            steps = yield from self.core.ledger.read(self.scope, steps_to, self.record)
        if self.record.calls or any(step.memories for step in steps):
            diagnosis = yield from self._diagnose_turn(steps)
        else:
            diagnosis = yield from self._diagnose_answer(fresh)
        ran_out = isinstance(self._answerer, Meter) and self._answerer.ran_out
        if ran_out and diagnosis.verdict == "inconclusive":
            return replace(diagnosis, reason=OUT_OF_CALLS)
        slots = [*self.record.slots, *(slot for step in steps for slot in step.slots)]
        lost = dict.fromkeys(slot.memory.id for slot in slots if slot.place == "missing")
        if lost and diagnosis.verdict == "not_memory":
            # A memory that was reworded on its way into the prompt was in every replay.
            reason = f"These memories could not be found in the request: {', '.join(lost)}."
            return replace(diagnosis, verdict="inconclusive", confidence=0.0, reason=reason)
        return diagnosis

    def _diagnose_turn(self, steps: Sequence[Record]) -> Steps[Diagnosis]:
        """Tools' results are frozen in the last call, so the calls behind them are tried too."""
        timeout, last = self._limits.timeout, Diagnosis("not_memory")
        tracer = Tracer(
            self.case, self.core.judge, self._left(), timeout and self._started + timeout
        )
        players, before = Players(self.case.memories, self._answerer), self.replays
        try:
            if not self.record.calls and self.case.memories:
                is_frozen = yield from tracer.needs_no_memory(self._answerer)
                self.replays += tracer.spent
                if not is_frozen or Hints(self.case).witnesses:
                    last = yield from self._diagnose_answer(None)
                    tracer.spend(last.replays)
            found = last
            # With no answer, the removal has only made the model ask for a tool.
            if last.verdict == "not_memory" or (last.blamed and not last.answer):
                traced = yield from tracer.trace([*self._decisions(steps, players)])
                found = players.of_memories(traced) if traced.step or not last.replays else last
        except (Inconclusive, ModelError) as stop:
            found = last if last.blamed else Diagnosis("inconclusive", reason=str(stop))
        if found.step:
            self.slots += (slot for one in steps for slot in one.slots if slot not in self.slots)
        costs = ("evidence", "judge_calls", "tokens", "rounds")
        found = tracer.with_cost(replace(found, **{name: getattr(last, name) for name in costs}))
        self.replays = before + found.replays
        return replace(found, evidence=players.told(found.evidence))

    def _decisions(self, steps: Sequence[Record], known: Players) -> Iterator[Decision]:
        for number, step in enumerate(steps, 1):
            said = spelled(step.calls) if step.calls else step.text
            if self._replayer and step.memories and said.strip():
                answerer = self._replayer(step)
                if isinstance(self._answerer, Meter):
                    answerer = self._answerer.beside(answerer)
                known.take_in(players := Players(step.memories, answerer))
                question, results = (
                    step.question or _NO_QUESTION,
                    results_of(step, [*steps, self.record]),
                )
                yield Decision(
                    step.id,
                    number,
                    question,
                    tuple(players.records),
                    said,
                    bool(step.calls),
                    players,
                    results,
                )

    def _diagnose_answer(self, fresh: Fresh | None) -> Steps[Diagnosis]:
        case, timeout = self.case, self._limits.timeout
        if self.replays and timeout:
            timeout = max(0.001, timeout - (time.monotonic() - self._started))
        players = Players(fresh.memories if fresh else case.memories, self._answerer)
        diagnosis = yield from diagnosing(
            case.question,
            players.records,
            players,
            wrong_answer=case.wrong_answer,
            correction=case.correction,
            reference=case.reference,
            judge=self.core.judge,
            method=self._limits.method,
            max_replays=self._left(),
            timeout=timeout,
        )
        diagnosis = players.of_memories(diagnosis)
        self.replays += diagnosis.replays
        return diagnosis

    def recall(self, exclude: Collection[str] = ()) -> Steps[Fresh]:
        """What the question would get now, without the versions in `exclude`."""
        core, record = self.core, self.record
        hasher = core.ledger.hasher(self.scope)
        recalled: list[MemoryRecord] = []
        # What other middleware would do to a memory that it has not seen is unknown.
        whole = not record.redacted
        try:
            if whole and record.question:
                k = record.k or max(len(record.slots), _DEFAULT_K)
                recalled, _ = yield from reads.recall(
                    core, record.question, self.scope, k, purpose=record.purpose, exclude=exclude
                )
        except BackendError as error:
            carry_on("checking without a fresh recall", error)
            whole = False
        if _were_redacted(record.slots, recalled):
            self.record, recalled, whole = replace(record, redacted=True), [], False
        # Earlier blocks, tool results and the app's prompt are frozen: theirs stay unless held.
        renewed = {memory.id: hasher.key(memory) for memory in recalled}
        frozen = [
            slot
            for slot in record.slots
            if slot.place != "missing"
            and not (slot.place == "block" and not slot.ago and record.k and whole)
            and renewed.get(slot.memory.id, slot.key) == slot.key
            and slot.key not in exclude
        ]
        keys = [slot.key for slot in frozen]
        gated = yield from core.ledger.read(self.scope, gate, keys, [record.question])
        slots = {
            slot.key: replace(slot, memory=one.shown) if one.edits else slot
            for slot in frozen
            if (one := gated.passed.get(slot.key))
        }
        for memory in recalled:
            slots.setdefault(renewed[memory.id], Slot.in_block(renewed[memory.id], memory))
        return Fresh(list(slots.values()), whole)

    def check(self, fresh: Fresh) -> Steps[Replay | None]:
        """Answer from these memories and judge it. `None` if there was no budget or time."""
        self._last = fresh
        if fresh.memories not in self._checked:
            left, timeout = self._left(), self._limits.timeout
            tries = yield from checking(
                replace(self.case, memories=fresh.memories),
                self._answerer,
                self.core.judge,
                budget=_CHECK_TRIES if left is None else left,
                deadline=timeout and self._started + timeout,
            )
            self.replays += len(tries)
            self._checked[fresh.memories] = tries[-1] if tries else None
        return self._checked[fresh.memories]

    def still_shows(self, fresh: Fresh, correction: Correction) -> bool:
        """Whether the request states a denied claim outside the memories, where no cut reaches."""
        messages = render(self.record.messages or (), self.record.slots, fresh.memories, {})
        carried = "\n".join(text for m in messages if can_carry(m) for text in texts(m))
        for memory in fresh.memories:
            carried = swap(carried, memory.text, "")
        said = [sentence.text for sentence in sentences(carried)]
        return any(retells(one, claim) for claim in correction.denied for one in said)

    def record_of(self, text: str) -> Record:
        """The record of the answer that the last check gave."""
        old, fresh = self.record, self._last
        shown = render(old.messages, old.slots, fresh.memories, old.days)
        messages = old.messages and block.detach(shown)[0]
        return replace(
            old,
            text=text,
            calls=(),
            exchange=exchange_key(self.core.ledger.hasher(self.scope), old.question, text),
            slots=fresh.slots,
            messages=messages,
            id=new_id("ans"),
            created_at=utc_now(),
        )

    def _left(self) -> int | None:
        budget = self._limits.max_replays
        return budget - self.replays if budget and self.replays else budget


def _were_redacted(slots: Sequence[Slot], stored: Sequence[MemoryRecord]) -> bool:
    """Whether a tool's result was edited on its way: it differs from a memory of the same time."""
    seen = {(s.memory.id, s.memory.created_at): s.memory for s in slots if s.place != "block"}
    pairs = ((seen.get((m.id, m.created_at), m), m) for m in stored if m.created_at)
    return any(stored_of(one).text != stored_of(other).text for one, other in pairs)
