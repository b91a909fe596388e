"""Hung stores, cancelled turns, and many corrections at once."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import GuardWarning, MemoryGuard
from meclear_guard.steps import run
from tests.fakes import (
    CORRECTION,
    QUESTION,
    FakeModel,
    config,
    name_a_city,
    say,
    search_first,
    seed,
)


@pytest.fixture
def hang(store, monkeypatch):
    """From its call on, the store answers nothing until the test is over."""
    over = threading.Event()

    def batch(*_):
        over.wait()

    def abatch(*_):
        raise NotImplementedError  # as a store that is only sync does

    def hang():
        monkeypatch.setattr(type(store), "batch", batch)
        monkeypatch.setattr(type(store), "abatch", abatch)

    yield hang
    over.set()


@pytest.mark.filterwarnings("ignore::meclear_guard.GuardWarning")
@pytest.mark.parametrize("how", [{"correction": CORRECTION}, {"reference": "Oslo"}])
def test_the_timeout_ends_a_repair_whose_store_hangs(guard, ids, agent, hang, how):
    answer = say(agent, QUESTION)
    hang()
    assert not guard.repair(answer.id, scope="ana", timeout=0.5, **how).verified


def test_every_turn_gives_up_on_a_hung_store(guard, ids, agent, hang, monkeypatch):
    async def many():
        turns = (agent.ainvoke({"messages": QUESTION}, config(str(n))) for n in range(40))
        return {state["messages"][-1].text for state in await asyncio.gather(*turns)}

    monkeypatch.setattr("meclear_guard.agent.turn.STORE_SECONDS", 0.1)
    hang()
    with pytest.warns(GuardWarning, match="TimeoutError"):
        assert {say(agent, QUESTION).text, *asyncio.run(many())} == {"I don't know."}


def test_a_slow_model_uses_up_none_of_the_stores_time(guard, store, monkeypatch):
    storage = guard._core.within(30, own=True).storage
    batch, clock = type(store).batch, time.monotonic

    def slow(*args):
        time.sleep(0.05)
        return batch(*args)

    store.put(("memories", "ana"), "city", {"content": "Ana lives in Oslo."})
    monkeypatch.setattr(type(store), "batch", slow)
    monkeypatch.setattr("meclear_guard.backends.protocol._LEAST_WAIT", 0.0)
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 150)
    assert [one.text for one in run(storage.search("Oslo", "ana", 1))] == ["Ana lives in Oslo."]


@pytest.mark.parametrize("own_task", [True, False])
def test_an_erasure_completes_right_after_a_cancelled_turn(guard, ids, own_task):
    async def cancel_and_erase():
        @tool
        async def search(query: str) -> str:
            """Never returns."""
            running.cancel()
            await asyncio.Event().wait()

        saver = guard.wrap_checkpointer(InMemorySaver())
        model = FakeModel(respond=search_first("search"))
        agent = create_agent(model, [search], middleware=[guard.middleware()], checkpointer=saver)
        turn = agent.ainvoke({"messages": "I live in Paris."}, config())
        running = asyncio.create_task(turn) if own_task else asyncio.current_task()
        with pytest.raises(asyncio.CancelledError):
            await (running if own_task else turn)
        running.uncancel()
        receipt = await guard.aerase([ids["false"]], scope="ana", wait=0)
        model.respond = name_a_city
        return receipt, await agent.ainvoke({"messages": QUESTION}, config())

    receipt, state = asyncio.run(cancel_and_erase())
    assert receipt.complete
    assert state["messages"][-1].text == "You live in Oslo."


def test_an_erasure_completes_right_after_an_abandoned_stream(guard, ids, model):
    saver = guard.wrap_checkpointer(InMemorySaver())
    agent = create_agent(model, middleware=[guard.middleware()], checkpointer=saver)
    say(agent, QUESTION)
    stream = agent.stream({"messages": QUESTION}, config(), stream_mode="values")
    next(stream)
    stream.close()

    assert guard.erase([ids["false"]], scope="ana", wait=0).complete


@pytest.mark.filterwarnings("ignore::meclear_guard.GuardWarning")
@pytest.mark.parametrize("said", [[CORRECTION], ["That's wrong."], [CORRECTION, "That's wrong."]])
def test_the_hourly_limit_holds_across_threads_and_guards(store, any_ledger, said):
    options = {"ledger": any_ledger, "judge": "words", "screening": False}
    with MemoryGuard(store, **options) as one, MemoryGuard(store, **options) as other:
        seed(one)
        limited = (g.middleware(repairs_per_hour=2, policy="propose") for g in (one, other))
        agents = [
            create_agent(FakeModel(), middleware=[m], checkpointer=InMemorySaver()) for m in limited
        ]
        together = threading.Barrier(8)

        def complain(n):
            say(agents[n % 2], QUESTION, str(n))
            together.wait(60)
            say(agents[n % 2], said[n % len(said)], str(n))

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(complain, range(8)))
        assert one.list_repairs(scope="ana").total == 2
