"""Screening inside the guard: dates, purposes and several speakers."""

from datetime import timedelta

import pytest

from meclear_guard import (
    MemoryGuard,
)
from meclear_guard.ledger import findings
from meclear_guard.ledger.findings import FindingRow
from meclear_guard.records import utc_now
from meclear_guard.steps import run
from tests.fakes import reader
from tests.screened import HOME, NAMESPACE, listed, tell, texts


def test_a_late_correction_changes_the_past_and_not_the_present(guard):
    tell(guard, "I live in Paris.", valid_from="2019-01-01")
    tell(guard, "I moved to Oslo.", valid_from="2024-01-01")
    assert texts(guard, as_of="2022-06-01") == ["I live in Paris."]

    tell(guard, "I moved to Rome.", valid_from="2021-01-01")

    assert texts(guard, as_of="2020-06-01") == ["I live in Paris."]
    assert texts(guard, as_of="2022-06-01") == ["I moved to Rome."]
    assert texts(guard) == ["I moved to Oslo."]


def test_a_change_that_lies_ahead_replaces_nothing_yet(guard):
    tell(guard, "I live in Paris.")
    tell(guard, "I moved to Oslo.", valid_from=utc_now() + timedelta(30))

    assert texts(guard) == ["I live in Paris."]
    assert listed(guard) == set()
    assert texts(guard, as_of=utc_now() + timedelta(31)) == ["I moved to Oslo."]


def test_a_state_that_has_lapsed_held_in_its_time(guard):
    tell(guard, "I am on call this week.", created_at="2024-05-01")

    assert texts(guard, "Am I on call?") == []
    assert texts(guard, "Am I on call?", as_of="2024-05-03") == ["I am on call this week."]


@pytest.mark.parametrize("through_the_guard", [True, False])
def test_touching_an_old_row_does_not_make_it_new(guard, store, through_the_guard):
    used = guard.wrap_store(store) if through_the_guard else store
    used.put(NAMESPACE, "a", {"content": "User moved to Rome"})
    assert texts(guard) == ["User moved to Rome"]
    store.put(NAMESPACE, "b", {"content": "User moved to Oslo"})

    used.put(NAMESPACE, "a", {"content": "User moved to Rome", "hits": 2})

    assert texts(guard) == ["User moved to Oslo"]


def test_stored_findings_that_withhold_each_other_only_conflict(guard, move):
    def accuse(tx):
        findings.add(tx, [FindingRow(tx.key(move[1]), "superseded", tx.key(move[0]))])

    run(guard._core.ledger.write("ana", accuse))

    assert len(texts(guard)) == 2
    assert {kind for _, kind, _ in listed(guard)} == {"conflict"}


def test_what_was_true_for_an_hour_lapses_with_no_further_call(store, ledger):
    said = utc_now() - timedelta(42)
    remark = {"memory": 1, "kind": "expired", "words": ["Is boiling pasta."]}
    model = reader(compare=lambda case: {"found": [remark | {"last_day": f"{said:%Y-%m-%d}"}]})
    with MemoryGuard(store, ledger=ledger, judge=model) as guard:
        tell(guard, "Is boiling pasta.", created_at=said)

        assert texts(guard) == []
        assert texts(guard, as_of=said) == ["Is boiling pasta."]
    assert len(model.requests) == 1


def test_current_gives_the_value_and_its_history(guard):
    first = tell(guard, "I live in Paris.", valid_from="2019-01-01", author="ana")
    last = tell(guard, "I moved to Oslo.", valid_from="2024-01-01", author="ana")
    between = tell(guard, "I moved to Rome.", valid_from="2021-01-01", author="ana")

    found = guard.current("where I live", scope="ana")

    assert (found.memory, found.replaced) == (last, (between, first))
    assert (found.changed_by, found.changed_at) == ("ana", last.valid_from)
    assert guard.current("where I live", scope="ana", as_of="2022-01-01").replaced == (first,)
    assert guard.current("where I live", scope="bob") is None


def test_current_knows_the_text_that_was_overwritten(guard, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "home", {"content": "I live in Paris."})
    wrapped.put(NAMESPACE, "home", {"content": "I live in Oslo."})

    found = guard.current(HOME, scope="ana")

    assert [found.memory.text, *(m.text for m in found.replaced)] == [
        "I live in Oslo.",
        "I live in Paris.",
    ]


@pytest.mark.parametrize("screening", [True, False])
def test_purposes_and_dates_hold_with_or_without_screening(store, ledger, screening):
    with MemoryGuard(store, ledger=ledger, screening=screening) as guard:
        secret = tell(guard, "I have asthma.", purposes=["care", "travel"])
        other = tell(guard, "I owe 900.", purposes=["billing"])
        child = tell(guard, "Asthma note.", derived_from=[secret.id], purposes=["care", "ads"])
        tell(guard, "Asthma summary.", derived_from=[child.id])
        tell(guard, "Asthma and debt.", derived_from=[secret.id, other.id])
        tell(guard, "Asthma trial.", valid_to="2020-01-01")

        assert texts(guard, "asthma") == texts(guard, "asthma", purpose="ads") == []
        assert texts(guard, "asthma", purpose="travel") == ["I have asthma."]
        assert len(texts(guard, "asthma", purpose="care")) == 3
        assert guard.current("asthma", scope="ana") is None


def test_a_successor_for_another_purpose_does_not_leak(guard):
    tell(guard, "I live in Paris.")
    tell(guard, "I moved to Oslo.", purposes=["delivery"])

    assert texts(guard) == ["I live in Paris."]
    assert texts(guard, purpose="delivery") == ["I moved to Oslo."]


@pytest.mark.parametrize("voters", [["lena"], ["omar", "pia"]])
def test_a_suggestion_replaces_a_decision_only_once_it_is_agreed(guard, voters):
    question = "When is the review?"
    decision = tell(guard, "We decided that the review is on Monday.", author="lena")
    idea = tell(guard, "Could we move the review to Friday?", author="tom")

    for voter in voters:
        assert decision.text in texts(guard, question)
        found = guard.current("move the review to Friday", scope="ana")
        assert (found.memory, found.rivals) == (decision, (idea,))
        tell(guard, "Agreed.", author=voter, reply_to=idea.id)

    assert decision.text not in texts(guard, question)
    assert listed(guard) == {(decision.text, "superseded", idea.text)}


def test_a_change_is_checked_against_its_source_message(guard):
    tell(guard, "I live in Paris.")
    message = tell(guard, "Should I take that job in Oslo?")
    tell(guard, "User moved to Oslo.", derived_from=[message.id])

    assert "I live in Paris." in texts(guard, k=1)
    assert listed(guard) == {("User moved to Oslo.", "proposal", "I live in Paris.")}
