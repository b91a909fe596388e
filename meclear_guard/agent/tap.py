"""Sees a request as the model receives it, after all other middleware."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import LLMResult
from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphBubbleUp

from meclear_guard.answers import block
from meclear_guard.answers.transcript import last_user_text


class BlocksLostError(GraphBubbleUp):
    """Inner middleware has dropped earlier memories, so the request is to be made anew.

    Retry middleware lets this kind of error pass.
    """


@dataclass
class Sent:
    messages: Sequence[BaseMessage]
    params: dict[str, Any]
    model: str
    reply: AIMessage | None = None


class Tap(BaseCallbackHandler):
    """With `blocks`, it stops a request for `asked` that has fewer, before it is sent."""

    run_inline = True
    raise_error = True

    def __init__(self, blocks: int = 0, asked: str = "") -> None:
        self._blocks, self._asked = blocks, asked
        self.calls: dict[UUID, Sent] = {}

    def added_to(self, config: RunnableConfig) -> RunnableConfig:
        callbacks = config.get("callbacks")
        if not isinstance(callbacks, BaseCallbackManager):
            return {**config, "callbacks": [*(callbacks or ()), self]}
        manager = callbacks.copy()
        manager.add_handler(self, inherit=True)
        return {**config, "callbacks": manager}

    @staticmethod
    def is_in(config: RunnableConfig) -> bool:
        callbacks: Any = config.get("callbacks") or ()
        return any(isinstance(one, Tap) for one in getattr(callbacks, "handlers", callbacks))

    def behind(self, reply: AIMessage | None) -> Sent | None:
        """The call that gave `reply`. Middleware may make others, such as retries."""
        done = [call for call in self.calls.values() if call.reply is not None]
        same = [call for call in done if reply and call.reply and call.reply.id == reply.id]
        return next(reversed(same or done), None)

    def on_chat_model_start(
        self,
        serialized: dict[str, Any],
        messages: list[list[BaseMessage]],
        *,
        run_id: UUID,
        metadata: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        if self._blocks:
            own, blocks = block.detach(messages[0])
            # Middleware may call a model for its own ends, as to summarise.
            if len(blocks) < self._blocks and last_user_text(own) == self._asked:
                raise BlocksLostError
        params = kwargs.get("invocation_params") or {}
        name = (metadata or {}).get("ls_model_name") or params.get("_type", "")
        self.calls[run_id] = Sent(messages[0], params, name)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        if run_id in self.calls and response.generations[0]:
            self.calls[run_id].reply = getattr(response.generations[0][0], "message", None)
