import json
from collections import deque
from pathlib import PurePath
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage
from langgraph.types import Interrupt, Send

from meclear_guard import Traces
from meclear_guard.erasure import marks
from meclear_guard.records import utc_now
from meclear_guard.text.fingerprints import Fingerprinter
from meclear_guard.text.hashing import Hasher

HASHER = Hasher(b"secret", "ana")


def traces(fact, *staying):
    options = {"descendants": [], "staying": staying, "replies": [], "passages": []}
    return Traces(
        HASHER, marks.choose(Fingerprinter(HASHER), roots=[fact], **options), before=utc_now()
    )


@pytest.mark.parametrize(
    ("fact", "text", "expected"),
    [
        ("User lives in Paris", "I live in Paris, and I love jazz.", "[erased], and I love jazz."),
        ("User lives in Paris", "Hi! I moved to Paris. Any tips?", "Hi! [erased]. Any tips?"),
        (
            "User lives in Paris",
            "What is the weather in Paris?",
            "What is the weather in [erased]?",
        ),
        ("User lives in Paris", "Where do I live?", None),
        ("User lives in Paris", "My sister lives in Paris. Your friend flew to Paris.", None),
        ("User lives in Paris", "My sister lives in Paris too.", "[erased]."),
        ("User lives in Paris", "My sister lives in Paris with me.", "[erased]."),
        ("User's sister lives in Paris", "My sister lives in Paris.", "[erased]."),
        ("User is married to Xanthe", "My wife is Xanthe.", "[erased]."),
        ("User is allergic to peanuts", "My son is allergic to peanuts.", None),
        ("User studied at Tufts College", "That would be Tufts.", "[erased]."),
        ("User studied at Tufts College", "College is dear.", None),
        ("User's password is xylophage", "Got it: xylophage it is.", "Got it: [erased] it is."),
        ("User's PIN is 4821", "Is it 4821, or 14821?", "Is it [erased], or 14821?"),
        ("User climbed Kilimanjaro", "See #KilimanjaroTrip", "See #[erased]"),
        ("User lives in Paris", r"('Where?\nParis?')", r"('Where?\n[erased]?')"),
        ("User watched Erased", "Is Erased good?", "Is [erased] good?"),
        ("User takes sertraline, lithium and quetiapine", "Is lithium safe?", "Is [erased] safe?"),
        ("Der Nutzer hat das Passwort qwzzlxyt", "Gut, qwzzlxyt also?", "Gut, [erased] also?"),
        ("User finds fulfillment in helping people learn new skills", "Pure fulfillment!", None),
        ("User likes it temperate", "What is the temperature?", None),
        ("User resides in Paris", "Who resides there?", None),
        ("L'utilisateur habite à Paris", "Qui habite ici ?", None),
        ("Ana lives in Paris", "Hello, Ana!", None),
        ("User lives in Paris", "That would be Paris.", "[erased]."),
        ("User's favourite colour is green", "My favourite colour is blue.", None),
        ("User has 3 cats", "I need 3 eggs.", None),
        ("User is allergic to peanuts", "YOU ARE ALLERGIC TO PEANUTS!", "[erased]!"),
        ("User's locker code is ZX-81442", "Is zx-81442 right?", "Is [erased] right?"),
        ("User's e-mail is ana@example.org", "Try ana@example.org now", "Try [erased] now"),
        ("用户住在巴黎", "你好。用户住在巴黎。", "你好。[erased]。"),
        ("Пользователь живёт в Казани", "Да, пользователь живёт в Казани.", "Да, [erased]."),
        ("🙂🎉", "🙂🎉", "[erased]"),
        ('{"city": "Paris", "job": "nurse"}', '["Paris", "city"]', '["[erased]", "city"]'),
        ("Where is my passport?", "Hello. Where is my passport?", "Hello. [erased]?"),
    ],
)
def test_only_the_clause_that_holds_the_fact_is_cut(fact, text, expected):
    assert traces(fact).redact(text) == (expected or text)


def test_a_memory_that_stays_keeps_its_words():
    found = traces("User lives in Paris", "User's sister lives in Paris")

    assert not found.found_in("User's sister lives in Paris. I will fly to Paris.")
    assert found.found_in("User lives in Paris")


def test_a_memory_that_differs_in_one_word_keeps_its_passages():
    found = traces("User takes ibuprofen every morning", "User takes insulin every morning")

    assert not found.found_in("I take insulin every morning.")
    assert found.found_in("I take ibuprofen each morning.")


def test_it_reaches_into_what_a_checkpoint_holds():
    fact = "User lives in Zürich"
    call = {"name": "save", "args": {"content": fact}, "id": "c1"}
    value = {
        "messages": [AIMessage(json.dumps([{"value": fact}]), tool_calls=[call], id="m1")],
        "tasks": (Send("tools", [call]), Interrupt({"ask": fact}, id="i1")),
        "counts": {fact: 1},
    }

    redacted = traces(fact).redact(value)

    assert "rich" not in repr(redacted)
    assert json.loads(redacted["messages"][0].content) == [{"value": "[erased]"}]
    assert (redacted["messages"][0].id, redacted["tasks"][1].id) == ("m1", "i1")
    assert "Zürich" in repr(value["tasks"][0])


def test_no_container_hides_a_fact():
    fact = "User lives in Zürich"
    value = [deque([fact]), SimpleNamespace(note=fact), PurePath("/Zürich/a"), {"role": fact}]

    assert "rich" not in repr(traces(fact).redact(value))
    assert traces("User's PIN is 814425").redact({"pin": 814425}) == {"pin": 0}


def test_the_names_of_tools_nodes_and_fields_stay():
    call = {"name": "google_search", "args": {"max": 3}, "id": "c1"}
    value = [AIMessage("", tool_calls=[call]), Send("google", {})]

    assert not traces("User works at Google").found_in(value)
    assert not traces("User's dog is called Max").found_in(value)


@given(st.text(), st.text())
def test_a_redacted_text_is_clean_and_the_fact_itself_is_always_found(fact, text):
    found = traces(fact)

    assert not found.found_in(found.redact(f"{text}\n{fact}"))
    assert found.found_in(fact) or not fact.strip()
