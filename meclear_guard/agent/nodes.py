"""The guard's steps as nodes, for a graph that is built by hand."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.runnables.config import ensure_config
from typing_extensions import TypedDict  # LangGraph's own, with which `typing`'s does not mix

from meclear_guard.agent.corrections import Suspect, find_suspect, is_correction
from meclear_guard.agent.options import (
    Options,
    Policy,
    ScopeChoice,
    field_of,
    require_scope,
    thread_of,
)
from meclear_guard.agent.turn import Turns, surviving
from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.transcript import last_user_text
from meclear_guard.attribution import Answerer
from meclear_guard.backends.values import as_records
from meclear_guard.errors import (
    BackendError,
    ConflictError,
    InvalidInputError,
    LedgerError,
    ModelError,
    UnknownIdError,
)
from meclear_guard.ledger import Transaction, versions
from meclear_guard.ledger.answers import add_aliases
from meclear_guard.memory import reads
from meclear_guard.memory.gate import gate
from meclear_guard.records import MemoryRecord
from meclear_guard.repair import results
from meclear_guard.steps import Steps, arun, awaitable, blocking, run
from meclear_guard.tracing import quiet

Update = dict[str, Any]


class GuardState(TypedDict, total=False):
    """The keys that the guard's nodes add to a graph's state. None holds a memory's text.

    Attributes:
        memory_keys: The recalled memories. `nodes.memories(state)` gives their records.
        answer_id: The last recorded answer.
        repair_id: What `diagnose` last proposed. It stays through later turns.
        correction: Set it to have `route` send the last answer to repair.
    """

    memory_keys: list[str]
    answer_id: str | None
    repair_id: str | None
    correction: str | None


@dataclass(frozen=True)
class _Keys:
    question: str = "messages"
    answer: str = "messages"
    memories: str | None = None


class Nodes:
    """Nodes and routers for `StateGraph`, each sync and async. The state needs `GuardState`.

    Attributes:
        route: Leads to `"diagnose"` if the last answer is being corrected, else to `"recall"`.
        recall: Recalls for the question.
        screen: Filters the memories that the graph fetched itself, or those of `recall`.
        record: Records the answer, unless `wrap_model` has done so.
        diagnose: Finds the guilty memories and proposes a repair. It changes nothing else.
        clear: Applies the proposal, as far as the policy allows.
        route_repair: Leads to `"reanswer"` if a repair was applied, else to `"recall"`. A replay
            runs no tool, so a user's correction of a model with tools leads to `"recall"` too.
        reanswer: Answers the corrected question from a fresh recall.
    """

    def __init__(self, turns: Turns, keys: _Keys | None = None, answerer: Answerer | None = None):
        self._turns = turns
        self._core = turns.repairer.core
        self._keys = keys or _Keys()
        self._answerer = answerer
        self.recall = _node(self._recall)
        self.screen = _node(self._screen)
        self.record = _node(self._record)
        self.diagnose = _node(self._diagnose)
        self.clear = _node(self._clear)
        self.reanswer = _node(self._reanswer)
        self.route = _node(self._route)
        self.route_repair = _node(self._route_repair)

    def using(
        self,
        *,
        question: str = "messages",
        answer: str = "messages",
        memories: str | None = None,
        answerer: Answerer | None = None,
        k: int = 5,
        scope: ScopeChoice = None,
        purpose: str | None = None,
        policy: Policy = "repair",
        repairs_per_hour: int = 10,
        repair_timeout: float | None = 60,
    ) -> "Nodes":
        """Nodes for a graph with other keys or settings. See also `MemoryGuard.middleware`.

        Args:
            question: The key of the question: a string, or a list of messages.
            answer: The key of the answer: a string, or a list of messages.
            memories: The key under which the graph's own retrieval leaves records, store items
                or Mem0 results for `screen`.
            answerer: Repeats the answer node's work, if that does not use `wrap_model`.
        """
        options = Options(True, k, scope, purpose, policy, repairs_per_hour, repair_timeout)
        turns = Turns(self._turns.repairer, options)
        return Nodes(turns, _Keys(question, answer, memories), answerer)

    def _memories(self, state: Any) -> Steps[list[MemoryRecord]]:
        """For the answer node: the recalled memories, less any that were held since."""
        if (keys := field_of(state, "memory_keys")) is None:
            raise InvalidInputError(
                "The state has no memory_keys. Add GuardState to its schema, and run the recall "
                "or the screen node first."
            )
        scope, question = self._scope(state), self._question(state)
        try:
            kept = (yield from self._core.ledger.read(scope, gate, keys, [question])).shown
        except LedgerError as error:
            self._core.degrade("answering without memories", error)
            kept = []
        self._core.recent.note(scope, question, kept, self._turns.options.purpose)
        return kept

    memories, amemories = blocking(_memories), awaitable(_memories)

    def _recall(self, state: Any) -> Steps[Update]:
        options, scope, question = self._turns.options, self._scope(state), self._question(state)

        def find() -> Steps[list[MemoryRecord]]:
            # "No, that's wrong" would recall nothing of use.
            corrected = yield from self._corrected(state, scope)
            query = (corrected and corrected.question) or question
            found = reads.recall(self._core, query, scope, options.k, purpose=options.purpose)
            return (yield from found).memories

        return (yield from self._keep(scope, find())) if question else {"memory_keys": []}

    def _screen(self, state: Any) -> Steps[Update]:
        if self._keys.memories:
            reader = self._core.storage.text
            given = list(as_records(field_of(state, self._keys.memories) or [], reader))
        else:
            given = yield from self._memories(state)
        scope, purpose = self._scope(state), self._turns.options.purpose
        kept = reads.sieve(self._core, given, scope, self._question(state), purpose=purpose)
        return (yield from self._keep(scope, kept))

    def _keep(self, scope: str, finding: Steps[list[MemoryRecord]]) -> Steps[Update]:
        try:
            found = yield from finding
            yield from self._core.ledger.write(scope, versions.note, found)
        except (BackendError, LedgerError) as error:
            self._core.degrade("answering without memories", error)
            found = []
        return {"memory_keys": list(map(self._core.ledger.hasher(scope).key, found))}

    def _record(self, state: Any) -> Steps[Update]:
        scope, thread, answer = self._scope(state), thread_of(ensure_config()), self._answer(state)
        with surviving("the answer was not recorded, so it cannot be repaired"):
            memories = yield from self._memories(state)
            hasher = self._core.ledger.hasher(scope)
            new = recorded.reported(hasher, self._question(state), memories, answer.text, thread)
            new = replace(new, k=self._turns.options.k, purpose=self._turns.options.purpose)
            return {"answer_id": (yield from self._core.ledger.write(scope, _once, new, answer.id))}
        return {"answer_id": None}

    def _route(self, state: Any) -> Steps[Literal["diagnose", "recall"]]:
        if self._turns.options.policy != "off":
            if field_of(state, "correction"):
                return "diagnose"
            scope = self._scope(state)
            with surviving("answering without a repair"):
                suspect = yield from self._suspect(state, scope)
                if suspect and (
                    yield from is_correction(self._core, suspect, self._question(state))
                ):
                    return "diagnose"
        return "recall"

    def _diagnose(self, state: Any) -> Steps[Update]:
        scope, given = self._scope(state), field_of(state, "correction")
        with surviving("answering without a repair"):
            if given:
                last = yield from self._core.ledger.read(
                    scope, recorded.latest, thread_of(ensure_config())
                )
                answer_id = field_of(state, "answer_id") or (last and last.id)
            else:
                suspect = yield from self._suspect(state, scope)
                answer_id = suspect and suspect.id
            if answer_id:
                complaint = self._turns.complaint(
                    given or self._question(state), from_user=not given
                )
                repair = yield from self._turns.repairer.repair(
                    answer_id,
                    scope,
                    replace(complaint, answerer=self._answerer),
                    until="shadow" if self._turns.options.policy == "shadow" else "proposed",
                )
                return {"repair_id": repair.id, "correction": None}
        return {"repair_id": None, "correction": None}

    def _clear(self, state: Any) -> Steps[Update]:
        scope, id = self._scope(state), field_of(state, "repair_id")
        with surviving("answering without a repair"):
            repair = id and (yield from self._core.ledger.read(scope, results.load, id)).repair
            if repair and repair.status == "proposed" and self._turns.options.policy == "repair":
                yield from self._turns.repairer.approve(id, scope, check=False)
            elif repair:
                yield from self._turns.decide(repair, scope)
        return {}

    def _route_repair(self, state: Any) -> Steps[Literal["reanswer", "recall"]]:
        scope, id = self._scope(state), field_of(state, "repair_id")
        with surviving("answering without a repair"):
            entry = id and (yield from self._core.ledger.read(scope, results.load, id))
            if entry and entry.repair.status == "applied":
                corrected = yield from self._corrected(state, scope)
                return "recall" if corrected and _has_tools(corrected) else "reanswer"
        return "recall"

    def _corrected(self, state: Any, scope: str) -> Steps[Record | None]:
        """The answer that the user's present message has had repaired."""
        if not (id := field_of(state, "repair_id")):
            return None
        return (yield from self._core.ledger.read(scope, _repaired_by, id, self._question(state)))

    def _reanswer(self, state: Any) -> Steps[Update]:
        scope, id = self._scope(state), field_of(state, "repair_id")
        _, record = yield from self._turns.repairer.reanswer(id, scope, self._answerer)
        if record is None or not record.text:
            raise ModelError("The repair was applied, but the model gave no new answer.")
        hasher, reply = (
            self._core.ledger.hasher(scope),
            AIMessage(record.text, id=str(uuid.uuid4())),
        )
        record = replace(
            record, exchange=recorded.exchange_key(hasher, self._question(state), record.text)
        )
        stored = {s.key: s.memory for s in record.slots if hasher.key(s.memory) == s.key}
        with surviving("the answer was not recorded, so it cannot be repaired"):
            yield from self._core.ledger.write(
                scope, recorded.save, record, stored, [str(reply.id)]
            )
        is_list = isinstance(field_of(state, self._keys.answer), list)
        return {self._keys.answer: [reply] if is_list else record.text, "answer_id": record.id}

    def _suspect(self, state: Any, scope: str) -> Steps[Suspect | None]:
        messages = self._messages(state, self._keys.question, HumanMessage)
        thread = thread_of(ensure_config())
        return find_suspect(self._core, scope, thread, messages, last_user_text(messages))

    def _scope(self, state: Any) -> str:
        return require_scope(self._turns.options.scope, state, ensure_config())

    def _question(self, state: Any) -> str:
        return last_user_text(self._messages(state, self._keys.question, HumanMessage))

    def _answer(self, state: Any) -> BaseMessage:
        return self._messages(state, self._keys.answer, AIMessage)[-1]

    def _messages(self, state: Any, key: str, kind: type[Any]) -> list[BaseMessage]:
        value = field_of(state, key)
        if value is None or value == []:
            raise InvalidInputError(f"The state has no {key!r}. Name its keys in nodes.using().")
        if isinstance(value, list):
            return convert_to_messages(value)
        return [value if isinstance(value, BaseMessage) else kind(str(value))]


def _node(step: Callable[[Any], Steps[Any]]) -> Runnable[Any, Any]:
    def blocked(state: Any, config: RunnableConfig) -> Any:
        with quiet():
            return run(step(state))

    async def awaited(state: Any, config: RunnableConfig) -> Any:
        with quiet():
            return await arun(step(state))

    # LangGraph draws a router's edges from its return type.
    blocked.__annotations__["return"] = step.__annotations__["return"].__args__[-1]
    return RunnableLambda(blocked, awaited, name=step.__name__.lstrip("_"))


def _repaired_by(tx: Transaction, repair_id: str, message: str) -> Record | None:
    # A thread outlives the ledger's records, and an erasure takes them.
    with suppress(UnknownIdError, ConflictError):
        repair = results.load(tx, repair_id).repair
        if repair.status == "applied" and repair.correction == message:
            return recorded.load(tx, repair.answer_id)
    return None


def _has_tools(record: Record) -> bool:
    """Apart from the one by which structured output is given."""
    return len(record.settings.get("tools", ())) > len(record.answer_tools)


def _once(tx: Transaction, new: Record, message_id: str | None) -> str:
    """`wrap_model` has the real request, so its record of the same answer is the better one."""
    last = recorded.latest(tx, new.thread)
    known_as = [message_id] if message_id else []
    if last and last.model and _is_same(last, new):
        add_aliases(tx, last.id, known_as)
        return last.id
    recorded.save_reported(tx, new, known_as)
    return new.id


def _is_same(call: Record, reported: Record) -> bool:
    """The answer node may have trimmed the model's words, or wrapped them."""
    said, given = call.text.strip(), reported.text.strip()
    shown = {slot.key for slot in call.slots} >= {slot.key for slot in reported.slots}
    return shown and bool(said and given) and (said in given or given in said)
