"""Editing a memory by hand."""

import json

import pytest

from meclear_guard import ConflictError, ErasedError, InvalidInputError, MemoryGuard
from tests.fakes import word_store

ANA = ("memories", "ana")
NOTE, EDITED = "Lives in Paris. Keeps bees.", "Lives in Oslo. Keeps bees."
PROFILE = {"city": "Paris", "age": 30, "pets": ["Rex"], "job": {"at": "Acme", "remote": True}}


def reads(guard, id):
    status = guard.get_memory(id, scope="ana")
    return status.corrected or status.memory.text


def recalled(guard):
    return {(m.text, m.role) for m in guard.recall("Where does she live?", scope="ana")}


async def test_an_edit_is_served_committed_and_undone(guard, store, model):
    store.put(ANA, "k", {"content": NOTE})
    store.put(ANA, "other", {"content": "Lives in Paris."})
    edit = await guard.aedit("k", EDITED, scope="ana", author="jo")
    assert (edit.by_hand, edit.author, edit.message, edit.calls) == (True, "jo", "", 0)
    assert recalled(guard) == {
        ("Lives in Oslo.", "system"),
        ("Keeps bees.", "unknown"),
        ("Lives in Paris.", "unknown"),
    }
    assert guard.wrap_store(store).get(ANA, "k").value["content"] == EDITED
    assert store.get(ANA, "k").value["content"] == NOTE
    guard.commit(edit, scope="ana")
    assert store.get(ANA, "k").value["content"] == EDITED
    guard.undo(edit, scope="ana")
    assert recalled(guard) == {(NOTE, "unknown"), ("Lives in Paris.", "unknown")}


@pytest.mark.parametrize(
    "texts",
    [
        ["Lives in Paris", "Lives in Oslo", "Lives in Rome", "Lives in Paris"],
        [NOTE, EDITED, "Lives in Rome. Keeps bees.", "Lives in Rome. Keeps hens."],
        [NOTE, f"{NOTE} Skis.", f"Sings. {NOTE} Skis.", "Keeps bees."],
        ["Skis.", "Sings. Skis. Runs."],
        [NOTE, "Keeps bees. Lives in Paris."],
        ["Skis. Runs. Skis. Sings.", "Skis. Runs. Rows. Sings."],
        ["Likes tea. Likes tea cakes.", "Likes coffee. Likes tea cakes."],
        ["# Ana\n- Lives in Paris\n- Keeps bees\n", "# Ana\n- Lives in Oslo\n- Keeps bees\n"],
        ["住在巴黎。养蜜蜂。", "住在奥斯陆。养蜜蜂。"],
    ],
)
def test_each_edit_starts_from_the_last(guard, texts):
    id, edits = guard.remember(texts[0], scope="ana").id, []
    for text in texts[1:]:
        edits.append(guard.edit(id, text, scope="ana"))
        assert reads(guard, id) == text
    for edit, text in reversed(list(zip(edits, texts, strict=False))):
        guard.undo(edit, scope="ana")
        assert reads(guard, id) == text


def test_a_profile_keeps_its_types_and_gains_no_field(guard, store):
    store.put(ANA, "p", PROFILE)
    new = {"city": "", "age": 31, "pets": ["Rex", "Miso"], "job": {"at": "Acme", "remote": False}}
    edit = guard.edit("p", json.dumps(new, indent=2), scope="ana")
    for bad in (json.dumps(new | {"age": 5, "car": "Saab"}), "Lives in Oslo"):
        with pytest.raises(InvalidInputError, match="Nothing was changed"):
            guard.edit("p", bad, scope="ana")
    assert guard.wrap_store(store).get(ANA, "p").value == new
    guard.commit(edit, scope="ana")
    assert store.get(ANA, "p").value == new


def test_its_new_words_go_wherever_the_memory_goes(guard):
    id = guard.remember(NOTE, scope="ana").id
    guard.edit(id, EDITED, scope="ana")
    with MemoryGuard(word_store(), judge="words") as other:
        other.import_memories(guard.export_memories(scope="ana"), scope="ana")
        assert reads(other, id) == EDITED

    guard.quarantine([id], scope="ana")
    assert not recalled(guard)
    with pytest.raises(ConflictError, match="Restore it first"):
        guard.edit(id, NOTE, scope="ana")
    guard.erase([id], scope="ana")
    assert "Oslo" not in str(guard.list_corrections(scope="ana"))
    with pytest.raises(ErasedError):
        guard.edit(id, NOTE, scope="ana")


def test_the_same_text_changes_nothing_and_no_text_is_refused(guard):
    id = guard.remember(NOTE, scope="ana").id
    assert guard.edit(id, f" {NOTE}\n", scope="ana").status == "unchanged"
    with pytest.raises(InvalidInputError, match="non-empty"):
        guard.edit(id, " ", scope="ana")
