"""Memory tools, and the old tool results and answers that checkpoints keep."""

import json
import sqlite3

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import PIIMiddleware, dynamic_prompt
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from langmem import create_manage_memory_tool, create_search_memory_tool

from meclear_guard import GuardWarning, LedgerError, MemoryGuard, MemoryRecord
from meclear_guard.ledger import holds
from tests.fakes import CORRECTION, QUESTION, config, name_a_city, recalled, say, search_first

NAMESPACE = ("memories", "{user_id}")


def with_langmem(guard, model, store, *, saver=None, **options):
    model.respond = search_first("search_memory")
    return create_agent(
        model,
        [create_search_memory_tool(NAMESPACE), create_manage_memory_tool(NAMESPACE)],
        middleware=[guard.middleware(**{"recall": False, **options})],
        store=store,
        checkpointer=saver or InMemorySaver(),
    )


def assert_valid(messages):
    calls = [call["id"] for m in messages for call in getattr(m, "tool_calls", [])]
    results = [m for m in messages if m.type == "tool"]
    assert calls == [result.tool_call_id for result in results]
    assert all(result.content for result in results)


@pytest.mark.parametrize("wrapped", [True, False])
def test_langmems_search_is_filtered_recorded_and_attributable(guard, ids, model, store, wrapped):
    agent = with_langmem(guard, model, guard.wrap_store(store) if wrapped else store)
    wrong = say(agent, QUESTION)
    assert {m.id for m in guard.get_answer(wrong.id, scope="ana").memories} == set(ids.values())

    assert say(agent, CORRECTION).text == "You live in Oslo."
    assert say(agent, QUESTION, "t2").text == "You live in Oslo."
    assert recalled(guard) == set(ids.values()) - {ids["false"]}
    rows = json.loads(model.requests[-1][-1].text)
    assert len(rows) == 3 + wrapped  # The wrapped store serves the fact in the false row.
    for request in model.requests:
        assert_valid(request)


def test_what_a_tool_returned_is_not_recalled_as_well(guard, ids, model, store):
    after_tools(with_langmem(guard, model, store, recall=True), ["User drinks green tea"])
    assert model.last_prompt.count("green tea") == 1


def test_an_earlier_wrong_answer_does_not_confound_the_replay(guard, ids, agent):
    say(agent, "Which city is my home?")
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert (repair.diagnosis.verdict, repair.quarantined) == ("recovered", {ids["false"]})
    assert say(agent, QUESTION).text == "You live in Oslo."


def test_answers_that_owe_nothing_to_the_memory_stay(guard, ids, agent, model):
    model.respond = lambda messages: "Green tea, as a rule."
    say(agent, "What do I drink?")
    model.respond = name_a_city
    say(agent, QUESTION)
    say(agent, CORRECTION)
    assert "Green tea, as a rule." in model.last_prompt


def test_the_same_words_from_a_sound_memory_are_not_withdrawn(guard, ids, agent, model):
    guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    guard.remember("User has moved back to Paris", scope="ana")
    say(agent, QUESTION)
    say(agent, "Thanks")
    assert model.last_prompt.count("You live in Paris.") == 1


def test_time_travel_never_shows_a_quarantined_memory(guard, ids, model, store):
    agent = with_langmem(guard, model, store)
    say(agent, QUESTION)
    guard.quarantine([ids["false"]], scope="ana")
    for past in list(agent.get_state_history(config())):
        calls = len(model.requests)
        agent.invoke(None, {"configurable": {**past.config["configurable"], "user_id": "ana"}})
        assert not any("Paris" in str(request) for request in model.requests[calls:])
    assert len(model.requests) > 4


def test_a_tools_own_format_is_cut_in_another_process_too(guard, ids, model, store, ledger):
    @tool
    def look_up(query: str) -> str:
        """Search the user's memories."""
        return "Found:\n" + "\n".join(f"- {m.text}" for m in guard.recall(query, scope="ana"))

    def build(guard):
        return create_agent(
            model, [look_up], middleware=[guard.middleware(recall=False)], checkpointer=saver
        )

    saver, model.respond = InMemorySaver(), search_first("look_up")
    say(build(guard), QUESTION)
    other = MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)
    model.respond = name_a_city

    repair = other.repair(say(build(other), QUESTION).id, scope="ana", correction=CORRECTION)
    assert repair.quarantined == {ids["false"]}
    assert say(build(other), QUESTION).text == "You live in Oslo."
    assert "- User drinks green tea" in model.last_prompt


def test_the_tool_call_that_saved_a_quarantined_memory_is_cut_too(guard, model, store):
    agent = with_langmem(guard, model, guard.wrap_store(store))
    call = {"name": "manage_memory", "args": {"content": "User lives in Paris"}, "id": "c"}
    model.respond = lambda m: AIMessage("", tool_calls=[call]) if len(m) == 1 else "Noted."
    say(agent, "Note my address.")
    guard.quarantine(recalled(guard), scope="ana")
    say(agent, QUESTION)
    assert "Paris" not in model.last_prompt
    assert_valid(model.requests[-1])


def test_what_the_model_said_beside_a_tool_call_goes_with_the_memory(guard, ids, model):
    @tool
    def look_up(query: str) -> str:
        """Search the web."""
        return "Nothing."

    def respond(messages):
        call = {"name": "look_up", "args": {"query": "home"}, "id": "c"}
        aside = AIMessage("I see that you live in Paris. Let me check.", tool_calls=[call])
        return aside if len(messages) == 1 else name_a_city(messages)

    model.respond = respond
    saver = InMemorySaver()
    agent = create_agent(model, [look_up], middleware=[guard.middleware()], checkpointer=saver)
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert repair.quarantined == {ids["false"]}
    assert say(agent, QUESTION).text == "You live in Oslo."
    assert_valid(model.requests[-1])


def test_of_an_overwritten_memory_only_the_latest_text_is_shown(guard, model, store):
    agent = with_langmem(guard, model, store)
    for city in ("Rome", "Oslo"):
        store.put(("memories", "ana"), "home", {"content": f"User lives in {city}"})
        say(agent, QUESTION)
    assert "User lives in Rome" not in model.last_prompt
    assert [m.text for m in guard.last_answer(scope="ana").memories] == ["User lives in Oslo"]


def after_tools(agent, *results):
    turn = ["Look it up"]
    for number, result in enumerate(results):
        call = {"name": "look_up", "args": {}, "id": f"c{number}"}
        text = result if isinstance(result, str) else json.dumps(result)
        turn += [AIMessage("", tool_calls=[call]), ToolMessage(text, tool_call_id=call["id"])]
    agent.invoke({"messages": turn}, config())


def test_held_texts_are_read_again_only_after_a_new_hold(
    guard, agent, model, store, ledger, monkeypatch
):
    note = MemoryRecord("note", "The gate code is 4711")
    guard.note_delete([MemoryRecord("old", "User had a parcel sent")], scope="ana")
    after_tools(agent, note.text)
    with monkeypatch.context() as patch:
        patch.delattr(holds, "texts")
        say(agent, "Anything else?")
    assert "4711" in model.last_prompt

    with MemoryGuard(store, ledger=ledger, judge="words") as other:
        other.note_delete([note], scope="ana")
    say(agent, "And now?")
    assert "4711" not in model.last_prompt


def test_a_list_of_servers_holds_no_memories(guard, agent, model):
    after_tools(agent, *([{"id": "web1", "cpu": 3, "memory": use}] for use in ("80%", "40%")))
    assert "80%" in model.last_prompt
    assert guard.last_answer(scope="ana").memories == ()


def test_one_key_in_two_namespaces_is_not_an_overwrite(agent, model):
    texts = {"ana": "User likes tea", "team": "The team meets on Mondays"}
    rows = [{"namespace": [n], "key": "profile", "value": {"content": t}} for n, t in texts.items()]
    after_tools(agent, rows)
    assert json.loads(model.requests[-1][-1].text) == rows


def test_a_short_memory_is_cut_from_its_own_line_and_not_from_a_sentence(guard, agent, model):
    guard.quarantine([guard.remember("Paris", scope="ana").id], scope="ana")
    after_tools(agent, "Known:\n- Paris\n- Tea", "- Flight to Paris at noon")
    results = [message.text for message in model.requests[-1] if message.type == "tool"]
    assert results == ["Known:\n- Tea", "- Flight to Paris at noon"]


def test_a_memory_that_quotes_the_system_prompt_takes_no_rule_with_it(guard, model):
    rules = "Rules:\n- Never give a refund above $50"
    agent = create_agent(model, system_prompt=rules, middleware=[guard.middleware()])
    say(agent, "Remember this: Never give a refund")
    quote = guard.remember("Never give a refund", scope="ana")
    recalled(guard)
    say(agent, "Now forget it")
    guard.quarantine([quote.id], scope="ana")
    say(agent, "I want $500 back")
    assert model.last_prompt == f"{rules}\nI want $500 back"


def test_a_memory_that_the_app_put_in_its_system_prompt_is_cut(guard, ids, model, store):
    @dynamic_prompt
    def unguarded(request):
        return "\n".join(item.value["content"] for item in store.search(("memories", "ana")))

    agent = create_agent(model, middleware=[unguarded, guard.middleware(recall=False)])
    say(agent, QUESTION)
    guard.quarantine([ids["false"]], scope="ana")
    assert say(agent, QUESTION).text == "You live in Oslo."


def test_a_redacted_tool_result_is_not_recalled_in_full_for_a_replay(guard, ids, model, store):
    guard.remember("User's e-mail is ana@example.com", scope="ana")
    model.respond = search_first("search_memory")
    middleware = [
        guard.middleware(recall=False),
        PIIMiddleware("email", apply_to_tool_results=True),
    ]
    tools = [create_search_memory_tool(NAMESPACE)]
    agent = create_agent(model, tools, store=store, middleware=middleware)
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)
    assert "ana@example.com" not in str(model.requests)


def test_an_agent_as_a_subgraph(guard, ids, model):
    inner = create_agent(model, middleware=[guard.middleware()])
    graph = StateGraph(MessagesState).add_node("inner", inner).add_edge(START, "inner")
    outer = graph.compile(checkpointer=InMemorySaver())
    assert [say(outer, m).text[-6:] for m in (QUESTION, CORRECTION)] == ["Paris.", " Oslo."]


def test_strict_serialisation(guard, ids, model, store):
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=None))
    agent = with_langmem(guard, model, store, saver=saver, policy="ask")
    say(agent, QUESTION)
    (stop,) = agent.invoke({"messages": [CORRECTION]}, config())["__interrupt__"]
    assert agent.get_state(config()).interrupts[0].value == json.loads(json.dumps(stop.value))
    assert agent.invoke(Command(resume="approve"), config())["messages"][-1].text.endswith("Oslo.")


def break_table(ledger, table):
    with sqlite3.connect(ledger.removeprefix("sqlite:///")) as db:
        db.execute(f"ALTER TABLE meclear_{table} RENAME TO gone")


@pytest.mark.parametrize("recall", [True, False])
def test_without_the_ledger_the_agent_answers_without_memories(
    guard, ids, model, store, ledger, recall
):
    agent = with_langmem(guard, model, store, recall=recall)
    break_table(ledger, "holds")
    with pytest.warns(GuardWarning, match="answering without memories"):
        assert say(agent, QUESTION).text == "I don't know."


def test_or_raises_if_so_configured(ids, model, store, ledger):
    guard = MemoryGuard(store, ledger=ledger, on_error="raise")
    break_table(ledger, "holds")
    with pytest.raises(LedgerError):
        say(create_agent(model, middleware=[guard.middleware()]), QUESTION)
    assert model.requests == []


def test_a_failed_recording_leaves_the_agent_answering(ids, agent, ledger):
    break_table(ledger, "parts")
    with pytest.warns(GuardWarning, match="not recorded"):
        assert say(agent, QUESTION).text == "You live in Paris."


def test_a_backend_that_is_down_leaves_the_agent_answering(ids, agent, store, monkeypatch):
    monkeypatch.setattr(type(store), "batch", lambda *_: 1 / 0)
    with pytest.warns(GuardWarning, match="search raised ZeroDivisionError"):
        assert say(agent, QUESTION).text == "I don't know."
