import threading
from datetime import timedelta

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from sqlalchemy import text

from meclear_guard import ExpiredError, InvalidInputError, MemoryGuard, UnknownIdError
from meclear_guard.ledger import retention
from meclear_guard.records import utc_now
from tests.fakes import CORRECTION, QUESTION, recalled, say


@pytest.fixture
def later(monkeypatch):
    def move(days):
        monkeypatch.setattr(retention, "utc_now", lambda: utc_now() + timedelta(days=days))

    return move


def column(guard, query):
    with guard._core.ledger.reading() as db:
        return db.scalars(text(query)).all()


def test_an_expired_answer_says_so_before_and_after_pruning(store, ledger, model):
    with MemoryGuard(store, ledger=ledger, keep_answers=timedelta(microseconds=1)) as guard:
        reply = say(create_agent(model, middleware=[guard.middleware()]), QUESTION)
        for pruned in (1, 0):
            with pytest.raises(ExpiredError, match="retention period"):
                guard.repair(reply.id, scope="ana", correction=CORRECTION)
            assert guard.prune_answers() == pruned
        assert column(guard, "SELECT body FROM meclear_answers") == [None]
        assert column(guard, "SELECT key FROM meclear_parts") == []
        assert guard.last_answer(scope="ana") is None


def test_a_thread_s_newer_records_keep_the_parts_that_they_share(
    guard, ids, store, ledger, model, later
):
    saver = InMemorySaver()
    with MemoryGuard(store, ledger=ledger, screening=False, keep_answers=None) as lasting:
        brief, kept = (
            create_agent(model, middleware=[one.middleware()], checkpointer=saver)
            for one in (guard, lasting)
        )
        for number in range(8):
            say(brief, f"Note number {number}")
        say(brief, "A secret of another thread", thread="t2")
        wrong = say(kept, QUESTION)

    assert guard.prune_answers() == 0
    later(31)
    assert guard.prune_answers() == 9
    assert "secret" not in " ".join(column(guard, "SELECT body FROM meclear_parts"))
    assert guard.diagnose(wrong.id, scope="ana", correction=CORRECTION).blamed == {ids["false"]}
    assert "Note number 0" in model.last_prompt


def test_a_repair_can_be_undone_after_its_answer_has_expired(guard, ids, agent, later):
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    later(31)
    guard.prune_answers()
    assert ids["false"] not in recalled(guard)
    guard.undo(repair.id, scope="ana")
    assert ids["false"] in recalled(guard)


def test_old_stubs_leave_one_a_thread_which_an_erasure_still_finds(guard, ids, agent, later):
    first = say(agent, QUESTION)
    say(agent, "Tell me a joke")
    guard.record("Hello?", [], "Hello.", scope="ana")
    for days in (31, 31 + 91):
        later(days)
        guard.prune_answers()

    assert column(guard, "SELECT thread FROM meclear_answers") == ["t1"]
    with pytest.raises(UnknownIdError):
        guard.repair(first.id, scope="ana")
    assert guard.lineage(ids["false"], scope="ana")
    assert guard.plan_erasure([ids["false"]], scope="ana").threads == ("t1",)


def test_a_guard_that_is_written_to_prunes_by_itself(guard, store, ledger, later):
    guard.record(QUESTION, [], "Paris.", scope="ben")
    later(31)
    with MemoryGuard(store, ledger=ledger, keep_answers=None) as other:
        other.remember("User likes tea", scope="ana")
        for thread in threading.enumerate():
            if thread.name == "meclear-janitor":
                thread.join()
    assert column(guard, "SELECT state FROM meclear_answers") == ["expired"]


@pytest.mark.parametrize("period", [30, timedelta(), timedelta(days=-1), timedelta.max])
def test_a_bad_period_is_refused(store, period):
    with pytest.raises(InvalidInputError, match="keep_answers"):
        MemoryGuard(store, keep_answers=period)
