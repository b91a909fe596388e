"""A plain delete is not a ban."""

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import ErasedError, Source
from meclear_guard.ledger import Ledger
from meclear_guard.lineage.tombstones import raise_over
from meclear_guard.steps import run
from tests.fakes import QUESTION, FakeModel, recalled, say, search_first

NAMESPACE = ("memories", "ana")
FACT = "User lives in Paris"


def keys(wrapped):
    return {item.key for item in wrapped.search(NAMESPACE)}


@pytest.mark.parametrize("reads", [False, True])
def test_later_rows_with_a_deleted_rows_words_are_served(guard, store, reads):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "1", {"content": "Buy milk"})
    if reads:
        assert keys(wrapped) == {"1"}
    wrapped.delete(NAMESPACE, "1")
    wrapped.put(NAMESPACE, "2", {"content": "Buy milk"})
    wrapped.put(NAMESPACE, "3", {"content": "Buy milk and eggs"})

    assert keys(wrapped) == {"2", "3"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_key_can_be_renamed(guard, store, order):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "old", {"content": FACT})
    value = wrapped.get(NAMESPACE, "old").value

    for key, new in [("old", None), ("new", value)][::order]:
        wrapped.put(NAMESPACE, key, new) if new else wrapped.delete(NAMESPACE, key)

    assert keys(wrapped) == {"new"}


def test_the_same_message_may_come_again_but_what_grew_stays_withheld(guard, store):
    said = [Source("I live in Paris.")]
    home = guard.remember(FACT, scope="ana", sources=said).id
    guard.remember("User is a Parisian", scope="ana", derived_from=[home])
    guard.delete([home], scope="ana")
    guard.remember("User votes in France", scope="ana", derived_from=[home])

    again = guard.remember(FACT, scope="ana", sources=said).id

    assert recalled(guard) == {again}


@pytest.mark.parametrize("again", [None, FACT, f"{FACT} with two cats"])
def test_a_tools_result_has_the_words_only_once_they_are_stored_again(guard, store, again):
    wrapped, model = guard.wrap_store(store), FakeModel(respond=search_first("search"))

    @tool
    def search(query: str) -> str:
        """Search the memories."""
        return "\n".join(item.value["content"] for item in wrapped.search(NAMESPACE))

    middleware = [guard.middleware(recall=False)]
    agent = create_agent(model, [search], middleware=middleware, checkpointer=InMemorySaver())
    wrapped.put(NAMESPACE, "1", {"content": FACT})
    say(agent, QUESTION)
    wrapped.delete(NAMESPACE, "1")
    if again:
        wrapped.put(NAMESPACE, "2", {"content": again})

    assert say(agent, QUESTION).text == ("You live in Paris." if again else "I don't know.")
    assert not again or model.requests[-1][-1].text == again


def test_a_tombstone_that_an_older_version_left_for_a_delete_stops_nothing(guard, store):
    old, ledger = guard.remember(FACT, scope="ana"), guard._core.ledger
    guard.delete([old.id], scope="ana")
    run(
        ledger.write(
            "ana", raise_over, {ledger.hasher("ana").key(old): FACT}, "deletion", "deleted"
        )
    )

    assert guard.remember(FACT, scope="ana", role="assistant").id in recalled(guard)


def test_an_erasure_between_a_writes_reading_and_its_commit_is_heeded(guard, store, monkeypatch):
    old, write = guard.remember(FACT, scope="ana"), Ledger.write

    def erase_first(*args, **kwargs):
        monkeypatch.undo()
        guard.erase([old.id], scope="ana")
        return write(*args, **kwargs)

    monkeypatch.setattr(Ledger, "write", erase_first)
    with pytest.raises(ErasedError):
        guard.remember(FACT, scope="ana")
    assert store.search(NAMESPACE) == []
