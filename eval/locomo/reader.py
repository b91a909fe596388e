"""Answers questions through the reference agent."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from eval.locomo.models.clients import drawing
from graphs import SYSTEM_PROMPT
from graphs.agent import build
from meclear_guard import BackendError, MemoryGuard, MemoryRecord
from meclear_guard.answers import block

_ALL = 1000


@dataclass(frozen=True)
class Said:
    text: str
    memories: tuple[MemoryRecord, ...]


class Agent:
    """The reference agent, which recalls for itself."""

    def __init__(self, guard: MemoryGuard, model: BaseChatModel, k: int) -> None:
        self.guard = guard
        self._graph = build(guard, model, k=k)

    def reply(self, question: str, scope: str, draw: str) -> AIMessage:
        with drawing(draw):
            state = self._graph.invoke(
                {"messages": [{"role": "user", "content": question}]},
                # In a thread of its own, a question is never read as a reply to the last answer.
                {"configurable": {"user_id": scope, "thread_id": question}},
            )
        message: AIMessage = state["messages"][-1]
        return message

    def ask(self, question: str, scope: str, draw: str) -> Said:
        message = self.reply(question, scope, draw)
        record = self.guard.get_answer(message.id or "", scope=scope)
        return Said(str(message.text), record.memories)


class FrozenReader:
    """Answers from exactly the memories that it is given."""

    def __init__(self, model: BaseChatModel, *, varies: bool) -> None:
        self._model = model
        self._backend = _Frozen()
        self._scopes = itertools.count()
        self._varies = varies
        self._answers: dict[Any, str] = {}
        self._agent = Agent(unscreened(self._backend), model, _ALL)

    def answer(self, question: str, memories: Sequence[MemoryRecord], draw: str) -> str:
        """A turn of the reference agent, whose recall finds these memories."""
        key = question, tuple((m.text, m.created_at) for m in memories), self._varies and draw
        if key not in self._answers:
            scope = f"frozen-{next(self._scopes)}"
            self._backend.contexts[scope] = memories
            self._answers[key] = str(self._agent.reply(question, scope, draw).text)
        return self._answers[key]

    def replay(self, question: str, memories: Sequence[MemoryRecord], draw: str) -> AIMessage:
        """The same request with no graph around it, as the guard replays an answer."""
        with drawing(draw):
            return self._model.invoke(request(question, memories))

    def close(self) -> None:
        self._agent.guard.close()


def request(question: str, memories: Sequence[MemoryRecord]) -> list[BaseMessage]:
    """What the reference agent sends to its model when it has recalled these memories."""
    messages = [SystemMessage(SYSTEM_PROMPT), HumanMessage(question)]
    return block.attach(messages, [block.line(memory) for memory in memories])


def unscreened(memory: Any) -> MemoryGuard:
    """A guard that only recalls and records. A failed recall is an error, never an empty one."""
    return MemoryGuard(memory, ledger="sqlite://", judge="words", screening=False, on_error="raise")


class _Frozen:
    """A backend whose search gives a scope's whole context, in order."""

    def __init__(self) -> None:
        self.contexts: dict[str, Sequence[MemoryRecord]] = {}

    def search(self, query: str, *, scope: str, limit: int) -> Sequence[MemoryRecord]:
        return self.contexts[scope][:limit]

    def scan(self, *, scope: str) -> Sequence[MemoryRecord]:
        return self.contexts[scope]

    def get(self, id: str, *, scope: str) -> MemoryRecord | None:
        return next((memory for memory in self.contexts[scope] if memory.id == id), None)

    def add(self, *_: object, **__: object) -> NoReturn:
        raise BackendError("A frozen context cannot be changed.")

    delete = add
