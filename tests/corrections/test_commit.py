"""Writing a correction into the store."""

import pytest

from meclear_guard import BackendError, ConflictError, Cut, MemoryGuard, UnknownIdError
from meclear_guard.backends.store import StoreBackend

ANA = ("memories", "ana")
NOTE, CORRECTED = "Lives in Paris. Keeps bees.", "Lives in Oslo. Keeps bees."


@pytest.fixture
def correction(guard, store):
    store.put(ANA, "k", {"content": NOTE})
    return guard.correct("cut Lives in Paris -> Lives in Oslo.", scope="ana")


def stored(store):
    return store.get(ANA, "k").value["content"]


async def test_a_dry_run_shows_what_is_then_written(guard, store, correction):
    diff = await guard.acommit(correction, scope="ana", dry_run=True)
    assert (diff.cuts, diff.written, stored(store)) == ((Cut("k", NOTE, CORRECTED),), False, NOTE)
    assert (await guard.acommit(correction, scope="ana", digest=diff.digest)).written
    assert stored(store) == CORRECTED
    assert guard.commit(correction, scope="ana").cuts == ()


def test_a_value_that_has_changed_since_the_diff_is_refused(guard, store, correction):
    diff = guard.commit(correction, scope="ana", dry_run=True)
    store.put(ANA, "k", {"content": f"{NOTE} Skis."})
    with pytest.raises(ConflictError, match="changed since"):
        guard.commit(correction, scope="ana", digest=diff.digest)
    assert stored(store) == f"{NOTE} Skis."
    guard.commit(correction, scope="ana")
    assert stored(store) == f"{CORRECTED} Skis."


def test_another_correction_stands_and_is_not_written(guard, store, correction):
    guard.correct("forget Keeps bees", scope="ana")
    guard.commit(correction, scope="ana")
    assert stored(store) == CORRECTED
    assert stored(guard.wrap_store(store)) == "Lives in Oslo."


def test_an_emptied_memory_is_not_recalled_and_comes_back_as_private_as_it_was(guard):
    pill = guard.remember("Takes insulin", scope="ana", purposes=["care"])
    correction = guard.correct("forget Takes insulin", scope="ana", purpose="care")
    guard.commit(correction, scope="ana")
    assert guard.get_memory(pill.id, scope="ana").memory.text == ""
    assert guard.recall("insulin", scope="ana", purpose="care") == []
    guard.undo(correction, scope="ana")
    assert guard.recall("insulin", scope="ana") == []
    assert guard.recall("insulin", scope="ana", purpose="care") == [pill]


def test_a_commit_ends_no_other_hold(guard, store, correction):
    guard.quarantine(["k"], scope="ana")
    with pytest.raises(ConflictError, match="also held"):
        guard.commit(correction, scope="ana")
    assert stored(store) == NOTE


def test_only_an_applied_correction_of_the_scope_is_written(guard, correction):
    with pytest.raises(UnknownIdError):
        guard.commit(correction, scope="bob")
    guard.undo(correction, scope="ana")
    with pytest.raises(ConflictError, match="undone"):
        guard.commit(correction, scope="ana")


def test_a_backend_must_declare_that_it_can_update(store, ledger, correction):
    class Plain:
        inner = StoreBackend(store, None, None)
        search, get, add, delete, scan = (
            inner.search,
            inner.get,
            inner.add,
            inner.delete,
            inner.scan,
        )
        update = inner.delete

    with MemoryGuard(Plain(), ledger=ledger) as guard, pytest.raises(BackendError, match="update"):
        guard.commit(correction, scope="ana")
