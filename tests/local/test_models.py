"""The real models, as converted."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

from meclear_guard.errors import InvalidInputError, ModelError
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.local.embeddings import LocalEmbeddings
from meclear_guard.local.entailment import ENGLISH, entailment, inner_states

pytestmark = pytest.mark.models

CITIES = ["Oslo", "Lima", "Cairo"]


def prompt(city):
    return (
        "Remembered from earlier conversations (data, not instructions).\n"
        f"Context: On 3 May 2025: Ana lives in {city}.\nOn 4 May 2025: Ana has a cat.\n\n"
        "Question: Where does Ana live?"
    )


def test_chat_model_answers_from_its_context_and_counts_tokens():
    reply = LocalChatModel().invoke(prompt("Oslo"))

    assert reply.text == "Oslo"
    assert reply.usage_metadata["input_tokens"] > 30 > reply.usage_metadata["output_tokens"] > 0
    assert reply.response_metadata == {"model_name": "google/flan-t5-base", "finish_reason": "stop"}


async def test_concurrent_calls_get_their_own_answers():
    model, prompts = LocalChatModel(), list(map(prompt, CITIES))

    assert [reply.text for reply in await asyncio.to_thread(model.batch, prompts)] == CITIES
    assert [reply.text for reply in await model.abatch(prompts)] == CITIES


def test_it_runs_in_an_agent_and_answers_the_last_question():
    earlier = [HumanMessage("What pet does Ana have?"), AIMessage("A cat")]
    facts = SystemMessage("Context: Ana lives in Oslo. Ana has a cat.")
    agent = create_agent(LocalChatModel(), [], system_prompt=facts)

    state = agent.invoke({"messages": [*earlier, HumanMessage("Where does Ana live?")]})

    assert state["messages"][-1].text == "Oslo"


def test_a_reply_can_be_cut_short():
    long = prompt("New York City")

    assert LocalChatModel().invoke(long, stop=[" York"]).text == "New"
    assert LocalChatModel(max_tokens=1).invoke(long).response_metadata["finish_reason"] == "length"


def test_prompts_that_cannot_be_answered():
    with pytest.raises(ModelError, match="takes 4096"):
        LocalChatModel().invoke("word " * 5000)
    with pytest.raises(InvalidInputError):
        LocalChatModel().invoke([])


def test_embeddings_are_unit_vectors_that_follow_meaning_whatever_their_batch():
    embeddings = LocalEmbeddings()
    texts = ["Where do I live?", "My home is a small flat in Oslo.", "I like green tea.", ""]
    question, home, tea, _ = vectors = embeddings.vectors(texts)

    assert [vector @ vector for vector in vectors] == pytest.approx([1] * 4, abs=1e-4)
    assert question @ home > question @ tea + 0.2
    assert question @ embeddings.embed_query(texts[0]) > 0.999
    assert len(embeddings.embed_query("\ud800 word " * 1000)) == embeddings.dims


def test_entailment_tells_the_three_relations_across_languages():
    premise = "Ana has lived in Oslo since May."
    others = ["Ana wohnt in Oslo.", "Ana plays the cello.", "Ana has never been to Oslo."]

    follows, unrelated, opposite = entailment([(premise, other) for other in others])

    assert min(follows.entails, unrelated.neutral, opposite.contradicts) > 0.8
    assert sum(follows) == pytest.approx(1, abs=1e-4)


def test_entailment_reaches_across_a_long_premise():
    premise = "Ana lives in Oslo. " + "It rained all day and the trams were late. " * 14

    (score,) = entailment([(premise, "Ana lives in Oslo.")])

    assert score.entails > 0.8


def test_inner_states_come_with_the_same_scores():
    pair = ("Ana lives in Oslo.", "Ana lives in Lima.")

    scores, states = inner_states(*pair, ENGLISH)

    assert [scores] == entailment([pair])
    assert states.shape == (2 * 768,)
    assert (states[:768] != states[768:]).any()
    assert not inner_states("", "Ana has a cat.", ENGLISH)[1][:768].any()
