"""Names chat models, keeps the settings of a call, and makes that call again."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import BaseModel

from meclear_guard.answers.exchanges import answer_text
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.sealed import unsealed
from meclear_guard.answers.slots import render
from meclear_guard.answers.transcript import plain
from meclear_guard.errors import GuardError, InvalidInputError, ModelError, ModelMismatchError
from meclear_guard.records import MemoryRecord

ModelChoice: TypeAlias = BaseChatModel | Callable[[str], BaseChatModel] | None

_SECRET = re.compile(r"(?:^|_)(?:key|token|secret|password|auth\w*|headers|credentials)$", re.I)
# An agent's tools, where its model keeps them to itself instead of passing them with each call.
UNSENT_TOOLS = "meclear_tools"
_SCHEMAS = (UNSENT_TOOLS, "tools", "tool_choice", "response_format")
_NOT_SETTINGS = (
    *("_type", "model", "model_name", "stream", "stream_options", "streaming"),
    *("model_kwargs", "max_retries", "default_request_timeout"),
)
# With these the provider itself runs a tool, or adds to a user's conversation.
_SIDE_EFFECTS = ("conversation", "mcp_servers", "web_search_options")
# A tool that the app runs comes with its schema, under one of these names.
_OWN_TOOL = {"function", "parameters", "input_schema", "toolSpec", "cachePoint"}
_UNFINISHED = {
    *("length", "content_filter", "max_tokens", "refusal", "incomplete"),
    *("safety", "content_filtered", "guardrail_intervened"),
}
_ENDINGS = ("finish_reason", "stop_reason", "stopReason", "status")
_REPLAY: RunnableConfig = {"tags": ["nostream"], "run_name": "replay"}


def chat_model_in(runnable: Any) -> BaseChatModel | None:
    """The model inside any bindings, retries, fallbacks, output parsers and `wrap_model`."""
    while runnable is not None and not isinstance(runnable, BaseChatModel):
        fields = getattr(runnable, "__dict__", {})
        runnable = next((fields[n] for n in ("bound", "runnable", "first") if n in fields), None)
    return runnable


def model_name(model: BaseChatModel) -> str:
    return model._get_ls_params().get("ls_model_name") or model._llm_type


def call_settings(params: Mapping[str, Any]) -> dict[str, Any]:
    """A call's parameters as JSON, without any credential, and without the provider's own tools."""
    settings = {
        name: v
        for name, v in params.items()
        if v is not None and name not in (*_NOT_SETTINGS, *_SIDE_EFFECTS)
    }
    for name in settings.keys() & {"tools", UNSENT_TOOLS}:
        own = [tool for tool in map(_own_tool, settings[name]) if tool]
        if len(own) < len(settings[name]):
            settings.pop("tool_choice", None)
        settings[name] = own
    if isinstance(shape := settings.get("response_format"), type):
        # OpenAI's client sends a class as a strict schema.
        parameters = convert_to_openai_function(shape, strict=True)["parameters"]
        schema = {"name": shape.__name__, "schema": parameters, "strict": True}
        settings["response_format"] = {"type": "json_schema", "json_schema": schema}
    return {
        name: value if name in _SCHEMAS else _without_secrets(value)
        for name, value in plain(settings).items()
        if not _SECRET.search(name)
    }


class Models:
    """Finds the model that gave an answer."""

    def __init__(self, choice: ModelChoice) -> None:
        self.given = chat_model_in(choice)
        self._by_name = None if self.given or isinstance(choice, Runnable) else choice
        if choice is not None and not self.given and not callable(self._by_name):
            raise InvalidInputError(
                "model must be a LangChain chat model, or a function from a model's name to one, "
                f"not {type(choice).__name__}."
            )
        self._seen: dict[str, BaseChatModel] = {}

    def note(self, model: BaseChatModel) -> None:
        """Remember a model that an agent uses, for a guard that was given none."""
        self._seen[model_name(model)] = model

    def find(self, name: str, *, live: bool = False) -> BaseChatModel:
        """With `live`, as inside a turn, the agent's own model outranks the guard's."""
        if name in self._seen and (live or not (self.given or self._by_name)):
            return self._seen[name]
        model = self.given or self._make(name)
        if model_name(model) != name:
            raise ModelMismatchError(name, model_name(model))
        return model

    def _make(self, name: str) -> BaseChatModel:
        if self._by_name is None:
            raise ModelError(
                f"A replay needs the model {name!r}. Pass model= to MemoryGuard, or answerer= here."
            )
        try:
            model = chat_model_in(self._by_name(name))
        except GuardError:
            raise
        except Exception as error:
            raise ModelError(f"model({name!r}) raised {type(error).__name__}.") from error
        if model is None:
            raise ModelError(f"model({name!r}) did not return a LangChain chat model.")
        return model


class Reply(NamedTuple):
    text: str
    usage_metadata: Any


class Replayer:
    """Repeats one recorded call with other memories. It runs no tool that the model asks for."""

    def __init__(self, record: Record, model: BaseChatModel) -> None:
        self._record = record
        self._model = _bound(_harmless(_uncached(model)), call_settings(record.settings))

    def __call__(self, question: str, memories: Sequence[MemoryRecord]) -> Reply:
        return self._reply(self._model.invoke(self._request(memories), _REPLAY))

    async def acall(self, question: str, memories: Sequence[MemoryRecord]) -> Reply:
        return self._reply(await self._model.ainvoke(self._request(memories), _REPLAY))

    def _request(self, memories: Sequence[MemoryRecord]) -> list[BaseMessage]:
        # Unsealed even with every memory: else dropping any one would seem to mend a bad thought.
        record = self._record
        return list(map(unsealed, render(record.messages, record.slots, memories, record.days)))

    def _reply(self, message: AIMessage) -> Reply:
        endings = (str(message.response_metadata.get(name)).lower() for name in _ENDINGS)
        is_cut_off = message.additional_kwargs.get("refusal") or _UNFINISHED.intersection(endings)
        if is_cut_off or not (message.tool_calls or str(message.text).strip()):
            raise ModelError("The reply was empty, refused or cut off.")
        return Reply(answer_text(message, self._record.answer_tools), message.usage_metadata)


def _uncached(model: BaseChatModel) -> BaseChatModel:
    """A repeated replay that came from a cache would prove nothing."""
    from langchain_core.globals import get_llm_cache

    cached = get_llm_cache() is not None if model.cache is None else model.cache is not False
    return model.model_copy(update={"cache": False}) if cached else model


def _own_tool(tool: Any) -> Any:
    """`None` for one that the provider runs, such as a web search or a remote MCP server."""
    tool = tool.model_dump(mode="json", exclude_none=True) if isinstance(tool, BaseModel) else tool
    if not isinstance(tool, Mapping):
        return None
    if declared := tool.get("function_declarations"):  # Gemini has both kinds in one object.
        return {"function_declarations": declared}
    return tool if _OWN_TOOL & tool.keys() or tool.get("type") in ("function", "custom") else None


def _harmless(model: BaseChatModel) -> BaseChatModel:
    """Without its own settings that have side effects. The record has the tools that are safe."""
    fields, unsafe = vars(model), (*_SIDE_EFFECTS, "tools", "tool_choice")
    changes: dict[str, Any] = {name: None for name in _SIDE_EFFECTS if fields.get(name)}
    for name in ("model_kwargs", "extra_body"):
        if (more := fields.get(name)) and more.keys() & unsafe:
            changes[name] = {key: value for key, value in more.items() if key not in unsafe}
    return model.model_copy(update=changes) if changes else model


def _bound(model: BaseChatModel, settings: dict[str, Any]) -> Runnable[Any, AIMessage]:
    own = call_settings(model._get_invocation_params())
    extra = {name: value for name, value in settings.items() if value not in (own.get(name), [])}
    # These APIs keep what they are sent, unless told not to.
    is_responses = getattr(model, "_use_responses_api", lambda _: False)(settings)
    if (
        is_responses
        or settings.get("store")
        or own.get("store")
        or settings.get("use_interactions_api")
    ):
        extra["store"] = False
    if tools := extra.pop(UNSENT_TOOLS, None):
        return model.bind_tools(tools, **extra)
    # Tools and formats were recorded in the provider's own form, which converting again can break.
    return model.bind(**extra) if extra else model


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {n: _without_secrets(part) for n, part in value.items() if not _SECRET.search(n)}
    return [_without_secrets(part) for part in value] if isinstance(value, list) else value
