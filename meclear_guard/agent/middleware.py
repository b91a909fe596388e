"""The guard as middleware for `create_agent`. It adds no node, and nothing to a checkpoint."""

import asyncio
import inspect
import uuid
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any, NotRequired, TypeAlias

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.agents.middleware.types import OmitFromInput
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
from langchain_core.runnables.config import ensure_config
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.channels import UntrackedValue
from langgraph.types import Command

from meclear_guard.agent import deep_agents
from meclear_guard.agent.options import Options, author_of, field_of, require_scope, thread_of
from meclear_guard.agent.preparing import Draft
from meclear_guard.agent.recording import record_call
from meclear_guard.agent.tap import BlocksLostError, Sent, Tap
from meclear_guard.agent.turn import Turn, surviving
from meclear_guard.answers.recorded import Answer, Record
from meclear_guard.answers.replaying import UNSENT_TOOLS, chat_model_in, model_name
from meclear_guard.answers.transcript import last_user_text, results_apart
from meclear_guard.errors import InvalidInputError
from meclear_guard.records import check_count
from meclear_guard.repair.repairer import Repairer
from meclear_guard.steps import Steps, arun, call, run
from meclear_guard.tracing import configured, quiet

Checker: TypeAlias = Callable[[Answer], bool | str | Awaitable[bool | str]]
_Result: TypeAlias = ModelResponse[Any] | ExtendedModelResponse[Any]
_Send: TypeAlias = Callable[[ModelRequest[Any]], Steps[ModelResponse[Any]]]


class _State(AgentState[Any]):
    memory_corrections: NotRequired[Annotated[list[dict[str, Any]], OmitFromInput, UntrackedValue]]


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    state_schema = _State

    def __init__(
        self, repairer: Repairer, options: Options, check: Checker | None, max_reanswers: int
    ) -> None:
        if check is not None and not callable(check):
            raise InvalidInputError(f"check must be a function, not {check!r}.")
        check_count(max_reanswers, "max_reanswers", least=0)
        repairer = repairer.under(options.policy)
        self._repairer, self._options, self._core = repairer, options, repairer.core
        self._check = check
        # A resumed node starts again, and a second question would get the first one's decision.
        asks = options.policy == "ask"
        self._max_reanswers = min(1, max_reanswers) if asks else max_reanswers

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> _Result:
        return run(self._guarded(request, lambda sent: call(lambda: handler(sent))))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> _Result:
        def send(sent: ModelRequest[Any]) -> Steps[Any]:
            return call(lambda: None, lambda: handler(sent))

        return await arun(self._guarded(request, send))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        return run(self._use_tool(request, lambda sent: call(lambda: handler(sent))))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        return await arun(
            self._use_tool(request, lambda sent: call(lambda: None, lambda: handler(sent)))
        )

    def _use_tool(
        self, request: ToolCallRequest, use: Callable[[ToolCallRequest], Steps[Any]]
    ) -> Steps[Any]:
        """A deep agent's edit fails if it quotes the lines on both sides of a cut."""
        result, asked, arguments = (yield from use(request)), request.tool_call, None
        is_deep = field_of(request.state, deep_agents.STATE_KEY) is not None
        if is_deep and asked["name"] == "edit_file" and getattr(result, "status", None) == "error":
            with (
                self._core.shielding(),
                quiet(),
                surviving("an edit was not fitted to the file's cuts"),
            ):
                scope = require_scope(self._options.scope, request.state, ensure_config())
                arguments = yield from deep_agents.edit_as_stored(
                    self._core, scope, asked["args"], self._options.purpose
                )
        if arguments:
            return (yield from use(request.override(tool_call={**asked, "args": arguments})))
        return result

    def _open(self, request: ModelRequest[Any]) -> Steps[Turn]:
        options, config = self._options, ensure_config()
        scope = require_scope(options.scope, request.state, config)
        if model := chat_model_in(request.model):
            self._repairer.models.note(model)
        messages = results_apart([*filter(None, [request.system_message]), *request.messages])
        asked, k = last_user_text(messages), options.k if options.recall else None
        # Middleware further out may have read memories for its system prompt.
        read = self._core.recent.current()
        read = replace(read, spent=True) if read and read.scope == scope else None
        author = author_of(scope, config)
        draft = Draft(
            scope, thread_of(config), messages, asked, asked, k, options.purpose, read, author
        )
        if files := field_of(request.state, deep_agents.STATE_KEY):
            draft = replace(draft, files=files)
        turn = Turn(self._repairer, options, draft)
        yield from turn.open()
        yield from turn.hear_review(request.state)
        return turn

    def _guarded(self, request: ModelRequest[Any], send: _Send) -> Steps[_Result]:
        turn = None
        with self._core.shielding():
            turn = yield from self._open(request)
        if turn is None:
            return (yield from send(request))
        if self._core.live:
            response, answer = yield from self._answer(request, turn, send)
            if self._check and answer and answer.final:
                turn.aside(lambda live: self._mend(live, answer, self._max_reanswers))
            return response
        # Tokens that were streamed cannot be taken back, so a checked answer comes whole.
        with quiet() if self._check else nullcontext():
            response, record = yield from self._answer(request, turn, send)
            # No tool is to run on what the user has just denied.
            if (yield from turn.close()) and any(
                getattr(m, "tool_calls", ()) for m in response.result
            ):
                yield from turn.prepare()
                response, record = yield from self._answer(request, turn, send)
            for left in reversed(range(self._max_reanswers + 1)) if self._check else ():
                if not (record and record.final and (yield from self._mend(turn, record, left))):
                    break
                yield from turn.prepare()
                response, record = yield from self._answer(request, turn, send)
        if not turn.told:
            return response
        return ExtendedModelResponse(response, Command(update={"memory_corrections": turn.told}))

    def _answer(
        self, request: ModelRequest[Any], turn: Turn, send: _Send
    ) -> Steps[tuple[ModelResponse[Any], Record | None]]:
        try:
            return (yield from self._ask(request, turn.draft, send))
        except BlocksLostError:
            yield from turn.stop_carrying()
            return (yield from self._ask(request, turn.draft, send))

    def _ask(
        self, request: ModelRequest[Any], draft: Draft, send: _Send
    ) -> Steps[tuple[ModelResponse[Any], Record | None]]:
        messages: list[Any] = draft.rendered()
        if request.system_message:
            system: SystemMessage = messages[0]
            request = request.override(system_message=system, messages=messages[1:])
        else:
            request = request.override(messages=messages)
        if draft.files:
            request = request.override(
                state=deep_agents.with_files(request.state, draft.shown_files)
            )
        tap = Tap(len(draft.days) if any(draft.days) else 0, draft.asked)
        with configured(tap.added_to(ensure_config())):
            response = yield from send(request)

        reply = next((m for m in response.result if isinstance(m, AIMessage)), None)
        # Retry middleware turns a model's failure into a message, which answers nothing.
        if reply is None or (tap.calls and not tap.behind(reply)):
            return response, None
        for message in response.result:
            message.id = message.id or str(uuid.uuid4())
        sent = tap.behind(reply) or _as_requested(request, messages)
        if request.tools and "tools" not in sent.params:
            schemas = list(map(convert_to_openai_tool, request.tools))
            sent.params = {**sent.params, UNSENT_TOOLS: schemas}
        answer_tools = [m.name for m in response.result if isinstance(m, ToolMessage) and m.name]
        if response.structured_response is None:
            answer_tools = []
        record = yield from record_call(self._core, draft, sent, response.result, answer_tools)
        return response, record

    def _mend(self, turn: Turn, record: Record, reanswers_left: int) -> Steps[bool]:
        """Whether the checker rejected the answer and a repair has changed what the model sees."""
        check = self._check
        if check is None or not reanswers_left or self._options.policy == "off":
            return False
        with surviving("the answer was not checked"):
            if self._core.live and inspect.iscoroutinefunction(check):  # Its thread has no loop.
                ruling = yield from call(lambda: asyncio.run(check(record.public())))
            else:
                ruling = yield from call(lambda: check(record.public()))
            if not isinstance(ruling, bool | str):
                raise InvalidInputError("check must return True, False or a correction.")
            if ruling is not True:
                # On resuming the answer is a new one, but the task is the same.
                task = field_of(ensure_config().get("configurable"), "checkpoint_ns")
                signal_id = f"check:{task or record.id}" if self._options.policy == "ask" else None
                repair = yield from turn.complain(record.id, ruling or None, signal_id=signal_id)
                return repair.status == "applied"
        return False


def _as_requested(request: ModelRequest[Any], messages: list[BaseMessage]) -> Sent:
    """For an answer that came from no call, as from caching middleware."""
    model = chat_model_in(request.model)
    return Sent(messages, dict(request.model_settings), model_name(model) if model else "")
