"""A guarded agent over a few memories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from langchain.agents import create_agent
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard
from meclear_guard.errors import ModelError
from meclear_guard.judges import JudgeChoice
from meclear_guard.records import utc_now

SCOPE = "user"
_ALL = 1000


@dataclass(frozen=True)
class Setup:
    judge: JudgeChoice
    embeddings: Embeddings


class Scripted(BaseChatModel):
    """Says `reply`, whatever it is shown."""

    reply: str = ""

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.reply))])


@dataclass(frozen=True)
class App:
    guard: MemoryGuard
    agent: Any

    def say(self, thread: str, text: str) -> str:
        config = {"configurable": {"user_id": SCOPE, "thread_id": thread}}
        return str(self.agent.invoke({"messages": [("user", text)]}, config)["messages"][-1].text)

    def served(self) -> dict[str, str]:
        """By id, all that a question on no matter in particular would be shown."""
        found = self.guard.recall("What do you know about me?", scope=SCOPE, k=_ALL)
        return {memory.id: memory.text for memory in found}


@contextmanager
def open_app(setup: Setup, memories: Sequence[str], model: BaseChatModel) -> Iterator[App]:
    """Screening is off, so that whatever goes missing was taken by a correction."""
    index: Any = {"dims": len(setup.embeddings.embed_query("")), "embed": setup.embeddings}
    store = InMemoryStore(index={**index, "fields": ["content"]})  # type: ignore[arg-type]
    said_at = (utc_now() - timedelta(days=30)).isoformat()
    for number, text in enumerate(memories):
        store.put(("memories", SCOPE), str(number), {"content": text, "created_at": said_at})
    with MemoryGuard(store, ledger="sqlite://", judge=setup.judge, screening=False) as guard:
        middleware = [guard.middleware(repair_timeout=None)]
        agent = create_agent(model, middleware=middleware, checkpointer=InMemorySaver())
        yield App(guard, agent)
        if any(one.status == "pending" for one in guard.list_corrections(scope=SCOPE)):
            raise ModelError("The judge failed to read a message.")
