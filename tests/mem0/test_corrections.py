"""A correction that reaches `add`, on all four clients."""

from datetime import datetime
from unittest import mock

import pytest

from meclear_guard import InvalidInputError, MemoryGuard
from meclear_mem0 import GuardedMemory
from tests.corrections import scripted
from tests.mem0.clients import ANA, OPEN_SOURCE, Blocking, add, texts

NOTE, ALLERGY = "User lives in Paris. User is allergic to nuts.", "User is allergic to nuts."
PARIS, OSLO = "User lives in Paris.", "User lives in Oslo."
MOVED = f"cut {PARIS} -> {OSLO}"


@pytest.fixture
def guard(wrapper, ledger):
    with MemoryGuard(wrapper, ledger=ledger, judge=scripted.judge(), screening=False) as guard:
        yield guard


@pytest.fixture
def say(memory, service, facts):
    """The user says it, and Mem0 extracts these facts."""

    def say(message, *extracted, **more):
        facts[:] = extracted
        memory.add([{"role": "user", "content": message, **more}], **ANA)
        for event in service.events.values():
            if event["status"] == "PENDING":
                event["payload"]["messages"] = [{"role": "user", "content": t} for t in extracted]
        service.finish()

    return say


def served(memory):
    found = texts(memory.search("User lives", filters=ANA))
    assert found == texts(memory.get_all(filters=ANA))
    return found


def test_a_row_loses_only_the_false_fact(memory, bare, say):
    id = add(memory, NOTE)
    say(MOVED)
    assert served(memory) == [f"{OSLO} {ALLERGY}"]
    assert bare.get(id)["memory"] == NOTE
    assert memory.get(id) == bare.get(id) | {"memory": f"{OSLO} {ALLERGY}"}


def test_a_replaced_row_keeps_its_metadata_and_has_the_corrections_date(
    kind, memory, bare, guard, say
):
    memory.add(PARIS, infer=False, metadata={"app": "travel"}, **ANA)
    say(MOVED)
    filters = ANA | ({"app": "travel"} if kind in OPEN_SOURCE else {"metadata": {"app": "travel"}})
    (row,), (stored,) = (one.search(PARIS, filters=filters)["results"] for one in (memory, bare))
    (correction,) = guard.list_corrections(scope="ana")
    assert datetime.fromisoformat(row["created_at"]) == correction.created_at
    dates = dict.fromkeys(["created_at", "updated_at"], row["created_at"])
    assert row == stored | dates | {"memory": OSLO}
    assert row["metadata"] == {"app": "travel"}
    assert memory.get(row["id"])["memory"] == OSLO


def test_a_search_by_agent_has_its_users_cuts(memory, say):
    add(memory, NOTE, agent_id="bot", **ANA)
    say(MOVED)
    assert texts(memory.search(PARIS, filters={"agent_id": "bot"})) == [f"{OSLO} {ALLERGY}"]


@pytest.mark.parametrize("kind", OPEN_SOURCE)
def test_the_extractor_is_not_shown_what_was_cut(memory, say):
    add(memory, NOTE)
    say("cut lives in Paris -> has a flat in Oslo.")
    ask = mock.Mock(wraps=memory.llm.generate_response)
    memory.llm.generate_response = ask
    say("I like tea, where I live", "User likes tea.")
    prompt = ask.call_args.kwargs["messages"][-1]["content"]
    assert f"has a flat in Oslo. {ALLERGY}" in prompt
    assert PARIS not in prompt
    assert "User likes tea." in served(memory)


def test_what_is_forgotten_does_not_return_through_its_own_message(memory, guard, say):
    add(memory, f"User earns 90k. {ALLERGY}")
    say("forget earns 90k", "User earns 90k and wants that forgotten.")
    assert "90k" not in str(served(memory))
    assert any(ALLERGY in text for text in served(memory))
    assert guard.list_corrections(scope="ana").total == 1


def test_a_repair_reaches_a_row_that_was_shown_trimmed(memory, guard, say):
    id = add(memory, NOTE)
    say(MOVED)
    answer = guard.record(PARIS, memory.search(PARIS, filters=ANA), "No nuts.", scope="ana")
    correction = guard.correct(f"cut {ALLERGY}", scope="ana", answer_id=answer)
    assert guard.get_repair(correction.repair_id, scope="ana").diagnosis.blamed == {id}
    assert served(memory) == [OSLO]


@pytest.mark.parametrize("stored", [PARIS, NOTE])
def test_undo_takes_back_what_was_extracted(memory, guard, say, stored):
    add(memory, stored)
    say(MOVED, f"{OSLO} User has a cat.")
    assert "Paris" not in str(served(memory))
    assert f"{OSLO} User has a cat." in served(memory)
    (correction,) = guard.list_corrections(scope="ana")
    guard.undo(correction, scope="ana")
    assert served(memory) == ["User has a cat.", stored]


@pytest.mark.parametrize("kind", ["Memory", "AsyncMemoryClient"])
class TestWhatChangesNothing:
    @pytest.fixture
    def policy(self):
        return "repair"

    @pytest.fixture
    def wrapper(self, client, policy):
        return GuardedMemory(client, policy=policy)

    @pytest.mark.parametrize(
        ("policy", "noted"), [("propose", ["proposed"]), ("shadow", ["shadow"]), ("off", [])]
    )
    def test_a_policy_short_of_repair(self, memory, guard, say, noted):
        add(memory, NOTE)
        say(MOVED)
        assert served(memory) == [NOTE]
        guard.close()
        assert [one.status for one in guard.list_corrections(scope="ana")] == noted

    @pytest.mark.parametrize("policy", ["shadow"])
    def test_shadow_needs_no_ledger(self, client, policy, tmp_path):
        (tmp_path / "broken.db").write_text("This is no database. " * 100)
        memory = GuardedMemory(client, policy=policy, ledger=f"sqlite:///{tmp_path}/broken.db")
        memory = Blocking(memory)
        add(memory, NOTE)
        assert served(memory) == [NOTE]

    def test_an_old_message_and_the_assistants(self, memory, say):
        add(memory, NOTE)
        say(MOVED, created_at="2020-01-01")
        say(MOVED, role="assistant")
        assert served(memory) == [NOTE]

    def test_an_unknown_policy_is_refused(self, client):
        with pytest.raises(InvalidInputError, match="policy"):
            GuardedMemory(client, policy="ask")


@pytest.mark.parametrize("message", [MOVED, f"forget {PARIS}"])
def test_a_row_that_is_written_back_gets_its_cut_again_on_undo(memory, bare, guard, message):
    id = add(memory, NOTE)
    correction = guard.correct(message, scope="ana")
    memory.update(id, text=(edited := memory.get(id)["memory"] + " User skis."))
    assert memory.get(id)["memory"] == bare.get(id)["memory"] == edited
    guard.undo(correction, scope="ana")
    assert served(memory) == [f"{NOTE} User skis."]


def test_a_commit_reaches_the_bare_client_and_is_undone(memory, bare, guard):
    add(memory, NOTE)
    add(memory, "User earns 90k.")
    correction = guard.correct(f"{MOVED} | forget User earns 90k", scope="ana")
    guard.commit(correction, scope="ana")
    assert texts(bare.get_all(filters=ANA)) == [f"{OSLO} {ALLERGY}"]
    guard.undo(correction, scope="ana")
    assert sorted(texts(memory.get_all(filters=ANA))) == ["User earns 90k.", NOTE]
