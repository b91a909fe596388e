import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from meclear_guard import BackendError, ScopeError
from meclear_mem0 import GuardedMemory
from meclear_mem0.local import local_memory
from tests.fakes import WordEmbeddings
from tests.mem0.clients import (
    ANA,
    OPEN_SOURCE,
    Blocking,
    add,
    open_source,
    since_v2,
    spelled_for,
    texts,
)

PARIS, TEA = "User lives in Paris", "User drinks green tea"
sync_only = pytest.mark.parametrize("kind", ["Memory"])


@pytest.fixture(params=OPEN_SOURCE)
def kind(request):
    return request.param


@pytest.fixture
def hasty_threads():
    """Threads take turns so often that a race shows."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@since_v2
def test_the_extractor_sees_no_held_memory_and_still_ten_others(memory, bare, guard, extractor):
    held = [add(bare, f"{PARIS} {n}") for n in range(12)]
    for n in range(11):
        add(bare, f"{TEA} {n}")
    guard.quarantine(held, scope="ana")
    memory.add("Where does the user live?", **ANA)
    prompt = extractor.requests[-1][-1].text
    assert (prompt.count(PARIS), prompt.count(TEA)) == (0, 10)
    bare.add("Where does the user live?", **ANA)
    assert extractor.requests[-1][-1].text.count(PARIS) == 10


@sync_only
def test_what_the_extractor_saw_is_not_taken_for_the_apps_read(memory, guard):
    add(memory, PARIS)
    memory.add("Where does the user live?", **ANA)
    assert guard._core.recent.current() is None


def test_a_fact_that_the_extractor_built_on_a_memory_follows_it(memory, guard, facts):
    source, _ = add(memory, PARIS), add(memory, TEA)
    facts += ["User lives in Paris and wants a bakery nearby", "User has a cat called Miso"]
    built, _ = memory.add("Any bakery nearby? My cat is called Miso.", **ANA)["results"]
    assert guard.quarantine([source], scope="ana") == {source, built["id"]}


@sync_only
@since_v2
def test_messages_with_parts_and_other_roles_are_noted(memory, facts):
    facts.append(TEA)
    parts = {"role": "user", "content": [{"type": "text", "text": "I drink green tea"}]}
    assert texts(memory.add([parts, {"role": "tool", "content": "ok"}], **ANA)) == [TEA]


@pytest.mark.parametrize("all_at_once", [False, True])
def test_a_user_may_say_a_deleted_fact_again(memory, all_at_once):
    (row,) = memory.add(PARIS, **ANA, infer=False)["results"]
    memory.delete_all(**ANA) if all_at_once else memory.delete(row["id"])

    assert texts(memory.add(PARIS, **ANA, infer=False)) == [PARIS]
    assert texts(memory.search(PARIS, filters=ANA)) == [PARIS]


@sync_only
def test_get_all_still_returns_top_k(memory, bare, guard):
    ids = [add(bare, f"Note {n}") for n in range(30)]
    guard.quarantine(ids[4:], scope="ana")
    assert len(memory.get_all(filters=ANA, top_k=3)["results"]) == 3


@sync_only
def test_the_apps_own_filters_and_rows_without_the_key_are_kept(memory):
    memory.add(PARIS, infer=False, metadata={"topic": "home"}, **ANA)
    add(memory, TEA)
    assert texts(memory.search(PARIS, filters={**ANA, "NOT": [{"topic": "home"}]})) == [TEA]


@sync_only
@since_v2
def test_ids_are_read_as_mem0_reads_them(memory, guard):
    guard.quarantine(
        [
            add(memory, PARIS, user_id=" ana "),
        ],
        scope="ana",
    )
    guard.quarantine([add(memory, PARIS, user_id=7)], scope="7")
    for user in ("ana ", 7):
        assert texts(memory.search(PARIS, filters={"user_id": user})) == []
    with pytest.raises(ScopeError, match="white space"):
        guard.remember(TEA, scope=" ana")
    with pytest.raises(ScopeError, match="filters"):
        memory.search(PARIS, user_id="ana")


@sync_only
@pytest.mark.parametrize("notes", ["{", 7, '{"purposes": 7}', '["a"]'])
def test_damaged_metadata_does_not_hide_a_memory(memory, notes):
    memory.add(PARIS, infer=False, metadata={"meclear": notes, "created_at": "last week"}, **ANA)
    assert texts(memory.search(PARIS, filters=ANA)) == [PARIS]


@sync_only
@since_v2
def test_an_update_does_not_undo_a_delete_that_lands_within_it(memory, client, monkeypatch):
    id, embed = add(memory, PARIS), client.embedding_model.embed

    def delete_first(*args):
        memory.delete(id)
        return embed(*args)

    monkeypatch.setattr(client.embedding_model, "embed", delete_first)
    with pytest.raises(ValueError, match="not found"):
        memory.update(id, metadata={"seen": True})
    assert client.get(id) is None


@pytest.mark.usefixtures("hasty_threads")
def test_threads_lose_no_write_and_mix_up_no_vector(folder):
    notes = [f"word{n}" for n in range(80)]
    with open_source("Memory", folder) as client:
        GuardedMemory(client)

        def use(text):
            add(client, text)
            return Blocking(client).search(text, filters=ANA, top_k=1)["results"][0]["score"]

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(use, notes)) == pytest.approx([1] * len(notes))
    with open_source("Memory", folder) as client:
        assert texts(Blocking(client).get_all(filters=ANA, top_k=999)) == sorted(notes)


@pytest.mark.usefixtures("hasty_threads")
async def test_async_delete_all_leaves_nothing_after_reopening(folder, ledger):
    with open_source("AsyncMemory", folder) as client:
        memory = GuardedMemory(client, ledger=ledger)
        await asyncio.gather(*(client.add(f"word{n}", infer=False, **ANA) for n in range(100)))
        everything = spelled_for(client.get_all, {"filters": ANA, "top_k": 999})
        assert len((await memory.get_all(**everything))["results"]) == 100
        await memory.delete_all(**ANA)
        memory.guard.close()
    with open_source("Memory", folder) as client:
        assert Blocking(client).get_all(filters=ANA) == {"results": []}


def test_the_extractor_is_still_guarded_after_a_reset(memory, guard, extractor):
    add(memory, TEA)
    memory.reset()
    guard.quarantine([add(memory, PARIS)], scope="ana")
    memory.add("Where does the user live?", **ANA)
    assert PARIS not in extractor.last_prompt
    assert texts(memory.get_all(filters=ANA)) == []


@sync_only
def test_the_extractors_json_stays_out_of_a_graphs_stream(memory, model, facts):
    def node(state):
        memory.add("I drink green tea", **ANA)
        return {"messages": [model.invoke(state["messages"])]}

    facts.append(TEA)
    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    chunks = graph.stream({"messages": ["Hello"]}, stream_mode="messages")
    assert "".join(chunk.text for chunk, _ in chunks) == "I don't know."


@sync_only
def test_a_folder_in_use_is_a_clear_error(client, folder):
    with pytest.raises(BackendError, match="in use"):
        local_memory(folder, embeddings=WordEmbeddings())


QUIET = """
import sys, warnings
from langchain_core.embeddings import DeterministicFakeEmbedding
from meclear_mem0 import GuardedMemory
from meclear_mem0.local import local_memory

assert "mem0" not in sys.modules

def refuse(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event)
        raise OSError

sys.addaudithook(refuse)
client = local_memory("mem0", embeddings=DeterministicFakeEmbedding(size=8))
assert ("default", None, DeprecationWarning, None, 0) not in warnings.filters
with GuardedMemory(client) as memory:
    memory.add("Tea", user_id="ana", infer=False)
    assert memory.guard.recall("Tea", scope="ana")
"""


def test_a_local_mem0_opens_no_connection_and_prints_nothing(tmp_path, monkeypatch):
    for name in ("MEM0_TELEMETRY", "MEM0_DIR"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", QUIET], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (tmp_path / ".mem0").exists()
