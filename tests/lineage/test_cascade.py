import itertools
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meclear_guard import ErasedError, MemoryGuard, MemoryRecord, Ruling
from meclear_guard.judges.words import WordsJudge
from tests.fakes import CORRECTION, QUESTION, FakeModel, name_a_city, recalled, say, seed

_scopes = itertools.count()


class Translating(WordsJudge):
    """Knows one French sentence."""

    def decide(self, questions):
        french = [
            "capitale" in getattr(q, "text", "") and "Paris" in getattr(q, "fact", "")
            for q in questions
        ]
        rulings = super().decide(questions)
        return [Ruling("yes") if yes else one for yes, one in zip(french, rulings, strict=True)]


def summarise_or_answer(messages):
    prompt = messages[-1].text
    if prompt.startswith("The JSON list"):
        return ". ".join(json.loads(prompt[prompt.index("[") :]))
    return name_a_city(messages)


def wrong_answer(guard, *ids):
    shown = [m for m in guard.recall(QUESTION, scope="ana", k=50) if m.id in ids]
    return guard.record(QUESTION, shown, "You live in Paris.", scope="ana")


def answerer(question, memories):
    text = " ".join(memory.text for memory in memories)
    return "You live in Paris." if "Paris" in text else "You live in Oslo."


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=12))
def test_a_cascade_takes_exactly_what_is_reachable(guard, links):
    """Any graph, diamonds and cycles included."""
    scope = f"user{next(_scopes)}"
    records = [MemoryRecord(f"m{i}", f"Note {i}") for i in range(7)]
    guard.note_write(records, scope=scope)
    for parent, child in links:
        again = MemoryRecord(f"m{child}", f"Note {child}", derived_from=[f"m{parent}"])
        guard.note_write([again], scope=scope)
    reachable = {0}
    for _ in records:
        reachable |= {child for parent, child in links if parent in reachable}

    taken = guard.quarantine(["m0"], scope=scope)

    assert taken == {f"m{i}" for i in reachable}
    assert {m.id for m in guard.filter(records, scope=scope)} == {m.id for m in records} - taken
    assert guard.restore(["m0"], scope=scope) == taken


def test_of_those_that_only_saw_it_the_ones_that_repeat_it_go(store, ledger):
    with MemoryGuard(store, ledger=ledger, judge=Translating(), screening=False) as guard:
        ids = seed(guard)
        recalled(guard)
        french = guard.remember("Habite la capitale française", scope="ana", role="assistant").id
        other = guard.remember("User was sent a recipe", scope="ana", role="assistant").id
        quote = guard.remember("User does not live in Paris", scope="ana", role="assistant").id
        own = guard.remember("I live in Paris", scope="ana").id
        answer = wrong_answer(guard, ids["false"], ids["true"])
        options = {
            "scope": "ana",
            "reference": "Oslo",
            "answerer": lambda q, m: answerer(q, [one for one in m if one.id not in (own, quote)]),
        }

        proposal = guard.propose(answer, **options)
        assert proposal.quarantined == {ids["false"], french}
        assert french in recalled(guard)

        assert guard.repair(answer, **options).quarantined == {ids["false"], french}
        assert {other, quote, own} <= recalled(guard)


def test_a_summary_is_rebuilt_from_its_sound_sources_until_the_undo(guard, ids, model, agent):
    model.respond = summarise_or_answer
    parents = [ids["false"], ids["tea"], ids["cat"]]
    summary = guard.remember("Tea, Miso and the Seine", scope="ana", derived_from=parents).id
    top = guard.remember("A quiet life", scope="ana", derived_from=[summary, ids["true"]]).id

    repair = guard.repair(say(agent, QUESTION).id, scope="ana", reference="Oslo")

    assert repair.quarantined == {ids["false"], summary, top}
    texts = {m.text for m in guard.recall("tea", scope="ana", k=50) if m.id in repair.rebuilt}
    assert texts == {
        "User drinks green tea. User has a cat called Miso",
        "User's home is a flat in Oslo. User drinks green tea. User has a cat called Miso",
    }
    guard.undo(repair.id, scope="ana")
    assert recalled(guard) == {*ids.values(), summary, top}


def test_a_rebuilt_summary_that_invents_is_not_stored(store, ledger):
    model = FakeModel(respond=lambda _: "User drinks green tea in Lisbon")
    with MemoryGuard(store, ledger=ledger, model=model, judge="words") as guard:
        ids = seed(guard)
        guard.remember("Tea by the Seine", scope="ana", derived_from=[ids["false"], ids["tea"]])

        assert not guard.erase([ids["false"]], scope="ana").rebuilt
        assert len(model.requests) == 1
        assert "Seine" not in model.last_prompt


def test_an_undo_leaves_what_another_cause_holds(guard, ids, agent):
    both = guard.remember("A note", scope="ana", derived_from=[ids["false"], ids["tea"]]).id
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    guard.quarantine([ids["tea"]], scope="ana")

    guard.undo(repair.id, scope="ana")

    assert recalled(guard) == set(ids.values()) - {ids["tea"]}
    guard.restore([ids["tea"]], scope="ana")
    assert both in recalled(guard)


def test_a_repair_that_deletes_spares_the_correction_and_cannot_be_undone(guard, store, agent):
    false = guard.remember("User lives in Paris", scope="ana").id
    child = guard.remember("Knows the metro well", scope="ana", derived_from=[false]).id
    answer = say(agent, QUESTION).id
    proposal = guard.propose(answer, scope="ana", correction=CORRECTION, action="delete")
    assert (proposal.deleted, recalled(guard)) == ({false, child}, {false, child})

    repair = guard.approve(proposal, scope="ana")

    assert (repair.deleted, repair.quarantined, repair.verified) == ({false, child}, set(), True)
    assert store.search(("memories",)) == []
    assert [memory.id for memory in guard.recall(QUESTION, scope="ana")] == [repair.stored]
    assert "Paris" not in repr(repair)
    assert guard.get_receipt(repair.receipt, scope="ana").erased == repair.deleted
    assert guard.approve(proposal, scope="ana") == repair
    with pytest.raises(ErasedError):
        guard.undo(repair.id, scope="ana")
    with pytest.raises(ErasedError):
        guard.repair(answer, scope="ana")


@pytest.mark.parametrize("action", ["auto", "delete"])
def test_a_stored_correction_that_quotes_the_fact_survives(guard, action):
    false = guard.remember("User lives in Paris", scope="ana").id

    def reader(question, memories):
        return "You live in Paris." if any(m.id == false for m in memories) else "I don't know."

    answer, said = wrong_answer(guard, false), "No, not Paris, Oslo."
    repair = guard.repair(answer, scope="ana", correction=said, action=action, answerer=reader)
    guard.erase([false], scope="ana")

    (kept,) = guard.recall(QUESTION, scope="ana")
    assert (kept.id, "Oslo" in kept.text) == (repair.stored, True)


def test_an_edited_approval_deletes_nothing(guard, ids, store, agent):
    answer = say(agent, QUESTION).id
    proposal = guard.propose(answer, scope="ana", correction=CORRECTION, action="delete")

    repair = guard.approve(proposal, scope="ana", quarantine=[ids["false"]])

    assert (repair.deleted, repair.quarantined) == (set(), {ids["false"]})
    assert store.get(("memories", "ana"), ids["false"])
