"""Memora's chats, with each of their deletions carried out.

A memory is a template filled from a session's labels, written inside a turn that holds the
session's messages. Each day ends with a summary of its memories, whose sources nobody declares.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextvars import Context
from itertools import groupby
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

from eval.data import read_rows
from meclear_guard import ErasedError, MemoryGuard, Source

METHODS = ("the row alone", "erase")
Session = dict[str, Any]


def run(folder: Path, path: Path, personas: int | None = None) -> dict[str, Counter[str]]:
    weeks: dict[str, list[Session]] = defaultdict(list)
    for session in read_rows(path):
        if _item(session):
            weeks[session["persona"]].append(session)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for method in METHODS:
        for number, sessions in enumerate(list(weeks.values())[:personas]):
            ledger = f"sqlite:///{folder}/memora{number}-{METHODS.index(method)}.db"
            store = InMemoryStore()
            with MemoryGuard(store, ledger=ledger, screening=False) as guard:
                totals[method].update(_Week(guard, store, method == "erase").play(sessions))
    return totals


class _Week:
    def __init__(self, guard: MemoryGuard, store: InMemoryStore, erases: bool) -> None:
        self.guard, self.store, self.erases = guard, store, erases
        self.saver = InMemorySaver()
        graph = StateGraph(MessagesState).add_node("save", self._save).add_edge(START, "save")
        self.graph = graph.compile(checkpointer=guard.wrap_checkpointer(self.saver))
        self.counts: Counter[str] = Counter()
        self.live: dict[str, list[tuple[str, Session]]] = defaultdict(list)
        self.text: str | None = None
        self.saved: str | None = None

    def play(self, sessions: Sequence[Session]) -> Counter[str]:
        removed = set()
        for _, day in groupby(sessions, key=lambda session: session["date"]):
            for session in day:
                item, memory = _item(session) or ("", "")
                adds = session["operation"] == "add"
                self._chat(session, memory if adds else None)
                if adds and item in removed:
                    self.counts.update(restated=1, believed=bool(self.saved))
                elif adds:
                    self.counts.update(unrelated=1, kept=bool(self.saved))
                if adds and self.saved:
                    self.live[item].append((self.saved, session))
                elif not adds and self.live.get(item):
                    self._remove(item, memory)
                    removed.add(item)
            Context().run(self._summarise, session["date"])
        return self.counts

    def _remove(self, item: str, memory: str) -> None:
        rows, counts = self.live.pop(item), self.counts
        before = self._threads()
        if self.erases:
            self.guard.erase([id for id, _ in rows], scope="user")
        for id, _ in rows:
            self.store.delete(("memories", "user"), id)
        in_use = {one.id: one.text for one in self.guard.recall("all", scope="user", k=10_000)}
        after, name = self._threads(), re.compile(rf"\b{re.escape(item)}\b", re.IGNORECASE)
        lost = [id for held in self.live.values() for id, _ in held if id not in in_use]
        counts["kept"] -= len(lost)
        self.live = defaultdict(
            list, {k: [r for r in v if r[0] not in lost] for k, v in self.live.items()}
        )
        counts.update(deletions=1, memories=any(memory in text for text in in_use.values()))
        own = {f"s{session['session_id']}" for _, session in rows}
        counts["threads"] += any(name.search(text) for (t, _), text in after.items() if t in own)
        others = [
            place for place, text in before.items() if place[0] not in own and not name.search(text)
        ]
        counts.update(messages=len(others), untouched=sum(before[p] == after[p] for p in others))
        for _, session in rows[:1]:
            again = [Source(str(m.text), m.type, m.id) for m in _messages(session)]
            if returned := self._remember(memory, sources=again):
                counts["resurrected"] += 1
                self.store.delete(("memories", "user"), returned)

    def _chat(self, session: Session, text: str | None) -> None:
        self.text, self.saved = text, None
        config: RunnableConfig = {
            "configurable": {"thread_id": f"s{session['session_id']}", "user_id": "user"}
        }
        self.sources = [Source(str(m.text), m.type, m.id) for m in _messages(session)]
        self.graph.invoke({"messages": _messages(session)}, config, durability="exit")  # type: ignore[call-overload]

    def _save(self, state: MessagesState) -> None:
        if self.text:
            self.saved = self._remember(self.text, sources=self.sources)

    def _summarise(self, date: str) -> None:
        today = {id for rows in self.live.values() for id, s in rows if s["date"] == date}
        read = [m.text for m in self.guard.recall("all", scope="user", k=10_000) if m.id in today]
        if read:
            self._remember(". ".join(read), role="assistant")

    def _remember(self, text: str, **options: Any) -> str | None:
        """The memory's id, if it is in use."""
        try:
            memory = self.guard.remember(text, scope="user", **options)
        except ErasedError:
            return None
        return memory.id if Context().run(self.guard.filter, [memory], scope="user") else None

    def _threads(self) -> dict[tuple[str, str], str]:
        return {
            (one.config["configurable"]["thread_id"], message.id): message.text
            for one in self.saver.list(None)
            for message in one.checkpoint["channel_values"].get("messages", ())
        }


def _item(session: Session) -> tuple[str, str] | None:
    """The thing that the session adds or deletes, and its memory. Documents are left out."""
    details = session["operation_details"]
    item = details.get("item")
    if session["operation"] not in ("add", "delete"):
        return None
    if session["session_type"] == "preference":
        return str(item), f"User {details['preference']}s {item}"
    if details.get("category") == "todo_list":
        return item["description"], f"User has to {item['description'].lower()}"
    if details.get("category") == "calendar_event":
        return item["event_name"], f"User has a {item['event_name'].lower()} coming up"
    return None


def _messages(session: Session) -> list[BaseMessage]:
    return [
        (HumanMessage if turn["speaker"] == "user_agent" else AIMessage)(
            turn["message"], id=f"s{session['session_id']}-{turn['turn']}"
        )
        for turn in session["conversation"]
    ]
