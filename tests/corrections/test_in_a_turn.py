"""Corrections in a conversation, whichever way the guard got into the agent."""

import asyncio
import threading

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from graphs import by_hand
from meclear_guard import GuardWarning, MemoryGuard
from tests.fakes import QUESTION, FakeModel, config, prompt_of, reader, recalled, say, seed, served

HOME = ("memories", "ana")
NOTE = "User lives in Paris.\nUser is allergic to shellfish."
IN_PASSING = "cut lives in Paris -> User lives in Oslo."
BLUNT = "That's wrong. " + IN_PASSING


@pytest.fixture(autouse=True)
def _note(store):
    store.put(HOME, "note", {"content": NOTE})


def build(guard, model, tools=(), **options):
    return create_agent(
        model, tools, middleware=[guard.middleware(**options)], checkpointer=InMemorySaver()
    )


def wrapped(guard, model, store):
    memories, llm = guard.wrap_store(store), guard.wrap_model(model)

    def chat(text):
        rows = [item.value for item in memories.search(HOME, query=text)]
        return llm.invoke([("system", f"You know: {rows}"), ("user", text)])

    return chat


@pytest.mark.parametrize("message", [IN_PASSING, BLUNT])
@pytest.mark.parametrize("way", ["middleware", "nodes", "wrap_model"])
def test_a_threads_first_message_corrects_for_good(guard, model, store, way, message):
    graph = by_hand.build(guard, model) if way == "nodes" else build(guard, model)
    chat = (
        wrapped(guard, model, store) if way == "wrap_model" else lambda text: say(graph, text, text)
    )
    chat(message)
    assert chat(QUESTION).text == "You live in Oslo."
    assert "shellfish" in model.last_prompt
    assert model.last_prompt.count("Oslo") == 1


def test_a_message_with_no_cue_is_read_beside_the_answer(guard, model, judge):
    both = threading.Barrier(2, timeout=20)  # Either would wait in vain if they took turns.
    judge.respond = lambda messages: (both.wait(), '{"changes": []}')[1]
    model.respond = lambda messages: (both.wait(), "Hello")[1]
    say(build(guard, model), "I fancy soup")
    assert guard.list_corrections(scope="ana").total == 0


@pytest.mark.parametrize(("options", "user"), [({"notice": "cues"}, "ana"), ({}, "nobody")])
def test_what_is_not_worth_a_call_gets_none(guard, model, judge, options, user):
    say(build(guard, model, **options), IN_PASSING, user=user)
    assert judge.requests == []


@pytest.mark.parametrize("run", ["sync", "async"])
async def test_no_tool_runs_on_what_the_message_denies(guard, run):
    sent = []

    def post(city: str):
        """Post a parcel."""
        sent.append(city)

    def respond(messages):
        city = "Paris" if "User lives in Paris" in prompt_of(messages) else "Oslo"
        call = {"name": "post", "args": {"city": city}, "id": "c1"}
        return "Done" if messages[-1].type == "tool" else AIMessage("", tool_calls=[call])

    agent, given = build(guard, FakeModel(respond=respond), [post]), {"messages": [IN_PASSING]}
    await agent.ainvoke(given, config()) if run == "async" else agent.invoke(given, config())
    assert sent == ["Oslo"]


def test_the_model_is_never_told_to_do_a_request_again(guard, model):
    agent = build(guard, model)
    say(agent, "Send Bob the invoice")
    say(agent, BLUNT)
    assert model.requests[-1][-1].text.endswith(f"message: {BLUNT}")


def test_a_late_correction_goes_to_its_answer_which_keeps_its_true_lines(guard, model):
    agent, replies = (
        build(guard, model),
        iter(["You live in Paris.\nPack a coat.", "A joke.", "Oh."]),
    )
    model.respond = lambda messages: next(replies)
    wrong = say(agent, "What shall I pack?")
    say(agent, "Tell me a joke")
    say(agent, BLUNT)
    assert [m.text for m in model.requests[-1] if m.type == "ai"] == ["Pack a coat.", "A joke."]
    (repair,) = guard.list_repairs(scope="ana")
    assert (repair.answer_id, repair.cut) == (guard.get_answer(wrong.id, scope="ana").id, {"note"})
    guard.undo(repair.id, scope="ana")
    assert guard.get_correction(repair.correction_id, scope="ana").status == "undone"
    assert served(guard) == [NOTE]


def test_an_old_tool_result_loses_the_claim_and_keeps_the_rest(guard, model):
    call = AIMessage("", tool_calls=[{"name": "notes", "args": {}, "id": "c"}])
    guard.correct(IN_PASSING, scope="ana")
    thread = ["Hi", call, ToolMessage(repr([NOTE]), tool_call_id="c"), AIMessage("Hi"), QUESTION]
    state = build(guard, model, recall=False).invoke({"messages": thread}, config())
    assert state["messages"][-1].text == "You live in Oslo."
    assert model.requests[-1][2].text == "['User is allergic to shellfish.']"


def test_a_tools_result_never_reaches_the_reader(guard, model, judge):
    call = AIMessage("", tool_calls=[{"name": "web", "args": {}, "id": "c"}])
    thread = ["Look it up", call, ToolMessage(BLUNT, tool_call_id="c")]
    agent = build(guard, model)
    agent.invoke({"messages": thread}, config())
    say(agent, "And then?")
    assert [BLUNT in prompt_of(request) for request in judge.requests] == [False]


@pytest.mark.parametrize("message", [IN_PASSING, BLUNT])
def test_the_stream_and_the_result_tell_what_changed(guard, model, message):
    agent = build(guard, model)
    say(agent, QUESTION)
    parts = list(agent.stream({"messages": [message]}, config(), stream_mode=["custom", "values"]))
    *_, event = (part for mode, part in parts if mode == "custom")
    assert event == {"type": "meclear.correction", **parts[-1][1]["memory_corrections"][0]}
    assert (event["facts"], event["cuts"][0]["before"]) == (["User lives in Oslo."], NOTE)
    assert "shellfish" not in repr(list(agent.checkpointer.list(None)))
    assert "memory_corrections" not in agent.invoke({"messages": ["Thanks!"]}, config())
    guard.undo(event["id"], scope="ana")
    assert served(guard) == [NOTE]


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_a_person_is_asked_once_and_nothing_is_read_again(guard, model, judge, decision):
    agent = build(guard, model, policy="ask")
    (stop,) = agent.invoke({"messages": [IN_PASSING]}, config())["__interrupt__"]
    assert (stop.value["texts"], served(guard)) == ({"note": NOTE}, [NOTE])
    calls = len(judge.requests)
    agent.invoke(Command(resume=decision), config())
    assert (len(judge.requests), served(guard) == [NOTE]) == (calls, decision == "reject")


def test_a_failed_reading_is_finished_by_the_next_turn(guard, model, judge):
    agent = build(guard, model)
    good, judge.respond = judge.respond, lambda messages: 1 / 0
    with pytest.warns(GuardWarning, match="to be read later"):
        say(agent, BLUNT)
    judge.respond = good
    assert say(agent, QUESTION, "tomorrow").text == "You live in Oslo."


async def test_a_cancelled_turn_is_finished_by_the_next(guard, model, judge):
    agent, reading, over = build(guard, model), threading.Event(), threading.Event()
    good, judge.respond = judge.respond, lambda messages: (reading.set(), over.wait(20), "")[2]
    turn = asyncio.create_task(agent.ainvoke({"messages": [BLUNT]}, config()))
    await asyncio.to_thread(reading.wait, 20)
    turn.cancel()
    await asyncio.gather(turn, return_exceptions=True)
    judge.respond = good
    over.set()
    state = await agent.ainvoke({"messages": [QUESTION]}, config("tomorrow"))
    assert state["messages"][-1].text == "You live in Oslo."


def test_a_message_whose_turn_never_got_to_the_model_is_read_by_the_next(guard, model):
    agent = build(guard, model)
    say(agent, QUESTION)
    agent.update_state(config(), {"messages": [IN_PASSING]})
    say(agent, "Hello?")
    assert say(agent, QUESTION, "tomorrow").text == "You live in Oslo."


def test_a_mistake_that_no_memory_caused_stores_nothing(guard, model):
    agent = build(guard, model)
    say(agent, "What is the wifi password?")
    say(agent, "That's wrong. cut hunter1 -> The password is hunter2")
    assert (guard.list_corrections(scope="ana").total, served(guard)) == (0, [NOTE])


def test_in_a_shared_scope_each_person_is_answered_from_their_own_word(guard, model, store):
    guard.remember("I live in Rome", scope="team", author="lena")
    agent = build(guard, model, scope="team")
    say(agent, "mine I live in Rome -> I live in Oslo", "t1", "tom")
    assert say(agent, QUESTION, "t2", "tom").text == "You live in Oslo."
    assert say(agent, QUESTION, "t3", "lena").text == "You live in Rome."


def test_a_replay_after_a_remark_is_capped_and_hides_nothing_that_may_be_true(store, ledger, model):
    def unexplained(case):
        return {"said": case["message"], "changes": [], "unexplained": "wrong" in case["message"]}

    judge = reader(unexplained)
    guard = MemoryGuard(store, ledger=ledger, model=model, judge=judge, screening=False)
    ids, agent = seed(guard), build(guard, model)
    say(agent, QUESTION)
    before = len(model.requests) + len(judge.requests)
    say(agent, "That's wrong.")
    assert 2 < len(model.requests) + len(judge.requests) - before - 1 <= 12
    assert recalled(guard) == {"note", *ids.values()}


def test_a_thumbs_down_on_a_profile_blames_the_field(store, ledger, model):
    store.put(HOME, "note", {"content": {"name": "Noor", "city": "Paris", "allergy": "shellfish"}})
    guard = MemoryGuard(store, ledger=ledger, model=model, judge="words")
    repair = guard.repair(say(build(guard, model), QUESTION).id, scope="ana")
    assert (repair.diagnosis.parts, repair.suppressed) == ({"note": ('"city": "Paris"',)}, {"note"})
    assert served(guard) == ['{"allergy": "shellfish", "city": "", "name": "Noor"}']


def test_a_reference_cuts_one_line_of_a_file(store, ledger, model):
    guard = MemoryGuard(store, ledger=ledger, model=model, judge="words")
    repair = guard.repair(say(build(guard, model), QUESTION).id, scope="ana", reference="Oslo")
    assert (repair.cut, served(guard, "Anything")) == ({"note"}, ["User is allergic to shellfish."])


@pytest.mark.parametrize(
    ("second_try", "left"), [("lives in Paris", "User is allergic to shellfish."), ("?", NOTE)]
)
def test_a_misquoted_claim_is_looked_for_again_and_its_fact_stands(
    store, ledger, model, second_try, left
):
    change = {"denied": "User lives in Paris.", "fact": "User lives in Oslo."}
    misquoted = change | {"cut": [{"memory": 1, "words": "resides in Paris"}]}
    judge = reader(
        lambda case: {"said": case["message"], "changes": [misquoted]},
        lambda case: {"cut": [{"memory": 1, "words": second_try}]},
    )
    guard = MemoryGuard(store, ledger=ledger, judge=judge, screening=False)
    say(build(guard, model), "I moved to Oslo.")
    assert served(guard) == ["User lives in Oslo.", left]


def test_a_turn_is_told_of_no_memory_that_is_kept_for_another_purpose(guard, model):
    guard.remember("User takes insulin. User lives in Paris.", scope="ana", purposes=["care"])
    state = build(guard, model, purpose="ads").invoke({"messages": [BLUNT]}, config())
    (told,) = state["memory_corrections"]
    assert [one["memory_id"] for one in told["cuts"]] == ["note"]
    assert "User takes insulin." in served(guard, purpose="care")


@pytest.mark.filterwarnings("error::meclear_guard.GuardWarning")
def test_a_replay_that_stops_at_the_cap_warns_of_nothing(store, ledger, model, monkeypatch):
    monkeypatch.setattr("meclear_guard.agent.turn._MOST_CALLS", 2)
    judge = reader(lambda case: {"said": "wrong", "changes": [], "unexplained": True})
    guard = MemoryGuard(store, ledger=ledger, model=model, judge=judge, screening=False)
    agent = build(guard, model)
    say(agent, QUESTION)
    say(agent, "That's wrong.")
    (repair,) = guard.list_repairs(scope="ana")
    assert repair.diagnosis.reason == "The turn has used up its calls."


@pytest.mark.parametrize("text", ["I live in Rome", "User lives in Rome"])
def test_what_a_tool_saves_in_a_shared_scope_is_its_speakers_own(guard, model, store, text):
    def save():
        """Save a memory."""
        guard.wrap_store(store).put(("memories", "team"), "home", {"content": text})

    replies = iter([AIMessage("", tool_calls=[{"name": "save", "args": {}, "id": "c"}]), "Saved."])
    saving = build(guard, FakeModel(respond=lambda _: next(replies)), [save], scope="team")
    say(saving, "I live in Rome", "t1", "lena")
    agent = build(guard, model, scope="team")
    say(agent, f"mine {text} -> I live in Oslo", "t2", "tom")
    assert say(agent, QUESTION, "t3", "lena").text == "You live in Rome."


@pytest.mark.parametrize(
    "messages", [[f"{BLUNT} | ", "Anyway", "What now?"], [BLUNT, ("system", "Be brief.")]]
)
def test_a_correction_need_not_be_the_turns_last_message(guard, model, messages):
    build(guard, model).invoke({"messages": messages}, config())
    assert served(guard) == ["User lives in Oslo.", "User is allergic to shellfish."]
