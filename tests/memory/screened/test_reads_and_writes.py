"""Screening inside the guard: reads, the audit on write, and what they cost."""

from langchain.agents import create_agent

from meclear_guard import (
    MemoryGuard,
)
from tests.fakes import reader, word_store
from tests.screened import HOME, NAMESPACE, PaidJudge, listed, tell, texts


def test_a_write_is_audited_and_nothing_is_deleted(guard, store, move):
    old, new = move

    (finding,) = guard.flagged(scope="ana")

    assert (finding.memory, finding.rival, finding.withheld) == (old, new, True)
    assert finding.reason == f"superseded: replaced by {new.id}"
    assert store.get(NAMESPACE, old.id)
    assert guard.flagged(scope="bob") == []


def test_the_successor_takes_the_place_of_a_memory_that_the_search_prefers(guard, move):
    for number in range(4):
        tell(guard, f"I live for puzzle number {number}.")

    assert texts(guard, "I live in Paris?", k=1) == ["I moved to Oslo."]


def test_a_question_about_the_past_gets_the_old_value(guard, move):
    assert "I live in Paris." not in texts(guard)
    assert "I live in Paris." in texts(guard, "Where did I live before?")


def test_an_agent_is_not_shown_the_stale_memory(guard, model, move):
    agent = create_agent(model, [], middleware=[guard.middleware()])

    out = agent.invoke({"messages": [HOME]}, {"configurable": {"user_id": "ana"}})

    assert out["messages"][-1].text == "You live in Oslo."


def test_a_wrapped_store_audits_its_writes_and_screens_its_searches(guard, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "old", {"content": "I live in Paris."})
    wrapped.put(NAMESPACE, "new", {"content": "I moved to Oslo."})

    assert listed(guard) == {("I live in Paris.", "superseded", "I moved to Oslo.")}
    assert [item.key for item in wrapped.search(NAMESPACE, query=HOME)] == ["new"]
    assert wrapped.get(NAMESPACE, "old")


def test_a_read_of_known_memories_asks_no_judge(guard, judge):
    for text in ("I live in Paris.", "I have a cat.", "My sister is a pilot.", "I like jazz."):
        tell(guard, text)
    judge.asked.clear()

    assert len(texts(guard)) == 4
    assert judge.asked == []


def test_an_old_store_costs_a_chat_model_one_call_and_then_none(store, ledger):
    for number in range(30):
        store.put(NAMESPACE, f"m{number}", {"content": f"I live for puzzle {number}."})
    model = reader()
    with MemoryGuard(store, ledger=ledger, judge=model) as guard:
        texts(guard)
        assert len(model.requests) == 1
        texts(guard)
    assert len(model.requests) == 1


def test_memories_that_no_search_has_fetched_together_have_still_met(guard, store):
    for number in range(4):
        store.put(NAMESPACE, f"a{number}", {"content": f"Paris puzzle {number}."})
        store.put(NAMESPACE, f"b{number}", {"content": f"Oslo riddle {number}."})
    store.put(NAMESPACE, "old", {"content": "User moved to Paris."})
    store.put(NAMESPACE, "new", {"content": "User moved to Oslo."})

    assert texts(guard, "User moved to Paris.", k=1) == ["User moved to Oslo."]


def test_a_stale_claim_is_cut_from_a_value_until_its_successor_goes(store, any_ledger):
    profile = "User lives in Paris. User is allergic to shellfish."
    with MemoryGuard(store, ledger=any_ledger) as guard:
        old, new = tell(guard, profile), tell(guard, "User moved to Oslo.")

        left = "User is allergic to shellfish."
        assert set(texts(guard)) == {left, new.text}
        rows = guard.wrap_store(store).search(NAMESPACE, query=HOME)
        assert {row.value["content"] for row in rows} == {left, new.text}
        (finding,) = guard.flagged(scope="ana")
        assert (finding.memory, finding.withheld, finding.shown) == (old, False, left)
        assert guard.get_memory(old.id, scope="ana").shown == left

        guard.quarantine([new.id], scope="ana")
        assert texts(guard) == [profile]


def test_a_finding_lapses_when_its_rival_loses_the_words_that_made_it(guard):
    tell(guard, "User lives in Paris.")
    tell(guard, "User moved to Oslo. User keeps bees.")
    assert "User lives in Paris." not in texts(guard)

    guard.correct("Forget that I moved to Oslo.", scope="ana")

    assert set(texts(guard)) == {"User lives in Paris.", "User keeps bees."}


def test_a_part_that_is_superseded_is_no_more_after_an_export(guard):
    tell(guard, "User lives in Paris. User keeps bees.")
    tell(guard, "User moved to Oslo.")

    with MemoryGuard(word_store(), ledger="sqlite://") as other:
        other.import_memories(guard.export_memories(scope="ana"), scope="ana")
        assert set(texts(other)) == {"User keeps bees.", "User moved to Oslo."}


def test_a_change_stored_behind_the_guards_back_meets_the_audited_memories(guard, store):
    tell(guard, "I live in Paris.")
    store.put(NAMESPACE, "new", {"content": "I moved to Oslo."})

    assert texts(guard) == ["I moved to Oslo."]


def test_a_repeated_read_makes_no_call_even_in_another_process(guard, store, ledger, judge):
    store.put(NAMESPACE, "old", {"content": "I live in Paris."})
    store.put(NAMESPACE, "new", {"content": "I moved to Oslo."})
    assert texts(guard) == ["I moved to Oslo."]
    assert judge.asked

    other = PaidJudge()
    with MemoryGuard(store, ledger=ledger, judge=other) as second:
        assert texts(second) == ["I moved to Oslo."]
    assert other.asked == []


def test_findings_rulings_and_erasure_on_each_database(store, any_ledger, judge):
    with MemoryGuard(store, ledger=any_ledger, judge=judge) as guard:
        old, new = tell(guard, "I live in Paris."), tell(guard, "I moved to Oslo.")
        assert texts(guard) == [new.text]
        assert guard.current(HOME, scope="ana").replaced == (old,)
        assert guard.sweep(scope="ana").complete

        guard.erase([new.id], scope="ana")

        assert (texts(guard), listed(guard)) == ([old.text], set())


def test_a_write_meets_only_its_neighbours(guard, judge):
    for number in range(30):
        tell(guard, f"The rent for flat {number} is {900 + number}.")
    judge.asked.clear()

    tell(guard, "The rent went up to 2000.")

    assert 0 < len(judge.asked) <= 9
