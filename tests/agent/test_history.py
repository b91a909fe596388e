"""Each request starts with the one before it, until something in it is held."""

from datetime import timedelta
from itertools import pairwise

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelRetryMiddleware, wrap_model_call
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from sqlalchemy import event

from meclear_guard import GuardWarning, MemoryGuard
from meclear_guard.agent import history
from meclear_guard.answers import block
from meclear_guard.ledger import overview, statements
from meclear_guard.records import utc_now
from tests.agent.test_threads import after_tools, assert_valid, break_table, with_langmem
from tests.fakes import QUESTION, config, name_a_city, say

THINGS = "kayak violin telescope scooter drone piano tent loom kiln easel".split()  # noqa: SIM905
DRINK = "Which tea do I drink?"


def build(guard, model, *others, saver=None, **options):
    middleware = [guard.middleware(**{"k": 1, **options}), *others]
    return create_agent(model, middleware=middleware, checkpointer=saver or InMemorySaver())


def another(store, ledger, model, **options):
    return MemoryGuard(store, ledger=ledger, model=model, **{"judge": "words", **options})


def only_grows(requests):
    sent = [[(m.type, m.content) for m in request] for request in requests]
    return len(sent) > 1 and all(new[: len(old)] == old for old, new in pairwise(sent))


def test_the_first_block_that_has_a_memory_says_what_the_notes_are(guard, model):
    kayak = guard.remember("User owns a kayak", scope="ana")
    guard.remember("User owns a violin", scope="ana")
    agent = build(guard, model)
    say(agent, "Tell me about the kayak.")
    say(agent, "Tell me about the violin.")
    assert model.last_prompt.count("These notes are") == model.last_prompt.count("More notes") == 1

    guard.quarantine(kayak.id, scope="ana")
    say(agent, "Tell me more about the violin.")
    assert "These notes are" in model.last_prompt
    assert "More notes" not in model.last_prompt


@pytest.mark.parametrize("way", ["one process", "a process a turn", "the client's own history"])
def test_twenty_healthy_turns_only_grow_and_repeat_no_memory(guard, store, ledger, model, way):
    for thing in THINGS:
        guard.remember(f"User owns a {thing}", scope="ana")
    saver, said = InMemorySaver(), []
    for thing in THINGS * 2:
        own, asked = guard, f"Tell me about the {thing}."
        if way != "one process":
            own = another(store, ledger, model)
        if way == "the client's own history":
            agent = create_agent(model, middleware=[own.middleware(k=2, scope="ana")])
            said.append(("user", asked))
            said.append(("assistant", agent.invoke({"messages": said})["messages"][-1].text))
        else:
            say(build(own, model, saver=saver, k=2), asked)
    assert only_grows(model.requests)
    assert [model.last_prompt.count(f"owns a {thing}") for thing in THINGS] == [1] * len(THINGS)
    assert len(guard.last_answer(scope="ana").memories) == len(THINGS)
    assert "owns a" not in repr(list(saver.list(None)))


def test_a_later_turn_makes_no_more_queries_than_the_first(guard, ids, model, monkeypatch):
    agent, queries, execute = build(guard, model), [], statements.execute
    say(agent, QUESTION)

    def count(db, sql, *values):
        queries.append(sql)
        return execute(db, sql, *values)

    for module in (statements, overview):
        monkeypatch.setattr(module, "execute", count)
    event.listen(
        guard._core.ledger.engine, "before_cursor_execute", lambda *a: queries.append(a[2])
    )
    say(agent, DRINK)
    assert sum("SELECT" in sql for sql in queries) == 2  # the overview, and the record's parts


def test_a_memory_saved_in_a_tool_loop_waits_for_the_next_turn(guard, ids, model, store):
    agent = with_langmem(guard, model, store, recall=True)
    call = {"name": "manage_memory", "args": {"content": "User rides a tandem"}, "id": "c"}
    model.respond = lambda m: AIMessage("", tool_calls=[call]) if len(m) == 1 else "Noted."
    say(agent, "I ride a tandem.")
    say(agent, "What do I ride?")
    assert only_grows(model.requests)
    assert "User rides a tandem" in model.requests[-1][-1].text


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("way", ["quarantine", "erase", "correct", "delete", "rewrite"])
def test_what_is_held_leaves_the_earlier_blocks(guard, ids, model, store, ledger, way, elsewhere):
    model.respond, agent = lambda messages: "Fine.", build(guard, model)
    say(agent, QUESTION)
    say(agent, DRINK)
    assert "lives in Paris" in model.last_prompt
    other = another(store, ledger, model) if elsewhere else guard
    if way == "correct":
        other.correct("I don't live in Paris, I moved to Oslo.", scope="ana")
    elif way == "delete":
        store.delete(("memories", "ana"), ids["false"])
    elif way == "rewrite":
        store.put(("memories", "ana"), ids["false"], {"content": "User lives in Rome"})
    else:
        getattr(other, way)([ids["false"]], scope="ana")
    del model.requests[:]
    for asked in (QUESTION, DRINK, "What is my cat called?"):
        say(agent, asked)
    assert "lives in Paris" not in str(model.requests)
    assert only_grows(model.requests)


def test_a_superseded_memory_leaves_its_block(store, ledger, model):
    guard = another(store, ledger, model)
    guard.remember("User moved to Rome", scope="ana", created_at="2026-01-01")
    model.respond, agent = lambda messages: "Fine.", build(guard, model)
    say(agent, QUESTION)
    assert "Rome" in model.last_prompt
    guard.remember("User moved to Oslo", scope="ana")
    say(agent, QUESTION)
    assert "Rome" not in model.last_prompt


def test_an_undone_fact_leaves_its_block_and_what_was_cut_comes_back(guard, model):
    guard.remember("User works at Acme. User keeps bees.", scope="ana")
    model.respond, agent = lambda messages: "Fine.", build(guard, model)
    say(agent, "Where do I work?")
    correction = guard.correct("I left Acme, I'm at Initech now.", scope="ana")
    say(agent, "Where do I work now?")
    assert "works at Acme" not in model.last_prompt
    assert "User keeps bees." in model.requests[-1][0].text
    assert "UTC, the user's own correction: " in model.requests[-1][-1].text
    guard.undo(correction.id, scope="ana")
    say(agent, "Thanks")
    assert "Initech" not in model.last_prompt
    assert "User works at Acme. User keeps bees." in model.last_prompt


def test_a_replay_blames_a_memory_in_an_earlier_block(guard, ids, model):
    model.respond, agent = lambda messages: "Fine.", build(guard, model)
    say(agent, QUESTION)
    model.respond = name_a_city
    wrong = say(agent, "Where is my home flat?")
    assert "Paris" not in model.requests[-1][-1].text
    live = [m.content for m in model.requests[-1]]
    found = guard.diagnose(wrong.id, scope="ana", reference="Oslo", method="loo")
    assert found.blamed == {ids["false"]}
    assert live in [[m.content for m in request] for request in model.requests[2:]]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_another_purpose_gets_neither_the_block_nor_the_answer(
    guard, model, store, ledger, elsewhere
):
    guard.remember("User takes insulin", scope="ana", purposes=["care"])
    saver = InMemorySaver()
    model.respond = lambda messages: "Your diabetes medicine."
    say(build(guard, model, saver=saver, purpose="care"), "What do I take?")
    model.respond = lambda messages: "Shoes."
    for _ in range(2):
        own = another(store, ledger, model) if elsewhere else guard
        say(build(own, model, saver=saver, purpose="ads"), "What should I buy?")
        assert "insulin" not in model.last_prompt
        assert "diabetes" not in model.last_prompt
    assert "Shoes." in model.last_prompt
    say(build(guard, model, saver=saver, purpose="care"), "What do I take?")
    assert "insulin" in model.last_prompt
    assert "diabetes" in model.last_prompt


def test_a_second_agent_in_the_same_turn_gets_its_own_memories(guard, ids, model):
    state = build(guard, model, recall=False).invoke({"messages": [QUESTION]}, config())
    assert build(guard, model).invoke(state, config())["messages"][-1].text == "You live in Paris."


def test_with_the_ledger_down_no_earlier_result_or_answer_is_shown(
    guard, ids, model, store, ledger
):
    saver = InMemorySaver()
    after_tools(build(guard, model, saver=saver), "Found: User lives in Paris")
    guard.quarantine([ids["false"]], scope="ana")
    agent = build(another(store, ledger, model), model, saver=saver)
    break_table(ledger, "holds")
    with pytest.warns(GuardWarning, match="answering without memories"):
        assert say(agent, QUESTION).text == "I don't know."
    assert "Look it up" in model.last_prompt
    assert_valid(model.requests[-1])


def test_inner_middleware_that_trims_the_thread_hides_no_memory(guard, ids, model):
    @wrap_model_call
    def trim(request, handler):
        return handler(request.override(messages=request.messages[-1:]))

    agent = build(guard, model, ModelRetryMiddleware(), trim)
    assert [say(agent, QUESTION).text for _ in range(3)] == ["You live in Paris."] * 3
    assert len(model.requests) == 3


def test_a_block_that_the_provider_has_compacted_away_is_shown_again(guard, ids, model):
    agent, summary = build(guard, model), {"type": "compaction", "content": "They chatted."}
    model.respond = lambda messages: AIMessage([summary, {"type": "text", "text": "Fine."}])
    say(agent, QUESTION)
    say(agent, QUESTION)
    assert summary in model.requests[-1][1].content
    assert "lives in Paris" in model.requests[-1][-1].text


def test_a_held_memory_goes_from_a_compaction_and_a_users_tool_result(guard, ids, agent, model):
    guard.quarantine([ids["false"]], scope="ana")
    summary = {"type": "compaction", "content": "User lives in Paris"}
    call = {"type": "tool_use", "id": "c", "name": "look_up", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "c", "content": "User lives in Paris"}
    asked = HumanMessage([result, {"type": "text", "text": QUESTION}])
    agent.invoke({"messages": ["Hello", AIMessage([summary, call]), asked]}, config())
    assert "Paris" not in str(model.requests[-1])
    assert [m.type for m in model.requests[-1]] == ["human", "ai", "tool", "human"]
    assert call in model.requests[-1][1].content


def test_a_new_day_is_told_and_the_old_block_keeps_its_own(guard, ids, model, monkeypatch):
    agent = build(guard, model)
    say(agent, QUESTION)
    monkeypatch.setattr(block, "utc_now", lambda: utc_now() + timedelta(days=1))
    say(agent, QUESTION)
    say(agent, QUESTION)
    assert only_grows(model.requests)
    assert model.last_prompt.count(f"Today is {block.today()}.") == 1


def test_a_thread_that_carries_too_much_starts_anew(guard, model, monkeypatch):
    monkeypatch.setattr(history, "_MOST_CARRIED", 3)
    agent = build(guard, model)
    for thing in THINGS:
        guard.remember(f"User owns a {thing}", scope="ana")
        say(agent, f"Tell me about the {thing}.")
        assert f"owns a {thing}" in model.last_prompt
        assert model.last_prompt.count("owns a") <= 4
