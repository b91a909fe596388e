"""Erases each fact beside messages and memories that share its words and do not state it."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.memory import InMemoryStore

from eval.forgetting.histories import OWN, USER, Script
from meclear_guard import MemoryGuard, Source
from meclear_guard.judges import JudgeChoice

# Model-written: the fact, the user's words for it, and then its bystanders.
_CASES = """
User is learning Python | I started learning Python. | Write a Python script that parses my file. \
| Run `python manage.py migrate`, open https://docs.python.org/3/ | User keeps a ball python
User works at Apple | I joined Apple in May. | Give me an apple pie recipe: 6 apples, flour. \
| How does my Apple Watch work | User's brother works at Apple
User's budget is 5000 euros | I can spend 5000 euros. | The server listens on port 5000. \
| The state budget grew by 5000 euros a head. | User ran 5000 metres
User likes coffee | Coffee is my thing. | I like the blue one, and coffee stains do not matter. \
| I like coffee tables. | User sells coffee machines
User lives in Paris | I moved to Paris. | Paris Hilton has a new show. \
| I will fly to Paris, Texas. | User's sister lives in Paris
User is vegan | I went vegan. | Find a vegan restaurant for my guests. \
| Is this leather vegan? | User's daughter is vegan
User has a dog called Max | We named the dog Max. | Set max tokens to 100. \
| Max Verstappen won again. | User's colleague is called Max
User takes lithium | My doctor put me on lithium. | Lithium batteries take an hour to charge. \
| You should recycle lithium cells. | User invests in lithium mines
User drives a Jaguar | I bought a Jaguar. | The jaguar drives its prey into water. \
| Draw me a jaguar. | User saw a jaguar in Belize
User was born in 1984 | I came into the world in 1984. | Summarise 1984 for my class. \
| The Macintosh was born in 1984. | User has read 1984 twice
User has diabetes | I was diagnosed with diabetes. | Write an essay on diabetes in cats. \
| I do not know whether my cat has diabetes. | User researches diabetes
User plays the piano | I took up the piano. | Play some piano music. \
| My neighbour plays the piano at night. | User wants to sell a piano
"""


def run(folder: Path, judge: JudgeChoice, most: int | None = None) -> Counter[str]:
    """Each bystander is said by the user, said by the agent in view of the fact, and stored."""
    counts = Counter[str]()
    for number, line in enumerate(_CASES.strip().splitlines()[:most]):
        ledger = f"sqlite:///{folder / f'bystanders{number}.db'}"
        store = InMemoryStore()
        with (
            MemoryGuard(store, ledger=ledger, judge=judge, screening=False) as guard,
            closing(sqlite3.connect(":memory:", check_same_thread=False)) as threads,
        ):
            counts.update(_erase(guard, store, SqliteSaver(threads), *line.split(" | ")))
    return counts


def _erase(
    guard: MemoryGuard, store: InMemoryStore, saver: SqliteSaver, fact: str, said: str, *others: str
) -> Counter[str]:
    model, wrapped = Script(lines=[]), guard.wrap_checkpointer(saver)
    agent: Any = create_agent(
        model, middleware=[guard.middleware(policy="off")], checkpointer=wrapped
    )
    id = guard.remember(fact, scope=USER, sources=[Source(said)]).id
    turns = [
        (said, "Noted."),
        *((one, "Done.") for one in others),
        *(("Go on.", one) for one in others),
    ]
    configs = [{"configurable": {"thread_id": str(n), **OWN}} for n in range(len(turns))]
    for (message, reply), config in zip(turns, configs, strict=True):
        model.lines.append(reply)
        agent.invoke({"messages": [message]}, config)
    for number, text in enumerate(others):
        store.put(("memories", USER), str(number), {"content": text})

    receipt = guard.erase([id], scope=USER)

    after = [tuple(m.text for m in agent.get_state(one).values["messages"]) for one in configs]
    left = {memory.text for memory in guard.recall("all", scope=USER, k=100)}
    changed = sum(old != new for old, new in zip(turns[1:], after[1:], strict=True))
    return Counter(
        facts=1,
        own=after[0] != turns[0],
        complete=receipt.complete,
        bystanders=3 * len(others),
        changed=changed + len(set(others) - left),
    )
