import json
import sqlite3

import pytest
from langchain.agents import create_agent
from langchain_core.caches import InMemoryCache
from langgraph.cache.sqlite import SqliteCache
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore

from eval.forgetting.scanning import careless_sqlite, files_holding
from meclear_guard import ErasedError, InvalidInputError, MemoryGuard, UnknownIdError
from tests.fakes import QUESTION, FakeModel, config, prompt_of, recalled, say, seed

CANARY = "Zanzibarqux"
NAMESPACE = ("memories", "ana")


def leak(messages):
    return f"It is {CANARY}." if CANARY in prompt_of(messages) else "I don't know."


def statuses(receipt):
    return {surface.name: surface.status for surface in receipt.surfaces}


def test_no_byte_is_left_in_any_file(tmp_path, ledger):
    def connect(name):
        return sqlite3.connect(tmp_path / name, check_same_thread=False, isolation_level=None)

    with careless_sqlite():
        store, model = SqliteStore(connect("store.db")), FakeModel(respond=leak)
        store.setup()
        guard = MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)
        saver = guard.wrap_checkpointer(SqliteSaver(connect("threads.db")))
        guard.register_cache(cache := SqliteCache(path=str(tmp_path / "cache.db")))
        agent = create_agent(model, [], middleware=[guard.middleware()], checkpointer=saver)
        say(agent, f"I live in {CANARY}, and I love jazz.")
        id = guard.remember(f"User lives in {CANARY}", scope="ana").id
        tea = guard.remember("User drinks green tea", scope="ana").id
        summary = guard.remember(f"Tea in {CANARY}", scope="ana", derived_from=[id, tea]).id
        # As the store leaves its vectors. Indexing needs an extension that not every build loads.
        store.conn.execute("CREATE TABLE store_vectors AS SELECT prefix, key, value FROM store")
        answer = say(agent, QUESTION, "t2")
        proposal = guard.propose(answer.id, scope="ana", correction=f"No, not {CANARY}.")
        cache.set({(("node",), "key"): (answer.text, None)})
        held = {name.partition(".")[0] for name in files_holding(tmp_path, [CANARY])}
        assert held == {"ledger", "store", "threads", "cache"}

        receipt = guard.erase([id], scope="ana")

        assert files_holding(tmp_path, [CANARY]) == {}
    assert (receipt.complete, receipt.erased) == (True, {id, summary, proposal.stored})
    assert CANARY not in json.dumps(receipt.to_dict()) + str(receipt)
    assert store.conn.execute("SELECT key FROM store_vectors").fetchall() == [(tea,)]
    assert agent.get_state(config()).values["messages"][0].text == "[erased], and I love jazz."
    assert say(agent, QUESTION, "t2").text == "I don't know."
    assert guard.verify(receipt.id, scope="ana").complete


class TestOnEachLedger:
    @pytest.fixture
    def ledger(self, any_ledger):
        return any_ledger

    def test_the_plan_changes_nothing_and_is_what_happens(self, guard, ids, agent):
        child = guard.remember("Knows the metro", scope="ana", derived_from=[ids["false"]]).id
        echo = guard.remember("The user lives in Paris", scope="ana", role="assistant").id
        own = guard.remember("I live in Paris", scope="ana").id
        answer = guard.get_answer(say(agent, QUESTION).id, scope="ana")

        plan = guard.plan_erasure([ids["false"]], scope="ana")

        assert plan.reasons == {ids["false"]: "requested", child: "derived"} | dict.fromkeys(
            [echo, own], "repeats"
        )
        assert ([m.id for m in plan.kept], plan.answers, plan.threads) == (
            [],
            (answer.id,),
            ("t1",),
        )
        assert len(recalled(guard)) == 7
        receipt = guard.erase([ids["false"]], scope="ana")
        assert (receipt.erased, receipt.kept) == (set(plan.reasons), set())
        assert recalled(guard) == {ids["true"], ids["tea"], ids["cat"]}
        with pytest.raises(ErasedError):
            guard.restore([child], scope="ana")

    def test_a_scope_goes_whole_and_takes_no_other(self, guard, ids, store, model):
        saver = guard.wrap_checkpointer(InMemorySaver())
        agent = create_agent(model, [], middleware=[guard.middleware()], checkpointer=saver)
        others = seed(guard, "bo")
        say(create_agent(model, [], checkpointer=saver), "Before the guard.", "old")
        answer, _ = say(agent, QUESTION), say(agent, QUESTION, "his", "bo")
        say(agent, "I have a cat called Miso.", "group")
        say(agent, "Hello, all.", "group", "bo")

        receipt = guard.erase_scope("ana")

        assert (receipt.complete, receipt.erased) == (True, set(ids.values()))
        assert {one.config["configurable"]["thread_id"] for one in saver.list(None)} == {
            "his",
            "group",
        }
        group = [m.text for m in agent.get_state(config("group")).values["messages"]]
        assert (group[0], group[2]) == ("[erased].", "Hello, all.")
        assert (store.search(NAMESPACE), recalled(guard, scope="bo")) == ([], set(others.values()))
        with pytest.raises(ErasedError):
            guard.get_answer(answer.id, scope="ana")
        with pytest.raises(ErasedError):
            guard.remember("User drinks green tea", scope="ana", created_at="2020-01-01")
        say(agent, "I am back.")
        assert guard.verify(receipt, scope="ana").complete


def test_an_unknown_or_foreign_id_touches_nothing(guard, ids):
    foreign = guard.remember("User likes jazz", scope="bo").id
    for bad in ("nothing", foreign):
        with pytest.raises(UnknownIdError):
            guard.erase([ids["tea"], bad], scope="ana")
    for arguments in ({"ids": []}, {"ids": None}, {"ids": [ids["tea"]], "wait": -1}):
        with pytest.raises(InvalidInputError):
            guard.erase(scope="ana", **arguments)

    assert (recalled(guard), guard.list_receipts(scope="ana").total) == (set(ids.values()), 0)


async def test_erasing_twice_gives_the_same_receipt(guard, ids):
    receipt = await guard.aerase([ids["tea"]], scope="ana")

    assert await guard.aerase([ids["tea"]], scope="ana") == receipt
    assert list(await guard.alist_receipts(scope="ana")) == [receipt]
    with pytest.raises(UnknownIdError):
        await guard.averify(receipt, scope="bo")


def test_every_text_that_an_id_has_had_goes_and_a_descendants_later_text_stays(guard, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "home", {"content": "User lives in Paris"})
    wrapped.search(NAMESPACE)
    wrapped.put(NAMESPACE, "profile", {"content": "User lives in Paris and likes jazz"})
    wrapped.put(NAMESPACE, "profile", {"content": "User plays the oboe"})
    wrapped.put(NAMESPACE, "home", {"content": "User lives in Oslo"})

    assert guard.erase(["home"], scope="ana").erased == {"home"}
    assert [item.key for item in store.search(NAMESPACE)] == ["profile"]
    assert "Paris" not in str(guard.lineage("profile", scope="ana"))


def test_a_copy_of_unknown_origin_goes(guard, ids, store):
    store.put(NAMESPACE, "old", {"content": "The user lives in Paris."})

    receipt = guard.erase([ids["false"]], scope="ana")

    assert (receipt.erased, receipt.complete) == ({ids["false"], "old"}, True)


@pytest.mark.parametrize("decide", ["erase", "restore"])
def test_a_memory_that_took_the_facts_name_waits_for_a_decision(guard, ids, store, decide):
    recalled(guard)
    doubtful = guard.remember("Habite à Paris", scope="ana", role="assistant").id

    receipt = guard.erase([ids["false"]], scope="ana")

    assert (receipt.complete, receipt.kept) == (False, {doubtful})
    assert store.get(NAMESPACE, doubtful)
    assert doubtful not in recalled(guard)
    getattr(guard, decide)([doubtful], scope="ana")
    assert guard.verify(receipt, scope="ana").complete


def test_verify_finds_a_row_that_a_backup_brought_back(guard, ids, store):
    backup = store.get(NAMESPACE, ids["false"])
    receipt = guard.erase([ids["false"]], scope="ana")
    store.put(NAMESPACE, backup.key, backup.value)

    assert statuses(guard.verify(receipt, scope="ana"))["memories"] == "remains"
    assert ids["false"] not in recalled(guard)
    assert guard.erase([ids["false"]], scope="ana").complete
    assert store.get(NAMESPACE, backup.key) is None


def test_what_another_process_has_is_finished_when_it_starts(guard, ids, store, ledger, agent):
    say(agent, QUESTION)
    guard.register_cache(cache := InMemoryCache())
    cache.update("prompt", "model", ["Paris"])
    with MemoryGuard(store, ledger=ledger) as tool:
        receipt = tool.erase([ids["false"]], scope="ana")
        assert statuses(receipt)["checkpoints"] == "unchecked"
        assert statuses(receipt)["cache InMemoryCache"] == "unchecked"
        tool.wrap_checkpointer(InMemorySaver())
        assert statuses(tool.verify(receipt, scope="ana"))["checkpoints"] == "unchecked"

    with MemoryGuard(store, ledger=ledger) as restarted:
        restarted.register_cache(cache)
        restarted.wrap_checkpointer(agent.checkpointer)

    assert guard.get_receipt(receipt.id, scope="ana").complete
    assert cache.lookup("prompt", "model") is None
    assert "Paris" not in repr(list(agent.get_state_history(config())))


def test_a_guard_without_the_apps_store_does_not_call_it_clean(guard, ids, store, ledger):
    with MemoryGuard(ledger=ledger) as other:
        receipt = other.erase([ids["false"]], scope="ana")
        assert statuses(receipt)["memories"] == "unchecked"

        other.wrap_store(store)

    assert store.get(NAMESPACE, ids["false"]) is None
    assert guard.get_receipt(receipt.id, scope="ana").complete


def test_a_default_store_does_not_vouch_for_the_apps(guard, ids, store, ledger, home):
    home.mkdir(exist_ok=True)
    (home / "memories.db").touch()
    guard.delete([ids["tea"]], scope="ana")
    with MemoryGuard(ledger=ledger) as other:
        assert other.erase([ids["tea"]], scope="ana").complete
        assert statuses(other.erase([ids["false"]], scope="ana"))["memories"] == "unchecked"

    assert [receipt.complete for receipt in guard.resume_erasures()] == [True]
    assert store.get(NAMESPACE, ids["false"]) is None


def test_a_thread_that_is_out_of_reach_shows_the_model_nothing_erased(guard, ids, model, agent):
    say(agent, "I live in Paris, and I love jazz.")

    assert not guard.erase([ids["false"]], scope="ana").complete

    assert say(agent, QUESTION).text == "You live in Oslo."
    assert "I love jazz" in model.last_prompt


def test_a_backend_that_fails_is_on_the_receipt_and_is_tried_again(guard, ids, store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(type(store), "delete", lambda *_: 1 / 0)
        receipt = guard.erase([ids["false"]], scope="ana")

    assert (receipt.complete, statuses(receipt)["memories"]) == (False, "unchecked")
    assert ids["false"] not in recalled(guard)
    assert [one.complete for one in guard.resume_erasures()] == [True]
    assert guard.resume_erasures() == []


@pytest.mark.parametrize(
    ("fact", "neighbour"),
    [
        ("User takes ibuprofen every morning", "User takes insulin every morning"),
        ("Anna takes insulin every morning", "Tom takes insulin every morning"),
        ("User drinks green tea", "User stopped drinking green tea"),
    ],
)
def test_a_memory_that_differs_in_one_word_is_another_fact(guard, fact, neighbour):
    id = guard.remember(fact, scope="ana").id
    guard.remember("User takes aspirin every morning", scope="ana")
    recalled(guard)
    other = guard.remember(neighbour, scope="ana", role="assistant").id

    receipt = guard.erase([id], scope="ana")

    assert (receipt.erased, receipt.complete) == ({id}, True)
    again = guard.remember(neighbour, scope="ana", role="tool").id
    assert {other, again} <= recalled(guard)


def test_a_summary_that_changes_a_word_still_loses_it(guard, ids):
    id = guard.remember("User takes ibuprofen every morning", scope="ana").id
    recalled(guard)
    text = "User drinks green tea and takes ibuprofen each morning"
    summary = guard.remember(text, scope="ana", role="assistant").id

    assert guard.erase([id], scope="ana").trimmed == {summary}
    assert guard.get_memory(summary, scope="ana").memory.text == "User drinks green tea"


def test_erasing_a_summary_spares_what_it_was_made_from(guard):
    tea = guard.remember("User drinks green tea", scope="ana", role="assistant").id
    text = "User drinks green tea. User plays the oboe."
    summary = guard.remember(text, scope="ana", role="assistant", derived_from=[tea]).id

    assert guard.erase([summary], scope="ana").erased == {summary}
    assert recalled(guard) == {tea}


@pytest.mark.parametrize(
    ("fact", "copy"),
    [
        ("User lives in Paris", "The user lives in Paris on Mondays"),
        ("User's locker code is ZX-81442", "User's locker PIN is ZX-81442"),
    ],
)
def test_a_row_that_still_spells_the_fact_keeps_the_receipt_open(guard, store, fact, copy):
    id = guard.remember(fact, scope="ana").id
    store.put(NAMESPACE, "old", {"content": copy})

    receipt = guard.erase([id], scope="ana")

    assert (receipt.kept, receipt.complete) == ({"old"}, False)
