import asyncio
import operator
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph import channels
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from meclear_guard import MemoryGuard
from tests.fakes import QUESTION, config, name_a_city, say, search_first


class State(TypedDict):
    notes: Annotated[list[str], operator.add]
    last: str


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def saver(request, tmp_path):
    if request.param == "sqlite":
        with SqliteSaver.from_conn_string(str(tmp_path / "threads.db")) as saver:
            yield saver
    else:
        yield (
            InMemorySaver()
            if request.param == "memory"
            else request.getfixturevalue("postgres_saver")
        )


@pytest.fixture
async def async_sqlite_saver(tmp_path):
    async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "threads.db")) as saver:
        yield saver


@pytest.fixture(params=["async_sqlite_saver", "async_postgres_saver"])
def async_saver(request):
    return request.getfixturevalue(request.param)


def everything(saver):
    return repr(list(saver.list(None)))


def guarded(guard, model, saver, tools=()):
    wrapped = guard.wrap_checkpointer(saver)
    return create_agent(model, tools, middleware=[guard.middleware()], checkpointer=wrapped)


def test_subgraphs_writes_and_a_pending_interrupt_are_rewritten_and_go_on(guard, ids, saver):
    def read(state):
        return {"notes": ["User lives in Paris"], "last": "User lives in Paris"}

    def ask(state):
        return {"notes": [interrupt("You live in Paris. Go on?")]}

    inner = StateGraph(State).add_sequence([read, ask]).add_edge(START, "read").compile()
    outer = StateGraph(State).add_node("inner", inner).add_edge(START, "inner")
    graph = outer.compile(checkpointer=guard.wrap_checkpointer(saver))
    graph.invoke({"notes": ["I like tea"]}, config())
    shape = [(one.config, one.parent_config, len(one.pending_writes)) for one in saver.list(None)]

    assert guard.erase([ids["false"]], scope="ana").complete

    assert "Paris" not in everything(saver)
    after = [(one.config, one.parent_config, len(one.pending_writes)) for one in saver.list(None)]
    assert sorted(map(repr, after)) == sorted(map(repr, shape))
    assert [one.value for one in graph.get_state(config()).interrupts] == ["[erased]. Go on?"]
    assert graph.invoke(Command(resume="yes"), config())["notes"][-2:] == ["[erased]", "yes"]


async def test_an_async_checkpointer(guard, ids, model, async_saver):
    agent = guarded(guard, model, async_saver)
    await agent.ainvoke({"messages": [QUESTION]}, config())

    assert (await guard.aerase([ids["false"]], scope="ana")).complete

    assert "Paris" not in repr([one async for one in async_saver.alist(None)])
    state = await agent.ainvoke({"messages": [QUESTION]}, config())
    assert [m.text for m in state["messages"]][1::2] == ["[erased].", "You live in Oslo."]


async def test_an_async_app_finishes_an_open_erasure_at_its_start(guard, ids, model, async_saver):
    agent = create_agent(model, [], middleware=[guard.middleware()], checkpointer=async_saver)
    await agent.ainvoke({"messages": [QUESTION]}, config())
    receipt = await guard.aerase([ids["false"]], scope="ana")
    assert not receipt.complete

    guard.wrap_checkpointer(async_saver)

    async with asyncio.timeout(30):
        while not (await guard.aget_receipt(receipt.id, scope="ana")).complete:
            await asyncio.sleep(0.05)


@pytest.mark.parametrize(
    ("saver", "wait", "durability"),
    [("sqlite", 30, "sync"), ("postgres", 0, "sync"), ("memory", 0, "sync"), ("sqlite", 0, "exit")],
    indirect=["saver"],
)
def test_a_live_run_keeps_its_messages_and_loses_the_fact(
    guard, ids, model, saver, wait, durability
):
    agent = guarded(guard, model, saver)
    say(agent, QUESTION)
    thinking, go_on = threading.Event(), threading.Event()

    def slowly(messages):
        thinking.set()
        go_on.wait(30)
        return name_a_city(messages)

    model.respond = slowly
    with ThreadPoolExecutor() as pool:
        run = pool.submit(agent.invoke, {"messages": ["Again?"]}, config(), durability=durability)
        thinking.wait(30)
        if wait:
            threading.Timer(0.3, go_on.set).start()
        receipt = guard.erase([ids["false"]], scope="ana", wait=wait)
        go_on.set()
        run.result()

    if durability == "sync":
        assert receipt.complete == bool(wait)
    texts = [message.text for message in agent.get_state(config()).values["messages"]]
    assert texts == [QUESTION, "[erased].", "Again?", "[erased]."]
    assert "Paris" not in everything(saver)
    assert guard.get_receipt(receipt.id, scope="ana").complete
    assert guard.last_answer(scope="ana") is None


@pytest.mark.parametrize("saver", ["sqlite"], indirect=True)
def test_a_tool_can_erase_during_its_own_run(guard, ids, model, saver):
    @tool
    def forget(query: str) -> str:
        """Forgets where the user lives."""
        return guard.erase([ids["false"]], scope="ana").id

    model.respond = search_first("forget", lambda _: "Done.")

    say(guarded(guard, model, saver, [forget]), "Please forget that I live in Paris.")

    assert "Paris" not in everything(saver)
    assert guard.list_receipts(scope="ana").items[0].complete


def test_a_rewrite_that_broke_off_is_finished_before_the_thread_is_read(
    guard, ids, store, ledger, model, saver, monkeypatch
):
    say(guarded(guard, model, saver), QUESTION)
    with MemoryGuard(store, ledger=ledger) as other:
        reader = guarded(other, model, saver)
        with monkeypatch.context() as patch:
            patch.setattr(saver, "put", lambda *_: 1 / 0)
            assert not guard.erase([ids["false"]], scope="ana").complete
        assert everything(saver) == "[]"

        messages = reader.get_state(config()).values["messages"]

    assert [message.text for message in messages] == [QUESTION, "[erased]."]


@dataclass
class Profile:
    home: str


@pytest.mark.skipif(not hasattr(channels, "DeltaChannel"), reason="needs LangGraph 1.2")
def test_a_graphs_own_types_and_delta_channels_survive_in_strict_mode(guard, ids, monkeypatch):
    class Typed(TypedDict):
        profile: Profile
        notes: Annotated[list[str], channels.DeltaChannel(lambda old, new: [*old, *chain(*new)])]

    monkeypatch.setattr("langgraph._internal._serde.STRICT_MSGPACK_ENABLED", True)
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=None))
    builder = StateGraph(Typed).add_node("note", lambda _: {"notes": ["I like tea"]})
    graph = builder.add_edge(START, "note").compile(checkpointer=guard.wrap_checkpointer(saver))
    fact = "User lives in Paris"
    graph.invoke({"profile": Profile(fact), "notes": [fact]}, config())

    assert guard.erase([ids["false"]], scope="ana").complete

    expected = {"profile": Profile("[erased]"), "notes": ["[erased]", "I like tea"]}
    assert graph.get_state(config()).values == expected


def test_a_thread_that_the_app_deleted_is_not_missed(guard, ids, model):
    agent = guarded(guard, model, InMemorySaver())
    say(agent, QUESTION)
    agent.checkpointer.delete_thread("t1")

    assert guard.erase([ids["false"]], scope="ana").complete
