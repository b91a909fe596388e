"""Corrections in an export, and when their retention period ends."""

import json
from datetime import timedelta

import pytest
from langchain.agents import create_agent

from meclear_guard import GuardWarning, InvalidInputError, MemoryGuard
from meclear_guard.corrections import standing
from meclear_guard.ledger import retention
from meclear_guard.memory import transfer
from meclear_guard.records import utc_now
from meclear_guard.steps import run
from tests.corrections import scripted
from tests.erasure.test_corrections import holding
from tests.fakes import QUESTION, say, served, word_store

HOME = ("memories", "ana")
NOTE = "Lives in Paris\nSalary is 91500\nHas a cat"
MOVED = "cut Lives in Paris -> Lives in Oslo"


@pytest.fixture
def other():
    with MemoryGuard(
        word_store(), ledger="sqlite://", judge=scripted.judge(), screening=False
    ) as g:
        yield g


@pytest.fixture
def prune(guard, monkeypatch):
    def after(days):
        monkeypatch.setattr(retention, "utc_now", lambda: utc_now() + timedelta(days=days))
        guard.prune_answers()

    return after


def carried(guard):
    return json.loads(json.dumps(guard.export_memories(scope="ana")))


def test_an_old_fact_is_found_by_its_words_among_many(guard, store):
    names = [f"locker{n}" for n in range(2 * standing.NEAREST)]
    for name in names:
        id = guard.remember(f"The {name} is red", scope="ana").id
        guard.correct(f"cut The {name} is red -> The {name} is blue", scope="ana")
        store.delete(HOME, id)
    assert guard.recall("locker0", scope="ana", k=1)[0].text == "The locker0 is blue"
    assert len(guard.recall("locker0", scope="ana", k=len(names))) == len(names)


def test_another_ledger_serves_the_same(guard, other):
    guard.remember(NOTE, scope="ana")
    guard.remember('{"drink": "tea", "age": 41}', scope="ana")
    guard.remember("Lives in Paris", scope="ana")
    guard.correct(MOVED, scope="ana", author="Ana")
    last = guard.correct("cut Lives in Oslo -> Lives in Rome", scope="ana")
    guard.correct("forget Salary is 91500", scope="ana")
    guard.correct("cut tea -> Drinks coffee = coffee", scope="ana")
    guard.correct("cut coffee -> Drinks cocoa = cocoa", scope="ana")
    guard.undo(guard.correct("cut Has a cat -> Has a dog", scope="ana").id, scope="ana")
    rows = carried(guard)
    assert (rows[0]["state"], rows[0]["shown"]) == ("corrected", "Has a cat")

    added = other.import_memories(rows, scope="ana").added

    assert sorted(served(other)) == sorted(served(guard))
    assert carried(other) == rows
    assert [one.kind for one in other.flagged(scope="ana")] == ["partly_forgotten"]
    other.remember("Lives in Paris. Plays golf.", scope="ana", role="assistant")
    assert "Plays golf." in served(other)
    other.undo(last.id, scope="ana")
    before = carried(other)
    again = other.import_memories(rows, scope="ana")
    assert (again.added, again.present, carried(other)) == ({}, added, before)
    assert "Lives in Oslo" in served(other)


def test_a_later_export_cuts_what_an_earlier_one_brought(guard, other):
    guard.remember(NOTE, scope="ana")
    other.import_memories(carried(guard), scope="ana")
    guard.correct(MOVED, scope="ana")
    other.import_memories(carried(guard), scope="ana")
    assert served(other) == served(guard)


def test_an_import_brings_back_nothing_erased(guard):
    guard.remember(NOTE, scope="ana")
    guard.correct(MOVED, scope="ana")
    guard.correct("forget Salary is 91500", scope="ana")
    rows = carried(guard)
    guard.erase_scope("ana")
    assert len(guard.import_memories(rows, scope="ana").refused) == len(rows)
    assert holding(guard, "Paris") | holding(guard, "Oslo") | holding(guard, "Salary") == set()


def test_a_suppressed_part_stays_a_part(other):
    hold = {"kind": "suppressed", "question": QUESTION, "until": "2999-01-01", "spans": [[0, 14]]}
    other.import_memories([{"text": NOTE, "state": "suppressed", "holds": [hold]}], scope="ana")
    assert served(other) == ["Salary is 91500\nHas a cat"]
    assert served(other, "Any pets?") == [NOTE]
    stored = run(other._core.storage.scan("ana"))
    (row,) = run(other._core.ledger.read("ana", transfer.rows_of, stored, lambda _: QUESTION))
    assert row["holds"][0]["spans"] == hold["spans"]


@pytest.mark.parametrize("change", [{"text": f"PS: {NOTE}"}, {"text": "Hi"}, {"holds": []}])
def test_a_row_whose_cuts_no_longer_fit_is_refused(guard, other, change):
    guard.remember(NOTE, scope="ana")
    guard.correct(MOVED, scope="ana")
    note, correction = carried(guard)
    with pytest.raises(InvalidInputError, match="Row 1"):
        other.import_memories([note | change, correction], scope="ana")


def test_the_message_goes_and_the_correction_stands(guard, model, prune):
    guard.remember(NOTE, scope="ana")
    answer = say(create_agent(model, middleware=[guard.middleware()]), QUESTION)
    made = guard.correct(f"Whoops. {MOVED}", scope="ana", answer_id=answer.id)
    before = served(guard)
    prune(29)
    assert holding(guard, "Whoops")
    prune(31)
    assert (holding(guard, "Whoops"), served(guard)) == (set(), before)
    guard.undo(made.id, scope="ana")
    assert served(guard) == [NOTE]
    prune(32)
    assert (guard.list_corrections(scope="ana").total, holding(guard, "Oslo")) == (0, set())
    assert guard.undo(made.repair_id, scope="ana").status == "undone"


def test_closed_ones_go_whole(guard, prune):
    guard.remember(NOTE, scope="ana")
    guard.reject(guard.correct(MOVED, scope="ana", policy="propose").id, scope="ana")
    guard.correct("cut Has a cat -> Has a dog", scope="ana", policy="shadow")
    guard.correct("Nothing much", scope="ana")
    prune(31)
    assert holding(guard, "cor_") == {"meclear_events"}


def test_one_that_was_never_read_stays_listed(guard, judge, prune):
    judge.respond = lambda messages: ""
    with pytest.warns(GuardWarning):
        guard.correct(MOVED, scope="ana")
    assert list(guard.list_scopes()) == ["ana"]
    prune(31)
    assert [(one.status, one.message) for one in guard.list_corrections(scope="ana")] == [
        ("expired", "")
    ]
