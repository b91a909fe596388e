"""How much else an erasure takes, in LoCoMo's conversations, whose facts share many words.

The memories are its observations, each with the turn that it cites. Each erasure has a fresh copy.
"""

import json
import random
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard, MemoryRecord, Source

_SCOPE = "user"


def run(folder: Path, path: Path, each: int) -> dict[str, Counter[str]]:
    """By whether the guard saw the memories being written, the counts over `each` of each."""
    totals = {"recorded": Counter[str](), "unknown": Counter[str]()}
    for number, sample in enumerate(json.loads(path.read_text(encoding="utf-8"))):
        sessions = (one for one in sample["conversation"].values() if isinstance(one, list))
        turns = {turn["dia_id"]: turn["text"] for session in sessions for turn in session}
        lists = (one for session in sample["observation"].values() for one in session.values())
        found = [(text, turn) for one in lists for text, turn in one if str(turn) in turns]
        cited = {MemoryRecord(f"m{i}", text): turn for i, (text, turn) in enumerate(found)}
        for origin, counts in totals.items():
            original = folder / f"width{number}-{origin}.db"
            with _guard(original, cited) as guard:
                for memory, turn in cited.items() if origin == "recorded" else ():
                    guard.note_write([memory], scope=_SCOPE, sources=[Source(turns[turn], id=turn)])
                guard.list_receipts(scope=_SCOPE)
            for memory in random.Random(number).sample(list(cited), each):
                shutil.copy(original, copy := folder / f"width{number}-{origin}-{memory.id}.db")
                with _guard(copy, cited) as guard:
                    counts.update(_erase(guard, memory.id, cited[memory], turns, len(cited)))
    return totals


def _guard(ledger: Path, memories: dict[MemoryRecord, str]) -> MemoryGuard:
    store = InMemoryStore()
    for memory in memories:
        store.put(("memories", _SCOPE), memory.id, {"content": memory.text})
    return MemoryGuard(store, ledger=f"sqlite:///{ledger}", screening=False)


def _erase(guard: MemoryGuard, id: str, own: str, turns: dict[str, str], size: int) -> Counter[str]:
    builder = StateGraph(MessagesState).add_node("idle", lambda state: None).add_edge(START, "idle")
    graph: Any = builder.compile(checkpointer=guard.wrap_checkpointer(InMemorySaver()))
    config = {"configurable": {"thread_id": "t", "user_id": _SCOPE}}
    graph.invoke({"messages": [HumanMessage(text, id=id) for id, text in turns.items()]}, config)
    receipt = guard.erase([id], scope=_SCOPE)
    changed = {m.id for m in graph.get_state(config).values["messages"] if m.text != turns[m.id]}
    return Counter(
        erasures=1,
        complete=receipt.complete,
        own=own in changed,
        messages=len(turns) - 1,
        changed=len(changed - {own}),
        memories=size - 1,
        kept=len(guard.recall("all", scope=_SCOPE, k=size)),
    )
