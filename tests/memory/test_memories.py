"""Writing, recalling and holding memories in a LangGraph store."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

from meclear_guard import (
    BackendError,
    GuardWarning,
    InvalidInputError,
    LedgerError,
    MemoryGuard,
    ScopeError,
    UnknownIdError,
)
from meclear_guard.backends.store import StoreBackend
from tests.fakes import QUESTION, recalled

ANA = ("memories", "ana")


def test_a_memory_comes_back_as_it_was_written(guard):
    written = guard.remember("User lives in Oslo", scope="ana", role="tool", author="crm")
    assert guard.recall(QUESTION, scope="ana") == [written]


def test_recall_fills_k_however_many_are_quarantined(guard):
    held = [guard.remember(f"User lives in town {n}", scope="ana").id for n in range(25)]
    free = {guard.remember(f"Likes song {n}", scope="ana").id for n in range(3)}
    guard.quarantine(held, scope="ana")
    assert recalled(guard, k=3) == free


def test_quarantine_follows_derived_from_and_writes_nothing_to_the_store(guard, ids, store):
    child = guard.remember("User takes the Métro", scope="ana", derived_from=[ids["false"]])
    grandchild = guard.remember("User needs no car", scope="ana", derived_from=child.id)
    before = store.search(ANA, limit=50)

    taken = guard.quarantine([ids["false"]], scope="ana")

    assert taken == {ids["false"], child.id, grandchild.id}
    assert recalled(guard) == set(ids.values()) - taken
    assert store.search(ANA, limit=50) == before
    assert guard.restore([ids["false"]], scope="ana") == taken <= recalled(guard)


def test_a_child_that_is_written_late_is_held_too(guard, ids):
    guard.quarantine([ids["false"]], scope="ana")
    late = guard.remember("User takes the Métro", scope="ana", derived_from=[ids["false"]])
    assert late.id not in recalled(guard)


def test_a_child_of_two_held_parents_returns_with_the_second(guard, ids):
    parents = [ids["false"], ids["tea"]]
    child = guard.remember("User has tea in Paris", scope="ana", derived_from=parents)
    guard.quarantine(parents, scope="ana")
    assert guard.restore(parents[:1], scope="ana") == {parents[0]}
    assert guard.restore(parents[1:], scope="ana") == {parents[1], child.id}


def test_an_id_of_another_scope_is_unknown_and_nothing_changes(guard, ids):
    bobs = guard.remember("User lives in Rome", scope="bob").id
    for attempt in (guard.quarantine, guard.restore):
        with pytest.raises(UnknownIdError, match=bobs):
            attempt([ids["tea"], bobs], scope="ana")
    with pytest.raises(UnknownIdError):
        guard.remember("A summary", scope="ana", derived_from=[bobs])
    assert (recalled(guard), recalled(guard, scope="bob")) == (set(ids.values()), {bobs})


@pytest.mark.parametrize("scope", ["", " ", "*", None, 7, "a" * 257, "a\0b"])
def test_a_bad_scope_is_refused(guard, scope):
    for attempt in (guard.remember, guard.recall, guard.quarantine, guard.repair, guard.undo):
        with pytest.raises(ScopeError):
            attempt("x", scope=scope)


@pytest.mark.parametrize("text", ["", "  ", None, "x" * 100_001])
def test_bad_text_is_refused(guard, text):
    with pytest.raises(InvalidInputError, match="text"):
        guard.remember(text, scope="ana")


def test_child_namespaces_do_not_leak_or_crowd_a_scope_out(guard, store):
    for n in range(30):
        store.put((*ANA, "work"), f"w{n}", {"content": "Where do I live? I live here"})
    own = guard.remember("User drinks tea", scope="ana")
    assert recalled(guard, k=1) == {own.id}


@given(st.lists(st.text("a.%25E", min_size=1), unique=True, max_size=8))
def test_each_scope_has_a_valid_namespace_of_its_own(scopes):
    layout = StoreBackend(None, None, None)
    for scope in scopes:
        InMemoryStore().put(layout.namespace(scope), "key", {})
        assert layout.scope_of(layout.namespace(scope)) == scope


@pytest.mark.parametrize(
    "value",
    [
        {"content": "likes tea", "context": "at breakfast"},
        {"text": "likes tea"},
        {"memory": "likes tea"},
        {"kind": "Memory", "content": {"content": "likes tea"}},
        {"food_preference": "likes tea"},
    ],
)
def test_the_apps_own_values_are_read_and_imitated(guard, store, value):
    store.put(ANA, "old", value)
    new = guard.remember("likes cake", scope="ana")
    assert {m.text for m in guard.recall("likes", scope="ana")} == {"likes tea", "likes cake"}
    written = {**store.get(ANA, new.id).value}
    del written["meclear"]
    assert str(written).replace("cake", "tea")[:-1] in str(value)


def test_a_value_with_no_text_field_is_read_as_json(guard, store):
    store.put(ANA, "odd", {"city": "Oslo", "since": 2024})
    assert "Oslo" in guard.recall(QUESTION, scope="ana")[0].text


def test_a_store_with_no_index_is_ranked_by_shared_words(ledger):
    guard = MemoryGuard(InMemoryStore(), ledger=ledger, screening=False)
    for number in range(12):
        guard.remember(f"Note {number} on gardening", scope="ana")
    home = guard.remember("User lives in Oslo", scope="ana")
    assert guard.recall(QUESTION, scope="ana")[0] == home
    assert guard.recall(QUESTION, scope="ana", k=12)[0] == home
    assert guard.recall(QUESTION, scope="ana", k=13)[-1] == home


def test_a_custom_layout(store, ledger):
    guard = MemoryGuard(
        store,
        ledger=ledger,
        namespace=lambda scope: ("users", scope, "facts"),
        text=lambda value: f"{value['who']} {value['does']}",
    )
    store.put(("users", "ana", "facts"), "old", {"who": "Ana", "does": "rows"})
    guard.remember("Ana swims", scope="ana")
    assert {m.text for m in guard.recall("Ana", scope="ana")} == {"Ana rows", "Ana swims"}
    store.put(("users", "ana", "facts"), "bad", {"who": "Ana"})
    with pytest.raises(BackendError, match=r"KeyError.*'bad'"):
        guard.recall("Ana", scope="ana")


def test_a_write_that_the_ledger_refuses_leaves_nothing_in_the_store(guard, store):
    with guard._core.ledger.writing("") as db:
        db.exec_driver_sql("DROP TABLE meclear_events")
    with pytest.raises(LedgerError, match="cannot be written"):
        guard.remember("User likes tea", scope="ana")
    assert store.search(ANA) == []


def test_a_graph_with_a_store_of_its_own_gets_a_warning(store, model):
    def node(state):
        guard.recall(QUESTION, scope="ana")

    guard = MemoryGuard(model=model)
    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile(store=store)
    with pytest.warns(GuardWarning, match="store of its own"):
        graph.invoke({"messages": []})


@pytest.mark.models
async def test_with_no_arguments_memories_outlive_the_guard(home):
    with MemoryGuard() as guard:
        for text in ("User lives in Oslo", "User has a cat"):
            await guard.aremember(text, scope="ana@example.com")
    with MemoryGuard() as guard:
        (found,) = await guard.arecall("Any pets?", scope="ana@example.com", k=1)
    assert found.text == "User has a cat"
    assert {"ledger.db", "memories.db"} <= {file.name for file in home.iterdir()}


@pytest.mark.parametrize(
    "bad", [{"memory": "redis"}, {"model": "gpt"}, {"judge": "me"}, {"text": "x"}]
)
def test_a_bad_argument_of_the_guard_is_named(bad):
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        MemoryGuard(**bad)


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys; from meclear_guard import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"mem0", "shapiq", "ctranslate2", "onnxruntime", "torch", "openai", "alembic"}
    assert "meclear_guard.guard" in loaded
    assert not heavy & set(loaded)
