"""What only Mem0 1.x has. `.ci/versions lowest` runs these, and the other tests, on it."""

import json

import pytest

from meclear_guard import ScopeError
from tests.mem0.clients import ANA, IS_V1, OPEN_SOURCE, add, texts

pytestmark = pytest.mark.skipif(not IS_V1, reason="needs Mem0 1.x")

PARIS, OSLO, TEA = "User lives in Paris", "User lives in Oslo", "User drinks green tea"
open_source = pytest.mark.parametrize("kind", OPEN_SOURCE)


def test_a_read_takes_its_owner_and_limit_as_arguments(memory, guard):
    held = [add(memory, f"{PARIS} {n}") for n in range(3)]
    add(memory, OSLO), add(memory, TEA), add(memory, PARIS, user_id="bob")
    guard.quarantine(held, scope="ana")
    assert texts(memory.search(PARIS, user_id="ana", limit=1)) == [OSLO]
    assert texts(memory.get_all(user_id="ana")) == [TEA, OSLO]
    with pytest.raises(ScopeError, match="two different"):
        memory.search(PARIS, user_id="ana", filters={"AND": [{"user_id": "bob"}]})


@open_source
def test_an_id_is_not_trimmed(memory):
    add(memory, PARIS, user_id="ana "), add(memory, TEA)
    assert texts(memory.search(PARIS, user_id="ana ")) == [PARIS]


def test_a_commit_keeps_the_rows_metadata(memory, bare, guard):
    memory.add(PARIS, infer=False, metadata={"app": "travel"}, **ANA)
    correction = guard.correct("No, I don't live in Paris. I live in Oslo.", scope="ana")
    guard.commit(correction.id, scope="ana")
    (row,) = bare.get_all(**ANA)["results"]
    assert ("Oslo" in row["memory"], row["metadata"]["app"]) == (True, "travel")


def test_a_correction_in_an_add_is_served(memory):
    add(memory, PARIS, user_id="Ana Lund")
    memory.add("No, I don't live in Paris. I live in Oslo.", user_id="Ana Lund")
    found = str(texts(memory.search("Where do I live?", user_id="Ana Lund")))
    assert "Oslo" in found
    assert PARIS not in found


@open_source
@pytest.mark.parametrize(("event", "left"), [("UPDATE", [OSLO]), ("DELETE", [])])
def test_the_extractor_may_update_and_delete(memory, guard, client, event, left):
    id = add(memory, PARIS)
    decision = {"id": "0", "text": OSLO, "event": event}
    extractor = client.llm.langchain_model
    extractor.respond = lambda _: json.dumps({"facts": [OSLO], "memory": [decision]})
    assert [row["event"] for row in memory.add("Oslo is home.", **ANA)["results"]] == [event]
    assert texts(memory.get_all(**ANA)) == left
    assert (guard.get_memory(id, scope="ana").state == "deleted") == (event == "DELETE")


@open_source
def test_the_extractor_sees_no_held_memory(memory, bare, guard, extractor, facts):
    guard.quarantine([add(memory, PARIS)], scope="ana")
    add(memory, TEA)
    facts.append("User lives somewhere")
    memory.add("Hello", **ANA)
    assert (PARIS in extractor.last_prompt, TEA in extractor.last_prompt) == (False, True)
    bare.add("Hello", **ANA)
    assert PARIS in extractor.last_prompt


@open_source
def test_delete_all_goes_past_the_first_hundred(memory, bare):
    bare.add([{"role": "user", "content": f"Note {n}"} for n in range(105)], infer=False, **ANA)
    memory.delete_all(**ANA)
    assert texts(bare.get_all(**ANA)) == []
