"""Child namespaces, other users' rows, and what a read does to a row's time to live."""

import sqlite3

import pytest
from langgraph.store.base import SearchOp
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from meclear_guard import GuardWarning, MemoryGuard, UnknownIdError
from tests.corrections import scripted

ANA = ("memories", "ana")


def texts(items):
    return sorted(item.value["content"] for item in items)


def test_a_claim_in_a_child_namespace_is_corrected(store, ledger):
    store.put(ANA, "home", {"content": "Has a cat."})
    store.put((*ANA, "facts"), "home", {"content": "Lives in Paris."})
    with MemoryGuard(store, ledger=ledger, judge=scripted.judge(), screening=False) as guard:
        (cut,) = guard.correct("cut Lives in Paris -> Lives in Oslo.", scope="ana").cuts
        assert cut.memory_id == "@facts/home"
        assert texts(guard.wrap_store(store).search(ANA)) == ["Has a cat.", "Lives in Oslo."]


def test_every_row_has_an_id_of_its_own_by_which_it_is_erased(guard, store):
    places = [((), "k"), (("a",), "k"), ((), "@a/k"), (("a/b",), "k"), (("a",), "b/k")]
    places += [(("a", "b"), "k"), ((), "@/k"), (("a%2Fb",), "k")]
    for number, (below, key) in enumerate(places):
        store.put((*ANA, *below), key, {"content": f"Note {number}"})
    listed = [one.memory for one in guard.list_memories(scope="ana")]
    assert len({memory.id for memory in listed}) == len(places)
    assert [guard.get_memory(memory.id, scope="ana").memory for memory in listed] == listed
    assert guard.erase_scope("ana").complete
    assert store.search(ANA) == []


def test_a_scope_that_lies_below_another_is_not_its_child(store, ledger):
    store.put(("acme", "ana"), "pill", {"content": "User takes warfarin."})
    with MemoryGuard(store, ledger=ledger, namespace=lambda s: tuple(s.split("/"))) as guard:
        assert guard.list_memories(scope="acme").total == 0
        with pytest.raises(UnknownIdError):
            guard.get_memory("@ana/pill", scope="acme")
        assert guard.list_memories(scope="acme/ana").total == 1


def test_another_users_rows_never_pass(ledger):
    class Loose(InMemoryStore):
        def batch(self, ops):
            return super().batch(
                [o._replace(namespace_prefix=()) if isinstance(o, SearchOp) else o for o in ops]
            )

    store = Loose()
    store.put(("memories", "jo-lee"), "a", {"content": "User takes warfarin."})
    store.put(("memories", "jo_lee"), "b", {"content": "User likes jazz."})
    with MemoryGuard(store, ledger=ledger, judge="words") as guard:
        found = guard.wrap_store(store).search(("memories", "jo_lee"), query="what do I take")
        assert texts(found) == ["User likes jazz."]
        assert guard.list_memories(scope="jo_lee").total == 1


def test_a_read_outside_the_guards_namespace_passes_and_is_named_once(guard, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(("ana", "files"), "d", {"pages": 3})
    with pytest.warns(GuardWarning, match="namespace="):
        assert wrapped.get(("ana", "files"), "d").value == {"pages": 3}
    assert len(wrapped.search(("ana",), query="pages")) == 1


def test_recall_covers_every_row_of_a_store_with_no_index(ledger):
    store = InMemoryStore()
    for number in range(1100):
        store.put(ANA, str(number), {"content": f"Garden note {number}"})
    store.put(ANA, "last", {"content": "User is allergic to shellfish"})
    with MemoryGuard(store, ledger=ledger, judge="words", screening=False) as guard:
        assert guard.recall("Am I allergic to shellfish?", scope="ana")[0].id == "last"


def test_only_what_is_served_has_its_life_renewed(ledger):
    db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
    store = SqliteStore(db, ttl={"default_ttl": 60, "refresh_on_read": True})
    store.setup()
    for number in range(10):
        store.put(ANA, f"k{number}", {"content": f"Note {number}"})

    def renewed_by(read):
        db.execute("UPDATE store SET expires_at = '2099-01-01'")
        result = read()
        rows = db.execute("SELECT key FROM store WHERE expires_at != '2099-01-01'")
        return {key for (key,) in rows}, result

    with MemoryGuard(store, ledger=ledger, judge="words", screening=False) as guard:
        wrapped = guard.wrap_store(store)
        assert renewed_by(lambda: guard.quarantine(["k1"], scope="ana"))[0] == set()
        assert renewed_by(lambda: guard.get_memory("k1", scope="ana"))[0] == set()
        assert renewed_by(lambda: wrapped.search(ANA, refresh_ttl=False))[0] == set()
        keys, page = renewed_by(lambda: wrapped.search(ANA, limit=2, offset=3))
        assert keys == {item.key for item in page}
        assert len(keys) == 2
        keys, recalled = renewed_by(lambda: guard.recall("Note 1", scope="ana", k=3))
        assert keys == {memory.id for memory in recalled}
        assert "k1" not in keys
    db.close()
