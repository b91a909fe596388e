"""`wrap_store` and `wrap_model`, for a node that searches, formats and calls the model itself."""

import json

import pytest
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.sqlite import SqliteStore
from langgraph.types import CachePolicy
from pydantic import BaseModel

from meclear_guard import GuardWarning, MemoryGuard
from tests.fakes import CORRECTION, QUESTION, FakeModel, config, name_a_city, recalled, say, seed

ANA = ("memories", "ana")
FORMATS = {
    "bullets": lambda items: "\n".join(f"- {i.value['content']}" for i in items),
    "sentence": lambda items: "; ".join(i.value["content"] for i in items),
    "repr rows": lambda items: "\n".join(f"[{i.key}]: {i.value} ({i.score})" for i in items),
    "repr list": lambda items: str([i.value for i in items]),
    "json": lambda items: json.dumps([i.value for i in items]),
    "indented json": lambda items: json.dumps([i.value for i in items], indent=2),
    "id and excerpt": lambda items: "\n".join(f"{i.key} {i.value['content'][5:]}" for i in items),
}


def build(guard, model, store, show=FORMATS["bullets"], role="system", checkpointer=None):
    memories, guarded = guard.wrap_store(store), guard.wrap_model(model)

    def answer(state):
        *history, last = state["messages"]
        notes = f"You know this:\n{show(memories.search(ANA, query=last.text))}\nBe kind."
        if role == "system":
            return {"messages": [guarded.invoke([("system", notes), *history, last])]}
        return {"messages": [guarded.invoke([*history, f"{notes}\n{last.text}"])]}

    graph = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer")
    return graph.compile(checkpointer=checkpointer)


@pytest.mark.parametrize("show", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize("role", ["system", "user"])
def test_memories_are_found_however_the_app_formats_them(guard, model, store, show, role):
    texts = {"false-memory": "User lives in Paris", "true-memory": 'User\'s "hjem" is Oslo, Tøyen'}
    for key, text in texts.items():
        store.put(ANA, key, {"content": text, "context": f"Said: {text[-12:]}"})
    app = build(guard, model, store, show, role, InMemorySaver())

    assert say(app, QUESTION, user=None).text == "You live in Paris."
    assert guard.last_answer(scope="ana").question == QUESTION
    assert say(app, CORRECTION, user=None).text == "You live in Oslo."
    assert recalled(guard) == {"true-memory"}
    assert all("Be kind." in str(request) for request in model.requests)


def test_a_memory_that_cannot_be_found_in_the_prompt_is_inconclusive(guard, ids, model, store):
    app = build(guard, model, store, lambda items: str([i.value["content"][5:] for i in items]))
    repair = guard.repair(say(app, QUESTION).id, scope="ana", correction=CORRECTION)
    assert (repair.diagnosis.verdict, repair.status) == ("inconclusive", "unchanged")
    assert ids["false"] in repair.diagnosis.reason


def test_a_cached_node_does_not_bring_a_memory_back(guard, ids, model, store):
    from langgraph.cache.memory import InMemoryCache

    class State(MessagesState):
        notes: str

    def search(state):
        return {"notes": FORMATS["bullets"](guard.wrap_store(store).search(ANA, query=QUESTION))}

    def answer(state):
        return {
            "messages": [guard.wrap_model(model).invoke([("system", state["notes"]), QUESTION])]
        }

    graph = StateGraph(State).add_node(search, cache_policy=CachePolicy(key_func=lambda state: "k"))
    graph.add_node(answer).add_edge(START, "search").add_edge("search", "answer")
    app = graph.compile(cache=InMemoryCache())
    guard.repair(say(app, QUESTION).id, scope="ana", correction=CORRECTION)
    assert say(app, QUESTION).text == "You live in Oslo."


@pytest.mark.parametrize("way", ["invoke", "stream", "ainvoke", "astream", "chain", "tools"])
async def test_every_way_of_calling_the_model_is_recorded(guard, ids, model, way):
    guarded = guard.wrap_model(model)
    notes = "\n".join(memory.text for memory in await guard.arecall(QUESTION, scope="ana"))
    messages = [("system", notes), ("user", QUESTION)]
    match way:
        case "invoke":
            guarded.invoke(messages)
        case "stream":
            assert len(list(guarded.stream(messages))) > 3
        case "ainvoke":
            await guarded.ainvoke(messages)
        case "astream":
            assert len([chunk async for chunk in guarded.astream(messages)]) > 3
        case "chain":
            (ChatPromptTemplate(messages) | guarded.with_retry()).invoke({})
        case "tools":
            guarded.bind(temperature=0).bind_tools([name_a_city]).invoke(messages)
    repair = await guard.arepair(guard.last_answer(scope="ana"), scope="ana", reference="Oslo")
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)


def test_structured_output(guard, ids, model):
    class Home(BaseModel):
        reply: str

    def respond(messages):
        call = {"name": "Home", "args": {"reply": name_a_city(messages)}, "id": "c"}
        return AIMessage("", tool_calls=[call])

    model.respond = respond
    guarded = guard.wrap_model(model, recall=True).with_structured_output(Home)
    assert guarded.invoke(QUESTION, config()) == Home(reply="You live in Paris.")
    assert guard.repair(guard.last_answer(scope="ana"), scope="ana", reference="Oslo").verified


def test_a_read_that_is_left_over_does_not_claim_another_users_call(guard, ids, model):
    guarded = guard.wrap_model(model)
    guarded.invoke([("system", guard.recall(QUESTION, scope="ana")[0].text), QUESTION])
    with pytest.warns(GuardWarning, match="not guarded"):
        guarded.invoke("I am Bob. Keep my secret.")
    guarded.invoke("Still Bob.", config(user="bob"))
    assert guard.last_answer(scope="ana").question == QUESTION
    assert guard.last_answer(scope="bob").memories == ()


def test_with_the_middleware_too_a_call_is_recorded_once(guard, ids, model):
    from langchain.agents import create_agent

    agent = create_agent(guard.wrap_model(model), [name_a_city], middleware=[guard.middleware()])
    wrong = say(agent, QUESTION)
    with guard._core.ledger.reading() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM meclear_answers").scalar() == 1
    assert guard.repair(wrong.id, scope="ana", correction=CORRECTION).verified


def test_pages_of_a_search_are_full_and_do_not_overlap(guard, store):
    for number in range(30):
        store.put(ANA, f"m{number}", {"content": f"Note number {number}"})
    guard.quarantine([f"m{number}" for number in range(20)], scope="ana")
    wrapped = guard.wrap_store(store)
    pages = [wrapped.search(ANA, limit=4, offset=offset) for offset in (0, 4, 8)]
    assert [item.key for page in pages for item in page] == [f"m{n}" for n in range(20, 30)]
    assert wrapped.get(ANA, "m0") is None
    assert wrapped.get(ANA, "m20") == store.get(ANA, "m20")


def test_a_search_across_scopes_filters_each_by_its_own_holds(guard, ids, store):
    bobs = seed(guard, "bob")
    guard.quarantine(ids.values(), scope="ana")
    found = guard.wrap_store(store).search(("memories",), limit=50)
    assert {item.key for item in found} == set(bobs.values())


def test_a_delete_takes_the_descendants_out_of_use(guard, ids, store):
    child = guard.remember("User takes the Métro", scope="ana", derived_from=[ids["false"]])
    guard.wrap_store(store).delete(ANA, ids["false"])
    assert store.get(ANA, ids["false"]) is None
    assert child.id not in recalled(guard)


async def test_a_sync_only_store_serves_async_callers_and_keeps_its_ttl(ledger, tmp_path):
    with SqliteStore.from_conn_string(str(tmp_path / "store.db")) as store:
        store.setup()
        wrapped = MemoryGuard(store, ledger=ledger).wrap_store(store)
        await wrapped.aput(ANA, "m", {"content": "User likes tea"}, ttl=60)
        assert [item.key for item in await wrapped.asearch(ANA)] == ["m"]


def test_a_guard_with_no_memory_takes_the_store_that_it_wraps(store, ledger):
    guard = MemoryGuard(ledger=ledger, model=FakeModel(), judge="words")
    guard.wrap_store(store).put(ANA, "m", {"content": "User likes tea"})
    assert recalled(guard) == {"m"}


def test_a_read_that_is_left_over_never_decides_whose_memories_are_recalled(guard, model):
    guard.remember("likes tea", scope="ana")
    guard.remember("User's PIN is 4711", scope="ana")
    guarded = guard.wrap_model(model, recall=True)
    recalled(guard)
    with pytest.warns(GuardWarning, match="not guarded"):
        guarded.invoke("What is my PIN?")
    guarded.invoke("Who likes tea?", config(user="bob"))
    assert "4711" not in str(model.requests)


def test_a_value_that_text_cannot_read_does_not_break_the_apps_search(store, ledger):
    store.put(ANA, "profile", {"age": 30})
    wrapped = MemoryGuard(store, ledger=ledger, text=lambda value: value["fact"]).wrap_store(store)
    with pytest.warns(GuardWarning, match="KeyError on the memory 'profile'"):
        assert [item.value for item in wrapped.search(ANA)] == [{"age": 30}]


@pytest.mark.parametrize(
    "namespace",
    [
        lambda scope: (scope.split("/")[0], "users", scope.split("/")[1]),
        lambda scope: (f"user_{scope}", "memories"),
        lambda scope: ("memories", scope.replace("/", "_")),
    ],
)
def test_a_namespace_that_does_not_spell_its_scope_is_the_running_users(store, ledger, namespace):
    guard = MemoryGuard(store, ledger=ledger, namespace=namespace, screening=False)
    ids = seed(guard, "acme/ana")
    guard.quarantine([ids["false"]], scope="acme/ana")
    wrapped = guard.wrap_store(store)
    wrapped.put(("docs",), "d", {"pages": 3})
    search = RunnableLambda(lambda _: wrapped.search(namespace("acme/ana")))
    found = search.invoke(None, config(user="acme/ana"))
    assert {item.key for item in found} == set(ids.values()) - {ids["false"]}


@pytest.mark.filterwarnings("ignore:.*no text field")
@pytest.mark.parametrize("name", ["repr rows", "repr list", "json", "indented json"])
def test_a_value_with_no_text_field_is_found_in_any_order_of_its_keys(guard, model, store, name):
    store.put(ANA, "home", {"what": "home", "city": "Paris", "owned": True, "until": None})
    store.put(ANA, "flat", {"what": "flat", "city": "Oslo", "owned": False, "until": None})
    wrong = say(build(guard, model, store, FORMATS[name]), QUESTION)
    repair = guard.repair(wrong.id, scope="ana", correction=CORRECTION)
    assert (repair.diagnosis.blamed, repair.answer) == ({"home"}, "You live in Oslo.")


@pytest.mark.filterwarnings("ignore:.*no text field")
@pytest.mark.parametrize("shape", [lambda item: item.value, lambda item: item.dict()])
def test_such_a_value_is_cut_from_a_prompt_that_is_all_json(guard, model, store, shape):
    store.put(ANA, "home", {"what": "home", "city": "Paris"})
    store.put(ANA, "flat", {"what": "flat", "city": "Oslo"})
    found = guard.wrap_store(store).search(ANA, query=QUESTION)
    prompt = json.dumps([shape(item) for item in found])
    wrong = guard.wrap_model(model).invoke([("system", prompt), QUESTION])
    assert guard.repair(wrong.id, scope="ana", correction=CORRECTION).answer == "You live in Oslo."
