"""What holds for all four clients."""

import inspect
from itertools import product

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import GuardWarning, InvalidInputError, LedgerError, MemoryGuard, ScopeError
from meclear_mem0 import GuardedMemory
from tests.fakes import CORRECTION, QUESTION
from tests.mem0.clients import ANA, HOSTED, IS_V1, Blocking, add, since_v2, texts

PARIS, OSLO, TEA = "User lives in Paris", "User's home is a flat in Oslo", "User drinks green tea"
one_of_each = pytest.mark.parametrize("kind", ["Memory", "AsyncMemoryClient"])


def test_every_public_method_keeps_its_signature_and_kind(client, wrapper):
    names = [name for name, _ in inspect.getmembers(type(client), callable) if name[0] != "_"]
    assert {"add", "search", "history", "reset"} < set(names) <= set(dir(wrapper))
    for name in names:
        ours, theirs = getattr(wrapper, name), getattr(client, name)
        assert (
            inspect.iscoroutinefunction(ours) == inspect.iscoroutinefunction(inspect.unwrap(theirs))
            or ours == theirs
        )
        assert list(inspect.signature(ours).parameters) == list(
            inspect.signature(theirs).parameters
        )


def test_with_nothing_held_replies_are_the_clients_own(memory, bare):
    id, *_ = (add(memory, text) for text in (PARIS, OSLO, TEA))
    assert memory.search(PARIS, filters=ANA, top_k=2) == bare.search(PARIS, filters=ANA, top_k=2)
    assert memory.get_all(filters=ANA) == bare.get_all(filters=ANA)
    assert (memory.get(id), memory.history(id)) == (bare.get(id), bare.history(id))
    ours, theirs = (
        one.add(f"Note {n}", infer=False, **ANA) for n, one in enumerate([memory, bare])
    )
    assert (ours.keys(), ours["results"][0].keys()) == (theirs.keys(), theirs["results"][0].keys())
    assert memory.delete(ours["results"][0]["id"]) == bare.delete(theirs["results"][0]["id"])


@one_of_each
@since_v2
def test_the_clients_own_errors_come_through(memory, bare):
    unknown = "0" * 8 + "-0000" * 3 + "-" + "0" * 12
    for use in (
        lambda one: one.delete(unknown),
        lambda one: one.update(unknown, text="x"),
        lambda one: one.search(" ", filters=ANA),
        lambda one: one.search(PARIS, filters=ANA, top_k=-1),
        lambda one: one.add(7, **ANA),
    ):
        with pytest.raises(Exception) as theirs:  # noqa: PT011
            use(bare)
        with pytest.raises(theirs.type):
            use(memory)


def test_a_held_memory_is_in_no_read(memory, bare, guard, kind):
    from mem0.exceptions import MemoryNotFoundError

    false, _ = add(memory, PARIS), add(memory, TEA)
    row = bare.get(false)
    guard.quarantine([false], scope="ana")
    assert texts(memory.search(PARIS, filters=ANA)) == texts(memory.get_all(filters=ANA)) == [TEA]
    if kind in HOSTED:
        with pytest.raises(MemoryNotFoundError):
            memory.get(false)
    else:
        assert memory.get(false) is None
    assert (bare.get(false), len(bare.history(false))) == (row, 1)


def test_search_still_returns_top_k_in_mem0s_order(memory, bare, guard):
    held = [add(bare, f"{PARIS} {n}") for n in range(30)]
    for n in range(5):
        add(bare, "User lives " + " ".join(f"word{m}" for m in range(n + 1)))
    guard.quarantine(held, scope="ana")
    sound = [r for r in bare.search(PARIS, filters=ANA, top_k=99)["results"] if r["id"] not in held]
    assert memory.search(PARIS, filters=ANA, top_k=3)["results"] == sound[:3]


@one_of_each
def test_the_default_top_k_is_the_clients(memory, bare):
    for n in range(101 if IS_V1 else 31):
        add(bare, f"{PARIS} {n}")
    ours, theirs = (one.search(PARIS, filters=ANA)["results"] for one in (memory, bare))
    assert len(ours) == len(theirs) <= n


def test_a_wildcard_or_empty_scope_is_refused(memory, bare):
    add(bare, PARIS)
    uses = (
        lambda user: memory.search(PARIS, filters={"user_id": user}),
        lambda user: memory.get_all(filters={"user_id": user}),
        lambda user: memory.add(TEA, user_id=user, infer=False),
        lambda user: memory.delete_all(user_id=user),
    )
    for use, user in product(uses, ("*", " * ", "", " ", None)):
        with pytest.raises(ScopeError):
            use(user)
    assert texts(bare.get_all(filters=ANA)) == [PARIS]


@one_of_each
def test_a_user_inside_and_cannot_override_the_scope(memory):
    with pytest.raises(ScopeError, match="two different"):
        memory.search(PARIS, filters={**ANA, "AND": [{"user_id": "bob"}]})


@since_v2
def test_an_update_is_a_new_version(memory, guard):
    id = add(memory, PARIS)
    guard.quarantine([id], scope="ana")
    memory.update(id, metadata={"seen": True})
    assert texts(memory.get_all(filters=ANA)) == []
    memory.update(id, text=OSLO)
    assert texts(memory.get_all(filters=ANA)) == [OSLO]
    memory.update(id, text=PARIS)
    assert texts(memory.get_all(filters=ANA)) == []


@one_of_each
def test_a_new_text_loses_the_old_ones_dates_and_keeps_its_purposes(
    memory, guard, client, tmp_path
):
    id = guard.remember(PARIS, scope="ana", valid_to="2020-01-01", purposes=["travel"]).id
    memory.update(id, text=OSLO)
    # Another ledger, so that the fields can only come from Mem0.
    with MemoryGuard(GuardedMemory(client), ledger=f"sqlite:///{tmp_path / 'new.db'}") as other:
        (found,) = other.recall(OSLO, scope="ana", purpose="travel")
    assert (found.text, found.valid_to, found.purposes) == (OSLO, None, ("travel",))


@one_of_each
def test_a_client_reads_for_its_purpose(memory, guard, client, ledger):
    guard.remember(PARIS, scope="ana", purposes=["travel"])
    travel = GuardedMemory(client, ledger=ledger, purpose="travel")
    assert texts(Blocking(travel).search(PARIS, filters=ANA)) == [PARIS]
    assert texts(memory.search(PARIS, filters=ANA)) == []
    travel.guard.close()


@pytest.mark.parametrize("everything", [False, True])
@one_of_each
def test_a_delete_withholds_descendants(memory, guard, everything):
    child = "User is a Parisian"
    memory.get_all(filters=ANA)
    source = add(memory, PARIS, user_id="ana", run_id="r1")
    guard.remember(child, scope="ana", derived_from=[source])
    add(memory, TEA)
    memory.delete_all(user_id="ana", run_id="r1") if everything else memory.delete(source)
    assert texts(memory.get_all(filters=ANA)) == [TEA]


@pytest.mark.parametrize("key", ["agent_id", "run_id"])
@one_of_each
def test_an_agent_or_a_run_is_a_scope(memory, bare, guard, key):
    false = add(bare, PARIS, **{key: "x"})
    assert [m.id for m in guard.recall(PARIS, scope="x")] == [false]
    guard.remember(OSLO, scope="x")
    guard.quarantine([false], scope="x")
    assert texts(memory.get_all(filters={key: "x"})) == [OSLO]


@one_of_each
def test_a_search_by_agent_respects_its_users_holds(memory, guard):
    ana, _ = add(memory, PARIS, user_id="ana", agent_id="bot"), add(memory, TEA, agent_id="bot")
    assert texts(memory.search(PARIS, filters={"agent_id": "bot"})) == [TEA, PARIS]
    assert [m.text for m in guard.recall(PARIS, scope="bot", k=1)] == [TEA]
    guard.quarantine([ana], scope="ana")
    assert texts(memory.search(PARIS, filters={"agent_id": "bot"})) == [TEA]


@pytest.mark.parametrize("has_searched", [False, True])
@one_of_each
def test_the_app_finds_what_the_guard_stores(memory, bare, guard, has_searched):
    ids = {"user_id": "ana", "agent_id": "bot"}
    add(bare, TEA, **ids)
    if has_searched:
        ids["run_id"] = "r1"
        memory.search(TEA, filters=ids)
    guard.remember(OSLO, scope="ana")
    assert OSLO in texts(memory.search(OSLO, filters=ids))


def test_an_app_with_no_langgraph_records_and_repairs(memory, guard):
    def answerer(question, memories):
        known = " ".join(m.text for m in memories)
        return next((f"In {city}." for city in ("Paris", "Oslo") if city in known), "No idea.")

    false, *_ = (add(memory, text) for text in (PARIS, OSLO, TEA))
    answer = guard.record(QUESTION, memory.search(QUESTION, filters=ANA), "In Paris.", scope="ana")
    repair = guard.repair(answer.id, scope="ana", correction=CORRECTION, answerer=answerer)
    assert (repair.quarantined, repair.answer) == ({false}, "In Oslo.")
    assert texts(memory.search(QUESTION, filters=ANA)) == ["I moved to Oslo.", TEA, OSLO]


@one_of_each
def test_a_broken_ledger_hides_memories_and_loses_no_write(memory, bare, guard, monkeypatch):
    def fail(*_):
        raise LedgerError("It is down.")

    with monkeypatch.context() as patch:
        for name in ("read", "glance", "write"):
            patch.setattr(guard._core.ledger, name, fail)
        with pytest.warns(GuardWarning, match="not read"), pytest.warns(match="not noted"):
            id = add(memory, PARIS)
        with pytest.warns(GuardWarning, match="no memories"):
            assert texts(memory.search(PARIS, filters=ANA)) == []
    assert memory.get(id)["memory"] == PARIS


@one_of_each
def test_the_guard_is_made_on_first_use_unless_one_adopts_it(client, home, ledger):
    adopted = GuardedMemory(client, ledger=ledger)
    with MemoryGuard(adopted) as guard:
        assert adopted.guard is guard
    assert not home.exists()
    with GuardedMemory(client) as alone:
        assert not home.exists()
        assert alone.guard is alone.guard
        assert home.exists()


@one_of_each
def test_screening_withholds_a_superseded_memory_from_search(client, ledger):
    with GuardedMemory(client, ledger=ledger) as wrapper:
        wrapper.guard.remember(PARIS, scope="ana", created_at="2020-01-01")
        wrapper.guard.remember("User moved to Oslo", scope="ana", created_at="2024-01-01")
        found = Blocking(wrapper).search(QUESTION, filters=ANA, top_k=1)
    assert texts(found) == ["User moved to Oslo"]


@one_of_each
async def test_a_node_that_searches_and_prompts_is_repaired_in_the_next_turn(wrapper, guard, model):
    async def done(reply):
        return await reply if inspect.isawaitable(reply) else reply

    async def chat(state):
        asked = state["messages"][-1].text
        found = await done(wrapper.search(asked, **owner))
        known = "\n".join(f"- {row['memory']}" for row in found["results"])
        reply = await llm.ainvoke([("system", known), *state["messages"]])
        await done(wrapper.add({"role": "assistant", "content": reply.text}, infer=False, **ANA))
        return {"messages": [reply]}

    llm, owner = guard.wrap_model(model), ANA if IS_V1 else {"filters": ANA}
    graph = StateGraph(MessagesState).add_node(chat).add_edge(START, "chat").compile()
    for text in (PARIS, TEA):
        await done(wrapper.add(text, infer=False, **ANA))
    states = [
        await graph.ainvoke({"messages": [text]}) for text in (QUESTION, CORRECTION, QUESTION)
    ]
    replies = [state["messages"][-1].text for state in states]
    assert replies == ["You live in Paris.", "You live in Oslo.", "You live in Oslo."]
    left = texts(await done(wrapper.get_all(**owner)))
    assert TEA in left
    assert "Paris" not in str(left)


@one_of_each
async def test_async_with_gives_the_wrapper(wrapper):
    async with wrapper as entered:
        assert entered is wrapper


@one_of_each
def test_a_setting_reaches_the_client(client, wrapper):
    wrapper.custom_instructions = "Only food."
    assert client.custom_instructions == wrapper.custom_instructions == "Only food."


@pytest.mark.parametrize("kind", ["MemoryClient"])
def test_only_a_mem0_client_can_be_wrapped(client, wrapper, monkeypatch):
    for other in (None, {}, wrapper, type(client)):
        with pytest.raises(InvalidInputError, match="Expected Mem0's"):
            GuardedMemory(other)
    with pytest.raises(InvalidInputError, match="GuardedMemory"):
        MemoryGuard(client)
    monkeypatch.setattr("mem0.__version__", "2.0.12")
    with pytest.raises(InvalidInputError, match="or later"):
        GuardedMemory(client)
