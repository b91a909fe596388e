"""Erasure reaches what corrections hold, and leaves their cuts standing."""

import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph

from meclear_guard import ErasedError, GuardWarning, MemoryGuard
from meclear_guard.ledger.tables.columns import metadata
from tests.corrections import scripted
from tests.fakes import QUESTION, config, say, served

HOME = ("memories", "ana")
MOVED = "cut Lives in Paris -> Lives in Oslo"
PROFILE = {"kind": "Profile", "content": {"city": "Paris", "age": 41}}


@pytest.fixture
def judge():
    return scripted.judge()


@pytest.fixture
def guard(store, ledger, model, judge):
    with MemoryGuard(store, ledger=ledger, model=model, judge=judge, screening=False) as guard:
        yield guard


def holding(guard, word):
    """The ledger's tables that have the word."""
    with guard._core.ledger.reading() as db:
        tables = metadata.tables.items()
        return {name for name, table in tables if word in str(db.execute(table.select()).all())}


@pytest.mark.parametrize(
    ("fact", "left"),
    [
        ("Lives in Oslo", ["Lives in Oslo"]),
        ("Lives in Oslo, not Paris", ["Lives in Oslo"]),
        ("User does not live in Paris", []),
        ("This is not true: Lives in Paris.", []),
        ("User no longer lives in Paris", []),
    ],
)
def test_the_new_fact_outlives_the_false_memory(guard, fact, left):
    id = guard.remember("Lives in Paris", scope="ana").id
    correction = guard.correct(f"cut Lives in Paris -> {fact}", scope="ana")
    receipt = guard.erase([id], scope="ana")
    assert (receipt.complete, served(guard), holding(guard, "Paris")) == (True, left, set())
    assert guard.undo(correction.id, scope="ana").status == "undone"
    assert served(guard) == []


@pytest.mark.parametrize("by", ["fact", "correction", "memory"])
@pytest.mark.parametrize("later", [None, "cut 41 -> Is 42 = 42", "back Oslo"])
def test_a_fact_goes_with_its_values(guard, store, by, later):
    store.put(HOME, "row", PROFILE)
    correction = guard.correct("cut Paris -> Lives in Oslo = Oslo", scope="ana")
    second = later and guard.correct(later, scope="ana")
    store.put(HOME, "memory", {"content": "Lives in Oslo"})
    id = {"fact": f"{correction.id}-1", "correction": correction.id}.get(by, by)
    if by != "memory":
        store.delete(HOME, "memory")

    receipt = guard.erase([id], scope="ana")

    assert (receipt.complete, holding(guard, "Oslo")) == (True, set())
    assert f"{correction.id}-1" in receipt.erased
    if second:
        guard.undo(second.id, scope="ana")
    assert not guard.wrap_store(store).get(HOME, "row").value["content"].get("city")
    guard.undo(correction.id, scope="ana")
    assert guard.wrap_store(store).get(HOME, "row").value == PROFILE


def test_a_thread_loses_a_fact_that_it_was_served(guard, store, model):
    store.put(HOME, "note", {"content": "User lives in Paris.\nUser has a cat."})
    saver = guard.wrap_checkpointer(InMemorySaver())
    agent = create_agent(model, middleware=[guard.middleware()], checkpointer=saver)
    say(agent, QUESTION)
    say(agent, "That's wrong. cut lives in Paris -> User lives in Oslo.")
    assert "Oslo" in say(agent, QUESTION, "t2").text
    (correction,) = guard.list_corrections(scope="ana")

    assert guard.erase([correction.id], scope="ana").complete

    assert "Oslo" not in str(list(saver.list(None)))
    assert holding(guard, "Oslo") == set()
    assert say(agent, QUESTION, "t3").text == "I don't know."
    assert agent.get_state(config()).values["messages"]


def test_a_tool_result_and_a_replys_metadata_lose_it(guard, store, model):
    store.put(HOME, "row", PROFILE)
    memories, llm = guard.wrap_store(store), guard.wrap_model(model)

    def chat(state):
        rows = [item.value for item in memories.search(HOME, query=QUESTION)]
        reply = llm.invoke([("system", f"You know: {rows}"), *state["messages"]])
        result = ToolMessage(json.dumps(memories.get(HOME, "row").value), tool_call_id="1")
        return {"messages": [reply, result]}

    saver = guard.wrap_checkpointer(InMemorySaver())
    graph = StateGraph(MessagesState).add_node(chat).set_entry_point("chat").compile(saver)
    say(graph, "That's wrong. cut Paris -> Lives in Oslo = Oslo")
    _, reply, result = graph.get_state(config()).values["messages"]
    (told,) = reply.response_metadata["memory_corrections"]
    assert (told["facts"], "Oslo" in result.text) == (["Lives in Oslo"], True)

    assert guard.erase([told["id"]], scope="ana").complete
    assert "Oslo" not in str(list(saver.list(None)))


def test_a_pending_message_loses_the_fact_and_still_corrects(guard, judge):
    secret = guard.remember("Takes Zolvatrix daily", scope="ana").id
    guard.remember("Lives in Paris", scope="ana")
    working, judge.respond = judge.respond, lambda messages: ""
    with pytest.warns(GuardWarning):
        guard.correct(f"I take Zolvatrix daily. {MOVED}", scope="ana")
    judge.respond = working
    assert guard.erase([secret], scope="ana").complete
    assert holding(guard, "Zolvatrix") == set()
    (pending,) = guard.list_corrections(scope="ana", status="pending")
    assert pending.message.endswith(MOVED)


def test_a_reading_that_an_erasure_overtakes_writes_nothing_back(guard, judge):
    id = guard.remember("Lives in Paris", scope="ana").id
    working = judge.respond

    def overtaken(messages):
        judge.respond = working
        guard.erase([id], scope="ana")
        return working(messages)

    judge.respond = overtaken
    assert guard.correct(MOVED, scope="ana").status == "pending"
    assert holding(guard, "Paris") == set()


def test_a_scope_goes_with_its_corrections(guard, model):
    for scope in ("ana", "bo"):
        guard.remember("Lives in Paris", scope=scope)
    saver = guard.wrap_checkpointer(InMemorySaver())
    answer = say(create_agent(model, middleware=[guard.middleware()], checkpointer=saver), QUESTION)
    mine = guard.correct(MOVED, scope="ana", answer_id=answer.id, author="Anneliese")
    guard.correct("cut Lives in Paris -> Lives in Rome", scope="bo")

    assert guard.erase_scope("ana").complete

    assert holding(guard, "Oslo") | holding(guard, "Anneliese") == set()
    assert (guard.list_corrections(scope="ana").total, served(guard)) == (0, [])
    assert served(guard, scope="bo") == ["Lives in Rome"]
    with pytest.raises(ErasedError):
        guard.undo(mine.repair_id, scope="ana")


def test_verify_looks_in_corrections(guard):
    id = guard.remember("Lives in Paris", scope="ana").id
    guard.correct(MOVED, scope="ana")
    receipt = guard.erase([id], scope="ana")
    with guard._core.ledger.writing("") as db:
        db.exec_driver_sql("UPDATE meclear_corrections SET body = replace(body, 'erased', 'Paris')")
    assert "corrections (1)" in str(guard.verify(receipt, scope="ana"))


@pytest.mark.parametrize("ending", ["erase", "undo", "restore"])
def test_what_was_forgotten_is_listed_until_it_is_settled(guard, store, ending):
    store.put(HOME, "pay", {"content": "Salary is 91500"})
    correction = guard.correct("forget Salary is 91500", scope="ana")
    assert [(one.memory.id, one.kind) for one in guard.flagged(scope="ana")] == [
        ("pay", "forgotten")
    ]
    named = {"undo": correction.id, "erase": [correction.id], "restore": ["pay"]}
    done = getattr(guard, ending)(named[ending], scope="ana")
    assert guard.flagged(scope="ana") == []
    if ending == "erase":
        assert (done.complete, holding(guard, "Salary")) == (True, set())


def test_a_forgotten_part_is_listed_as_such(guard, store):
    store.put(HOME, "note", {"content": "Salary is 91500\nHas a cat"})
    guard.correct("forget Salary is 91500", scope="ana")
    assert [one.kind for one in guard.flagged(scope="ana")] == ["partly_forgotten"]


def test_erasing_what_was_forgotten_spares_what_the_row_holds_now(guard, store):
    store.put(HOME, "row", {"content": "Salary is 91500"})
    correction = guard.correct("forget Salary is 91500", scope="ana")
    store.put(HOME, "row", {"content": "Keeps bees"})
    guard.erase([correction.id], scope="ana")
    assert store.get(HOME, "row").value == {"content": "Keeps bees"}
