import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from meclear_guard import BackendError, InvalidInputError, MemoryGuard
from tests.fakes import QUESTION, WordEmbeddings, recalled, say, word_store

ROWS = [{"id": name, "text": f"Note {name}", "created_at": "2026-01-01"} for name in "abc"]


def fresh(memory=None):
    return MemoryGuard(memory or word_store(), ledger="sqlite://", judge="words")


def carried(guard):
    return json.loads(json.dumps(guard.export_memories(scope="ana")))


def test_holds_work_in_the_other_ledger(guard, agent, ids):
    child = guard.remember(
        "Buy biscuits", scope="ana", derived_from=[ids["tea"]], purposes=["shop"]
    ).id
    guard.quarantine([ids["tea"]], scope="ana")
    guard.repair(say(agent, QUESTION).id, scope="ana", action="suppress")
    with fresh() as other:
        other.import_memories(carried(guard), scope="ana")
        assert other.list_memories(scope="ana") == guard.list_memories(scope="ana")
        assert recalled(other) == {ids["true"], ids["cat"]}
        assert ids["false"] in recalled(other, "Tell me about Paris")
        assert other.restore([ids["tea"]], scope="ana") == {ids["tea"], child}


def test_findings_and_overrulings_are_kept():
    with fresh() as one, fresh() as other:
        texts = ("User lives in Paris", "User moved to Oslo", "User moved to Rome")
        first, second, _ = (one.remember(text, scope="ana").id for text in texts)
        one.restore([first], scope="ana")
        other.import_memories(carried(one), scope="ana")
        other.sweep(scope="ana")
        assert {finding.memory.id for finding in other.flagged(scope="ana")} == {second}


@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(st.tuples(st.sets(st.integers(0, 4)), st.booleans()), min_size=5, max_size=5))
def test_any_lineage_survives_a_round_trip(shape):
    rows = [
        {
            "id": n,
            "text": f"Note {n}",
            "created_at": f"2026-01-0{n + 1}",
            "derived_from": sorted(parents - {n}),
        }
        for n, (parents, _) in enumerate(shape)
    ]
    with fresh() as one, fresh() as other:
        one.import_memories(rows, scope="ana")
        held = one.quarantine(
            [str(n) for n, (_, is_held) in enumerate(shape) if is_held], scope="ana"
        )
        other.import_memories(carried(one), scope="ana")
        assert carried(other) == carried(one)
        assert {s.memory.id for s in other.list_memories(scope="ana", state="quarantined")} == held


def test_a_backend_that_sets_its_own_ids(guard, ids, tmp_path):
    pytest.importorskip("mem0")
    from meclear_mem0 import GuardedMemory
    from meclear_mem0.local import close_memory, local_memory

    child = guard.remember("Buy biscuits", scope="ana", derived_from=[ids["tea"]]).id
    guard.quarantine([ids["tea"]], scope="ana")
    client = local_memory(tmp_path / "mem0", embeddings=WordEmbeddings())
    with fresh(GuardedMemory(client)) as other:
        new = other.import_memories(carried(guard), scope="ana").added
        assert other.lineage(new[child], scope="ana").ancestors == {new[ids["tea"]]}
        assert other.restore([new[ids["tea"]]], scope="ana") == {new[ids["tea"]], new[child]}
        again = other.import_memories(carried(guard), scope="ana")
        assert (again.added, again.present) == ({}, new)
        assert other.stats(scope="ana").memories["active"] == 5
    close_memory(client)


@pytest.mark.parametrize(("raised", "seen"), [(OSError, BackendError), (KeyboardInterrupt,) * 2])
def test_an_import_that_stops_midway_leaves_nothing(guard, store, monkeypatch, raised, seen):
    put = type(store).put

    def failing(self, namespace, key, *args, **kwargs):
        if key == "c":
            assert len(store.search(namespace)) == 2
            raise raised
        put(self, namespace, key, *args, **kwargs)

    monkeypatch.setattr(type(store), "put", failing)
    with pytest.raises(seen):
        guard.import_memories(ROWS, scope="ana")
    assert (store.search(("memories",)), guard.list_scopes().total) == ([], 0)


def test_an_import_overwrites_nothing(guard):
    guard.import_memories(ROWS[:1], scope="ana")
    with pytest.raises(InvalidInputError, match=r"Row 2: .*another text"):
        guard.import_memories([ROWS[1], {"id": "a", "text": "Other"}], scope="ana")
    assert recalled(guard) == {"a"}


def test_an_old_export_brings_nothing_removed_back(guard, ids):
    child = guard.remember("Suggest bakeries", scope="ana", derived_from=[ids["false"]]).id
    backup = carried(guard)
    guard.erase([ids["false"]], scope="ana")
    guard.delete([ids["tea"]], scope="ana")
    result = guard.import_memories(
        [*backup, {"id": "again", "text": "User lives in Paris", "role": "user"}], scope="ana"
    )
    assert set(result.refused) == {ids["false"], child, ids["tea"], "again"}
    assert recalled(guard) == {ids["true"], ids["cat"]}


def test_an_undated_row_stays_undated_and_displaces_nothing():
    with fresh() as guard, fresh() as other:
        guard.remember("User moved to Oslo", scope="ana", created_at="2024-05-01")
        guard.import_memories([{"id": "rome", "text": "User moved to Rome"}], scope="ana")
        other.import_memories(carried(guard), scope="ana")
        for one in (guard, other):
            one.sweep(scope="ana")
            found = {m.text: m.created_at for m in one.recall(QUESTION, scope="ana")}
            assert found.keys() == {"User moved to Oslo", "User moved to Rome"}
            assert found["User moved to Rome"] is None
