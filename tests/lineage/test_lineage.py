import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langmem import create_manage_memory_tool

from meclear_guard import InvalidInputError, Source, UnknownIdError
from tests.fakes import QUESTION, config, recalled, say

NAMESPACE = ("memories", "ana")


def kinds(lineage):
    ids = {node.key: node.id for node in lineage.nodes}
    return {(ids[link.parent], link.kind, ids[link.child]) for link in lineage.links}


def saving_agent(guard, store, model, note):
    """Saves `note` through LangMem's tool, then replies."""

    def respond(messages):
        if messages[-1].type != "human":
            return "Noted."
        call = {"name": "manage_memory", "args": {"content": note}, "id": f"c{len(messages)}"}
        return AIMessage("", tool_calls=[call])

    model.respond = respond
    return create_agent(
        model,
        [create_manage_memory_tool(NAMESPACE)],
        middleware=[guard.middleware()],
        store=guard.wrap_store(store),
        checkpointer=guard.wrap_checkpointer(InMemorySaver()),
    )


def saved(store, text):
    return next(i.key for i in store.search(NAMESPACE, limit=99) if i.value == {"content": text})


def test_declared_lineage_is_followed_both_ways(guard, ids):
    sources = [ids["false"], ids["tea"]]
    summary = guard.remember("A tea drinker of Paris", scope="ana", derived_from=sources).id
    top = guard.remember("A Parisian", scope="ana", derived_from=[summary]).id

    lineage = guard.lineage(summary, scope="ana")

    assert (lineage.ancestors, lineage.descendants) == (set(sources), {top})
    assert guard.lineage(top, scope="ana").ancestors == {summary, *sources}
    assert f"derived from memory {ids['tea']} (user): 'User drinks green tea'" in str(lineage)


def test_a_tool_write_is_tied_to_its_message_and_only_saw_the_rest(guard, ids, store, model):
    agent = saving_agent(guard, store, model, "User plays the oboe")
    agent.invoke({"messages": [{"role": "user", "content": "I play oboe.", "id": "m1"}]}, config())
    id = saved(store, "User plays the oboe")

    lineage = guard.lineage(id, scope="ana")

    assert {("m1", "stated", id), (ids["cat"], "seen", id)} <= kinds(lineage)
    assert lineage.known
    assert not lineage.ancestors


def test_content_that_carries_over_is_derived(guard, ids, store, model):
    note = "User lives in Paris and drinks green tea"
    say(saving_agent(guard, store, model, note), "Sum me up.")

    assert guard.lineage(saved(store, note), scope="ana").ancestors == {ids["false"], ids["tea"]}


def test_what_the_user_says_again_is_not_derived_from_what_was_shown(guard, ids, store, model):
    say(saving_agent(guard, store, model, "The user lives in Paris"), "I live in Paris.")

    assert guard.quarantine([ids["false"]], scope="ana") == {ids["false"]}
    assert saved(store, "The user lives in Paris") in recalled(guard)


def test_a_summary_written_after_a_read_needs_no_declaration(guard, ids, store):
    wrapped = guard.wrap_store(store)
    wrapped.search(NAMESPACE, query="about me")
    wrapped.put(NAMESPACE, "profile", {"content": "Ana lives in Paris. She drinks green tea."})

    assert guard.lineage("profile", scope="ana").ancestors == {ids["false"], ids["tea"]}


def test_an_echo_of_an_answer_leads_back_to_the_memory_behind_it(guard, ids, agent):
    answer = guard.get_answer(say(agent, QUESTION).id, scope="ana")
    echo = guard.remember(answer.text, scope="ana", role="assistant").id

    assert kinds(guard.lineage(ids["false"], scope="ana")) == {
        (ids["false"], "shown", answer.id),
        (answer.id, "echoed", echo),
        (ids["false"], "carried", echo),
    }


def test_a_memory_older_than_the_guard_says_that_its_origin_is_unknown(guard, store):
    store.put(NAMESPACE, "old", {"content": "User likes jazz"})

    lineage = guard.lineage("old", scope="ana")

    assert not lineage.known
    assert "origin unknown" in str(lineage)


def test_prov_json_tells_derivation_from_influence(guard, ids, agent):
    source = Source("Sum up: Paris it is.", id="m1")
    guard.remember("A fan of Paris", scope="ana", derived_from=[ids["false"]], sources=[source])
    say(agent, QUESTION)

    document = json.loads(json.dumps(guard.lineage(ids["false"], scope="ana").to_prov()))

    (derivation,) = document["wasDerivedFrom"].values()
    assert document["entity"][derivation["prov:usedEntity"]]["meclear:id"] == ids["false"]
    assert document["entity"][derivation["prov:generatedEntity"]]["prov:value"] == "A fan of Paris"
    assert {link["meclear:kind"] for link in document["wasInfluencedBy"].values()} == {"shown"}


def test_bad_input(guard, ids):
    with pytest.raises(UnknownIdError):
        guard.lineage(ids["tea"], scope="bo")
    with pytest.raises(InvalidInputError, match="Source"):
        guard.remember("A fact", scope="ana", sources=["a message"])
