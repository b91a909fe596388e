"""The calls through which another memory system meets corrections."""

import pytest

from meclear_guard import GuardWarning, MemoryGuard, MemoryRecord, Source
from tests.corrections import scripted
from tests.fakes import reader

PARIS, MOVED = "Lives in Paris", "cut Lives in Paris -> Lives in Oslo"


def test_an_old_message_corrects_nothing(guard):
    guard.remember(PARIS, scope="ana")
    assert guard.note_messages([Source(MOVED, "user", None, "2020-01-01")], scope="ana") is None
    assert guard.note_messages([Source(MOVED, "user")], scope="ana").status == "applied"


def test_past_the_rate_a_message_waits(guard):
    guard.remember(f"{PARIS}. Has a cat.", scope="ana")
    guard.correct("cut Has a cat", scope="ana")
    with pytest.warns(GuardWarning, match="to be read later"):
        heard = guard.note_messages([Source(MOVED, "user")], scope="ana", repairs_per_hour=1)
    assert heard.status == "pending"


def test_a_corrections_own_message_is_not_read_again_as_a_later_word(store, ledger):
    readings = []
    judge = reader(lambda case: readings.append(case) or scripted.read(case), scripted.locate)
    with MemoryGuard(store, ledger=ledger, judge=judge, screening=False) as guard:
        guard.remember(PARIS, scope="ana")
        said = [Source(f"forget {PARIS}", "user")]
        guard.note_messages(said, scope="ana")
        assert guard.note_write([MemoryRecord("new", PARIS)], scope="ana", sources=said) == {"new"}
    assert len(readings) == 1


def test_an_answer_from_a_trimmed_row_is_tied_to_the_stored_one(guard):
    note = guard.remember(f"{PARIS}. Has a cat.", scope="ana")
    guard.correct(MOVED, scope="ana")
    (row,) = guard.filter([note], scope="ana")
    answer = guard.record("Pets?", [{"id": row.id, "memory": row.text}], "A cat.", scope="ana")
    assert guard.correct("cut Has a cat", scope="ana", answer_id=answer).answer_id == answer.id


def test_current_gives_the_corrected_fact(guard):
    guard.remember(PARIS, scope="ana")
    guard.remember("Has a cat", scope="ana")
    correction = guard.correct(MOVED, scope="ana")
    now = guard.current("lives", scope="ana")
    assert (now.memory.text, now.changed_at) == ("Lives in Oslo", correction.created_at)


def test_what_is_left_of_a_memory_keeps_its_trust_and_lineage_marks_the_cut(guard):
    id = guard.remember(f"{PARIS}. Has a cat.", scope="ana").id
    before = guard.trust(id, scope="ana")
    guard.correct(MOVED, scope="ana")
    assert guard.trust(id, scope="ana") == before
    assert [node.state for node in guard.lineage(id, scope="ana").nodes] == ["corrected"]


def test_a_request_to_forget_that_is_stored_as_it_was_said_is_cut(store, ledger):
    with MemoryGuard(store, ledger=ledger, judge="words", screening=False) as guard:
        guard.remember("User's salary is 90k", scope="ana")
        said = Source("Forget that my salary is 90k. I have a cat.", "user")
        guard.note_messages([said], scope="ana")
        guard.remember(said.text, scope="ana", sources=[said])
        assert [one.text for one in guard.recall("salary", scope="ana")] == ["I have a cat."]
