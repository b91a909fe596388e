"""With `policy="shadow"` the app cannot tell that the guard is there."""

import threading

import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import GuardState, MemoryGuard, MemoryRecord
from meclear_guard.ledger import lenient
from tests.fakes import CORRECTION, QUESTION, FakeModel, config, recalled, say

ANA = ("memories", "ana")
PARIS, OSLO = "User lives in Paris.", "User moved to Oslo."
IN_PARIS = "You live in Paris."


@pytest.fixture
def judge():
    return "words"


@pytest.fixture
def guard(store, ledger, model, judge):
    store.put(ANA, "paris", {"text": PARIS, "created_at": "2024-01-01"})
    with MemoryGuard(store, ledger=ledger, model=model, judge=judge) as guard:
        yield guard


def by_middleware(guard, store, model, **options):
    middleware = guard.middleware(policy="shadow", **options)
    return create_agent(model, middleware=[middleware], checkpointer=InMemorySaver())


def asking(model, texts, state):
    return {"messages": [model.invoke([SystemMessage("\n".join(texts)), *state["messages"]])]}


def by_wrappers(guard, store, model):
    store, model = (
        guard.wrap_store(store, policy="shadow"),
        guard.wrap_model(model, policy="shadow"),
    )

    def answer(state):
        found = store.search(ANA, query=state["messages"][-1].text)
        return asking(model, [item.value["text"] for item in found], state)

    graph = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer")
    return graph.compile(InMemorySaver())


def read(item):
    return MemoryRecord(item.key, item.value["text"], item.value.get("created_at"))


class State(MessagesState, GuardState):
    found: list


def by_nodes(guard, store, model):
    nodes = guard.nodes.using(policy="shadow", memories="found")
    graph = StateGraph(State).add_sequence(
        [
            ("recall", lambda _: {"found": [read(one) for one in store.search(ANA)]}),
            ("screen", nodes.screen),
            ("answer", lambda s: asking(model, [one.text for one in nodes.memories(s)], s)),
            ("record", nodes.record),
        ]
    )
    graph.add_conditional_edges(START, nodes.route, {"recall": "recall", "diagnose": "recall"})
    return graph.compile(InMemorySaver())


every_way = pytest.mark.parametrize("build", [by_middleware, by_wrappers, by_nodes])


@every_way
def test_what_screening_would_withhold_is_shown_and_noted(guard, store, model, build):
    store.put(ANA, "oslo", {"text": OSLO, "created_at": "2025-01-01"})
    agent = build(guard, store, model)
    for thread in ("t1", "t2"):
        assert say(agent, QUESTION, thread).text == IN_PARIS
        guard.close()
    assert recalled(guard) == {"oslo"}
    assert guard.activity().total.would_withhold == 1


@every_way
async def test_a_correction_is_noted_and_cuts_nothing(guard, store, model, build):
    agent = build(guard, store, model)
    say(agent, QUESTION)
    stream = agent.astream({"messages": [CORRECTION]}, config(), stream_mode="custom")
    assert [event async for event in stream] == []
    guard.close()
    (noted,) = guard.list_corrections(scope="ana")
    assert (noted.status, [cut.before for cut in noted.cuts]) == ("shadow", [PARIS])
    assert say(agent, QUESTION, "t2").text == IN_PARIS


class TestAJudgeThatHangsAndThenFails:
    @pytest.fixture
    def judge(self):
        self.answered, self.early = threading.Event(), []

        def respond(messages):
            self.early.append(not self.answered.wait(20))
            raise RuntimeError("down")

        return FakeModel(respond=respond)

    @every_way
    def test_it_holds_up_nobody(self, guard, store, model, build):
        guard.wrap_store(store, policy="shadow").put(ANA, "oslo", {"text": OSLO})
        agent = build(guard, store, model)
        assert [say(agent, text).text for text in (QUESTION, CORRECTION)] == [IN_PARIS] * 2
        self.answered.set()
        guard.close()
        assert set(self.early) == {False}

    def test_an_erasure_drops_the_messages_that_wait(self, guard, store, model):
        guard.wrap_store(store, policy="shadow").put(ANA, "oslo", {"text": OSLO})
        agent = by_middleware(guard, store, model)
        say(agent, QUESTION)
        say(agent, CORRECTION)
        guard.erase_scope("ana")
        self.answered.set()
        guard.close()
        assert "Oslo" not in everything_in(guard)


def everything_in(guard):
    with guard._core.ledger.reading() as db:
        return "".join(db.connection.dbapi_connection.iterdump())


@every_way
def test_a_broken_ledger_changes_nothing(guard, store, model, build):
    with guard._core.ledger.writing("") as db:
        for table in ("holds", "versions", "answers"):
            db.exec_driver_sql(f"DROP TABLE meclear_{table}")
    agent = build(guard, store, model)
    assert [say(agent, text).text for text in (QUESTION, CORRECTION)] == [IN_PARIS] * 2
    wrapped = guard.wrap_store(store, policy="shadow")
    wrapped.put(ANA, "tea", {"text": "User drinks tea."})
    assert wrapped.search(ANA, limit=1, offset=1) == store.search(ANA, limit=1, offset=1) != []
    wrapped.delete(ANA, "tea")
    assert wrapped.get(ANA, "tea") is None


def test_a_locked_ledger_is_not_waited_for(guard, store, model, monkeypatch):
    monkeypatch.setattr(lenient, "PATIENCE", 0.2)
    with guard._core.ledger.writing(""):
        assert say(by_middleware(guard, store, model), QUESTION).text == IN_PARIS
        assert guard.last_answer(scope="ana") is None


@every_way
def test_a_run_with_no_user_goes_on(guard, store, model, build):
    state = build(guard, store, model).invoke({"messages": [QUESTION]}, config(user=None))
    assert state["messages"][-1].text == ("I don't know." if build is by_middleware else IN_PARIS)


def test_the_model_gets_the_apps_own_request(guard, store, model):
    say(by_wrappers(guard, store, model), QUESTION)
    assert [(type(m), m.text) for m in model.requests[0]] == [
        (SystemMessage, PARIS),
        (HumanMessage, QUESTION),
    ]


@pytest.mark.parametrize("build", [by_middleware, by_wrappers])
def test_a_quarantine_by_hand_still_counts(guard, store, model, build):
    guard.quarantine(["paris"], scope="ana")
    assert say(build(guard, store, model), QUESTION).text == "I don't know."


def test_an_erased_fact_is_still_refused(guard, store):
    guard.erase(["paris"], scope="ana")
    guard.wrap_store(store, policy="shadow").put(ANA, "again", {"text": PARIS})
    assert store.search(ANA) == []


def test_a_delete_takes_nothing_else_out_of_use(guard, store):
    child = guard.remember("Takes the Métro.", scope="ana", derived_from=["paris"])
    guard.wrap_store(store, policy="shadow").delete(ANA, "paris")
    guard.close()
    assert recalled(guard) == {child.id}


async def test_a_check_runs_after_the_turn(guard, store, model):
    answered = threading.Event()

    async def check(answer):
        return not answered.wait(20)

    agent = by_middleware(guard, store, model, check=check)
    await agent.ainvoke({"messages": [QUESTION]}, config())
    answered.set()
    guard.close()
    assert [one.status for one in guard.list_repairs(scope="ana")] == ["shadow"]
