"""LangSmith, on a loopback collector, and the log."""

import logging
import uuid

import pytest
import structlog
from langchain.agents import create_agent
from langsmith import Client, tracing_context

from meclear_guard import InvalidInputError, MemoryGuard
from tests.collector import PROJECT_ID, collector
from tests.fakes import CORRECTION, QUESTION, FakeModel, config, recalled, say


@pytest.fixture
def langsmith():
    with collector() as got:
        got.client = Client(api_url=got.url, api_key="none", auto_batch_tracing=False)
        yield got


@pytest.fixture
def traced(langsmith):
    with tracing_context(enabled=True, client=langsmith.client, project_name="shop"):
        yield langsmith


def ask(agent):
    """The id of the wrong answer's trace."""
    run_id = uuid.uuid4()
    agent.invoke({"messages": [QUESTION]}, {**config(), "run_id": run_id})
    return str(run_id)


def children(got, run):
    return [one["name"] for one in got.runs.values() if one.get("parent_run_id") == run["id"]]


def test_a_correction_in_a_turn_is_one_span_and_feedback_on_the_wrong_run(
    guard, ids, agent, traced
):
    trace = ask(agent)
    say(agent, CORRECTION)
    (span,) = [run for run in traced.runs.values() if run["name"] == "meclear.correct"]
    assert span["parent_run_id"]
    assert span["extra"]["metadata"]["cut"] == [ids["false"]]
    assert [(note["run_id"], note["value"]) for note in traced.feedback] == [(trace, "unverified")]


def test_a_repair_is_one_span_and_feedback_on_the_wrong_run(guard, ids, agent, traced):
    trace = ask(agent)
    guard.repair(trace, scope="ana", correction=CORRECTION)

    (span,) = [run for run in traced.runs.values() if run["name"] == "meclear.repair"]
    metadata = span["extra"]["metadata"]
    assert (metadata["verdict"], metadata["quarantined"]) == ("recovered", [ids["false"]])
    assert children(traced, span) == ["replay"] * metadata["replays"]
    (note,) = traced.feedback
    assert (note["run_id"], note["session_id"], note["value"]) == (trace, PROJECT_ID, "recovered")
    assert note["extend_trace_retention"] is False


def test_a_judges_calls_are_children_too(store, ledger, model, ids, traced):
    judge = FakeModel(model_name="judge", respond=lambda messages: "unsure")
    guard = MemoryGuard(store, ledger=ledger, model=model, judge=judge, screening=False)
    trace = ask(create_agent(model, middleware=[guard.middleware(policy="off")]))
    guard.repair(trace, scope="ana", reference="Oslo")
    (span,) = [run for run in traced.runs.values() if run["name"] == "meclear.repair"]
    judged = [name for name in children(traced, span) if name.startswith("judge")]
    assert len(judged) == len(judge.requests) > 0


def test_with_tracing_off_nothing_is_sent(guard, ids, agent, langsmith):
    with tracing_context(enabled=True, client=langsmith.client):
        trace = ask(agent)
    before = langsmith.requests
    with tracing_context(enabled=False, client=langsmith.client):
        assert guard.repair(trace, scope="ana", correction=CORRECTION).verified
    assert langsmith.requests == before > 0


def test_feedback_is_a_signal_that_counts_once(guard, ids, agent, traced):
    trace = ask(agent)

    def give(key, **fields):
        return traced.client.create_feedback(trace, key, session_id=PROJECT_ID, **fields)

    assert guard.repair_feedback(give("correctness", score=1), scope="ana") is None
    assert guard.repair_feedback(give("toxicity", score=0), scope="ana") is None
    wrong = give("correctness", score=0, correction={"output": "Oslo"})
    repair = guard.repair_feedback(wrong, scope="ana")
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)

    guard.undo(repair, scope="ana")
    assert guard.repair_feedback(wrong.model_dump(mode="json"), scope="ana").id == repair.id
    assert ids["false"] in recalled(guard)
    with pytest.raises(InvalidInputError, match="run_id"):
        guard.repair_feedback({"id": "f", "key": "correctness", "score": 0}, scope="ana")
    assert guard.repair_feedback({"id": "f", "key": "tone", "score": 0}, scope="ana") is None


def test_a_run_that_is_traced_to_an_agents_address_gets_its_verdict(guard, ids, agent, langsmith):
    address = pytest.importorskip("langsmith.address").agent_address("shop", "staging")
    with tracing_context(enabled=True, client=langsmith.client, address=address):
        trace = ask(agent)
        guard.repair(trace, scope="ana", correction=CORRECTION)
    (note,) = langsmith.feedback
    assert (note["run_id"], note["value"]) == (trace, "recovered")
    assert "shop" in str(note["address"])


def test_the_log_has_ids_and_no_text_and_nothing_is_configured(guard, ids, agent, caplog, capsys):
    handlers = list(logging.root.handlers)
    with caplog.at_level(logging.DEBUG, "meclear_guard"):
        say(agent, QUESTION)
        say(agent, CORRECTION)
    assert ids["false"] in caplog.text
    assert not any(word in caplog.text for word in ("Paris", "Oslo", "live"))
    assert (structlog.is_configured(), logging.root.handlers) == (False, handlers)
    assert capsys.readouterr() == ("", "")


def test_an_apps_structlog_gets_the_events(guard, ids, agent):
    with structlog.testing.capture_logs() as events:
        repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert [e["repair_id"] for e in events if e["event"] == "repair"] == [repair.id]
