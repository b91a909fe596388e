"""Graphs that are built by hand, the reference ones included."""

from typing import TypedDict

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

from graphs import agent, by_hand
from meclear_guard import GuardState, InvalidInputError, MemoryGuard
from tests.fakes import (
    CORRECTION,
    QUESTION,
    FakeModel,
    config,
    prompt_of,
    recalled,
    say,
    seed,
    served,
)

both_graphs = pytest.mark.parametrize(
    "build", [agent.build, by_hand.build], ids=["agent", "by_hand"]
)


@both_graphs
def test_a_reference_graph_repairs_within_the_conversation(guard, ids, model, build):
    graph = build(guard, model, checkpointer=InMemorySaver())
    replies = [say(graph, message).text for message in (QUESTION, CORRECTION, QUESTION)]
    assert replies == ["You live in Paris.", "You live in Oslo.", "You live in Oslo."]
    assert recalled(guard) == set(ids.values()) - {ids["false"]}
    assert "green tea" not in repr(list(graph.checkpointer.list(None)))


@both_graphs
async def test_a_reference_graph_runs_async_and_streams_only_its_reply(guard, ids, model, build):
    graph = build(guard, model, checkpointer=InMemorySaver())
    await graph.ainvoke({"messages": [QUESTION]}, config())
    stream = graph.astream({"messages": [CORRECTION]}, config(), stream_mode="messages")
    assert "".join([chunk.text async for chunk, _ in stream]) == "You live in Oslo."


@both_graphs
def test_the_running_graphs_store_is_used(guard, ids, model, store, ledger, build):
    served = MemoryGuard("graph", ledger=ledger, model=model, judge="words", screening=False)
    graph = build(served, model).copy({"store": store})
    assert served.repair(say(graph, QUESTION).id, scope="ana", correction=CORRECTION).verified


def test_the_new_answer_can_be_corrected_in_its_turn(guard, ids, model):
    graph = by_hand.build(guard, model, checkpointer=InMemorySaver())
    say(graph, QUESTION)
    second = say(graph, CORRECTION)
    repair = guard.repair(second.id, scope="ana", reference="Rome")
    assert repair.diagnosis.blamed == {ids["true"], guard.list_repairs(scope="ana").items[1].stored}


def test_a_checkpoint_with_recalled_keys_does_not_bring_a_memory_back(guard, ids, model):
    graph = by_hand.build(guard, model, checkpointer=InMemorySaver())
    graph.invoke({"messages": [QUESTION]}, config(), interrupt_before=["answer"])
    guard.quarantine([ids["false"]], scope="ana")
    assert graph.invoke(None, config())["messages"][-1].text == "You live in Oslo."


class Ticket(GuardState, total=False):
    customer: str
    query: str
    hits: list
    reply: str


def write_reply(question, memories):
    return "Paris" if any("Paris" in memory.text for memory in memories) else "Oslo"


def ticket_graph(guard, store, *, judge=lambda state: {}, **options):
    nodes = guard.nodes.using(
        question="query",
        answer="reply",
        memories="hits",
        answerer=write_reply,
        scope=lambda state, runtime: state["customer"],
        **options,
    )

    def fetch(state):
        found = store.search(("memories", state["customer"]), query=state["query"])
        return {"hits": [item.dict() for item in found]}

    def answer(state):
        return {"reply": write_reply(state["query"], nodes.memories(state))}

    graph = StateGraph(Ticket)
    graph.add_sequence(
        [fetch, ("screen", nodes.screen), answer, ("record", nodes.record), ("judge", judge)]
    )
    graph.add_sequence([("diagnose", nodes.diagnose), ("clear", nodes.clear)])
    graph.add_node("reanswer", nodes.reanswer)
    graph.add_conditional_edges(START, nodes.route, {"recall": "fetch", "diagnose": "diagnose"})
    graph.add_conditional_edges("judge", nodes.route, {"recall": END, "diagnose": "diagnose"})
    graph.add_conditional_edges(
        "clear", nodes.route_repair, {"recall": END, "reanswer": "reanswer"}
    )
    return graph.compile(checkpointer=InMemorySaver())


def ask(graph, query):
    return graph.invoke({"customer": "bob", "query": query}, config(user=None))


def test_a_graph_with_its_own_keys_retrieval_and_answer_node(guard, store):
    ids, graph = seed(guard, "bob"), ticket_graph(guard, store)
    assert [ask(graph, q)["reply"] for q in (QUESTION, CORRECTION, QUESTION)] == [
        "Paris",
        "Oslo",
        "Oslo",
    ]
    assert ids["false"] not in recalled(guard, scope="bob")


def test_the_graphs_own_judge_can_send_an_answer_to_repair(guard, store):
    ids = seed(guard, "bob")
    graph = ticket_graph(guard, store, judge=lambda state: {"correction": "They live in Oslo."})
    state = ask(graph, QUESTION)
    assert (state["reply"], state["correction"]) == ("Oslo", None)
    assert guard.get_repair(state["repair_id"], scope="bob").quarantined == {ids["false"]}


def test_the_clear_node_can_ask_first(guard, store):
    ids, graph = seed(guard, "bob"), ticket_graph(guard, store, policy="ask")
    ask(graph, QUESTION)
    assert ask(graph, CORRECTION)["__interrupt__"][0].value["quarantine"] == [ids["false"]]
    assert graph.invoke(Command(resume="approve"), config(user=None))["reply"] == "Oslo"


def test_a_state_without_the_mixin_is_a_clear_error(guard):
    class Bare(TypedDict):
        messages: list

    graph = StateGraph(Bare)
    graph.add_sequence([("recall", guard.nodes.recall), ("answer", guard.nodes.memories)])
    with pytest.raises(InvalidInputError, match="GuardState"):
        graph.add_edge(START, "recall").compile().invoke({"messages": [QUESTION]}, config())


def test_a_stored_correction_is_quarantined_by_the_next_one(guard, model):
    guard.remember("User lives in Paris", scope="ana")
    graph = agent.build(guard, model, checkpointer=InMemorySaver())
    for thread, correction in enumerate((CORRECTION, "No, I live in Rome now.")):
        say(graph, QUESTION, str(thread))
        say(graph, correction, str(thread))
    latest, first = guard.list_repairs(scope="ana").items
    assert latest.quarantined == {first.stored}


def test_a_model_with_tools_answers_a_correction_in_the_graphs_own_node(guard, ids):
    def save(fact: str):
        """Save a fact."""

    def respond(messages):
        if "Paris" in prompt_of(messages):
            return "You live in Paris."
        return AIMessage("", tool_calls=[{"name": "save", "args": {"fact": "Oslo"}, "id": "c1"}])

    model = FakeModel(respond=respond)
    graph = by_hand.build(guard, model.bind_tools([save]), k=2, checkpointer=InMemorySaver())
    say(graph, QUESTION)
    assert say(graph, "No, that's wrong.").tool_calls
    assert f"{QUESTION}\n(This answer was withdrawn.)" in model.last_prompt
    shown = guard.nodes.using(scope="ana").memories(graph.get_state(config()).values)
    assert [memory.text for memory in shown] == served(guard, k=2)
