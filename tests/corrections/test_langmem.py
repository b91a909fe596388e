"""LangMem's managers over the wrapped store, with a scripted model."""

import re
from typing import Literal

import pytest
from langchain_core.messages import AIMessage
from langmem import ReflectionExecutor, create_memory_store_manager
from pydantic import BaseModel

from tests.fakes import FakeModel, prompt_of

ANA = ("memories", "ana")
CONFIG = {"configurable": {"user_id": "ana"}}
NOOR = {"name": "Noor", "city": "Paris", "diet": "vegan", "drink": None}


class Guest(BaseModel):
    name: str
    city: str
    diet: Literal["vegan", "omnivore"] | None
    drink: str | None = None


class Triple(BaseModel):
    subject: str
    predicate: str
    object: str


def patching(path, value):
    def respond(messages):
        id = re.search(r"<instance id=(\S+)", prompt_of(messages))[1]
        patches = [{"op": "add", "path": path, "value": value}]
        args = {"json_doc_id": id, "planned_edits": "", "patches": patches}
        return AIMessage("", tool_calls=[{"name": "PatchDoc", "args": args, "id": "call"}])

    return respond


@pytest.fixture(params=["hot path", "background"])
def manage(request, guard, store):
    """Runs a manager on one message, and returns what its model was shown."""

    def manage(respond, **options):
        model, wrapped = FakeModel(respond=respond), guard.wrap_store(store)
        manager = create_memory_store_manager(
            model, namespace=("memories", "{user_id}"), store=wrapped, **options
        )
        turn = {"messages": [{"role": "user", "content": "I drink tea."}]}
        if request.param == "hot path":
            manager.invoke(turn, CONFIG)
        else:
            with ReflectionExecutor(manager, store=wrapped) as executor:
                executor.submit(turn, CONFIG, after_seconds=0).result()
        return model.last_prompt

    return manage


def only(store):
    (row,) = store.search(ANA)
    return row.value["content"]


def test_a_profile_stays_one_valid_row(guard, store, manage):
    store.put(ANA, "me", {"kind": "Guest", "content": NOOR})
    correction = guard.correct("cut Paris -> User lives in Oslo. = Oslo | cut vegan", scope="ana")
    corrected = NOOR | {"city": "Oslo", "diet": None}
    assert Guest.model_validate(only(guard.wrap_store(store))) == Guest(**corrected)

    shown = manage(patching("/drink", "tea"), schemas=[Guest], enable_inserts=False)
    assert "Paris" not in shown
    assert only(store) == only(guard.wrap_store(store)) == corrected | {"drink": "tea"}
    guard.undo(correction, scope="ana")
    assert only(guard.wrap_store(store)) == NOOR | {"drink": "tea"}


def test_a_collections_memory_is_patched_as_served(guard, store, manage):
    note = "User lives in Paris. User keeps bees."
    store.put(ANA, "a", {"kind": "Memory", "content": {"content": note}})
    correction = guard.correct("cut User lives in Paris -> User lives in Oslo.", scope="ana")
    served = note.replace("Paris", "Oslo")

    shown = manage(patching("/content", f"{served} User drinks tea."))
    assert served in shown
    assert "Paris" not in shown
    guard.undo(correction, scope="ana")
    assert only(guard.wrap_store(store)) == {"content": f"{note} User drinks tea."}


def test_a_triple_keeps_its_shape_and_is_cut_again_when_it_is_extracted_anew(guard, store, manage):
    home = {"subject": "User", "predicate": "lives in", "object": "Paris"}
    store.put(ANA, "a", {"kind": "Triple", "content": home})
    guard.correct("cut Paris -> User lives in Oslo. = Oslo", scope="ana")

    call = {"name": "Triple", "args": home, "id": "again"}
    manage(lambda messages: AIMessage("", tool_calls=[call]), schemas=[Triple])
    assert len(store.search(ANA)) == 2
    served = [Triple(**row.value["content"]) for row in guard.wrap_store(store).search(ANA)]
    assert {triple.object for triple in served} - {""} == {"Oslo"}
