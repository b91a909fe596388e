"""What only happens to spell a word of an erased fact stays as it is."""

import base64
import random
from enum import StrEnum
from typing import Literal

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from pydantic import BaseModel, HttpUrl

from meclear_guard import GuardWarning
from tests.erasure.test_traces import traces
from tests.fakes import config

NAMESPACE = ("memories", "ana")
NOISE = random.Random(0).randbytes(3000)
ENCODED = base64.b64encode(NOISE).decode()


@pytest.mark.parametrize(
    "value",
    [
        {"type": "image", "base64": f"{ENCODED}3Ada9{ENCODED}"},
        {"url": f"data:image/png;base64,{ENCODED}/Ada+i/{ENCODED}"},
        f"Here it is: ![plot](data:image/png;base64,{ENCODED}3Ada9{ENCODED})",
        NOISE + b"\xffAda\xff" + NOISE,
        {"run": "59cfc85e-75f8-4e26-a060-4003ada4940d", "sha": "4003ada4940d59cfc85e75f8"},
        [
            AIMessage([{"type": "function_call", "call_id": "call_9Ada4k"}]),
            ToolMessage([{"type": "tool_result", "tool_use_id": "t_9Ada4k"}], tool_call_id="c"),
        ],
    ],
    ids=["image", "data URL", "image in a text", "bytes", "hashes", "ids of calls"],
)
def test_random_data_is_not_cut(value):
    assert not traces("User is married to Ada").found_in(value)


class Desk(StrEnum):
    VEGAN = "vegan"


class State(BaseModel):
    desk: Desk
    diet: Literal["vegan", "is vegan"]
    page: HttpUrl | str
    turns: int = 0


@pytest.mark.parametrize("diet", ["vegan", "is vegan"])
def test_a_thread_with_typed_state_goes_on(guard, diet):
    graph = StateGraph(State).add_node("n", lambda state: {"turns": state.turns + 1})
    agent = graph.add_edge(START, "n").compile(guard.wrap_checkpointer(InMemorySaver()))
    id = guard.remember("User is vegan", scope="ana").id
    state = {"desk": Desk.VEGAN, "diet": diet, "page": "https://vegan.org/i/am/vegan"}
    agent.invoke(state, config())

    receipt = guard.erase([id], scope="ana")

    assert agent.invoke({}, config()) == {**state, "turns": 2}
    assert (receipt.complete, receipt.mentions > 0) == (False, True)


def test_a_row_that_stays_keeps_its_labels(guard, store):
    row = {"content": "User likes oat milk", "tags": ["vegan", "food"], "why": "I am vegan now."}
    store.put(NAMESPACE, "milk", row)

    guard.erase([guard.remember("User is vegan", scope="ana").id], scope="ana")

    assert store.get(NAMESPACE, "milk").value == {**row, "why": "[erased]."}


def test_a_row_that_is_put_again_does_not_become_the_newest(guard, store):
    store.put(
        NAMESPACE, "old", {"content": "User's favourite colour is red", "at": "I live in Paris"}
    )
    (before,) = guard.recall("favourite colour", scope="ana")
    id = guard.remember("User lives in Paris", scope="ana").id

    assert guard.erase([id], scope="ana").complete

    assert store.get(NAMESPACE, "old").value["at"] == "[erased]"
    assert guard.recall("favourite colour", scope="ana") == [before]


@pytest.mark.parametrize("value", ["Paris", "New York", "Paris, France"])
@pytest.mark.parametrize("more", [{}, {"name": "Ana Berg", "note": "User keeps bees"}])
def test_a_value_of_an_erased_row_is_stopped_in_that_row_alone(guard, store, value, more):
    wrapped, trip = guard.wrap_store(store), {"trip": {"to": value}}
    graph = StateGraph(dict).add_node("n", lambda state: state).add_edge(START, "n")
    agent = graph.compile(guard.wrap_checkpointer(InMemorySaver()))
    agent.invoke(trip, config())
    wrapped.put(NAMESPACE, "profile", {"about": value, **more})

    guard.erase(["profile"], scope="ana")
    wrapped.put(NAMESPACE, "trip", trip)
    with pytest.warns(GuardWarning, match="repeats an erased one"):
        wrapped.put(NAMESPACE, "profile", {"about": value})
    wrapped.put(NAMESPACE, "profile", {"about": value, "music": "jazz"})

    assert wrapped.get(NAMESPACE, "trip").value == trip
    assert agent.get_state(config()).values == trip
    assert store.get(NAMESPACE, "profile").value == {"about": "", "music": "jazz"}
