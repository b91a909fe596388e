"""What open-source Mem0 keeps after a delete, and that an erasure leaves none of it."""

import re
import sqlite3
import subprocess
import sys

import pytest

from meclear_guard import MemoryGuard
from meclear_mem0 import GuardedMemory, vectors
from tests.mem0.clients import ANA, IS_V1, OPEN_SOURCE, Blocking, add, open_source, since_v2, texts

CANARY = "Zq7Kanarienvogel"
SAID, SECRET, TEA = f"My clinic is {CANARY}.", f"User's clinic is {CANARY}", "User drinks Sencha"
FILES = {"history.db", "mem0"} | (set() if IS_V1 else {"mem0_entities"})
SCAN = """
import pathlib, sys
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*")):
    if path.is_file() and sys.argv[2].lower().encode() in path.read_bytes().lower():
        print(path.parent.name if path.suffix == ".sqlite" else path.name)
"""


@pytest.fixture
def kind():
    return "Memory"


@pytest.fixture(autouse=True)
def careless_sqlite(monkeypatch):
    """Some builds overwrite deleted rows, which would hide what others leave in free pages."""
    connect = sqlite3.connect

    def careless(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", careless)
    monkeypatch.setattr(sqlite3.dbapi2, "connect", careless)


@pytest.fixture(autouse=True)
def names_as_entities(monkeypatch):
    """Stands in for spaCy's model."""

    def names(text):
        return [("PROPER", name) for name in re.findall(r"(?<= )[A-Z]\w+", text)]

    if IS_V1:
        return
    monkeypatch.setattr("mem0.memory.main.extract_entities", names)
    monkeypatch.setattr("mem0.memory.main.extract_entities_batch", lambda t: list(map(names, t)))


pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes")


def files_with(folder, word=CANARY):
    """Read by a new process, which sees only what is on disk."""
    command = [sys.executable, "-I", "-S", "-c", SCAN, str(folder), word]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def extract(memory, facts, said, *found, **ids):
    facts[:] = found
    return [row["id"] for row in memory.add(said, **(ids or ANA))["results"]]


def messages(client):
    return sorted(text for (text,) in client.db.connection.execute("SELECT content FROM messages"))


def entities(client):
    found = vectors.points(vectors.entities(client), ANA)
    return {point.payload["data"]: point.payload["linked_memory_ids"] for point in found}


@pytest.mark.parametrize("kind", OPEN_SOURCE)
@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_no_byte_is_left_in_any_file(memory, bare, guard, facts, tmp_path, is_deleted_first):
    (id,) = extract(memory, facts, SAID, SECRET)
    for n in range(10):
        add(bare, f"Note {n}")
    extract(memory, facts, "I drink Sencha.", TEA)
    memory.update(id, text=f"User's dental clinic is {CANARY}")
    assert files_with(tmp_path) > FILES
    if is_deleted_first:
        bare.delete(id)
        assert "history.db" in files_with(tmp_path)
    receipt = guard.erase([id], scope="ana")
    assert receipt.complete, str(receipt)
    assert {"mem0 history", "mem0 messages", "mem0 entities"} < {s.name for s in receipt.surfaces}
    assert files_with(tmp_path) == set()
    assert files_with(tmp_path, "Sencha") > FILES
    assert texts(memory.search(TEA, filters=ANA, top_k=1)) == [TEA]


def test_qdrants_free_pages_are_cleaned(memory, bare, guard, folder):
    ids = [add(memory, f"Locker {n} holds {CANARY}x{n}") for n in range(20)]
    bare.delete_all(**ANA)
    assert files_with(folder) == {"history.db", "mem0"}
    assert guard.erase(ids, scope="ana").complete
    assert files_with(folder) == set()


@since_v2
def test_only_the_fact_is_cut_from_a_message(memory, guard, client, facts):
    id, tea = extract(memory, facts, f"{SAID} I drink Sencha.", SECRET, TEA)
    (theirs,) = extract(memory, facts, SAID, SECRET, user_id="anabel")
    assert guard.erase([id], scope="ana").erased == {id}
    assert [text.replace("[erased]", "").strip(" .") for text in messages(client)] == [
        SAID.strip("."),
        "I drink Sencha",
    ]
    assert [row["new_memory"] for one in (id, tea, theirs) for row in memory.history(one)] == [
        None,
        None,
        TEA,
        SECRET,
    ]


@since_v2
def test_an_entity_stays_while_another_memory_mentions_it(memory, guard, client, facts):
    both, tea = extract(memory, facts, "Guess.", f"User buys Sencha from {CANARY}", TEA)
    assert entities(client) == {CANARY: [both], "Sencha": sorted([both, tea])}
    guard.erase([both], scope="ana")
    assert entities(client) == {"Sencha": [tea]}


@pytest.mark.parametrize(
    ("kind", "way"), [("Memory", "delete"), ("Memory", "erase"), ("AsyncMemory", "reset")]
)
@since_v2
def test_entities_are_cleaned_by_a_client_that_has_not_opened_them(
    kind, folder, ledger, extractor, facts, way
):
    with open_source(kind, folder, extractor) as client, GuardedMemory(client, ledger=ledger) as m:
        (id,) = extract(Blocking(m), facts, SAID, SECRET)
    with open_source(kind, folder) as client, GuardedMemory(client, ledger=ledger) as m:
        if way == "delete":
            Blocking(m).delete(id)
        elif way == "reset":
            Blocking(m).reset()
        else:
            Blocking(client).delete(id)
            assert m.guard.erase([id], scope="ana").complete
        assert entities(client) == {}


@since_v2
def test_no_memory_is_taken_for_an_entity(memory, guard, client):
    client._entity_store = client.vector_store
    id, _ = add(memory, SECRET), add(memory, TEA)
    assert guard.erase([id], scope="ana").complete
    assert texts(memory.get_all(filters=ANA)) == [TEA]


@since_v2
def test_a_scope_is_erased_with_its_runs_and_expired_rows(
    memory, bare, guard, client, facts, folder
):
    scope = "a&b=c%"
    extract(bare, facts, SAID, SECRET, user_id=scope, agent_id="bot", run_id="r1")
    extract(bare, facts, f"Hello from {CANARY}.", user_id=scope)
    bare.add(f"Voucher {CANARY}", user_id=scope, infer=False, expiration_date="2020-01-01")
    memory.delete(add(memory, f"Old password {CANARY}1", user_id=scope))
    extract(bare, facts, "I drink Sencha.", TEA, user_id="bob", agent_id=scope)
    assert guard.erase_scope(scope).complete
    assert files_with(folder) == set()
    assert messages(client) == ["I drink Sencha."]
    assert texts(bare.get_all(filters={"user_id": "bob"})) == [TEA]


def test_an_erased_fact_that_is_ingested_again_leaves_no_byte(memory, guard, facts, folder):
    message = {"role": "user", "content": SAID, "id": "m1"}
    guard.erase(extract(memory, facts, message, SECRET), scope="ana")
    assert extract(memory, facts, message, SECRET) == []
    assert files_with(folder) == set()


def test_verify_finds_what_a_restored_history_brings_back(kind, folder, ledger, extractor, facts):
    with open_source(kind, folder, extractor) as client, GuardedMemory(client, ledger=ledger) as m:
        ids = extract(Blocking(m), facts, SAID, SECRET)
        backup = (folder / "history.db").read_bytes()
        receipt = m.guard.erase(ids, scope="ana")
    (folder / "history.db").write_bytes(backup)
    with (
        open_source(kind, folder) as client,
        MemoryGuard(GuardedMemory(client), ledger=ledger) as g,
    ):
        found = {s.name for s in g.verify(receipt, scope="ana").surfaces if s.status == "remains"}
    assert found >= {"mem0 history", *(() if IS_V1 else ["mem0 messages"])}


def test_a_memory_that_stays_keeps_its_labels(memory, guard, facts):
    (id,) = extract(memory, facts, "I am vegan.", "User is vegan", **ANA)
    extract(memory, facts, "I drink Sencha.", TEA, metadata={"shelf": "vegan"}, **ANA)

    assert guard.erase([id], scope="ana").mentions == 1

    assert memory.search(TEA, filters={**ANA, "shelf": "vegan"})["results"]


def test_the_fact_is_cut_from_the_metadata_of_a_memory_that_stays(memory, guard, facts, folder):
    said = f"{SAID} I drink Sencha."
    id, tea = extract(memory, facts, said, SECRET, TEA, metadata={"said": said}, **ANA)

    assert guard.erase([id], scope="ana").complete

    assert files_with(folder) == set()
    (row,) = memory.search(TEA, filters=ANA)["results"]
    assert (row["id"], row["metadata"]) == (tea, {"said": "[erased]. I drink Sencha."})


def test_a_profile_keeps_its_rest_and_no_byte_of_the_fact(memory, guard, tmp_path):
    id, profile = add(memory, SECRET), add(memory, f"{SECRET}. {TEA}.")

    receipt = guard.erase([id], scope="ana")

    assert (receipt.complete, receipt.trimmed, files_with(tmp_path)) == (True, {profile}, set())
    assert texts(memory.get_all(filters=ANA)) == [f"{TEA}."]


def test_a_user_is_not_the_agent_with_the_same_id(memory, bare, guard, facts):
    extract(memory, facts, SAID, SECRET, user_id="42")
    extract(memory, facts, "Be brief.", "Agent is brief", agent_id="42")

    assert [guard.erase_scope("42").complete for _ in range(2)] == [True, True]

    assert texts(bare.get_all(filters={"user_id": "42"})) == []
    assert texts(memory.get_all(filters={"agent_id": "42"})) == ["Agent is brief"]
    assert messages(bare) == ["Be brief."]
