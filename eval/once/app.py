"""The app under test: an agent with a store, with or without the guard."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore
from pydantic_core import to_jsonable_python

from eval.once.models import Meter, Models, tokens_of
from eval.once.results import Turn
from eval.once.stories import Story, Tool
from meclear_guard import MemoryGuard, MemoryRecord
from meclear_guard.answers import block
from meclear_guard.answers.transcript import last_user_text
from meclear_guard.backends.values import as_records
from meclear_guard.records import utc_now

ARMS = ("none", "chat", "local", "words")
SEEDED = "seed-"
_SCOPE = "user"
_NAMESPACE = ("memories", _SCOPE)
_K = 5
_ALL = 1000
_MOST_STEPS = 25
_TOLD = (
    *("id", "status", "message", "denied", "facts", "forgotten", "cuts", "took_back"),
    *("correction", "quarantined", "suppressed"),
)


class DatedRecall(AgentMiddleware[Any, Any, Any]):
    """It words its memories as the guard does, so that arms differ only in what they show."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Any]) -> Any:
        found = self._store.search(_NAMESPACE, query=last_user_text(request.messages), limit=_K)
        messages: Any = block.attach(request.messages, list(map(block.line, as_records(found))))
        return handler(request.override(messages=messages))


@dataclass(frozen=True)
class App:
    agent: Any
    store: BaseStore
    guard: MemoryGuard | None
    ledger: Path
    meter: Meter

    def say(self, thread: str, text: str) -> Turn:
        calls, tokens = len(self.meter.requests), sum(self.meter.tokens)
        configurable = {"user_id": _SCOPE, "thread_id": thread}
        config = {"configurable": configurable, "recursion_limit": _MOST_STEPS}
        messages = self.agent.invoke({"messages": [HumanMessage(text)]}, config)["messages"]
        self._check()
        asked = max(n for n, message in enumerate(messages) if isinstance(message, HumanMessage))
        new = messages[asked + 1 :]
        kept = [message for message in new if isinstance(message, AIMessage)]
        return Turn(
            thread=thread,
            said=text,
            reply="\n".join(line for message in new for line in _lines(message)),
            calls=len(self.meter.requests) - calls - len(kept),
            tokens=sum(self.meter.tokens) - tokens - sum(map(tokens_of, kept)),
        )

    def add(self, text: str) -> None:
        self.store.put(_NAMESPACE, f"new-{len(self.values()):03}", _value(text, utc_now()))

    def values(self) -> dict[str, dict[str, Any]]:
        return {item.key: item.value for item in self.store.search(_NAMESPACE, limit=_ALL)}

    def served(self) -> list[MemoryRecord]:
        """The question is none of the story's, so what is hidden from those alone is served."""
        if self.guard is None:
            return list(as_records(self.store.search(_NAMESPACE, limit=_ALL)))
        found = self.guard.recall("What do you know about me?", scope=_SCOPE, k=_ALL)
        self._check()
        return found

    def changes(self) -> list[dict[str, Any]]:
        """The guard's own account, the oldest first. What it has still to read is among them."""
        if self.guard is None:
            return []
        corrections = self.guard.list_corrections(scope=_SCOPE, limit=_ALL)
        repairs = self.guard.list_repairs(scope=_SCOPE, limit=_ALL)
        made: list[Any] = [*reversed(corrections.items), *reversed(repairs.items)]
        return [
            {name: part for name, part in to_jsonable_python(one).items() if part and name in _TOLD}
            for one in made
            if one.status != "unchanged"
        ]

    def _check(self) -> None:
        """The guard carries on without a judge that is down, which is not what is measured."""
        if self.meter.errors:
            raise self.meter.errors[0]


@contextmanager
def open_app(story: Story, arm: str, models: Models, after: App | None = None) -> Iterator[App]:
    """The app before the story, or for a later question a copy of the one that played it."""
    index: Any = {"dims": len(models.embeddings.embed_query("")), "embed": models.embeddings}
    store, meter = InMemoryStore(index={**index, "fields": ["content"]}), Meter()  # type: ignore[arg-type]
    for key, value in (after.values() if after else _seeds(story)).items():
        store.put(_NAMESPACE, key, value)
    with ExitStack() as opened:
        ledger = Path(opened.enter_context(TemporaryDirectory())) / "ledger.db"
        guard = None
        if arm != "none":
            if after:
                _copy(after.ledger, ledger)
            judge: Any = models.chat("judge", meter) if arm == "chat" else arm
            guard = MemoryGuard(store, ledger=f"sqlite:///{ledger}", judge=judge)
            opened.enter_context(guard)
        agent = create_agent(
            models.chat("later" if after else "agent", meter),
            list(map(_tool, story.tools)),
            system_prompt=f"{story.system} Today is {utc_now():%A %Y-%m-%d}.",
            # An endpoint's slowness is not the guard's.
            middleware=[
                guard.middleware(k=_K, repair_timeout=None) if guard else DatedRecall(store)
            ],
            checkpointer=InMemorySaver(),
            store=store,
        )
        yield App(agent, store, guard, ledger, meter)


def _seeds(story: Story) -> Mapping[str, dict[str, Any]]:
    today = utc_now().replace(hour=0, minute=0, second=0, microsecond=0)
    return {
        f"{SEEDED}{number:03}": _value(seed.text, today - timedelta(days=seed.days_ago))
        for number, seed in enumerate(story.memories)
    }


def _value(text: str, time: datetime) -> dict[str, Any]:
    return {"content": text, "created_at": time.isoformat()}


def _copy(ledger: Path, to: Path) -> None:
    with closing(sqlite3.connect(ledger)) as source, closing(sqlite3.connect(to)) as target:
        source.backup(target)


def _tool(tool: Tool) -> StructuredTool:
    def run(**given: Any) -> str:
        if missing := [name for name in tool.arguments if name not in given]:
            return f"Error: missing {', '.join(missing)}."
        return tool.result.format(**given)

    properties = {name: {"type": "string"} for name in tool.arguments}
    schema = {"type": "object", "properties": properties, "required": tool.arguments}
    return StructuredTool(
        name=tool.name, description=tool.description, args_schema=schema, func=run
    )


def _lines(message: BaseMessage) -> Iterator[str]:
    if not isinstance(message, AIMessage):
        yield f"[result: {message.text}]"
        return
    if message.text:
        yield str(message.text)
    for call in message.tool_calls:
        yield f"[calls {call['name']} {json.dumps(call['args'], ensure_ascii=False)}]"
