"""What only happens to spell a word of an erased fact stays as it is."""

import base64
import random
from enum import StrEnum

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from pydantic import BaseModel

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


def test_a_long_key_and_a_name_in_an_address_are_still_cut():
    key = ENCODED[:300].strip("+/")
    assert traces(f"User's key is {key}").redact(key) == "[erased]"
    assert "Ada" not in traces("User is married to Ada").redact("https://a.org/2/Ada2024/cafe")


def test_a_fields_name_stays_unless_it_is_a_name_in_the_fact():
    block = {"type": "thinking", "signature": "abc"}

    assert not traces("User's signature is a swirl").found_in(block)
    assert traces("User lives in Paris").redact({"paris": 1}) == {"[erased]": 1}


class Desk(StrEnum):
    REFUND = "refund"


class State(BaseModel):
    desk: Desk
    amount: int
    turns: int = 0


def test_a_thread_with_typed_state_goes_on(guard):
    graph = StateGraph(State).add_node("n", lambda state: {"turns": state.turns + 1})
    agent = graph.add_edge(START, "n").compile(guard.wrap_checkpointer(InMemorySaver()))
    id = guard.remember("User got a refund of 120000", scope="ana").id
    agent.invoke({"desk": Desk.REFUND, "amount": 120000}, config())

    receipt = guard.erase([id], scope="ana")

    assert agent.invoke({}, config()) == {"desk": Desk.REFUND, "amount": 0, "turns": 2}
    assert (receipt.complete, receipt.mentions) == (True, 1)


def test_a_row_that_stays_keeps_its_labels(guard, store):
    row = {"content": "User likes oat milk", "tags": ["vegan", "food"], "city": "paris"}
    store.put(NAMESPACE, "milk", row)
    ids = [guard.remember(t, scope="ana").id for t in ("User is vegan", "User lives in Paris")]

    receipt = guard.erase(ids, scope="ana")

    assert store.get(NAMESPACE, "milk").value == {**row, "city": "[erased]"}
    assert (receipt.complete, receipt.mentions) == (True, 1)


def test_a_row_that_is_put_again_does_not_become_the_newest(guard, store):
    store.put(NAMESPACE, "old", {"content": "User's favourite colour is red", "at": "In Paris"})
    (before,) = guard.recall("favourite colour", scope="ana")
    id = guard.remember("User lives in Paris", scope="ana").id

    assert guard.erase([id], scope="ana").complete

    assert store.get(NAMESPACE, "old").value["at"] == "[erased]"
    assert guard.recall("favourite colour", scope="ana") == [before]
