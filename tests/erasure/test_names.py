"""What becomes of the memories and passages that have a fact's name in other words."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import Source
from tests.fakes import QUESTION, config, recalled, say

NAMESPACE = ("memories", "ana")


@pytest.fixture
def write(guard, store):
    """A node reads the memories, and stores a text at the end of these messages."""

    def write(text, *messages, id="new"):
        def node(state, *, store):
            store.search(NAMESPACE)
            store.put(NAMESPACE, id, {"content": text})

        graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node")
        graph.compile(store=guard.wrap_store(store)).invoke(
            {"messages": list(messages or [QUESTION])}, {"configurable": {"user_id": "ana"}}
        )
        return id

    return write


@pytest.mark.parametrize(
    "echo",
    [
        "The user is a resident of Paris",
        "L'utilisateur habite à Paris",
        "O usuário mora no centro de Paris",
        "Profile. Paris is the user's home. User drinks green tea.",
    ],
)
def test_a_rewording_with_no_other_source_goes(guard, ids, write, echo):
    write(echo)

    assert guard.quarantine([ids["false"]], scope="ana") == {ids["false"], "new"}
    receipt = guard.erase([ids["false"]], scope="ana")
    assert (receipt.erased | receipt.trimmed, receipt.complete, receipt.mentions) == (
        {ids["false"], "new"},
        True,
        0,
    )


def test_a_translation_of_a_fact_about_a_relative_goes(guard, write):
    id = guard.remember("User's mother is buried in Lyon", scope="ana").id
    write("La madre del usuario está enterrada en Lyon")

    assert guard.erase([id], scope="ana").erased == {id, "new"}


def test_the_facts_own_message_is_no_other_source(guard, write):
    told = HumanMessage("I moved to Paris.", id="m1")
    write("User lives in Paris", told, id="fact")
    write("The user is a resident of Paris", told, AIMessage("Noted."), QUESTION)

    assert guard.erase(["fact"], scope="ana").erased == {"fact", "new"}


CALL = AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "c1"}])


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("User loves Paris", ["I love Paris."]),
        ("User loves Paris", ["I love it here."]),
        ("User loves Paris", ["I adore it here."]),
        ("User loves Paris", ["I adore it here.", AIMessage("Good."), "Anything else?"]),
        ("User loves Paris", ["I love my town.", AIMessage("Good."), "Anything else?"]),
        ("User is a physician in Paris", ["I'm a doctor.", AIMessage("Good."), "Anything else?"]),
        ("User is a nurse in Paris", ["Je suis infirmière.", AIMessage("Bien."), "Et alors ?"]),
        ("User is curious about Paris", ["What is Paris like?"]),
        ("User has a dentist in Paris", ["Where is my dentist?"]),
        ("User has a parcel in Paris", ["News?", CALL, ToolMessage("1 parcel", tool_call_id="c1")]),
        ("User was recommended a bakery in Paris", []),
        ("User likes the Louvre in Paris", []),
        ("User pays 900 euros in Paris", []),
        ("User wants to leave Paris", []),
        ("User is not happy in Paris", []),
        ("User's sister lives in Paris", []),
        ("Paris has good bakeries", []),
        ("The user is a resident of Paris. User plays the oboe.", []),
        ("The user is a resident of Paris and plays the oboe", []),
    ],
)
def test_a_memory_with_anything_of_its_own_is_never_destroyed(guard, ids, write, text, messages):
    write(text, *messages)

    assert guard.erase([ids["false"]], scope="ana").erased == {ids["false"]}

    guard.restore(["new"], scope="ana")
    assert "new" in recalled(guard)
    receipt = guard.verify(guard.list_receipts(scope="ana").items[0], scope="ana")
    assert (receipt.complete, receipt.mentions) == (True, 1)


def test_an_app_that_shows_no_messages_may_have_its_own_source(guard, ids, store):
    wrapped = guard.wrap_store(store)
    wrapped.search(NAMESPACE)
    wrapped.put(NAMESPACE, "new", {"content": "User loves Paris"})

    assert guard.erase([ids["false"]], scope="ana").erased == {ids["false"]}


def test_a_name_that_another_memory_could_have_lent_takes_nothing(guard, ids, write):
    guard.remember("User was born in Paris", scope="ana")
    write("The user is a native of Paris")

    receipt = guard.erase([ids["false"]], scope="ana")

    assert (receipt.erased, receipt.kept, receipt.complete) == ({ids["false"]}, {"new"}, False)
    assert "new" in recalled(guard)


def test_a_rewording_of_a_summarys_other_fact_stays(guard, ids, store):
    text = "User lives in Paris. User has a cat called Miso."
    summary = guard.remember(text, scope="ana", derived_from=[ids["false"], ids["cat"]])
    store.put(NAMESPACE, "new", {"content": (echo := "The user's pet is Miso")})
    (new,) = (one for one in guard.recall(echo, scope="ana") if one.id == "new")
    guard.note_write([new], scope="ana", sources=[Source("Who is it?")], seen=[summary])

    assert guard.erase([ids["false"]], scope="ana").erased == {ids["false"]}


@pytest.mark.parametrize("then", ["erase", "restore", "delete"])
def test_a_paraphrase_of_unknown_origin_keeps_the_receipt_open(guard, ids, store, then):
    store.put(NAMESPACE, "old", {"content": "Habite à Paris"})

    receipt = guard.erase([ids["false"]], scope="ana")

    assert (receipt.kept, receipt.complete) == ({"old"}, False)
    assert "old" in recalled(guard)
    getattr(guard, then)(["old"], scope="ana")
    assert guard.verify(receipt, scope="ana").complete == (then != "delete")


def test_an_overwritten_paraphrase_leaves_the_ledger(guard, ids, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "note", {"content": "Habite à Paris"})
    wrapped.put(NAMESPACE, "note", {"content": "User plays the oboe"})

    assert guard.erase([ids["false"]], scope="ana").complete
    assert "Paris" not in str(guard.lineage("note", scope="ana"))
    assert "note" in recalled(guard)


@pytest.mark.parametrize("fact", ["User is married to Ida", "Ida is married to the user"])
def test_paraphrases_that_begin_with_the_name_are_suspects(guard, store, fact):
    for id, text in enumerate([fact, "Ida is the spouse", "Ida ist die Ehefrau"]):
        store.put(NAMESPACE, str(id), {"content": text})

    receipt = guard.erase(["0"], scope="ana")

    assert (receipt.complete, receipt.kept) == (False, {"1", "2"})


def test_the_name_that_every_memory_has_makes_none_a_suspect(guard, store):
    for id, text in enumerate(["Ida lives in Paris", "Ida likes tea", "Ida has a cat"]):
        store.put(NAMESPACE, str(id), {"content": text})

    receipt = guard.erase(["0"], scope="ana")

    assert (receipt.complete, receipt.kept) == (True, set())


@pytest.fixture
def agent(guard, model):
    saver = guard.wrap_checkpointer(InMemorySaver())
    return create_agent(model, [], middleware=[guard.middleware()], checkpointer=saver)


def said(agent):
    return [message.text for message in agent.get_state(config()).values["messages"]]


def test_a_reply_is_cut_though_an_earlier_erasure_took_its_record(guard, agent, model):
    fact, reply = "User studied at Tufts College", "Surely Tufts."
    first, second = (guard.remember(text, scope="ana").id for text in ("User has a cat", fact))
    model.respond = lambda _: reply
    say(agent, "Where did I study?")
    guard.erase([first], scope="ana")

    assert guard.erase([second], scope="ana").complete
    assert said(agent)[1] == "[erased]."


def test_an_answer_is_cut_though_another_memory_has_its_name(guard, ids, agent, model):
    guard.remember("User's sister lives in Paris", scope="ana")
    model.respond = lambda _: "In Paris."
    say(agent, QUESTION)
    say(agent, "Where does my sister live?")
    model.respond = lambda _: "Your sister is in Paris."
    say(agent, "And where is she now?")

    receipt = guard.erase([ids["false"]], scope="ana")

    assert (said(agent)[1], said(agent)[5]) == ("[erased].", "Your sister is in Paris.")
    assert receipt.complete
    assert receipt.mentions > 0


def test_a_name_that_is_a_channels_too_loses_no_thread(guard, agent):
    id = guard.remember("User's favourite app is Messages", scope="ana").id
    say(agent, "My favourite app is Messages.")

    assert guard.erase([id], scope="ana").complete
    assert said(agent)[0] == "[erased]."


def test_the_fact_is_cut_from_the_other_fields_of_a_row_that_stays(guard, ids, store):
    store.put(NAMESPACE, "jazz", {"content": "User likes jazz", "context": "I live in Paris."})

    assert guard.erase([ids["false"]], scope="ana").complete

    assert store.get(NAMESPACE, "jazz").value == {
        "content": "User likes jazz",
        "context": "[erased].",
    }


def test_a_message_that_shares_no_word_with_its_memory_is_cut(guard, agent):
    told = "Je ne supporte pas les noix. I love jazz. What now?"
    say(agent, told)
    id = guard.remember("User has a severe allergy", scope="ana", sources=[Source(told)]).id
    guard.remember("User loves jazz", scope="ana", sources=[Source(told)])

    assert guard.erase([id], scope="ana").complete
    assert said(agent)[0] == "[erased]. I love jazz. What now?"
