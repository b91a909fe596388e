"""Corrections inside the conversation, checkers, and the policies for both."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from meclear_guard import GuardWarning, InvalidInputError, MemoryGuard
from tests.fakes import CORRECTION, QUESTION, config, name_a_city, recalled, say, seed


def build(guard, model, **options):
    return create_agent(
        model, middleware=[guard.middleware(**options)], checkpointer=InMemorySaver()
    )


def repairs(guard):
    """Each repair's status, read from the ledger's table."""
    with guard._core.ledger.reading() as db:
        return db.exec_driver_sql("SELECT status FROM meclear_repairs").scalars().all()


@pytest.mark.parametrize("message", [CORRECTION, "That's wrong."])
def test_the_next_reply_is_right_and_so_is_tomorrows(guard, ids, agent, message):
    say(agent, QUESTION)
    assert say(agent, message).text == "You live in Oslo."
    assert say(agent, QUESTION, "tomorrow").text == "You live in Oslo."
    assert recalled(guard) == set(ids.values()) - {ids["false"]}


def test_the_thread_itself_is_not_rewritten(guard, ids, agent):
    say(agent, QUESTION)
    say(agent, CORRECTION)
    said = [message.text for message in agent.get_state(config()).values["messages"]]
    assert said == [QUESTION, "You live in Paris.", CORRECTION, "You live in Oslo."]


@pytest.mark.parametrize(
    "message",
    [
        "No thanks.",
        "No problem!",
        "Actually, let's talk about tea instead.",
        'My friend wrote "that\'s wrong" under my post. How should I reply?',
    ],
)
def test_near_misses_repair_nothing(guard, ids, agent, message):
    say(agent, QUESTION)
    say(agent, message)
    assert repairs(guard) == []


def test_a_tool_cannot_correct_an_answer(guard, ids, agent):
    say(agent, QUESTION)
    call = AIMessage("", tool_calls=[{"name": "web", "args": {}, "id": "c"}])
    turn = ["Check the web", call, ToolMessage(f"That's wrong. {CORRECTION}", tool_call_id="c")]
    agent.invoke({"messages": turn}, config())
    assert repairs(guard) == []


def test_with_no_checkpointer_the_ledger_knows_the_last_answer(guard, ids, model):
    agent = create_agent(model, middleware=[guard.middleware()])
    say(agent, QUESTION, thread=None)
    for _ in range(2):
        assert say(agent, CORRECTION, thread=None).text == "You live in Oslo."
    assert repairs(guard) == ["applied"]


def test_a_repair_that_runs_out_of_time_leaves_the_agent_answering(guard, ids, model):
    agent = build(guard, model, repair_timeout=1e-9)
    say(agent, QUESTION)
    with pytest.warns(GuardWarning, match="The time ran out"):
        assert say(agent, CORRECTION).text == "You live in Paris."


def test_a_correction_in_a_new_thread_corrects_nothing(guard, ids, agent):
    say(agent, QUESTION)
    say(agent, CORRECTION, "t2")
    assert repairs(guard) == []


def test_a_client_may_send_the_history_itself(guard, ids, model):
    agent = create_agent(model, middleware=[guard.middleware()])
    wrong = say(agent, QUESTION, thread=None)
    history = [("user", QUESTION), ("assistant", wrong.text), ("user", CORRECTION)]
    state = agent.invoke({"messages": history}, config(thread=None))
    assert state["messages"][-1].text == "You live in Oslo."


def test_a_correction_that_the_app_has_reported_is_not_repaired_again(guard, ids, agent):
    guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    say(agent, CORRECTION)
    assert repairs(guard) == ["applied"]


def test_saying_what_the_answer_already_says_holds_nothing(guard, ids, agent):
    say(agent, QUESTION)
    say(agent, CORRECTION)
    say(agent, "No, really, I live in Oslo.")
    assert ids["true"] in recalled(guard)


@pytest.mark.parametrize(
    ("policy", "left"), [("propose", ["proposed"]), ("shadow", ["shadow"]), ("off", [])]
)
def test_policies_that_change_nothing(guard, ids, model, policy, left):
    agent = build(guard, model, policy=policy)
    say(agent, QUESTION)
    assert say(agent, CORRECTION).text == "You live in Paris."
    guard.close()
    assert (repairs(guard), recalled(guard)) == (left, set(ids.values()))


@pytest.mark.parametrize("decision", ["approve", "edit", "reject"])
def test_asking_first_repeats_no_replay(guard, ids, model, decision):
    agent = build(guard, model, policy="ask")
    say(agent, QUESTION)
    (stop,) = agent.invoke({"messages": [CORRECTION]}, config())["__interrupt__"]
    assert stop.value["texts"] == {ids["false"]: "User lives in Paris"}
    assert recalled(guard) == set(ids.values())
    calls = len(model.requests)

    edits = {"suppress": stop.value["quarantine"]} if decision == "edit" else {}
    state = agent.invoke(Command(resume={"type": decision, **edits}), config())

    assert len(model.requests) == calls + 1
    assert ("Oslo" in state["messages"][-1].text) == (decision != "reject")
    repair = guard.get_repair(stop.value["repair_id"], scope="ana")
    assert repair.status == ("rejected" if decision == "reject" else "applied")
    assert bool(repair.suppressed) == (decision == "edit")


def test_a_decision_that_cannot_be_read_is_asked_for_again(guard, ids, model):
    agent = build(guard, model, policy="ask")
    say(agent, QUESTION)
    agent.invoke({"messages": [CORRECTION]}, config())
    (again,) = agent.invoke(Command(resume="sure"), config())["__interrupt__"]
    assert "approve, edit, reject" in again.value["error"]
    assert agent.invoke(Command(resume="approve"), config())["messages"][-1].text.endswith("Oslo.")


def test_each_scope_has_its_own_budget(guard, ids, model):
    agent = build(guard, model, repairs_per_hour=1, policy="propose")
    seed(guard, "bob")
    for thread, user in [("t1", "ana"), ("t2", "bob")]:
        say(agent, QUESTION, thread, user)
        say(agent, CORRECTION, thread, user)
    say(agent, QUESTION, "t3")
    with pytest.warns(GuardWarning, match="1 repairs in the last hour"):
        assert say(agent, CORRECTION, "t3").text
    assert len(repairs(guard)) == 2


def test_a_checker_has_the_answer_mended_before_anyone_sees_it(guard, ids, model):
    agent = build(guard, model, check=lambda answer: "Oslo" in answer.text or "They live in Oslo.")
    stream = agent.stream({"messages": [QUESTION]}, config(), stream_mode="messages")
    assert "".join(chunk.text for chunk, _ in stream) == "You live in Oslo."
    assert len(agent.get_state(config()).values["messages"]) == 2
    assert recalled(guard) == set(ids.values()) - {ids["false"]}


def test_approving_a_checkers_repair_repeats_no_replay(guard, ids, model):
    agent = build(guard, model, policy="ask", check=lambda answer: "Oslo" in answer.text)
    (stop,) = agent.invoke({"messages": [QUESTION]}, config())["__interrupt__"]
    assert agent.invoke(Command(resume="approve"), config())["messages"][-1].text.endswith("Oslo.")
    assert guard.get_repair(stop.value["repair_id"], scope="ana").status == "applied"
    assert repairs(guard) == ["applied"]


async def test_a_checker_that_is_never_content_is_capped(guard, ids, model):
    checked = []

    async def refuse(answer):
        checked.append(answer.text)
        return False

    agent = build(guard, model, check=refuse, max_reanswers=1)
    state = await agent.ainvoke({"messages": [QUESTION]}, config())
    assert (checked, state["messages"][-1].text) == (["You live in Paris."], "You live in Oslo.")


@pytest.mark.parametrize("check", [lambda answer: 1 / 0, lambda answer: None])
def test_a_broken_checker_leaves_the_agent_answering(guard, ids, model, check):
    with pytest.warns(GuardWarning, match="not checked"):
        assert say(build(guard, model, check=check), QUESTION).text == "You live in Paris."


def test_a_failed_judge_leaves_the_agent_answering(store, ledger, model, ids):
    class Broken:
        def decide(self, questions):
            raise ConnectionError

    agent = build(MemoryGuard(store, ledger=ledger, judge=Broken(), screening=False), model)
    say(agent, QUESTION)
    with pytest.warns(GuardWarning, match="The judge failed"):
        assert say(agent, CORRECTION).text == name_a_city(model.requests[-1])


@pytest.mark.parametrize("bad", [{"policy": "maybe"}, {"k": 0}, {"scope": "*"}, {"check": 3}])
def test_a_bad_option_is_refused_at_once(guard, bad):
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        guard.middleware(**bad)
