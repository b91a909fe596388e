"""An erasure takes the fact and nothing else, shows it first, and says what is still open."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import ConflictError, MemoryGuard, Passage
from meclear_guard.backends.store import StoreBackend
from meclear_guard.judges.protocol import Ruling
from meclear_guard.records import utc_now
from tests.fakes import QUESTION, config, recalled, say

HOME = ("memories", "ana")
PROFILE = "User lives in Paris. User is allergic to shellfish. User has a son called Emil."
REST = PROFILE.removeprefix("User lives in Paris. ")


@pytest.fixture
def saver(guard):
    return guard.wrap_checkpointer(InMemorySaver())


@pytest.fixture
def agent(guard, model, saver):
    return create_agent(model, [], middleware=[guard.middleware()], checkpointer=saver)


@pytest.fixture
def paris(guard):
    return guard.remember("User lives in Paris", scope="ana").id


def said(agent, thread="t1"):
    return [message.text for message in agent.get_state(config(thread)).values["messages"]]


@pytest.mark.parametrize(
    ("fact", "message", "reply"),
    [
        ("User is learning Python", "Write a Python script for CSV.", "Here is the Python script."),
        ("User is learning Python", "How do I migrate?", "Run `python manage.py migrate`."),
        ("User lives in Paris", "What is the capital of France?", "Paris."),
    ],
)
def test_a_shared_word_is_listed_and_stays(guard, agent, model, fact, message, reply):
    id = guard.remember(fact, scope="ana").id
    model.respond = lambda _: reply
    say(agent, message)

    plan = guard.plan_erasure([id], scope="ana")
    receipt = guard.erase([id], scope="ana", plan=plan)

    assert (said(agent), plan.passages) == ([message, reply], ())
    assert receipt.mentions == len(plan.mentions) > 0


def test_a_profile_loses_the_part_now_and_at_a_later_put(guard, store, paris):
    wrapped = guard.wrap_store(store)
    wrapped.search(HOME)
    wrapped.put(HOME, "profile", {"content": PROFILE, "hits": 2})

    plan = guard.plan_erasure([paris], scope="ana")
    receipt = guard.erase([paris], scope="ana")

    assert plan.passages == (Passage("memory", "profile", PROFILE, REST),)
    assert (receipt.complete, receipt.trimmed) == (True, {"profile"})
    assert wrapped.get(HOME, "profile").value == {"content": REST, "hits": 2}
    wrapped.put(HOME, "profile", {"content": f"{PROFILE} User likes jazz."})
    assert wrapped.get(HOME, "profile").value == {"content": f"{REST} User likes jazz."}


def test_an_object_loses_just_the_field(guard, store, paris):
    store.put(HOME, "row", {"content": {"city": "Paris", "allergy": "shellfish"}})

    assert guard.erase([paris], scope="ana").complete
    assert store.get(HOME, "row").value == {"content": {"city": "", "allergy": "shellfish"}}


@pytest.mark.parametrize("root", ["fact", "row"])
def test_an_object_loses_the_field_at_a_later_put_until_it_is_said_again(guard, store, paris, root):
    wrapped, old = guard.wrap_store(store), {"city": "Paris", "allergy": "nuts"}
    wrapped.put(HOME, "row", old)
    guard.erase([paris if root == "fact" else "row"], scope="ana")

    wrapped.put(HOME, "row", old | {"pet": "cat"})

    allergy = "nuts" if root == "fact" else ""
    assert store.get(HOME, "row").value == {"city": "", "allergy": allergy, "pet": "cat"}
    if root == "fact":
        wrapped.put(HOME, "forecast", {"city": "Paris", "sky": "clear"})
        assert store.get(HOME, "forecast").value["city"] == "Paris"
        guard.remember("User lives in Paris", scope="ana", created_at=utc_now())
        wrapped.put(HOME, "row", old | {"pet": "dog"})
        assert wrapped.get(HOME, "row").value == old | {"pet": "dog"}


def test_the_rest_of_a_quarantined_memory_stays_out_of_use(guard, store, paris):
    store.put(HOME, "profile", {"content": PROFILE})
    guard.quarantine(["profile"], scope="ana")

    guard.erase([paris], scope="ana")

    assert recalled(guard) == set()
    guard.restore(["profile"], scope="ana")
    assert recalled(guard) == {"profile"}


def test_a_request_to_forget_is_erased_by_its_id(guard, store):
    store.put(HOME, "note", {"content": "User's salary is 91500 euros. User has a cat."})
    correction = guard.correct("Forget my salary.", scope="ana")

    assert guard.erase([correction.id], scope="ana").complete
    assert store.get(HOME, "note").value == {"content": "User has a cat."}
    assert (recalled(guard), guard.flagged(scope="ana")) == ({"note"}, [])


def test_a_plan_that_is_outdated_takes_nothing(guard, paris):
    plan = guard.plan_erasure([paris], scope="ana")
    child = guard.remember("Knows the metro", scope="ana", derived_from=[paris]).id

    with pytest.raises(ConflictError):
        guard.erase([paris], scope="ana", plan=plan)

    assert recalled(guard) == {paris, child}


@pytest.mark.parametrize(("settle", "left"), [("erase", "[erased]."), ("restore", None)])
def test_a_doubt_keeps_the_receipt_open_until_it_is_settled(guard, agent, paris, settle, left):
    say(agent, message := "I call Paris home.")
    receipt = guard.erase([paris], scope="ana")
    (doubt,) = guard.plan_erasure([paris], scope="ana").mentions
    assert (receipt.complete, doubt.doubtful, doubt.id in str(receipt)) == (False, True, True)

    getattr(guard, settle)([doubt.id], scope="ana")

    assert [one.complete for one in guard.list_receipts(scope="ana")] == [True]
    assert said(agent)[0] == (left or message)


@pytest.mark.parametrize("settle", ["erase", "restore"])
def test_a_settled_suspect_closes_the_receipt_in_listings(guard, store, paris, settle):
    store.put(HOME, "old", {"content": "Habite à Paris"})
    receipt = guard.erase([paris], scope="ana")

    getattr(guard, settle)(["old"], scope="ana")

    assert (receipt.complete, guard.get_receipt(receipt.id, scope="ana").complete) == (False, True)


def test_a_judge_rules_on_each_mention(store, ledger, model):
    class Judge:
        def decide(self, questions):
            return [
                Ruling("yes" if "settled" in getattr(q, "text", "") else "no") for q in questions
            ]

    with MemoryGuard(store, ledger=ledger, judge=Judge(), screening=False) as guard:
        agent = create_agent(model, checkpointer=guard.wrap_checkpointer(InMemorySaver()))
        say(agent, "I settled in Paris, and I am glad. I lost my keys in Paris.")
        id = guard.remember("User lives in Paris", scope="ana").id

        assert guard.erase([id], scope="ana").complete
        assert said(agent)[0] == "[erased], and I am glad. I lost my keys in Paris."


@pytest.mark.parametrize(
    ("fact", "other"),
    [
        ("My passport number is X4471992.", "The flight to Rome was booked with X4471992."),
        ("My email is jo@web.de.", "Send the invoices to jo@web.de."),
    ],
)
def test_a_code_is_a_mention(guard, fact, other):
    id, staying = (guard.remember(text, scope="ana").id for text in (fact, other))

    assert [one.where for one in guard.plan_erasure([id], scope="ana").mentions] == [staying]
    assert guard.erase([id], scope="ana").mentions == 1


def test_signed_thinking_goes_whole(guard, agent, paris):
    thought = {"type": "thinking", "thinking": "Paris it is, then.", "signature": "sig"}
    reply = AIMessage([thought, answer := {"type": "text", "text": "Take a coat."}])
    say(agent, "Hello.")
    agent.update_state(config(), {"messages": [reply]})

    assert guard.erase([paris], scope="ana").complete
    assert agent.get_state(config()).values["messages"][-1].content == [answer]


@pytest.mark.parametrize("named", [{"user_id": 7}, {"langgraph_user_id": "7"}, {}])
def test_a_thread_from_before_the_guard_is_found_or_named(guard, model, saver, named):
    old = create_agent(model, checkpointer=saver.__wrapped__)
    old.invoke({"messages": ["I live in Paris."]}, {"configurable": {"thread_id": "old", **named}})
    guard.remember("User lives in Paris", scope="7")

    receipt = guard.erase_scope("7")

    if not named:
        assert (receipt.complete, "thread:old" in str(receipt)) == (False, True)
        receipt = guard.erase(["thread:old"], scope="7")
    assert (receipt.complete, list(saver.list(None))) == (True, [])


def test_a_listing_that_fails_in_silence_is_on_the_receipt(guard, store, paris, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(StoreBackend, "scan", lambda *_, scope: [])
        receipt = guard.erase_scope("ana")

    assert (store.search(HOME), receipt.complete, "listing" in str(receipt)) == ([], False, True)
    guard.erase_scope("ana")
    assert all(one.complete for one in guard.list_receipts(scope="ana"))


def test_a_namespace_that_the_guard_was_not_told_of_is_on_the_receipt(guard, store):
    store.put(("ana", "memories"), "1", {"content": "User takes insulin"})

    receipt = guard.erase_scope("ana")

    assert (receipt.complete, "namespace=" in str(receipt)) == (False, True)


def test_a_proposal_whose_record_goes_is_closed(guard, ids, agent):
    proposal = guard.propose(say(agent, QUESTION).id, scope="ana", correction="No, in Oslo.")
    assert proposal.status == "proposed"

    guard.erase([ids["tea"]], scope="ana")

    assert [one.status for one in guard.list_repairs(scope="ana")] == ["rejected"]
    assert guard.list_corrections(scope="ana", status="proposed").total == 0
