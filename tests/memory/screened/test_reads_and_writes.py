"""Screening inside the guard: reads, the audit on write, and what they cost."""

from langchain.agents import create_agent

from meclear_guard import (
    MemoryGuard,
)
from meclear_guard.judges.words.facts import read_fact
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


def test_a_healthy_store_costs_no_call(guard, judge):
    for text in ("I live in Paris.", "I have a cat.", "My sister is a pilot.", "I like jazz."):
        tell(guard, text)

    assert len(texts(guard)) == 4
    assert judge.asked == []


def test_a_read_of_plain_audited_memories_reads_none_of_their_text(guard):
    for text in ("I live in Paris.", "I have a cat.", "I like jazz."):
        tell(guard, text)
    before = read_fact.cache_info()

    assert len(texts(guard)) == 3
    assert read_fact.cache_info() == before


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
