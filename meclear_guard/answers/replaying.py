"""Names chat models, keeps the settings of a call, and makes that call again."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.utils.function_calling import convert_to_openai_function

from meclear_guard.answers.exchanges import answer_text
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.slots import render
from meclear_guard.answers.transcript import plain
from meclear_guard.errors import GuardError, InvalidInputError, ModelError, ModelMismatchError
from meclear_guard.records import MemoryRecord

ModelChoice: TypeAlias = BaseChatModel | Callable[[str], BaseChatModel] | None

_SECRET = re.compile(r"(?:^|_)(?:key|token|secret|password|auth\w*|headers|credentials)$", re.I)
# An agent's tools, where its model keeps them to itself instead of passing them with each call.
UNSENT_TOOLS = "meclear_tools"
_SCHEMAS = (UNSENT_TOOLS, "tools", "tool_choice", "response_format")
_NOT_SETTINGS = ("_type", "model", "model_name", "stream", "stream_options", "streaming")
# Of a model's own parameters, these are safe to pass to a call of any provider.
_SAMPLING = ("temperature", "top_p", "top_k", "max_tokens", "max_completion_tokens", "seed", "stop")
_UNFINISHED = {"length", "content_filter", "max_tokens", "refusal"}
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
    """A call's parameters as JSON, without any credential."""
    settings = {
        name: v for name, v in params.items() if v is not None and name not in _NOT_SETTINGS
    }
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
        self._model = _bound(_uncached(model), record.settings)

    def __call__(self, question: str, memories: Sequence[MemoryRecord]) -> Reply:
        messages = render(self._record.messages, self._record.slots, memories)
        return self._reply(self._model.invoke(messages, _REPLAY))

    async def acall(self, question: str, memories: Sequence[MemoryRecord]) -> Reply:
        messages = render(self._record.messages, self._record.slots, memories)
        return self._reply(await self._model.ainvoke(messages, _REPLAY))

    def _reply(self, message: AIMessage) -> Reply:
        ending = message.response_metadata
        is_cut_off = {ending.get("finish_reason"), ending.get("stop_reason")} & _UNFINISHED
        if is_cut_off or not (message.tool_calls or str(message.text).strip()):
            raise ModelError("The reply was empty, refused or cut off.")
        return Reply(answer_text(message, self._record.answer_tools), message.usage_metadata)


def _uncached(model: BaseChatModel) -> BaseChatModel:
    """A repeated replay that came from a cache would prove nothing."""
    from langchain_core.globals import get_llm_cache

    cached = get_llm_cache() is not None if model.cache is None else model.cache is not False
    return model.model_copy(update={"cache": False}) if cached else model


def _bound(model: BaseChatModel, settings: dict[str, Any]) -> Runnable[Any, AIMessage]:
    own = plain(model._get_invocation_params())
    extra = {
        name: value
        for name, value in settings.items()
        if name not in own or (name in (*_SAMPLING, *_SCHEMAS) and own[name] != value)
    }
    if tools := extra.pop(UNSENT_TOOLS, None):
        return model.bind_tools(tools, **extra)
    # Tools and formats were recorded in the provider's own form, which converting again can break.
    return model.bind(**extra) if extra else model


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {n: _without_secrets(part) for n, part in value.items() if not _SECRET.search(n)}
    return [_without_secrets(part) for part in value] if isinstance(value, list) else value
