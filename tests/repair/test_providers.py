"""Replays on langchain-openai send what the live call sent."""

import json

import pytest
from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from meclear_guard import MemoryGuard
from tests.fakes import QUESTION, config, name_a_city
from tests.hosted import BASE_URL, openai_api


class Home(BaseModel):
    reply: str


def log_in(password: str) -> str:
    """A tool whose schema names a secret, and must be kept whole all the same."""
    return "ok"


def untitled(body):
    """LangChain and OpenAI's client differ in the titles that they leave in a schema."""
    return json.loads(json.dumps(body), object_hook=lambda part: part | {"title": None})


def chat(**options):
    return ChatOpenAI(model="gpt-test", api_key="sk-secret", base_url=BASE_URL, **options)


@pytest.mark.parametrize("way", ["tools", "provider strategy", "wrapped structured output"])
def test_the_replay_of_a_second_guard_is_the_same_request(store, ledger, ids, tmp_path, way):
    def build(model):
        return MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False)

    live = chat(temperature=0.3, max_tokens=50, seed=7)
    guard = build(live)
    with openai_api(lambda messages: json.dumps({"reply": name_a_city(messages)})) as bodies:
        if way == "wrapped structured output":
            guard.wrap_model(live, recall=True).with_structured_output(Home).invoke(
                QUESTION, config()
            )
        else:
            shape = ProviderStrategy(Home) if way == "provider strategy" else None
            agent = create_agent(
                live, [log_in], middleware=[guard.middleware()], response_format=shape
            )
            agent.invoke({"messages": [QUESTION]}, config())
        answer = guard.last_answer(scope="ana")
        repair = build(chat()).repair(answer, scope="ana", reference="Oslo", method="loo")

    assert (answer.model, repair.quarantined, repair.verified) == ("gpt-test", {ids["false"]}, True)
    first, *replays = bodies
    same = next(body for body in replays if body["messages"] == first["messages"])
    assert untitled(same) == untitled(first)
    assert not any(b"sk-secret" in file.read_bytes() for file in tmp_path.glob("ledger.db*"))
