"""Writes a small ledger with a row of every kind, as the fixture of the present revision."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import MemoryGuard
from meclear_guard.ledger.upgrade import REVISIONS
from tests.fakes import CORRECTION, QUESTION, FakeModel, say, search_first, seed, word_store

FOLDER = Path(__file__).parent


def weather(query: str) -> str:
    """Look up the weather."""
    return "Light rain"


def fill(guard, model):
    """Returns the ids by which a later version can find each thing again."""
    saver = guard.wrap_checkpointer(InMemorySaver())
    agent = create_agent(model, [weather], middleware=[guard.middleware()], checkpointer=saver)
    ids = seed(guard)
    ids["child"] = guard.remember("Takes the Métro", scope="ana", derived_from=[ids["false"]]).id
    ids["answer"], ids["other answer"] = (say(agent, QUESTION, t).id for t in ("t1", "t2"))
    ids["repair"] = guard.repair(ids["answer"], scope="ana", correction=CORRECTION).id
    ids["proposal"] = guard.propose(ids["other answer"], scope="ana", reference="Oslo").id

    ids["suppressed"] = seed(guard, "bo")["false"]
    guard.queue_repair(say(agent, QUESTION, "t3", "bo").id, scope="bo")

    ids["stale"] = guard.remember("Lives in Paris.", scope="cy", created_at="2024-03-01").id
    guard.remember("Moved to Oslo.", scope="cy", created_at="2025-09-01")
    guard.remember("Has asthma.", scope="cy", purposes=["care"])
    secret = guard.remember("The door code is XK-4471.", scope="cy")
    ids["receipt"] = guard.erase([secret.id], scope="cy").id

    guard.remember("User lives in Paris.\nUser is allergic to shellfish.", scope="di")
    ids["correction"] = guard.correct("I moved to Oslo.", scope="di").id
    return ids


def write(stem):
    store, model = word_store(), FakeModel(respond=search_first("weather"))
    lasting = {"keep_answers": None, "suppress_for": timedelta(days=36500)}
    with TemporaryDirectory() as folder:
        path = f"{folder}/ledger.db"
        with MemoryGuard(
            store, ledger=f"sqlite:///{path}", model=model, judge="words", **lasting
        ) as guard:
            ids = fill(guard, model)
        with closing(sqlite3.connect(path)) as db:
            dump = "\n".join(db.iterdump()).replace(folder, "")
    items = [[item.namespace, item.key, item.value] for item in store.search((), limit=100)]
    stem.with_suffix(".sql").write_text(dump + "\n", "utf-8")
    stem.with_suffix(".json").write_text(json.dumps({"ids": ids, "store": items}, indent=1) + "\n")


if __name__ == "__main__":
    target = FOLDER / f"ledger-{REVISIONS[-1]}"
    if target.with_suffix(".sql").exists():
        raise SystemExit(f"{target.name}.sql exists. The ledger of a release is never rewritten.")
    write(target)
