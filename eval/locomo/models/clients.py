"""LangChain models for a role, which retry what fails and record what succeeds."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import SecretStr

from eval.locomo.models.calls import CallFailed, Calls
from eval.locomo.profile import Profile, RoleName
from meclear_guard.errors import InvalidInputError, ModelError
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.local.embeddings import LocalEmbeddings

# No retry and no other question would fare better: a wrong key, no credit, an unknown model.
_FATAL = (401, 402, 404)
_draw: ContextVar[str] = ContextVar("draw", default="0")


@contextmanager
def drawing(name: str) -> Iterator[None]:
    """Name the calls made inside. The same request under another name is a fresh call."""
    token = _draw.set(name)
    try:
        yield
    finally:
        _draw.reset(token)


class RecordedChat(BaseChatModel):
    """A role's model behind the record of calls.

    Attributes:
        check: Raises `ValueError` for a malformed reply, which is then asked for again.
        by_draw: Whether the draw's name alone identifies a call, as when a prompt holds the date.
    """

    role: RoleName
    setup: Profile
    inner: BaseChatModel
    calls: Calls
    check: Callable[[str], object]
    by_draw: bool = False

    @property
    def _llm_type(self) -> str:
        return self.setup.roles[self.role].label

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        role = self.setup.roles[self.role]
        sent = None if self.by_draw else [(message.type, message.content) for message in messages]
        # A local model decodes greedily, so a second draw would only repeat the first.
        request = [role.identity(), sent, _draw.get() if role.hosted else None]
        started = time.monotonic()
        reply = self.calls.once(self.role, request, partial(self._call, messages, kwargs))
        saved = max(0.0, reply["seconds"] - (time.monotonic() - started))
        message = AIMessage(
            reply["text"],
            usage_metadata=reply["usage"],
            response_metadata={"seconds_saved": saved},
        )
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _call(self, messages: list[BaseMessage], settings: dict[str, Any]) -> dict[str, Any]:
        def attempt() -> dict[str, Any]:
            started = time.monotonic()
            reply = self.inner.invoke(messages, {"callbacks": []}, **settings)
            text = str(reply.text).rpartition("</think>")[2].strip()
            if self.setup.roles[self.role].hosted:
                self.check(text)
            seconds = round(time.monotonic() - started, 3)
            return {"text": text, "usage": reply.usage_metadata, "seconds": seconds}

        reply: dict[str, Any] = retrying(self.setup, self.role, attempt)
        return reply


class RecordedEmbeddings(Embeddings):
    def __init__(self, profile: Profile, inner: Embeddings, calls: Calls) -> None:
        self._profile, self._inner, self._calls = profile, inner, calls

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        make = partial(retrying, self._profile, "embedding", partial(self._inner.embed_query, text))
        request = [self._profile.roles["embedding"].identity(), text]
        return list(self._calls.once("embedding", request, make))


def retrying(profile: Profile, role: RoleName, attempt: Callable[[], Any]) -> Any:
    """Ask again after a malformed reply. The client itself retries 429s, 5xx and time-outs."""
    import openai

    for _ in range(profile.retries + 1):
        try:
            return attempt()
        except openai.OpenAIError as error:
            # The endpoint's own message may quote the key.
            status = getattr(error, "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            if status in _FATAL:
                raise ModelError(
                    f"The {role} role's endpoint refused {profile.roles[role].model} ({cause}). "
                    "Check its address, key, credit and model name."
                ) from None
            raise CallFailed(f"A call of the {role} role failed: {cause}.") from None
        except (AttributeError, LookupError, TypeError, ValueError):
            continue
    raise CallFailed(f"A call of the {role} role failed: its replies were malformed.")


def json_object(text: str) -> dict[str, Any]:
    """The JSON object in a reply, with or without a code fence or words around it."""
    return dict(json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False))


def api_key(profile: Profile, name: RoleName) -> SecretStr:
    variable = profile.roles[name].api_key_env or ""
    if not (key := os.environ.get(variable, "").strip()):
        own = f"MECLEAR_{name.upper()}_API_KEY"
        choices = f"{own} or {variable}" if variable == "OPENAI_API_KEY" else variable
        raise InvalidInputError(f"The {name} role has no key. Set {choices}.")
    return SecretStr(key)


def chat_client(profile: Profile, name: RoleName) -> BaseChatModel:
    role = profile.roles[name]
    if not role.hosted:
        return LocalChatModel(role.model, max_tokens=role.max_tokens)
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(
        temperature=role.temperature,
        max_completion_tokens=role.max_tokens,
        extra_body=role.extra_body,
        use_responses_api=False,
        **_connection(profile, name),
    )


def chat(
    profile: Profile,
    name: RoleName,
    calls: Calls,
    check: Callable[[str], object] = lambda text: text[0],
) -> RecordedChat:
    """By default only an empty reply is malformed."""
    inner = chat_client(profile, name)
    return RecordedChat(
        role=name, setup=profile, inner=inner, calls=calls, check=check, by_draw=name == "memory"
    )


def embeddings(profile: Profile, calls: Calls) -> Embeddings:
    if not (role := profile.roles["embedding"]).hosted:
        return LocalEmbeddings(role.model)
    from langchain_openai import OpenAIEmbeddings

    inner = OpenAIEmbeddings(check_embedding_ctx_length=False, **_connection(profile, "embedding"))
    return RecordedEmbeddings(profile, inner, calls)


def _connection(profile: Profile, name: RoleName) -> dict[str, Any]:
    return {
        "model": profile.roles[name].model,
        "base_url": profile.roles[name].base_url,
        "api_key": api_key(profile, name),
        "timeout": profile.timeout,
        "max_retries": profile.retries,
    }
