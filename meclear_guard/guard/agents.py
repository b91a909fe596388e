"""The guard's ways into an agent. None of them writes memories."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import Runnable
from langgraph.store.base import BaseStore

from meclear_guard.agent.guarded_model import GuardedModel
from meclear_guard.agent.guarded_store import GuardedStore
from meclear_guard.agent.nodes import Nodes
from meclear_guard.agent.options import Options, Policy, ScopeChoice
from meclear_guard.agent.turn import Turns
from meclear_guard.answers.replaying import chat_model_in
from meclear_guard.backends.implicit_stores import DefaultStoreBackend, unguarded
from meclear_guard.backends.store import StoreBackend
from meclear_guard.errors import InvalidInputError
from meclear_guard.guard.base import GuardBase

if TYPE_CHECKING:
    from langchain.agents.middleware import AgentMiddleware

    from meclear_guard.agent.middleware import Checker


class AgentMethods(GuardBase):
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
            policy: What to do when the user corrects an answer: `"repair"` at once, only
                `"propose"`, `"ask"` through `interrupt()`, note it in `"shadow"`, or `"off"`.
            repairs_per_hour: The most repairs that one scope's messages can set off.
            repair_timeout: The longest that a turn waits for a repair's replays, in seconds.
            check: `check(answer)` returns `True` to accept an `Answer`, and `False` or a
                correction to have it repaired. A checked answer is not streamed token by token.
            max_reanswers: How often one answer is given again for `check`.
        """
        from meclear_guard.agent.middleware import GuardMiddleware

        options = Options(recall, k, scope, purpose, policy, repairs_per_hour, repair_timeout)
        return GuardMiddleware(Turns(self._repairer, options), check, max_reanswers)

    @cached_property
    def nodes(self) -> Nodes:
        """The same steps as nodes, for a graph built by hand."""
        return Nodes(Turns(self._repairer, Options()))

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
    ) -> Runnable[Any, Any]:
        """A chat model that finds the memories in its prompt, and filters, records and repairs.

        It looks for those that were read through `wrap_store`, `GuardedMemory` or `recall`, and
        takes its scope from that read. The other arguments are those of `middleware`.
        """
        options = Options(recall, k, scope, purpose, policy, repairs_per_hour, repair_timeout)
        # Now, so that a process which has yet to call it can replay an earlier one's answers.
        if chat := chat_model_in(model):
            self._repairer.models.note(chat)
        return GuardedModel(model, Turns(self._repairer, options))

    def wrap_store(self, store: BaseStore, *, purpose: str | None = None) -> BaseStore:
        """A store whose reads leave out held memories, and whose writes the guard takes note of."""
        if not isinstance(store, BaseStore):
            raise InvalidInputError(f"Expected a LangGraph store, not {type(store).__name__}.")
        inner, backend = unguarded(store), self._core.storage.backend
        if isinstance(backend, DefaultStoreBackend):
            backend.stand_in(inner)
            self._resumer.start()
        layout = backend if isinstance(backend, StoreBackend) else StoreBackend(inner, None, None)
        return GuardedStore(inner, self._core, layout, purpose)
