"""The whole loop with the ledger, the store and the checkpointer in one PostgreSQL database."""

from langchain.agents import create_agent

from meclear_guard import MemoryGuard
from tests.fakes import CORRECTION, QUESTION, config, recalled, say, seed

OPTIONS = {"judge": "words", "screening": False}


def test_another_guard_repairs_and_undoes(postgres, postgres_store, postgres_saver, model):
    with (
        MemoryGuard(postgres_store, ledger=postgres, **OPTIONS) as guard,
        MemoryGuard(postgres_store, ledger=postgres, model=model, **OPTIONS) as other,
    ):
        ids = seed(guard)
        agent = create_agent(model, middleware=[guard.middleware()], checkpointer=postgres_saver)
        wrong = say(agent, QUESTION)
        assert "Paris" in wrong.text

        repair = other.repair(wrong.id, scope="ana", correction=CORRECTION)
        assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)
        assert "Oslo" in say(agent, QUESTION).text

        other.undo(repair.id, scope="ana")
        assert ids["false"] in recalled(guard)


async def test_an_async_turn_repairs(postgres, async_postgres_store, async_postgres_saver, model):
    with MemoryGuard(async_postgres_store, ledger=postgres, **OPTIONS) as guard:
        await guard.aremember("User lives in Paris", scope="ana")
        home = await guard.aremember("User's home is a flat in Oslo", scope="ana")
        middleware = [guard.middleware()]
        agent = create_agent(model, middleware=middleware, checkpointer=async_postgres_saver)

        for said, city in [(QUESTION, "Paris"), (CORRECTION, "Oslo")]:
            state = await agent.ainvoke({"messages": [said]}, config())
            assert city in state["messages"][-1].text
        assert [m.id for m in await guard.arecall(QUESTION, scope="ana")][1:] == [home.id]


def test_shadow_and_its_activity(postgres, store, model):
    with MemoryGuard(store, ledger=postgres, model=model, judge="words", screening=False) as guard:
        seed(guard)
        agent = create_agent(model, middleware=[guard.middleware(policy="shadow")])
        for message in (QUESTION, CORRECTION):
            assert say(agent, message).text == "You live in Paris."
            guard.close()
        total = guard.activity(scopes=["ana"]).total
    assert (total.corrections, total.would_cut, total.cuts, total.turns) == (1, 1, 0, 2)
