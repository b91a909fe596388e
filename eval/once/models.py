"""The models of each role, and a count of the calls that they really get."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import LLMResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from meclear_guard.local.chat_model import LocalChatModel

ROLES = ("agent", "judge", "extractor", "later", "grader")


def tokens_of(message: AIMessage) -> int:
    return message.usage_metadata["total_tokens"] if message.usage_metadata else 0


class Meter(BaseCallbackHandler):
    """It only appends to lists, since calls come from several threads."""

    def __init__(self) -> None:
        self.requests: list[list[BaseMessage]] = []
        self.tokens: list[int] = []
        self.errors: list[BaseException] = []

    def on_chat_model_start(self, serialized: Any, messages: Any, **kwargs: Any) -> None:
        self.requests.extend(messages)

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        replies: Any = response.generations
        self.tokens.extend(tokens_of(reply[0].message) for reply in replies)

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        # The judge asks again without a schema that the server refuses.
        if getattr(error, "status_code", None) not in (400, 422):
            self.errors.append(error)


@dataclass(frozen=True)
class Models:
    """`names` has a model for each role. With no `base_url` they are local."""

    names: dict[str, str]
    base_url: str | None
    timeout: float
    embeddings: Embeddings

    def chat(self, role: str, meter: Meter | None = None) -> BaseChatModel:
        callbacks: Any = [meter] if meter else None
        if self.base_url is None:
            return LocalChatModel(self.names[role], callbacks=callbacks)
        return ChatOpenAI(
            model=self.names[role],
            base_url=self.base_url,
            api_key=SecretStr(os.environ.get("OPENAI_API_KEY") or "none"),
            timeout=self.timeout,
            callbacks=callbacks,
        )


class SteadyEmbeddings(Embeddings):
    """Embeds each text once, and alone: a batch's padding would shift its last digits."""

    def __init__(self, inner: Embeddings) -> None:
        self._embed: Callable[[str], list[float]] = cache(inner.embed_query)

    def embed_query(self, text: str) -> list[float]:
        return self._embed(text)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(self._embed, texts))
