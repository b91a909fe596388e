"""The guard's steps as nodes, for a graph that is built by hand."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.runnables.config import ensure_config
from langgraph.channels import UntrackedValue
from typing_extensions import TypedDict  # LangGraph's own, with which `typing`'s does not mix

from meclear_guard.agent.options import (
    Notice,
    Options,
    Policy,
    ScopeChoice,
    author_of,
    field_of,
    require_scope,
    thread_of,
)
from meclear_guard.agent.preparing import Draft
from meclear_guard.agent.turn import Turn, surviving
from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.transcript import last_user_text
from meclear_guard.attribution import Answerer
from meclear_guard.backends.values import as_records
from meclear_guard.core import Core
from meclear_guard.corrections import results as dockets
from meclear_guard.errors import (
    BackendError,
    ConflictError,
    InvalidInputError,
    LedgerError,
    ModelError,
    UnknownIdError,
)
from meclear_guard.gate import gate
from meclear_guard.ledger import Transaction, versions
from meclear_guard.ledger.answers import add_aliases
from meclear_guard.memory import reads
from meclear_guard.memory.screened import sift
from meclear_guard.records import MemoryRecord
from meclear_guard.repair import calls, results
from meclear_guard.repair.repairer import Repairer
from meclear_guard.steps import Steps, arun, awaitable, blocking, run
from meclear_guard.tracing import quiet

Update = dict[str, Any]

_MOST_BEGUN = 1024


class GuardState(TypedDict, total=False):
    """The keys that the guard's nodes add to a graph's state. No checkpoint gets a memory's text.

    Attributes:
        memory_keys: The recalled memories. `nodes.memories(state)` gives their records.
        answer_id: The last recorded answer.
        repair_id: What `diagnose` last proposed. It stays through later turns.
        memory_corrections: What the user's message has changed. It is not checkpointed.
        correction: Set it to have `route` send the last answer to repair.
    """

    memory_keys: list[str]
    answer_id: str | None
    repair_id: str | None
    correction: str | None
    memory_corrections: Annotated[list[dict[str, Any]], UntrackedValue]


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

    def __init__(
        self,
        repairer: Repairer,
        options: Options,
        keys: _Keys | None = None,
        answerer: Answerer | None = None,
    ):
        repairer = repairer.under(options.policy)
        self._repairer, self._options, self._core = repairer, options, repairer.core
        # By run and message, the turns that `route` has begun and a later node goes on with.
        self._begun: dict[tuple[str, str | None, str], Turn] = {}
        self._keys = keys or _Keys()
        self._answerer = answerer
        self.recall = _node(self._core, self._recall, {"memory_keys": []})
        self.screen = _node(self._core, self._screen, {"memory_keys": []})
        self.record = _node(self._core, self._record, {"answer_id": None})
        self.diagnose = _node(self._core, self._diagnose, {"repair_id": None, "correction": None})
        self.clear = _node(self._core, self._clear, {})
        self.reanswer = _node(self._core, self._reanswer, {})
        self.route = _node(self._core, self._route, "recall")
        self.route_repair = _node(self._core, self._route_repair, "recall")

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
        notice: Notice = "all",
    ) -> "Nodes":
        """Nodes for a graph with other keys or settings. See also `MemoryGuard.middleware`.

        Args:
            question: The key of the question: a string, or a list of messages.
            answer: The key of the answer: a string, or a list of messages.
            memories: The key under which the graph's own retrieval leaves records, store items
                or Mem0 results for `screen`.
            answerer: Repeats the answer node's work, if that does not use `wrap_model`.
        """
        options = Options(True, k, scope, purpose, policy, repairs_per_hour, repair_timeout, notice)
        return Nodes(self._repairer, options, _Keys(question, answer, memories), answerer)

    def _memories(self, state: Any) -> Steps[list[MemoryRecord]]:
        """For the answer node: the recalled memories, less any that were held since."""
        with self._core.shielding():
            return (yield from self._kept(state))
        return self._fetched(state)

    def _fetched(self, state: Any) -> list[MemoryRecord]:
        found = self._keys.memories and field_of(state, self._keys.memories)
        return list(as_records(found or [], self._core.storage.text))

    def _kept(self, state: Any) -> Steps[list[MemoryRecord]]:
        if (keys := field_of(state, "memory_keys")) is None:
            raise InvalidInputError(
                "The state has no memory_keys. Add GuardState to its schema, and run the recall "
                "or the screen node first."
            )
        scope, question = self._scope(state), self._question(state)
        if self._core.live:  # The ledger may have failed to take their texts.
            key = self._core.ledger.hasher(scope).key
            known = {key(memory): memory for memory in self._core.recent.in_scope(scope)}
            keys = [known.get(one, one) for one in keys]
        try:
            kept = (yield from self._core.ledger.read(scope, gate, keys, [question])).shown
        except LedgerError as error:
            self._core.degrade("answering without memories", error)
            kept = []
        self._core.recent.note(scope, question, kept, self._options.purpose)
        return kept

    memories, amemories = blocking(_memories), awaitable(_memories)

    def _recall(self, state: Any) -> Steps[Update]:
        options, scope, question = self._options, self._scope(state), self._question(state)

        def find() -> Steps[list[MemoryRecord]]:
            # "No, that's wrong" would recall nothing of use.
            corrected = yield from self._corrected(state, scope)
            speaker = author_of(scope, ensure_config())
            found = reads.recall(
                self._core,
                question,
                scope,
                options.k,
                purpose=options.purpose,
                speaker=speaker,
                corrected=corrected.question if corrected else None,
            )
            return (yield from found).memories

        return (yield from self._keep(scope, find())) if question else {"memory_keys": []}

    def _screen(self, state: Any) -> Steps[Update]:
        given = self._fetched(state) if self._keys.memories else (yield from self._memories(state))
        scope, purpose = self._scope(state), self._options.purpose
        question, speaker = self._question(state), author_of(scope, ensure_config())

        def find() -> Steps[list[MemoryRecord]]:
            gated, stands = yield from reads.look(
                self._core, scope, given, [question], near=question
            )
            kept = yield from sift(self._core, scope, question, gated, len(given), purpose=purpose)
            facts = yield from reads.facts_near(
                self._core,
                scope,
                stands,
                question,
                self._options.k,
                purpose=purpose,
                speaker=speaker,
            )
            return list({memory.id: memory for memory in (*facts, *kept)}.values())

        return (yield from self._keep(scope, find()))

    def _keep(self, scope: str, finding: Steps[list[MemoryRecord]]) -> Steps[Update]:
        try:
            with self._core.ledger.waited("read", scope):
                found = yield from finding
            if self._core.live:
                self._core.recent.note(scope, None, found, self._options.purpose)
            with self._core.shielding():
                yield from self._core.ledger.write(scope, versions.note, found)
        except (BackendError, LedgerError) as error:
            self._core.degrade("answering without memories", error)
            found = []
        return {"memory_keys": list(map(self._core.ledger.hasher(scope).key, found))}

    def _record(self, state: Any) -> Steps[Update]:
        scope, thread, answer = self._scope(state), thread_of(ensure_config()), self._answer(state)
        update: Update = {"answer_id": None}
        with surviving("the answer was not recorded, so it cannot be repaired"):
            memories = yield from self._memories(state)
            hasher = self._core.ledger.hasher(scope)
            new = recorded.reported(hasher, self._question(state), memories, answer.text, thread)
            new = replace(new, k=self._options.k, purpose=self._options.purpose)
            update["answer_id"] = yield from self._core.ledger.write(scope, _once, new, answer.id)
        if turn := self._begun.pop(self._run(state), None):
            yield from turn.close()
            update |= {"memory_corrections": turn.told} if turn.told else {}
        return update

    def _route(self, state: Any) -> Steps[Literal["diagnose", "recall"]]:
        if self._options.policy != "off" and field_of(state, "correction"):
            return "diagnose"
        turn = self._begun[self._run(state)] = self._turn(state)
        for old in list(self._begun)[:-_MOST_BEGUN]:  # A graph need not have a `record` node.
            self._begun.pop(old, None)
        yield from turn.hear()
        return "diagnose" if turn.found else "recall"

    def _diagnose(self, state: Any) -> Steps[Update]:
        turn = self._begun.pop(self._run(state), None) or self._turn(state)
        with surviving("answering without a repair"):
            if given := field_of(state, "correction"):
                last = yield from self._core.ledger.read(
                    turn.draft.scope, recorded.latest, turn.draft.thread
                )
                turn.found = None
                answer_id = field_of(state, "answer_id") or (last and last.id)
                if answer_id and self._core.live:
                    turn.aside(lambda live: live.complain(answer_id, given))
                elif answer_id:
                    yield from turn.complain(answer_id, given)
            elif not turn.found:  # The run was resumed in another process.
                yield from turn.hear()
        return {"repair_id": turn.found, "correction": None}

    def _clear(self, state: Any) -> Steps[Update]:
        turn, id = self._turn(state), field_of(state, "repair_id")
        scope = turn.draft.scope
        with surviving("answering without a repair"):
            status, correction_id, is_remark = yield from self._core.ledger.read(
                scope, _standing_of, id, turn.draft.asked
            )
            if status == "proposed" and self._options.policy == "repair" and not is_remark:
                yield from calls.approve(self._repairer, id, scope, None, None, None, check=False)
            elif status == "proposed":
                yield from turn.decide(id)
            if correction_id:
                yield from turn.tell(correction_id)
        return {"memory_corrections": turn.told} if turn.told else {}

    def _route_repair(self, state: Any) -> Steps[Literal["reanswer", "recall"]]:
        scope, id = self._scope(state), field_of(state, "repair_id")
        with surviving("answering without a repair"):
            entry = _is_repair(id) and (yield from self._core.ledger.read(scope, results.load, id))
            if entry and entry.repair.status == "applied":
                corrected = yield from self._corrected(state, scope)
                return "recall" if corrected and _has_tools(corrected) else "reanswer"
        return "recall"

    def _corrected(self, state: Any, scope: str) -> Steps[Record | None]:
        """The answer that the user's present message has had repaired."""
        if not _is_repair(id := field_of(state, "repair_id")):
            return None
        return (yield from self._core.ledger.read(scope, _repaired_by, id, self._question(state)))

    def _reanswer(self, state: Any) -> Steps[Update]:
        scope, id = self._scope(state), field_of(state, "repair_id")
        _, record = yield from self._repairer.reanswer(id, scope, self._answerer)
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

    def _turn(self, state: Any) -> Turn:
        scope, thread, asked = self._run(state)
        messages = self._messages(state, self._keys.question, HumanMessage)
        author, purpose = author_of(scope, ensure_config()), self._options.purpose
        draft = Draft(scope, thread, messages, asked, asked, None, purpose, author=author)
        return Turn(self._repairer, self._options, draft, in_steps=True, answerer=self._answerer)

    def _run(self, state: Any) -> tuple[str, str | None, str]:
        return self._scope(state), thread_of(ensure_config()), self._question(state)

    def _scope(self, state: Any) -> str:
        return require_scope(self._options.scope, state, ensure_config())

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


def _node(core: Core, step: Callable[[Any], Steps[Any]], unguarded: object) -> Runnable[Any, Any]:
    """`unguarded` is what it gives if it fails in shadow."""

    def blocked(state: Any, config: RunnableConfig) -> Any:
        with core.shielding(), quiet():
            return run(step(state))
        return deepcopy(unguarded)

    async def awaited(state: Any, config: RunnableConfig) -> Any:
        with core.shielding(), quiet():
            return await arun(step(state))
        return deepcopy(unguarded)

    # LangGraph draws a router's edges from its return type.
    blocked.__annotations__["return"] = step.__annotations__["return"].__args__[-1]
    return RunnableLambda(blocked, awaited, name=step.__name__.lstrip("_"))


def _is_repair(id: str | None) -> bool:
    return bool(id and not id.startswith(dockets.PREFIX))


def _standing_of(
    tx: Transaction, id: str | None, message: str
) -> tuple[str | None, str | None, bool]:
    """Its status, its correction's id, and whether it would suppress on the user's remark alone."""
    if not id:
        return None, None, False
    if not _is_repair(id):
        return dockets.load(tx, id).status, id, False
    repair = results.load(tx, id).repair
    return (
        repair.status,
        repair.correction_id,
        bool(repair.suppressed) and repair.correction == message,
    )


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
