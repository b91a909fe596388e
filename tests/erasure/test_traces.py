import json
from collections import deque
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


def traces(fact):
    return Traces(HASHER, marks.of_claims(Fingerprinter(HASHER), [fact]), before=utc_now())


@pytest.mark.parametrize(
    ("fact", "text", "expected"),
    [
        ("User lives in Paris", "I live in Paris, and I love jazz.", "[erased], and I love jazz."),
        ("User lives in Paris", "Please forget that I live in Paris.", "[erased]."),
        ("User lives in Paris", "Hi! I moved to Paris. What is the weather in Paris?", None),
        ("User lives in Paris", "My sister lives in Paris. I do not live in Paris.", None),
        ("User is learning Python", "Write a Python script that parses my CSV file.", None),
        ("User is learning Python", "Run `python x.py`, open https://docs.python.org/3/", None),
        ("User is learning Python", "I need a book on machine learning in Python.", None),
        ("User works at Apple", "Give me an apple pie recipe: 6 apples, flour, butter.", None),
        ("User's budget is 5000 euros", "The server listens on port 5000.", None),
        ("User likes coffee", "I like the blue one, and coffee stains do not matter.", None),
        ("User likes coffee", "I like coffee tables.", None),
        ("User is vegan", "Vegan. I am vegan.", "Vegan. [erased]."),
        ("User takes ibuprofen every morning", "I take it every morning.", None),
        ("User is allergic to peanuts", "YOU ARE ALLERGIC TO PEANUTS!", "[erased]!"),
        ("用户住在巴黎", "你好。用户住在巴黎。", "你好。[erased]。"),
        ("Пользователь живёт в Казани", "Да, пользователь живёт в Казани.", "Да, [erased]."),
        ("🙂🎉", "🙂🎉", "[erased]"),
        (
            '{"city": "Paris", "age": 41}',
            '{"city": "Paris", "age": 7}',
            '{"city": "[erased]", "age": 7}',
        ),
        ('{"city": "Paris", "age": 41}', '{"city": "Paris", "days": 41}', None),
        ("Where is my passport?", "Hello. Where is my passport?", "Hello. [erased]?"),
    ],
)
def test_only_the_clause_that_holds_the_fact_is_cut(fact, text, expected):
    assert traces(fact).redact(text) == (expected or text)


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
    value = [deque([fact]), SimpleNamespace(note=fact), {"role": fact}]

    assert "rich" not in repr(traces(fact).redact(value))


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
