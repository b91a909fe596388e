import json
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from meclear_guard import InvalidInputError, MarkdownFolder, MemoryGuard
from tests.fakes import FakeModel


def put(store, scope, texts):
    for number, text in enumerate(texts):
        said = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(number)
        store.put(("memories", scope), f"m{number}", {"content": text, "created_at": str(said)})


def test_it_names_each_scope_and_withholds_nothing(tmp_path):
    ledger = tmp_path / "ledger.db"
    with (
        SqliteStore.from_conn_string(":memory:") as store,
        MemoryGuard(store, ledger=f"sqlite:///{ledger}") as guard,
    ):
        store.setup()
        for scope in ("ana", "bo"):
            put(store, scope, ["Lives in Paris.", "Moved to Oslo."])
        before = {file: file.read_bytes() for file in tmp_path.glob("ledger.db*[!m]")}
        found = [(f.scope, f.kind, f.memory.id, f.rival.id) for f in guard.audit().findings]
        assert found == [(scope, "superseded", "m0", "m1") for scope in ("ana", "bo")]
        assert {file: file.read_bytes() for file in before} == before
        assert guard.list_scopes().total == 0

        guard.quarantine(["m0"], scope="bo")
        assert [one.scope for one in guard.audit().findings] == ["ana"]
        assert guard.audit(scopes=["bo"]).memories == {"bo": 1}


async def test_a_large_scope_is_read_against_what_is_near():
    store, seen = InMemoryStore(), []
    filler = [f"Owns stamp no{number}." for number in range(1100)]
    put(store, "ana", ["Lives in Paris.", *filler, "Moved to Oslo."])
    with MemoryGuard(store, ledger="sqlite://") as guard:
        audit = await guard.aaudit(progress=lambda *counts: seen.append(counts))
    assert [(one.memory.id, one.rival.id) for one in audit.findings] == [("m0", "m1101")]
    assert seen[-1] == (1102, 1102)


def test_a_chat_judge_reads_each_memory_once_in_bounded_calls():
    store, model = InMemoryStore(), FakeModel(respond=lambda _: '{"found": []}')
    put(store, "ana", [f"Met friend{n % 17} at cafe{n % 23}, visit {n}." for n in range(250)])
    with MemoryGuard(store, ledger="sqlite://", judge=model) as guard:
        audit = guard.audit()
    cases = [json.loads(request[-1].text) for request in model.requests]
    assert sum(len(case["new"]) for case in cases) == 250
    assert max(len(case["memories"]) for case in cases) <= 100
    assert audit.judge_calls == len(cases)


def test_a_judge_that_is_down_is_given_up_on_and_nothing_counts_as_sound():
    store, model = InMemoryStore(), FakeModel(respond=lambda _: "")
    for number in range(30):
        put(store, f"user{number}", ["Likes tea."])
    with MemoryGuard(store, ledger="sqlite://", judge=model) as guard:
        audit = guard.audit()
    assert len(audit.unchecked) == 30
    assert audit.judge_calls == 12


def test_a_backend_that_cannot_list_its_scopes_says_so(tmp_path):
    with (
        MemoryGuard(MarkdownFolder(tmp_path), ledger="sqlite://") as guard,
        pytest.raises(InvalidInputError, match="scopes="),
    ):
        guard.audit()
