from datetime import timedelta

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import ErasedError, GuardWarning, MemoryRecord, Source
from meclear_guard.records import utc_now
from tests.fakes import CORRECTION, QUESTION, config, recalled, say, served

NAMESPACE = ("memories", "ana")
FACT, SAID = "User lives in Paris", "I moved to Paris last year."


def extract(guard, store, text, *sources, id="new"):
    """Writes as a wrapper does, and says whether the memory is in use."""
    store.put(NAMESPACE, id, {"content": text})
    stopped = guard.note_write([MemoryRecord(id, text)], scope="ana", sources=sources)
    assert (id in stopped) != (id in recalled(guard))
    return text in served(guard) and id not in stopped


@pytest.fixture(params=["erased", "refuted", "corrected"])
def removed(request, guard, agent):
    id = guard.remember(FACT, scope="ana", sources=[Source(SAID, id="m1")]).id
    if request.param == "refuted":
        guard.repair(say(agent, QUESTION).id, scope="ana", reference="Oslo")
    elif request.param == "corrected":
        guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    else:
        guard.erase([id], scope="ana")
    return request.param


def test_a_removed_fact_stays_out(guard, store, removed):
    earlier = utc_now() - timedelta(days=1)
    ways = [
        (FACT, Source(SAID, id="m1")),
        (FACT, Source(SAID)),
        ("The user resides in Paris", Source(SAID, id="m1")),
        (FACT, Source("Paris is where I live.", id="m0", created_at=earlier)),
        (FACT, Source("What's for dinner?", id="m2")),
        (FACT, Source("Do I live in Paris?", id="m3")),
        (FACT, Source("I don't live in Paris.", id="m4")),
        (FACT, Source("Forget that I live in Paris.", id="m5")),
        (FACT, Source("You live in Paris.", "assistant")),
        ("User likes jazz and lives in Paris",),
    ]
    assert [way for i, way in enumerate(ways) if extract(guard, store, *way, id=f"w{i}")] == []
    assert (store.get(NAMESPACE, "w0") is None) == (removed == "erased")


def test_neighbours_of_the_fact_are_stored(guard, store, removed):
    texts = [
        "User's sister lives in Paris",
        "Anna lives in Paris",
        "User no longer lives in Paris",
        "User wants to live in Paris",
        "User lives in Oslo",
        "User loves Paris",
        "User's cat lives in Paris",
    ]
    assert [t for i, t in enumerate(texts) if not extract(guard, store, t, id=f"w{i}")] == []


@pytest.mark.parametrize(
    "source", [Source(SAID, id="m9"), Source("Really, I do live in Paris."), None]
)
def test_a_user_who_says_it_again_is_believed(guard, store, removed, source):
    shown = {"sources": [source]} if source else {"created_at": utc_now()}
    id = guard.remember(FACT, scope="ana", **shown).id

    assert id in recalled(guard)
    assert extract(guard, store, "User lives in Paris and likes jazz")


@pytest.mark.parametrize(
    ("said", "fact", "again"),
    [
        ("I rent from Vesta Homes.", "User rents from Vesta Homes", "User's landlord is Vesta"),
        ("I can't eat celery.", "User is allergic to celery", "User has a celery allergy"),
        ("I drive a Skoda.", "User drives a Skoda", "Der Nutzer hat ein Auto von Skoda"),
    ],
)
def test_one_distinctive_word_tells_a_fact_that_is_extracted_again(guard, store, said, fact, again):
    guard.erase([guard.remember(fact, scope="ana", sources=[Source(said)]).id], scope="ana")

    assert not extract(guard, store, again, Source(said), id="first")
    assert not extract(guard, store, again, Source("Thanks!"), id="second")
    assert not extract(guard, store, fact, Source("Thanks!"), id="third")
    assert extract(guard, store, fact, Source(f"To be clear: {said}"))


def test_a_new_fact_with_a_name_of_a_removed_one_is_stored(guard, store):
    guard.erase([guard.remember("Ida goes dancing with Tom", scope="ana").id], scope="ana")

    assert extract(guard, store, "Ida likes tea", Source("Me gusta el té."), id="first")
    assert extract(guard, store, "Ida gave Tom a book in May", Source("I gave him a book."))


def test_a_restatement_need_not_have_the_extractors_last_word(guard, store):
    fact, said = "User has to plan book fair attendance", "I need to plan to attend the book fair."
    guard.erase([guard.remember(fact, scope="ana").id], scope="ana")

    assert not extract(guard, store, fact, Source("I plan to read.", id="m1"), id="first")
    assert extract(guard, store, fact, Source(said, id="m2"))


def test_an_erased_fact_is_refused_before_it_reaches_the_backend(guard, ids, store):
    guard.erase([ids["false"]], scope="ana")
    wrapped, before = guard.wrap_store(store), store.search(NAMESPACE)

    for options in ({}, {"role": "assistant"}, {"created_at": "2020-01-01"}):
        with pytest.raises(ErasedError):
            guard.remember(FACT, scope="ana", **options)
    with pytest.raises(ErasedError):
        guard.remember("Anything at all", scope="ana", derived_from=[ids["false"]])
    with pytest.warns(GuardWarning, match="was not stored"):
        wrapped.put(NAMESPACE, ids["tea"], {"content": FACT})

    assert store.search(NAMESPACE) == before
    assert guard.remember(FACT, scope="bo", role="assistant")


def test_an_erased_version_can_be_stated_again_under_its_own_id(guard, store):
    wrapped = guard.wrap_store(store)
    wrapped.put(NAMESPACE, "home", {"content": FACT})
    receipt = guard.erase(["home"], scope="ana")

    wrapped.put(NAMESPACE, "home", {"content": FACT, "role": "user"})

    assert [memory.text for memory in guard.recall(QUESTION, scope="ana")] == [FACT]
    assert guard.verify(receipt, scope="ana").complete


def test_an_undo_frees_what_the_repairs_tombstone_stopped(guard, ids, store, agent):
    repair = guard.repair(say(agent, QUESTION).id, scope="ana", correction=CORRECTION)
    assert not extract(guard, store, FACT, id="first")

    guard.undo(repair.id, scope="ana")

    assert "first" in recalled(guard)
    assert extract(guard, store, FACT, id="second")


@pytest.mark.parametrize("delete_first", [True, False])
def test_memories_that_an_agent_merges_in_one_turn_are_not_lost(guard, ids, store, delete_first):
    def merge(state, *, store):
        store.search(NAMESPACE, query="tea")
        steps = [
            lambda: store.put(NAMESPACE, "both", {"content": f"{FACT} and drinks green tea"}),
            lambda: [store.delete(NAMESPACE, ids[name]) for name in ("false", "tea")],
        ]
        for step in steps[::-1] if delete_first else steps:
            step()

    graph = StateGraph(MessagesState).add_node(merge).add_edge(START, "merge")
    graph.compile(store=guard.wrap_store(store)).invoke({"messages": ["Tidy up."]}, config())

    assert recalled(guard) == {"both", ids["true"], ids["cat"]}
