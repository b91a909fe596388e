import json
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_core.caches import InMemoryCache
from langchain_core.tools import tool

from meclear_guard import (
    ConflictError,
    GuardWarning,
    InvalidInputError,
    MemoryGuard,
    MemoryRecord,
    ModelError,
    ModelMismatchError,
    UnknownIdError,
)
from tests.fakes import (
    CORRECTION,
    QUESTION,
    FakeModel,
    config,
    name_a_city,
    recalled,
    say,
    search_first,
)


def test_the_false_memory_goes_and_the_answer_is_right(guard, ids, agent):
    wrong = say(agent, QUESTION)
    assert wrong.text == "You live in Paris."

    repair = guard.repair(wrong.id, scope="ana", correction=CORRECTION)

    assert (repair.status, repair.diagnosis.verdict) == ("applied", "recovered")
    assert repair.diagnosis.blamed == repair.quarantined == {ids["false"]}
    assert (repair.answer, repair.verified) == ("You live in Oslo.", True)
    assert guard.get_repair(repair.id, scope="ana") == repair
    assert recalled(guard) == set(ids.values()) - {ids["false"]}
    assert say(agent, QUESTION).text == say(agent, QUESTION, "t2").text == "You live in Oslo."


async def test_the_whole_loop_runs_async(guard, ids, agent):
    state = await agent.ainvoke({"messages": [QUESTION]}, config())
    repair = await guard.arepair(state["messages"][-1].id, scope="ana", correction=CORRECTION)
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)
    await guard.aundo(repair.id, scope="ana")
    assert ids["false"] in {memory.id for memory in await guard.arecall(QUESTION, scope="ana")}


def test_replays_counts_every_model_call(guard, ids, agent, model):
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert repair.replays == len(model.requests) - 1


def test_descendants_go_with_the_false_memory(guard, ids, agent):
    child = guard.remember("User takes the Métro", scope="ana", derived_from=[ids["false"]])
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert repair.quarantined == {ids["false"], child.id}


@pytest.mark.parametrize(
    ("signal", "followups"), [({"correction": CORRECTION}, 0), ({"reference": "Oslo"}, 2)]
)
def test_echoes_below_the_top_k_are_found_too(guard, model, signal, followups):
    echoes = {guard.remember("User lives in Paris", scope="ana").id for _ in range(5)}
    true = guard.remember("User's home is a flat in Oslo with a red door", scope="ana")
    agent = create_agent(model, [], middleware=[guard.middleware(k=2)])

    repair = guard.repair(say(agent, QUESTION).id, scope="ana", **signal)

    assert repair.quarantined == echoes
    assert len(repair.followups) == followups
    assert (repair.verified, recalled(guard)) == (True, {true.id})


def test_a_correction_that_no_memory_holds_is_stored_and_undo_takes_it_back(guard, agent):
    false = guard.remember("User lives in Paris", scope="ana")
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)

    assert (repair.diagnosis.verdict, repair.verified) == ("missing", True)
    (stored,) = guard.recall(QUESTION, scope="ana")
    assert (stored.id, stored.role) == (repair.stored, "user")
    assert stored.text == "I moved to Oslo."

    assert guard.undo(repair.id, scope="ana").status == "undone"
    assert recalled(guard) == {false.id}


def test_a_reference_is_not_stored_as_the_users_word(guard, agent):
    guard.remember("User lives in Paris", scope="ana")
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", reference="Oslo")
    assert (repair.stored, repair.verified, recalled(guard)) == (None, False, set())


def test_a_true_memory_that_was_misread_is_only_suppressed(guard, agent):
    sister = guard.remember("User's sister lives in Paris", scope="ana")
    guard.remember("User's home is a flat in Oslo", scope="ana")

    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)

    assert (repair.quarantined, repair.suppressed) == (set(), {sister.id})
    assert sister.id not in recalled(guard, "Remind me, where do I live now?")
    assert sister.id in recalled(guard, "Where does my sister live?")


def test_a_thumbs_down_suppresses_for_a_time(store, ledger, model, ids):
    brief = timedelta(seconds=1)
    guard = MemoryGuard(
        store, ledger=ledger, model=model, judge="words", screening=False, suppress_for=brief
    )
    agent = create_agent(model, [], middleware=[guard.middleware()])
    repair = guard.repair(say(agent, QUESTION).id, scope="ana")

    assert (repair.diagnosis.verdict, repair.verified) == ("unverified", False)
    assert (repair.suppressed, repair.answer) == ({ids["false"]}, "You live in Oslo.")
    time.sleep(brief.total_seconds())
    assert ids["false"] in recalled(guard)


@pytest.mark.parametrize(
    ("action", "held"), [("suppress", "suppressed"), ("quarantine", "quarantined")]
)
def test_an_explicit_action_applies_to_all_that_is_blamed(guard, ids, agent, action, held):
    sister = guard.remember("User's sister lives in Paris", scope="ana")
    repair = guard.repair(
        say(agent, QUESTION).id, scope="ana", correction=CORRECTION, action=action
    )
    assert (
        getattr(repair, held) == repair.quarantined | repair.suppressed == {ids["false"], sister.id}
    )


def test_nothing_is_held_when_the_model_is_wrong_by_itself(guard, ids, agent, model):
    model.respond = lambda messages: "You live in Rome."
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", reference="Oslo")
    assert (repair.diagnosis.verdict, repair.status) == ("not_memory", "unchanged")
    assert recalled(guard) == set(ids.values())


def test_nothing_changes_when_the_answer_does_not_come_again(guard, ids, agent, model):
    wrong = say(agent, QUESTION)
    model.respond = lambda messages: "You live in Oslo."
    repair = guard.repair(wrong.id, scope="ana", reference="Oslo")
    assert (repair.diagnosis.verdict, repair.status) == ("not_reproduced", "unchanged")
    assert recalled(guard) == set(ids.values())
    # What the user says of a memory holds, however the model answers today.
    assert guard.repair(wrong.id, scope="ana", correction=CORRECTION).quarantined == {ids["false"]}


@pytest.mark.parametrize("error", [RuntimeError, TimeoutError])
def test_a_model_that_fails_midway_changes_nothing_and_can_be_tried_again(
    guard, ids, agent, model, error
):
    wrong = say(agent, QUESTION)

    def fail_later(messages):
        if len(model.requests) > 2:
            raise error
        return name_a_city(messages)

    model.respond = fail_later
    repair = guard.repair(wrong.id, scope="ana", correction=CORRECTION)
    assert (repair.diagnosis.verdict, repair.quarantined) == ("inconclusive", set())
    assert error.__name__ in repair.diagnosis.reason
    assert recalled(guard) == set(ids.values())

    model.respond = name_a_city
    assert guard.repair(wrong.id, scope="ana", correction=CORRECTION).verified


@pytest.mark.parametrize("budget", range(8))
def test_max_replays_bounds_the_whole_repair(guard, ids, agent, model, budget):
    guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION, max_replays=budget)
    assert len(model.requests) - 1 <= budget


def test_the_same_signal_repairs_once(guard, ids, agent, model):
    wrong = say(agent, QUESTION)
    first = guard.repair(wrong.id, scope="ana", correction=CORRECTION)
    calls = len(model.requests)
    assert guard.repair(wrong.id, scope="ana", correction=CORRECTION) == first
    assert len(model.requests) == calls


def test_only_a_signal_with_an_id_outlives_an_undo(guard, ids, agent):
    wrong = say(agent, QUESTION)
    for signal_id, status in [("feedback-1", "undone"), (None, "applied")]:
        complaint = {"scope": "ana", "correction": CORRECTION, "signal_id": signal_id}
        guard.undo(guard.repair(wrong.id, **complaint), scope="ana")
        assert guard.repair(wrong.id, **complaint).status == status


def test_undo_leaves_what_another_cause_holds(guard, ids, agent):
    first, second = say(agent, QUESTION), say(agent, QUESTION, "t2")
    repairs = [guard.repair(m.id, scope="ana", correction=CORRECTION) for m in (first, second)]
    guard.undo(repairs[0], scope="ana")
    assert ids["false"] not in recalled(guard)
    guard.undo(repairs[1], scope="ana")
    assert ids["false"] in recalled(guard)
    assert say(agent, "Thanks. Where do I live?").text == "You live in Paris."


@pytest.mark.parametrize("overwritten", ["before", "after"])
def test_new_text_under_the_same_key_is_not_held_for_the_old(guard, store, agent, overwritten):
    def put(text):
        store.put(("memories", "ana"), "home", {"content": text})

    put("User lives in Paris")
    wrong = say(agent, QUESTION)
    if overwritten == "before":
        put("User lives in Oslo")
    repair = guard.repair(wrong.id, scope="ana", reference="Oslo")
    if overwritten == "after":
        assert recalled(guard) == set()
        put("User lives in Oslo")

    assert repair.quarantined == {"home"}
    assert repair.verified == (overwritten == "before")
    assert [memory.text for memory in guard.recall(QUESTION, scope="ana")] == ["User lives in Oslo"]
    put("User lives in Paris")
    assert recalled(guard) == set()


def test_each_step_can_be_called_alone(guard, ids, agent):
    wrong, everything = say(agent, QUESTION), set(ids.values())
    assert guard.diagnose(wrong.id, scope="ana", correction=CORRECTION).blamed == {ids["false"]}
    proposal = guard.propose(wrong.id, scope="ana", correction=CORRECTION)
    assert (proposal.status, proposal.quarantined) == ("proposed", {ids["false"]})
    assert recalled(guard) == everything
    with pytest.raises(ConflictError, match="proposed"):
        guard.undo(proposal, scope="ana")

    assert guard.approve(proposal, scope="ana").verified
    guard.restore(ids["false"], scope="ana")
    again = guard.reanswer(proposal.id, scope="ana")
    assert (again.answer, again.verified) == ("You live in Paris.", False)


def test_a_proposal_can_be_edited_or_rejected(guard, ids, agent):
    wrong = say(agent, QUESTION)
    rejected = guard.reject(
        guard.propose(wrong.id, scope="ana", correction=CORRECTION), scope="ana"
    )
    with pytest.raises(ConflictError, match="rejected"):
        guard.approve(rejected, scope="ana")

    proposal = guard.propose(wrong.id, scope="ana", correction=CORRECTION)
    with pytest.raises(UnknownIdError):
        guard.approve(proposal, scope="ana", suppress=["other"])
    edited = guard.approve(proposal, scope="ana", suppress=[ids["false"]])
    assert (edited.quarantined, edited.suppressed) == (set(), {ids["false"]})


def test_another_scope_knows_neither_the_answer_nor_the_repair(guard, ids, agent):
    wrong = say(agent, QUESTION)
    repair = guard.repair(wrong.id, scope="ana", correction=CORRECTION)
    for attempt, id in [(guard.repair, wrong.id), (guard.repair, "nope"), (guard.undo, repair.id)]:
        with pytest.raises(UnknownIdError, match=id):
            attempt(id, scope="bob")
    assert guard.last_answer(scope="bob") is None


@pytest.mark.parametrize(
    "bad", [{"action": "burn"}, {"correction": " "}, {"max_replays": -1}, {"method": "guess"}]
)
def test_a_bad_argument_is_named(guard, ids, agent, bad):
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        guard.repair(say(agent, QUESTION).id, scope="ana", **bad)
    assert recalled(guard) == set(ids.values())


def test_a_replay_needs_the_recorded_model(store, ledger, ids, agent):
    wrong = say(agent, QUESTION)

    def repair(model):
        guard = MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)
        return guard.repair(wrong.id, scope="ana", correction=CORRECTION)

    with pytest.raises(ModelMismatchError) as caught:
        repair(FakeModel(model_name="other"))
    assert (caught.value.recorded, caught.value.offered) == ("fake", "other")
    with pytest.raises(ModelError, match="model="):
        repair(None)
    assert repair(lambda name: FakeModel(model_name=name)).verified


def test_replays_pass_by_an_llm_cache(store, ledger, ids):
    model = FakeModel(cache=InMemoryCache())
    guard = MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)
    agent = create_agent(model, [], middleware=[guard.middleware()])
    first, second = say(agent, QUESTION), say(agent, QUESTION, "t2")
    assert guard.get_answer(second.id, scope="ana").thread == "t2"

    repair = guard.repair(first.id, scope="ana", correction=CORRECTION)
    assert len(model.requests) == 1 + repair.replays


def test_an_app_with_no_langchain_model_records_and_repairs(guard, ids):
    def answerer(question, memories):
        return "Paris" if any("Paris" in memory.text for memory in memories) else "Oslo"

    memories = guard.recall(QUESTION, scope="ana")
    answer = guard.record(QUESTION, memories, answerer(QUESTION, memories), scope="ana")
    assert guard.last_answer(scope="ana") == answer
    with pytest.raises(ModelError, match="answerer="):
        guard.repair(answer.id, scope="ana", correction=CORRECTION)
    repair = guard.repair(answer, scope="ana", correction=CORRECTION, answerer=answerer)
    assert (repair.quarantined, repair.answer) == ({ids["false"]}, "Oslo")


def test_duplicate_memory_ids_are_not_recorded(guard):
    with pytest.raises(InvalidInputError, match="Duplicate"):
        guard.record("q", [MemoryRecord("m", "a"), MemoryRecord("m", "b")], "a", scope="ana")
    assert guard.last_answer(scope="ana") is None


def test_a_backend_that_is_down_leaves_the_repair_unverified(guard, ids, agent, store, monkeypatch):
    wrong = say(agent, QUESTION)
    monkeypatch.setattr(type(store), "batch", lambda *_: 1 / 0)
    with pytest.warns(GuardWarning, match="without a fresh recall|read later"):
        repair = guard.repair(wrong.id, scope="ana", correction=CORRECTION)
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, False)


SECOND_PROCESS = """
import json, sys
from langgraph.store.sqlite import SqliteStore
from meclear_guard import MemoryGuard
from tests.fakes import CORRECTION, FakeModel, recalled, search_first

store_path, ledger, answer_id = sys.argv[1:]
model = FakeModel(respond=search_first("weather"))
with SqliteStore.from_conn_string(store_path) as store:
    guard = MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)
    repair = guard.repair(answer_id, scope="ana", correction=CORRECTION)
tools = [tool["function"]["name"] for tool in model.settings[0]["tools"]]
print(json.dumps([repair.id, repair.answer, tools, model.requests[0][-1].text]))
"""


def test_a_second_process_repairs_from_the_id_alone_and_the_first_undoes_it(tmp_path, ledger):
    from langgraph.store.sqlite import SqliteStore

    from tests.fakes import seed

    runs = []

    @tool
    def weather(query: str) -> str:
        """Look up the weather."""
        runs.append(query)
        return "Light rain"

    model, path = FakeModel(respond=search_first("weather")), str(tmp_path / "store.db")
    with SqliteStore.from_conn_string(path) as store:
        store.setup()
        guard = MemoryGuard(store, ledger=ledger, judge="words", screening=False)
        ids = seed(guard)
        agent = create_agent(model, [weather], middleware=[guard.middleware()])
        command = [sys.executable, "-c", SECOND_PROCESS, path, ledger, say(agent, QUESTION).id]
        done = subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2])
        assert done.returncode == 0, done.stderr.decode()
        repair_id, *seen = json.loads(done.stdout)

        assert seen == ["You live in Oslo.", ["weather"], "Light rain"]
        assert runs == [QUESTION]
        assert ids["false"] not in recalled(guard)
        guard.undo(repair_id, scope="ana")
        assert say(agent, QUESTION).text == "You live in Paris."
