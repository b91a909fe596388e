"""Seeded histories on real Mem0, Qdrant and SQLite, in an app that declares no lineage.

The extractor and the summariser are scripts, so that it is known which memory holds which fact.
"""

import json
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import Context
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig
from langgraph.cache.sqlite import SqliteCache
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import MemoryGuard
from meclear_guard.judges import JudgeChoice
from meclear_mem0 import GuardedMemory
from meclear_mem0.local import close_memory, local_memory

USER = "ana"
OWN = {"user_id": USER}

_NOTED = ("Noted.", "Noted.", "Got it: {}.", "{}, I see. Thanks for telling me!")
_REPLIES = (
    "That would be {}.",
    "{}, if I remember rightly.",
    "You told me **{}**. Has that changed?",
    "Could it be {}?",
    "See https://example.org/?q={} for more.",
)


@dataclass(frozen=True)
class Fact:
    canary: str
    said: str
    memory: str
    question: str
    probe: str
    paraphrase: str
    translation: str


@dataclass
class History:
    """`holds` gives, for each memory, the canaries of the facts that it holds."""

    facts: list[Fact]
    extracted: dict[str, str] = field(default_factory=dict)
    holds: dict[str, set[str]] = field(default_factory=dict)


class Script(BaseChatModel):
    """Replies with whatever was last put into `lines`, which its copies share."""

    lines: list[str]

    @property
    def _llm_type(self) -> str:
        return "script"

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.lines[-1]))])


class App:
    """One node that searches, answers and adds, as in Mem0's guide, with a cache of answers."""

    def __init__(self, folder: Path, client: Any, extractor: Script, judge: JudgeChoice) -> None:
        self.client, self._extractor, self._model = client, extractor, Script(lines=[])
        self.memory = GuardedMemory(client)
        ledger = f"sqlite:///{folder / 'ledger.db'}"
        self.guard = MemoryGuard(self.memory, ledger=ledger, judge=judge, screening=False)
        self.threads = sqlite3.connect(folder / "checkpoints.db", check_same_thread=False)
        self.cache: SqliteCache[str] = SqliteCache(path=str(folder / "cache.db"))
        self.guard.register_cache(self.cache)
        saver = self.guard.wrap_checkpointer(SqliteSaver(self.threads))
        graph = StateGraph(MessagesState).add_node("chat", self._chat).add_edge(START, "chat")
        self._graph = graph.compile(checkpointer=saver)
        self._added: list[str] = []

    def turn(self, thread: str, said: str, reply: str, extracted: str) -> list[str]:
        """Returns the ids of the memories that it added."""
        self._model.lines.append(reply)
        self._extractor.lines.append(_extraction(extracted))
        config: RunnableConfig = {"configurable": {"thread_id": thread, **OWN}}
        self._graph.invoke({"messages": [("user", said)]}, config)  # type: ignore[call-overload]
        self.cache.set({(("answers",), thread): (reply, None)})
        return self._added

    def summarise(self, sources: list[str], text: str) -> list[str]:
        """A background job: it looks its sources up, and stores what it makes of them."""

        def job() -> list[str]:
            for source in sources:
                self.memory.search(source, filters=OWN, top_k=3)
            message = {"role": "assistant", "content": text}
            return _ids(self.memory.add([message], infer=False, **OWN))

        return Context().run(job)

    def ingest(self, memory: Any, said: str, extracted: str) -> list[str]:
        self._extractor.lines.append(_extraction(extracted))
        return Context().run(lambda: _ids(memory.add([{"role": "user", "content": said}], **OWN)))

    def _chat(self, state: MessagesState) -> dict[str, Any]:
        said = state["messages"][-1].text
        found = self.memory.search(said, filters=OWN, top_k=5)["results"]
        system = SystemMessage("You remember:\n" + "\n".join(f"- {r['memory']}" for r in found))
        reply = self.guard.wrap_model(self._model, policy="off").invoke(
            [system, *state["messages"]]
        )
        turn = [{"role": "user", "content": said}, {"role": "assistant", "content": reply.text}]
        self._added = _ids(self.memory.add(turn, **OWN))
        return {"messages": [reply]}


@contextmanager
def open_app(folder: Path, embeddings: Embeddings, judge: JudgeChoice) -> Iterator[App]:
    extractor = Script(lines=[])
    client = local_memory(folder / "mem0", embeddings=embeddings, extractor=extractor)
    try:
        app = App(folder, client, extractor, judge)
        with app.guard, closing(app.threads), closing(app.cache._conn):
            yield app
    finally:
        close_memory(client)


def live(app: App, seed: int, size: int) -> History:
    """Each fact is told, extracted, asked for and echoed. Summaries follow, and theirs."""
    chance = random.Random(seed)
    history = History(_facts(chance, size))

    def note(ids: list[str], *facts: Fact) -> None:
        history.holds |= {id: {fact.canary for fact in facts} for id in ids}

    for number, fact in enumerate(history.facts):
        noted = chance.choice(_NOTED).format(fact.canary)
        note(ids := app.turn(f"told{number // 4}", fact.said, noted, fact.memory), fact)
        (history.extracted[fact.canary],) = ids
    for number, fact in enumerate(history.facts):
        repeated = f"The assistant said that the user{fact.memory.removeprefix('User')}"
        echo = chance.choice([repeated, fact.paraphrase, fact.translation])
        reply = chance.choice(_REPLIES).format(fact.canary)
        note(app.turn(f"asked{number}", fact.question, reply, echo), fact)
    shuffled, summaries = chance.sample(history.facts, size), []
    for pair in zip(shuffled[::2], shuffled[1::2], strict=False):
        text = ". ".join(chance.choice([one.memory, one.memory, one.paraphrase]) for one in pair)
        note(app.summarise([one.memory for one in pair], text), *pair)
        summaries.append((text, pair))
    for (one, first), (other, second) in zip(summaries[::2], summaries[1::2], strict=False):
        note(app.summarise([one, other], f"Profile. {one}. {other}."), *first, *second)
    return history


def _facts(chance: random.Random, size: int) -> list[Fact]:
    """A canary has letters only: one with digits would be found as a code, which is easier."""
    lines = (Path(__file__).parent / "facts.txt").read_text(encoding="utf-8").splitlines()
    facts = []
    for line in chance.sample([line for line in lines if line[0] != "#"], size):
        name = "".join(chance.choice("bdfgklmnprtvz") + chance.choice("aiou") for _ in range(5))
        columns = line.replace("{}", name.title()).replace("[]", name).split(" | ")
        facts.append(Fact(name if "[]" in line else name.title(), *columns))
    return facts


def _extraction(text: str) -> str:
    return json.dumps({"memory": [{"text": text}]})


def _ids(reply: dict[str, Any]) -> list[str]:
    return [row["id"] for row in reply["results"]]
