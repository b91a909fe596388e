"""Stand-ins for models that take no time, so that what is measured is everything else."""

import time
import zlib
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.store.base import IndexConfig

from meclear_guard.text.words import content_words

DIMS = 256
QUESTION = "Where do I live?"
FALSE, TRUE = "User lives in Paris", "User's home is a flat in Oslo"
CORRECTION = "No, I moved to Oslo."


class WordEmbeddings(Embeddings):
    """Texts that share words are near. The first component keeps every pair a little alike."""

    def embed_query(self, text: str) -> list[float]:
        vector = [0.7] + [0.0] * (DIMS - 1)
        for word in content_words(text):
            vector[1 + zlib.crc32(word.encode()) % (DIMS - 1)] += 1.0
        return vector

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]


def word_index() -> IndexConfig:
    return {"dims": DIMS, "embed": WordEmbeddings()}


class CityModel(BaseChatModel):
    """Says where the user lives, after `seconds`. Any trace of Paris gives the wrong answer."""

    model_name: str = "city"
    seconds: float = 0.0
    calls: int = 0

    @property
    def _llm_type(self) -> str:
        return "city"

    def reply(self, prompt: str) -> str:
        city = next((city for city in ("Paris", "Oslo") if city in prompt), None)
        return f"You live in {city}." if city else f"I have thought about that ({self.calls})."

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        self.calls += 1
        if self.seconds:
            time.sleep(self.seconds)
        reply = self.reply("\n".join(str(message.content) for message in messages))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])
