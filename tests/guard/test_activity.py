"""What the guard did and cost, in the ledger and over OpenTelemetry."""

import subprocess
import sys
from dataclasses import asdict
from datetime import timedelta

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import Counts, InvalidInputError, MemoryGuard, diagnose
from meclear_guard.ledger import usage
from meclear_guard.records import utc_now
from tests.corrections import scripted
from tests.fakes import CORRECTION, QUESTION, config, name_a_city, reader, say, seed

PARIS, OSLO, ROME = (f"User lives in {city}" for city in ("Paris", "Oslo", "Rome"))


def figures(counts):
    return {name: n for name, n in asdict(counts).items() if n and name != "seconds"}


def chat(guard, model):
    return create_agent(model, middleware=[guard.middleware()], checkpointer=InMemorySaver())


async def test_it_counts_across_scopes(guard, agent):
    for user in ("ana", "bo"):
        seed(guard, user)
        say(agent, QUESTION, user, user)
        say(agent, CORRECTION, user, user)
    guard.undo(guard.list_corrections(scope="bo").items[0], scope="bo")
    found = await guard.aactivity(since="24h")
    assert figures(found.total) == {"corrections": 2, "cuts": 2, "undos": 1, "turns": 4}
    assert found.total.seconds > 0
    assert {name: one.undos for name, one in found.scopes.items()} == {"ana": 0, "bo": 1}
    assert (found.step, len(found.periods)) == ("hour", 25)
    assert sum(one.counts.corrections for one in found.periods[-2:]) == 2
    assert guard.activity(scopes="ana").total == found.scopes["ana"]
    assert guard.activity(scopes=[]).total == Counts()
    assert guard.activity(since=utc_now()).total.corrections == 0


@pytest.mark.parametrize("since", ["yesterday", "", "7", "2999-01-01", "999999d", timedelta(-1)])
def test_a_bad_time_is_refused(guard, since):
    with pytest.raises(InvalidInputError, match="since must"):
        guard.activity(since=since)


def metered(respond):
    used = {"input_tokens": 6, "output_tokens": 1, "total_tokens": 7}
    return lambda messages: AIMessage(respond(messages), usage_metadata=used)


async def test_every_call_of_the_guards_is_charged_to_its_scope(store, ledger, model):
    judge = reader()
    judge.respond, model.respond = metered(judge.respond), metered(name_a_city)
    with MemoryGuard(store, ledger=ledger, model=model, judge=judge) as guard:
        seed(guard)
        agent = chat(guard, model)
        answer = say(agent, QUESTION)
        await agent.ainvoke({"messages": ["I had pasta today."]}, config())
        guard.repair(answer.id, scope="ana", reference="Oslo")
        calls = len(judge.requests) + len(model.requests) - 2
        assert len(model.requests) > 2
        guard.remember("Has a dog", scope="bo")
        guard.remember("Has two dogs", scope="bo")
        bos = len(judge.requests) + len(model.requests) - 2 - calls
        diagnose(QUESTION, guard.recall("dog", scope="bo"), lambda *_: "x", wrong_answer="x")
    with MemoryGuard(store, ledger=ledger) as other:
        found = other.activity().scopes
    assert (found["ana"].calls, found["ana"].tokens) == (calls, 7 * calls)
    assert found["bo"].calls == bos > 0


def test_usage_takes_one_row_an_hour_and_expires(guard, ids, agent, monkeypatch):
    def turns_at(moment):
        monkeypatch.setattr(usage, "utc_now", lambda: moment)
        say(agent, QUESTION)
        turns = guard.activity(since="365d").total.turns
        with guard._core.ledger.reading() as db:
            rows = db.exec_driver_sql("SELECT id FROM meclear_events WHERE kind = 'usage'").all()
        return turns, len(rows)

    then = utc_now() - timedelta(days=91)
    assert [turns_at(one) for one in (then, then, utc_now())] == [(1, 1), (2, 1), (1, 1)]


@pytest.mark.parametrize(
    ("policy", "later", "repeated"),
    [
        ("repair", [f"cut in Paris -> {OSLO}"], 1),
        ("repair", [f"cut {OSLO} -> {ROME}"], 0),
        ("repair", [f"cut {OSLO} -> {ROME}", f"cut {ROME} -> {OSLO}"], 0),
        ("repair", ["cut a cat -> User's sister lives in Oslo"], 0),
        ("shadow", [f"cut in Paris -> {OSLO} now"], 1),
        ("shadow", [f"cut {PARIS} -> {ROME}"], 0),
        ("shadow", [f"cut {PARIS} -> {ROME}", f"cut in Paris -> {OSLO}"], 0),
    ],
)
def test_a_fact_that_changed_again_is_no_repeat(store, ledger, policy, later, repeated):
    with MemoryGuard(store, ledger=ledger, judge=scripted.judge(), screening=False) as guard:
        guard.remember(PARIS, scope="ana")
        guard.remember("Has a cat", scope="ana")
        first = guard.correct(f"cut {PARIS} -> {OSLO}", scope="ana", policy=policy)
        for message in later:
            guard.correct(message, scope="ana", policy=policy)
        found = guard.activity()
    assert found.total.repeated == repeated
    assert [one.correction_id for one in found.repeats] == [first.id] * repeated


def test_the_reading_names_a_repeat_that_changes_nothing(store, ledger, model):
    def read(case):
        if earlier := [one["number"] for one in case["memories"] if "replaced" in one]:
            return {"changes": [], "said": case["message"], "again": earlier}
        change = {"denied": PARIS, "fact": OSLO, "cut": [{"memory": 1, "words": PARIS}]}
        return {"changes": [change], "said": case["message"]}

    with MemoryGuard(store, ledger=ledger, judge=reader(read), screening=False) as guard:
        guard.remember(PARIS, scope="ana")
        guard.correct(CORRECTION, scope="ana")
        say(chat(guard, model), "As I told you, it's Norway's capital these days.")
        total = guard.activity().total
    assert (total.corrections, total.repeated) == (1, 1)


def test_a_keyless_judge_sees_the_same_words_again(guard, model):
    guard.remember(PARIS, scope="ana")
    model.respond = lambda _: "You live in Paris."
    for thread in ("t1", "t2"):
        agent = chat(guard, model)
        say(agent, QUESTION, thread)
        say(agent, CORRECTION, thread)
    assert guard.activity().total.repeated == 1


def test_telemetry_has_ids_and_no_text():
    """In a process of its own, since a provider is set once and for good."""
    done = subprocess.run([sys.executable, "-m", "tests.guard.exporting"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    exported = done.stdout.decode()
    spans = ("prepare", "hear", "record", "read", "write", "correct", "repair")
    for name in (*spans, "delay", "events", "model.calls", "model.tokens", "scope"):
        assert f'"meclear.{name}"' in exported
    for value in ("cor_", "correction.applied", '"error.type": "RuntimeError"'):
        assert value in exported
    for text in ("Paris", "Oslo", "live", "Miso", "green"):
        assert text.lower() not in exported.lower()
