import pytest

from meclear_guard import GuardWarning, InvalidInputError, UnknownIdError
from tests.fakes import CORRECTION, QUESTION, say, seed


@pytest.fixture
def ledger(any_ledger):
    return any_ledger


def states(guard, **which):
    return {one.memory.id: one.state for one in guard.list_memories(scope="ana", **which)}


def test_every_state_is_listed_and_counted(guard, store, ids):
    seed(guard, "bo")
    store.put(("memories", "ana"), "older", {"content": "From before the guard"})
    guard.quarantine([ids["false"]], scope="ana")
    guard.delete([ids["tea"]], scope="ana")
    guard.erase([ids["cat"]], scope="ana")
    assert states(guard) == {
        "older": "active",
        ids["true"]: "active",
        ids["false"]: "quarantined",
        ids["tea"]: "deleted",
        ids["cat"]: "erased",
    }
    assert states(guard, state="active", contains="OSLO flat").keys() == {ids["true"]}
    assert guard.get_memory(ids["false"], scope="ana").causes == ("manual",)
    assert guard.stats(scope="ana").memories["active"] == 2
    assert guard.list_scopes().items == ("ana", "bo")
    with pytest.raises(UnknownIdError):
        guard.get_memory(ids["false"], scope="bo")


def test_a_new_text_under_a_held_id_is_active(guard, store, ids):
    guard.quarantine([ids["false"]], scope="ana")
    store.put(("memories", "ana"), ids["false"], {"content": "User lives in Rome"})
    assert states(guard)[ids["false"]] == "active"


def test_pages_cover_the_list_once(guard, ids):
    pages = [guard.list_memories(scope="ana", limit=3, offset=offset) for offset in (0, 3, 6)]
    assert [one.memory.id for page in pages for one in page] == list(ids.values())[::-1]
    assert {page.total for page in pages} == {4}
    for bad in ({"limit": 0}, {"offset": -1}, {"offset": 2**70}):
        with pytest.raises(InvalidInputError):
            guard.list_answers(scope="ana", **bad)


async def test_answers_and_repairs(guard, agent, ids):
    first, second = say(agent, QUESTION), say(agent, "Which city?", "t2")
    proposed = guard.propose(first.id, scope="ana", correction=CORRECTION)
    rejected = guard.reject(guard.propose(second.id, scope="ana"), scope="ana")
    assert [one.question for one in await guard.alist_answers(scope="ana")] == [
        "Which city?",
        QUESTION,
    ]
    assert guard.list_answers(scope="ana", thread="t2").total == 1
    assert guard.list_repairs(scope="ana").items == (rejected, proposed)
    assert guard.list_repairs(scope="ana", status="proposed").items == (proposed,)
    assert guard.list_repairs(scope="ana", answer_id=second.id).items == (rejected,)
    assert guard.list_repairs(scope="bo").total == guard.list_answers(scope="bo").total == 0


def test_without_the_backend_the_ledger_is_listed(guard, store, ids, monkeypatch):
    monkeypatch.setattr(type(store), "batch", None)
    with pytest.warns(GuardWarning, match="only what the ledger has seen"):
        assert states(guard).keys() == set(ids.values())
