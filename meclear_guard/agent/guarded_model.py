"""The guard around a chat model, for an app that formats memories into its own prompt."""

import warnings
from collections.abc import AsyncIterator, Iterator
from functools import wraps
from typing import Any

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import ensure_config

from meclear_guard.agent.locating import TELLING_ID, Haystack
from meclear_guard.agent.options import Options, author_of, find_scope, thread_of
from meclear_guard.agent.preparing import Draft
from meclear_guard.agent.recording import record_call
from meclear_guard.agent.tap import Tap
from meclear_guard.agent.turn import Turn
from meclear_guard.answers.replaying import chat_model_in
from meclear_guard.answers.spans import Needle, cut
from meclear_guard.answers.transcript import last_user_text, results_apart
from meclear_guard.backends.recent import Read
from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.repair.repairer import Repairer
from meclear_guard.steps import Steps, arun, run


class GuardedModel(Runnable[LanguageModelInput, Any]):
    """Stands in for the model. What `bind_tools` and its kin return is guarded too."""

    def __init__(self, bound: Runnable[Any, Any], repairer: Repairer, options: Options) -> None:
        if not isinstance(bound, Runnable):
            raise InvalidInputError(f"Expected a LangChain chat model, not {type(bound).__name__}.")
        self.bound = bound
        repairer = repairer.under(options.policy)
        self._repairer, self._options, self._core = repairer, options, repairer.core

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "bound" not in vars(self):
            raise AttributeError(name)
        found = getattr(self.bound, name)
        if name not in ("bind_tools", "with_structured_output"):
            return found
        return wraps(found)(
            lambda *a, **kw: GuardedModel(found(*a, **kw), self._repairer, self._options)
        )

    def invoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Any:
        call = run(self._open(input, config))
        output = self.bound.invoke(call.input, call.config, **kwargs)
        if again := run(self._close(call, output)):
            output = self.bound.invoke(again.input, again.config, **kwargs)
            run(self._close(again, output))
        return output

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Any:
        call = await arun(self._open(input, config))
        output = await self.bound.ainvoke(call.input, call.config, **kwargs)
        if again := await arun(self._close(call, output)):
            output = await self.bound.ainvoke(again.input, again.config, **kwargs)
            await arun(self._close(again, output))
        return output

    def stream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Any]:
        call, chunk = run(self._open(input, config)), None
        for chunk in self.bound.stream(call.input, call.config, **kwargs):
            yield chunk
        run(self._close(call, chunk))

    async def astream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Any]:
        call, chunk = await arun(self._open(input, config)), None
        async for chunk in self.bound.astream(call.input, call.config, **kwargs):
            yield chunk
        await arun(self._close(call, chunk))

    def _open(self, input: LanguageModelInput, given: RunnableConfig | None) -> Steps["_Call"]:
        with self._core.shielding():
            return (yield from self._guard(input, ensure_config(given)))
        return _Call(input, ensure_config(given), None)

    def _guard(self, input: LanguageModelInput, config: RunnableConfig) -> Steps["_Call"]:
        options = self._options
        if Tap.is_in(config):  # The middleware has done it all.
            return _Call(input, config, None)
        messages = results_apart(_as_messages(input))
        scope, read = self._scope_and_read(messages, config)
        if scope is None:
            warnings.warn(
                "This model call is not guarded: no guarded read came before it, and there is "
                "no user_id in its config.",
                GuardWarning,
                stacklevel=2,
            )
            return _Call(input, config, None)
        if model := chat_model_in(self.bound):
            self._repairer.models.note(model)
        asked = _own_words(last_user_text(messages), read)
        purpose = options.purpose or (read.purpose if read else None)
        k = options.k if options.recall else None
        draft = Draft(
            scope,
            thread_of(config),
            messages,
            asked,
            asked,
            k,
            purpose,
            read,
            author_of(scope, config),
            lossy=model is None,  # A chain may trim the messages before its model sees them.
        )
        turn = Turn(self._repairer, options, draft)
        yield from turn.open()
        self._core.recent.spend()
        return _Call(turn.draft.rendered(), config, turn)

    def _close(self, call: "_Call", output: Any) -> Steps["_Call | None"]:
        """Gives the call to make instead, if a tool would run on what the user has just denied."""
        turn, sent = call.turn, call.tap.behind(None)
        if turn is None:
            return None
        if sent and sent.reply:
            # With structured output the app gets an object, made from the call's arguments.
            parsed = () if isinstance(output, AIMessage) else sent.reply.tool_calls
            names = [tool_call["name"] for tool_call in parsed]
            yield from record_call(self._core, turn.draft, sent, [sent.reply], names)
        if (yield from turn.close()) and getattr(output, "tool_calls", None):
            yield from turn.prepare()
            return _Call(turn.draft.rendered(), call.given, turn)
        if turn.told and isinstance(output, AIMessage):
            # A message is checkpointed, so it gets no memory's text.
            told = [{name: one[name] for name in ("id", "status", "facts")} for one in turn.told]
            output.response_metadata["memory_corrections"] = told
        return None

    def _scope_and_read(
        self, messages: list[BaseMessage], config: RunnableConfig
    ) -> tuple[str | None, Read | None]:
        choice, read = self._options.scope, self._core.recent.current()
        scope = find_scope(choice, None, config)
        if read is None or read.scope == scope:
            return scope, read
        # Outside a graph, a read that is left over may be another user's.
        recalls = self._options.recall
        if choice is not None or (scope and (read.spent or recalls)):
            return scope, None
        if scope or read.spent or recalls:
            search = Haystack.of(self._core.ledger.hasher(read.scope), messages)
            if all(search.locate(memory).place == "missing" for memory in read.memories):
                return scope, None
        return read.scope, read


class _Call:
    def __init__(self, input: Any, config: RunnableConfig, turn: Turn | None) -> None:
        self.input = input
        self.turn, self.given = turn, config
        self.tap = Tap()
        self.config = self.tap.added_to(config) if turn else config


def _as_messages(input: LanguageModelInput) -> list[BaseMessage]:
    if isinstance(input, PromptValue):
        return input.to_messages()
    return [HumanMessage(input)] if isinstance(input, str) else convert_to_messages(input)


def _own_words(text: str, read: Read | None) -> str:
    """The user's words, where the app has put memories into the same message."""
    if read is None:
        return text
    needles = [Needle(m.id, m.text) for m in read.memories if m.text.strip() != text.strip()]
    needles += [Needle(m.id, m.id) for m in read.memories if len(m.id) >= TELLING_ID]
    rest = cut(text, needles, ())
    if read.query and read.query in text and (rest != text or "\n" in text):
        return read.query
    return rest.strip()
