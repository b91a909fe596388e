"""`MemoryGuard` and its core calls. Each hands its arguments to the module that does the work."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, cast

from langchain_core.runnables import Runnable
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from meclear_guard.agent.guarded_model import GuardedModel
from meclear_guard.agent.nodes import Nodes
from meclear_guard.agent.options import Notice, Options, Policy, ScopeChoice, StorePolicy
from meclear_guard.answers.recorded import Answer
from meclear_guard.answers.replaying import ModelChoice, Models, chat_model_in
from meclear_guard.attribution import Answerer, Method
from meclear_guard.backends.implicit_stores import DefaultStoreBackend
from meclear_guard.backends.namespaces import Namespace
from meclear_guard.backends.protocol import Backend, Storage
from meclear_guard.backends.values import TextReader
from meclear_guard.core import Core, OnError
from meclear_guard.corrections.results import Correction
from meclear_guard.erasure import calls as erasure_calls
from meclear_guard.erasure import eraser
from meclear_guard.erasure.receipts import ErasurePlan, Receipt
from meclear_guard.erasure.resuming import Resumer
from meclear_guard.erasure.watching import Watch
from meclear_guard.guard import building
from meclear_guard.guard.building import Wrapper
from meclear_guard.guard.operations import Operations
from meclear_guard.judges import JudgeChoice, reader_of, resolve_judge
from meclear_guard.ledger import Ledger
from meclear_guard.lineage.graph import Lineage
from meclear_guard.lineage.setting import Source
from meclear_guard.memory import calls as memory_calls
from meclear_guard.records import MemoryRecord, Moment, Role, check_choice
from meclear_guard.repair import by_hand
from meclear_guard.repair import calls as repair_calls
from meclear_guard.repair.calls import Named, id_of
from meclear_guard.repair.repairer import Complaint, Repairer
from meclear_guard.repair.results import Action, Repair
from meclear_guard.repair.trial import Limits
from meclear_guard.steps import arun, run

if TYPE_CHECKING:
    from langchain.agents.middleware import AgentMiddleware

    from meclear_guard.agent.middleware import Checker


class MemoryGuard(Operations):
    """Guards an agent's long-term memory, and repairs it when an answer is wrong.

    One guard serves every user, thread and event loop of a process. Each method that does I/O has
    an async twin with the prefix `a`.

    Args:
        memory: A LangGraph `BaseStore`, a `GuardedMemory`, a `Backend`, or `"graph"` for the
            running graph's store. Left out, it is a SQLite file with a local embedder.
        ledger: A SQLAlchemy URL of SQLite or PostgreSQL. Left out, it is a file under
            `MECLEAR_HOME`, else under `.meclear/` where the app was first started.
        model: The agent's chat model, for replays, or a function from a recorded model's name to
            that model. Left out, only answers of this process's own models can be replayed.
        judge: `"words"`, `"local"`, a chat model or a `Judge`. Left out, it is `model` if that is
            a chat model, else `"words"`.
        namespace: Gives the store's namespace for a scope. The default is `("memories", scope)`,
            with each full stop as `%2E`.
        text: Gives the text of a store's value. The default knows the common shapes.
        schemas: The Pydantic models that the app loads a store's values into. A value that one
            accepts is still accepted after a cut.
        screening: Whether stale, contradicted and planted memories are withheld.
        suppress_for: How long a suppressed memory stays hidden from its question.
        keep_answers: How long an answer can be repaired. Then its record is removed. `None` keeps
            it for ever.
        on_error: What an agent's turn does if the ledger or the backend cannot be read:
            `"continue"` without memories and with a warning, or `"raise"`.

    Raises:
        InvalidInputError: An argument is of the wrong kind.
        LedgerError: The ledger cannot be opened, or a newer version wrote it.
    """

    def __init__(
        self,
        memory: BaseStore | Backend | Wrapper | Literal["graph"] | None = None,
        *,
        ledger: str | None = None,
        model: ModelChoice = None,
        judge: JudgeChoice = None,
        namespace: Namespace | None = None,
        text: TextReader | None = None,
        schemas: Sequence[type] = (),
        screening: bool = True,
        suppress_for: timedelta = timedelta(days=7),
        keep_answers: timedelta | None = timedelta(days=30),
        on_error: OnError = "continue",
    ) -> None:
        building.check_options(suppress_for, keep_answers, on_error)
        inherited = memory._guard_arguments() if isinstance(memory, Wrapper) else {}
        backend = building.backend_of(inherited.get("memory", memory), namespace, text, schemas)
        models = Models(inherited.get("model") if model is None else model)
        choice = inherited.get("judge") if judge is None else judge
        chosen = resolve_judge(models.given if choice is None else choice)
        url = inherited.get("ledger") if ledger is None else ledger
        opened = Ledger(url, keep_answers, building.app_of(memory, inherited.get("app")))
        self._core = Core(opened, Storage(backend), chosen, reader_of(chosen), screening, on_error)
        self._repairer = Repairer(self._core, models, suppress_for)
        if isinstance(memory, Wrapper):
            memory._use_guard(self)
        self._model = models.given
        self._watch = Watch(self._core)
        self._resumer = Resumer(self._core, models.given)
        self._resumer.start()

    def middleware(
        self,
        *,
        recall: bool = True,
        k: int = 5,
        scope: ScopeChoice = None,
        purpose: str | None = None,
        policy: Policy = "repair",
        repairs_per_hour: int = 10,
        repair_timeout: float | None = 60,
        notice: Notice = "all",
        check: "Checker | None" = None,
        max_reanswers: int = 2,
    ) -> "AgentMiddleware[Any, Any, Any]":
        """Middleware for `create_agent` that recalls, filters, records and repairs.

        Args:
            recall: Whether to show the model the `k` memories nearest to the user's last
                message. Turn it off where a memory tool searches.
            scope: Whose memories to use: a fixed scope, or `scope(state, runtime)`. Left out, it
                is `user_id` from the config's `configurable`, else from the runtime context.
            purpose: What the memories are recalled for.
            policy: What to do when the user corrects something: `"repair"` at once, only
                `"propose"`, `"ask"` through `interrupt()`, or `"off"`. In `"shadow"` the guard
                only notes what it would do, screening included, and nobody waits for that.
            repairs_per_hour: The most corrections that one scope's messages make. More wait.
            repair_timeout: The longest that a turn waits for a reading or for replays, in seconds.
            notice: Whether the judge reads `"all"` messages that may be corrections, or only those
                with `"cues"`, which costs less and misses most.
            check: `check(answer)` returns `True` to accept an `Answer`, and `False` or a
                correction to have it repaired. A checked answer is not streamed token by token.
            max_reanswers: How often one answer is given again for `check`.
        """
        from meclear_guard.agent.middleware import GuardMiddleware

        options = Options(
            recall, k, scope, purpose, policy, repairs_per_hour, repair_timeout, notice
        )
        building.fetch_models(self._core, self._model)
        return GuardMiddleware(self._repairer, options, check, max_reanswers)

    @cached_property
    def nodes(self) -> Nodes:
        """The same steps as nodes, for a graph built by hand."""
        building.fetch_models(self._core, self._model)
        return Nodes(self._repairer, Options())

    def wrap_model(
        self,
        model: Runnable[Any, Any],
        *,
        recall: bool = False,
        k: int = 5,
        scope: ScopeChoice = None,
        purpose: str | None = None,
        policy: Policy = "repair",
        repairs_per_hour: int = 10,
        repair_timeout: float | None = 60,
        notice: Notice = "all",
    ) -> Runnable[Any, Any]:
        """A chat model that finds the memories in its prompt, and filters, records and repairs.

        It looks for those that were read through `wrap_store`, `GuardedMemory` or `recall`, and
        takes its scope from that read. The other arguments are those of `middleware`.
        """
        options = Options(
            recall, k, scope, purpose, policy, repairs_per_hour, repair_timeout, notice
        )
        # Now, so that a process which has yet to call it can replay an earlier one's answers.
        if chat := chat_model_in(model):
            self._repairer.models.note(chat)
        building.fetch_models(self._core, self._model)
        return GuardedModel(model, self._repairer, options)

    def wrap_store(
        self, store: BaseStore, *, purpose: str | None = None, policy: StorePolicy = "repair"
    ) -> BaseStore:
        """A store whose reads leave out held memories, and whose writes the guard takes note of.

        With `policy="shadow"`, screening withholds nothing and no failure of the guard's shows.
        """
        check_choice(policy, "policy", StorePolicy)
        return building.guarded_store(self._core.under(policy), self._resumer, store, purpose)

    def wrap_checkpointer(self, saver: BaseCheckpointSaver[Any]) -> BaseCheckpointSaver[Any]:
        """Let erasures reach the checkpointer's threads. Give the graph what this returns."""
        return building.guarded_saver(self._core, self._resumer, self._watch, saver)

    def remember(
        self,
        text: str,
        *,
        scope: str,
        role: Role = "user",
        derived_from: Iterable[str] = (),
        created_at: Moment | None = None,
        valid_from: Moment | None = None,
        valid_to: Moment | None = None,
        purposes: Iterable[str] = (),
        author: str | None = None,
        channel: str | None = None,
        reply_to: str | None = None,
        sources: Iterable[Source] = (),
    ) -> MemoryRecord:
        """Store `text` as it is. `MemoryRecord` says what the other arguments mean.

        Args:
            sources: The messages that the text was made from. In a graph, those of the running
                turn are the default.

        Raises:
            UnknownIdError: The scope has no memory with an id in `derived_from`.
            ErasedError: It comes from an erased memory, or repeats one with no sign that the
                user has said it since: their message in `sources`, or a later `created_at`.
        """
        about = memory_calls.About(
            created_at, valid_from, valid_to, purposes, author, channel, reply_to
        )
        return run(
            memory_calls.remember(self._core, text, scope, role, derived_from, about, sources)
        )

    async def aremember(
        self,
        text: str,
        *,
        scope: str,
        role: Role = "user",
        derived_from: Iterable[str] = (),
        created_at: Moment | None = None,
        valid_from: Moment | None = None,
        valid_to: Moment | None = None,
        purposes: Iterable[str] = (),
        author: str | None = None,
        channel: str | None = None,
        reply_to: str | None = None,
        sources: Iterable[Source] = (),
    ) -> MemoryRecord:
        """`remember`, for async code."""
        about = memory_calls.About(
            created_at, valid_from, valid_to, purposes, author, channel, reply_to
        )
        return await arun(
            memory_calls.remember(self._core, text, scope, role, derived_from, about, sources)
        )

    def recall(
        self,
        query: str,
        *,
        scope: str,
        k: int = 5,
        purpose: str | None = None,
        as_of: Moment | None = None,
    ) -> list[MemoryRecord]:
        """The `k` nearest memories that are neither held nor withheld, without what was cut.

        Before them come the facts of the corrections that are near, which take none of the places.

        Args:
            purpose: What they are for. A memory that is limited to other purposes is left out.
            as_of: Recall what held at this time instead of now.
        """
        return run(memory_calls.recall(self._core, query, scope, k, purpose, as_of))

    async def arecall(
        self,
        query: str,
        *,
        scope: str,
        k: int = 5,
        purpose: str | None = None,
        as_of: Moment | None = None,
    ) -> list[MemoryRecord]:
        """`recall`, for async code."""
        return await arun(memory_calls.recall(self._core, query, scope, k, purpose, as_of))

    def correct(
        self,
        message: str,
        *,
        scope: str,
        answer_id: str | Answer | None = None,
        author: str | None = None,
        purpose: str | None = None,
        policy: Literal["repair", "propose", "shadow"] = "repair",
    ) -> Correction:
        """Take what the user denies out of use wherever it is written, and serve what holds now.

        Only the false words are cut, and the backend is not changed. It also understands a request
        to forget, and the taking back of an earlier correction. If the judge fails, the result is
        `"pending"`, with a warning, and the scope's next turn or the same call finishes it.

        Args:
            message: The user's own words, such as "I left Acme, I'm at Initech now."
            answer_id: The recorded answer that it replies to, if it makes no sense alone.
            author: Who said it, where several people share the scope.
            purpose: Limits its facts to that purpose.
            policy: `"propose"` waits for `approve`, and `"shadow"` only notes what it would do.
        """
        return run(
            repair_calls.correct(self._core, message, scope, answer_id, author, purpose, policy)
        )

    async def acorrect(
        self,
        message: str,
        *,
        scope: str,
        answer_id: str | Answer | None = None,
        author: str | None = None,
        purpose: str | None = None,
        policy: Literal["repair", "propose", "shadow"] = "repair",
    ) -> Correction:
        """`correct`, for async code."""
        return await arun(
            repair_calls.correct(self._core, message, scope, answer_id, author, purpose, policy)
        )

    def repair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        answerer: Answerer | None = None,
        signal_id: str | None = None,
        method: Method = "adaptive",
        max_replays: int | None = None,
        timeout: float | None = None,
    ) -> Repair:
        """Find the memories that made an answer wrong, take them out of use, and answer again.

        With neither a correction nor a reference it is a thumbs-down. The same call made twice
        repairs once. If the model or the judge fails, the verdict is `"inconclusive"` and nothing
        changes.

        Args:
            answer_id: The answer's id, or that of any message of its turn.
            correction: What the user said. It is read and made to stand, as by `correct`.
            reference: The right answer.
            action: `"auto"` quarantines what was shown to be false, and suppresses the other
                causes. The others apply to every blamed memory. `"delete"` erases them for good.
            answerer: `answerer(question, memories)` answers in place of the recorded model.
            signal_id: The sender's id for this signal, which then counts once even after an undo.
            method: See `diagnose`.
            max_replays: The most model calls in all. `None` bounds each diagnosis by its size.
            timeout: Seconds for all the replays.

        Raises:
            UnknownIdError: The scope has no such answer.
            ModelMismatchError: The answer came from another model than the guard's.
        """
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return run(self._repairer.repair(id_of(answer_id), scope, complaint))

    async def arepair(
        self,
        answer_id: str | Answer,
        *,
        scope: str,
        correction: str | None = None,
        reference: str | None = None,
        action: Action = "auto",
        answerer: Answerer | None = None,
        signal_id: str | None = None,
        method: Method = "adaptive",
        max_replays: int | None = None,
        timeout: float | None = None,
    ) -> Repair:
        """`repair`, for async code."""
        limits = Limits(method, max_replays, timeout)
        complaint = Complaint(correction, reference, action, answerer, limits, signal_id)
        return await arun(self._repairer.repair(id_of(answer_id), scope, complaint))

    def undo(self, repair_id: str | Named, *, scope: str) -> Named:
        """Lift a correction's or a repair's holds, and no others. Returns the one that was named.

        Its facts are no longer served, and are cut from what was extracted from its message.
        What it cut is put back into a value that was rewritten or committed since.
        """
        return cast("Named", run(repair_calls.undo(self._core, repair_id, scope)))

    async def aundo(self, repair_id: str | Named, *, scope: str) -> Named:
        """`undo`, for async code."""
        return cast("Named", await arun(repair_calls.undo(self._core, repair_id, scope)))

    def quarantine(self, ids: Iterable[str], *, scope: str) -> frozenset[str]:
        """Take memories out of use, with all that was derived from them. Returns those ids.

        The backend is not changed, and a later text under the same id is not held.
        """
        return run(by_hand.quarantine(self._core, ids, scope))

    async def aquarantine(self, ids: Iterable[str], *, scope: str) -> frozenset[str]:
        """`quarantine`, for async code."""
        return await arun(by_hand.quarantine(self._core, ids, scope))

    def restore(self, ids: Iterable[str], *, scope: str) -> frozenset[str]:
        """Lift every hold on these memories, and those that spread from them.

        What screening has found against them is overruled for good. Returns the ids that are back
        in use.
        """
        return run(by_hand.restore(self._core, ids, scope))

    async def arestore(self, ids: Iterable[str], *, scope: str) -> frozenset[str]:
        """`restore`, for async code."""
        return await arun(by_hand.restore(self._core, ids, scope))

    def erase(
        self,
        ids: Iterable[str],
        *,
        scope: str,
        wait: float = eraser.WAIT,
        plan: ErasurePlan | str | None = None,
    ) -> Receipt:
        """Remove the memories and all that grew from them, from every surface and for good.

        What cannot be done now is on the receipt, and goes on at a later start. Erasing twice
        gives the same receipt.

        Args:
            wait: The most seconds to wait for the scope's live runs.
            plan: What `plan_erasure` gave for these ids, or its id.

        Raises:
            UnknownIdError: The scope has no such memory. Nothing was touched.
            ConflictError: It would no longer take what `plan` showed. Nothing was touched.
        """
        return run(erasure_calls.erase(self._core, self._model, ids, scope, wait, plan))

    async def aerase(
        self,
        ids: Iterable[str],
        *,
        scope: str,
        wait: float = eraser.WAIT,
        plan: ErasurePlan | str | None = None,
    ) -> Receipt:
        """`erase`, for async code."""
        return await arun(erasure_calls.erase(self._core, self._model, ids, scope, wait, plan))

    def lineage(self, id: str, *, scope: str) -> Lineage:
        """Why the memory is believed, and what grew from it.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        return run(memory_calls.lineage(self._core, id, scope))

    async def alineage(self, id: str, *, scope: str) -> Lineage:
        """`lineage`, for async code."""
        return await arun(memory_calls.lineage(self._core, id, scope))

    def close(self) -> None:
        """Close what the guard opened. A store or a client that it was given stays open.

        It waits up to a minute for what a guard in shadow has yet to do.
        """
        self._core.aside.wait(60)
        self._core.ledger.close()
        if isinstance(backend := self._core.storage.backend, DefaultStoreBackend):
            backend.close()

    def __repr__(self) -> str:
        ledger = self._core.ledger.url.set(query={}).render_as_string()  # without its password
        return f"MemoryGuard({type(self._core.storage.backend).__name__}, ledger={ledger!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
