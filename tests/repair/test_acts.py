"""A memory that acted through a tool call or a sub-agent, and what was done on it."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from eval.attribution import tools as games
from meclear_guard import MemoryGuard, UnknownIdError
from meclear_guard.judges import Ruling, resolve_judge
from meclear_guard.judges.questions import Refutes, SameArgument
from tests.fakes import FakeModel, config, name_a_city, prompt_of, recalled, say, seed

BUDGET = "What is my budget?"


def asks(name, messages, **args):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": f"c{len(messages)}"}])


def reads(messages):
    if messages[-1].type == "tool":
        return f"It is {messages[-1].text}."
    old = "budget-2023.xlsx" in prompt_of(messages)
    return asks("read", messages, path="budget-2023.xlsx" if old else "budget.xlsx")


def ships(messages):
    if messages[-1].type == "tool" or "parcel" not in messages[-1].text:
        return "Done."
    return asks("ship", messages, city="Paris" if "Paris" in prompt_of(messages) else "unknown")


@pytest.fixture
def ran():
    return []


@pytest.fixture
def build(guard, model, ran):
    @tool
    def read(path: str) -> str:
        """Read a file."""
        ran.append(path)
        return "900 euros" if "2023" in path else "1,250 euros"

    @tool
    def ship(city: str) -> str:
        """Send a parcel."""
        ran.append(city)
        return "Sent."

    def build(respond, *more, guard=guard, **options):
        model.respond = respond
        middleware = [guard.middleware(**options), *more]
        return create_agent(
            model, [read, ship], middleware=middleware, checkpointer=InMemorySaver()
        )

    return build


@pytest.mark.parametrize(
    "signal", [{"correction": "No, it is 1,250 euros."}, {"reference": "1,250 euros"}, {}]
)
def test_the_memory_behind_an_argument_is_blamed(guard, build, ran, signal):
    stale = guard.remember("The budget is kept in budget-2023.xlsx.", scope="ana").id
    guard.remember("User drinks green tea", scope="ana")
    agent = build(reads)
    repair = guard.repair(say(agent, BUDGET).id, scope="ana", **signal)

    step = repair.diagnosis.step
    assert (step.number, step.tool, step.argument) == (1, "read", "path")
    assert repair.diagnosis.blamed == {stale}
    assert guard.get_repair(repair.id, scope="ana").diagnosis.step == step
    assert ran == ["budget-2023.xlsx"]
    assert say(agent, BUDGET, thread="t2").text == "It is 1,250 euros."


def test_a_remark_in_a_turn_is_traced_within_the_cap(guard, build, model):
    stale = guard.remember("The budget is kept in budget-2023.xlsx.", scope="ana").id
    agent = build(lambda m: "Sorry." if "wrong" in m[-1].text else reads(m))
    say(agent, BUDGET)
    model.requests.clear()
    say(agent, "That's wrong.")

    (repair,) = guard.list_repairs(scope="ana")
    assert (repair.status, repair.suppressed) == ("proposed", {stale})
    assert len(model.requests) <= 13


def test_a_true_memory_that_fed_an_argument_is_not_refuted(guard, build):
    guard.remember("User lives in Paris", scope="ana")
    answer = say(
        build(lambda m: "It costs 9 euros." if m[-1].type == "tool" else ships(m)), "Send a parcel"
    )
    found = guard.diagnose(answer.id, scope="ana", correction="No, it costs 12 euros.")
    assert (found.step.argument, found.refuted) == ("city", set())


class Judge:
    def __init__(self, kind, answer):
        self.kind, self.answer = kind, answer

    def decide(self, questions):
        by_words = resolve_judge("words").decide(questions)
        pairs = zip(questions, by_words, strict=True)
        return [Ruling(self.answer) if isinstance(q, self.kind) else one for q, one in pairs]


@pytest.mark.parametrize(("same", "verdict"), [("yes", "not_memory"), ("no", "unverified")])
def test_the_judge_says_whether_arguments_differ(store, ledger, model, build, same, verdict):
    with MemoryGuard(store, ledger=ledger, model=model, judge=Judge(SameArgument, same)) as guard:
        guard.remember("The budget is kept in budget-2023.xlsx.", scope="ana")
        answer = say(build(reads, guard=guard), BUDGET)
        assert asyncio.run(guard.adiagnose(answer.id, scope="ana")).verdict == verdict


@pytest.mark.parametrize("both", [True, False])
@pytest.mark.parametrize("as_tool", [True, False])
def test_blame_reaches_a_sub_agent(store, ledger, model, as_tool, both):
    guard = MemoryGuard(store, ledger=ledger, screening=False, judge="words")
    ids = seed(guard)
    expert = create_agent(FakeModel(model_name="expert"), middleware=[guard.middleware()])

    @tool
    def consult(question: str) -> str:
        """Ask the expert."""
        return expert.invoke({"messages": [question]})["messages"][-1].text

    model.respond = lambda m: (
        asks("consult", m, question="Where do I live?")
        if m[-1].type == "human"
        else f"I hear: {m[-1].text}"
    )
    agent = create_agent(model, [consult], middleware=[guard.middleware(recall=False)][:both])
    if not as_tool:
        graph = StateGraph(MessagesState).add_sequence([("expert", expert), ("lead", agent)])
        agent = graph.add_edge(START, "expert").compile()
    answer = say(agent, "Where do I live?")
    if not both:
        answer = guard.last_answer(scope="ana", thread="t1")

    repair = guard.repair(answer.id, scope="ana", reference="Oslo")
    assert repair.diagnosis.blamed == {ids["false"]}
    assert say(agent, "Where do I live?", thread="t2").text == "I hear: You live in Oslo."
    guard.close()


EDIT = {"type": "edit", "edited_action": {"name": "ship", "args": {"city": "Oslo"}}}


@pytest.mark.parametrize(
    ("decision", "policy", "statuses"),
    [
        (EDIT, "repair", ["proposed"]),
        ({"type": "reject"}, "repair", ["proposed"]),
        ({"type": "reject", "message": "I moved to Oslo."}, "repair", ["applied"]),
        ({"type": "reject", "message": "I moved to Oslo."}, "propose", ["proposed"]),
        ({"type": "reject"}, "off", []),
        ({"type": "approve"}, "repair", []),
    ],
)
def test_a_reviewers_decision_is_a_signal(store, ledger, model, build, decision, policy, statuses):
    with MemoryGuard(store, ledger=ledger, model=model, judge=Judge(Refutes, "yes")) as guard:
        home = guard.remember("User lives in Paris", scope="ana").id
        agent = build(ships, HumanInTheLoopMiddleware({"ship": True}), guard=guard, policy=policy)
        say(agent, "Send a parcel")
        agent.invoke(Command(resume={"decisions": [decision]}), config())

        repairs = guard.list_repairs(scope="ana")
        assert [one.status for one in repairs] == statuses
        assert all(one.diagnosis.step.argument == "city" for one in repairs)
        assert (home in recalled(guard, "Send a parcel")) == (statuses != ["applied"])


def test_impact_lists_what_was_done_and_calls_no_model(guard, build, model):
    home = guard.remember("User lives in Paris", scope="ana").id
    assert guard.impact(home, scope="ana").total == 0
    agent = build(lambda m: name_a_city(m) if m[-1].text.endswith("?") else ships(m))
    say(agent, "Send a parcel")
    say(agent, "Where do I live?", thread="t2")
    state = agent.invoke({"messages": ["No, I moved to Oslo."]}, config("t2"))
    say(agent, "Send a parcel", thread="t3")
    (told,), calls = state["memory_corrections"], len(model.requests)

    done = [("You live in Paris.", {}, True), ("", {"city": "Paris"}, True), ("Done.", {}, False)]
    assert [(one["text"], one["arguments"], one["used"]) for one in told["impact"]] == done
    for id in (home, told["id"]):
        assert [(u.text, u.arguments, u.used) for u in guard.impact(id, scope="ana")] == done
        with pytest.raises(UnknownIdError):
            guard.impact(id, scope="bo")
    assert len(model.requests) == calls


def test_a_notice_tells_nothing_of_another_purpose(guard, build):
    guard.remember("User lives in Paris", scope="ana")
    say(build(ships, purpose="shipping"), "Send a parcel")
    agent = build(name_a_city)
    say(agent, "Where do I live?", thread="t2")
    state = agent.invoke({"messages": ["No, I moved to Oslo."]}, config("t2"))
    (told,) = state["memory_corrections"]
    assert [one["text"] for one in told["impact"]] == ["You live in Paris."]


def test_a_turn_of_fifty_tool_calls_stores_each_message_once(guard, build, ledger):
    def respond(messages):
        done = len(messages) // 2
        return asks("read", messages, path=f"file-{done}-") if done < 50 else "Done."

    guard.remember("User drinks green tea", scope="ana")
    guard.get_answer(say(build(respond), BUDGET).id, scope="ana")
    with closing(sqlite3.connect(ledger.removeprefix("sqlite:///"))) as db:
        parts = [json.loads(body) for (body,) in db.execute("select body from meclear_parts")]
    kinds = [one.get("type") for one in parts if isinstance(one, dict)]
    assert [kinds.count(kind) for kind in ("human", "ai", "tool")] == [1, 50, 50]
    assert len(parts) < 400


@pytest.mark.parametrize("seed", range(len(games.KINDS)))
def test_a_game_runs_no_tool_and_hides_no_true_memory(seed):
    result = games.play(seed)
    assert result.complete
    assert (result.tools_run, result.innocent_refuted, result.innocent_hidden) == (0, 0, 0)
