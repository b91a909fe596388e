"""A replay has the call's settings, and none of its side effects."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from meclear_guard import MemoryGuard
from tests.fakes import QUESTION, config, say
from tests.providers.claude import Anthropic, Bedrock
from tests.providers.gemini import Gemini
from tests.providers.gpt import Responses
from tests.providers.test_threads import weather

URL = "https://tools.example/mcp"
MCP = {"type": "mcp", "server_label": "crm", "server_url": URL, "headers": {"X-Key": "sk-secret"}}
SERVER = {"type": "url", "name": "crm", "url": URL, "authorization_token": "sk-secret"}


def replays(api, store, ledger, model):
    guard, live = MemoryGuard(store, ledger=ledger, model=model, judge="words"), len(api.bodies)
    found = guard.diagnose(guard.last_answer(scope="ana"), scope="ana", reference="Oslo")
    assert found.verdict == "recovered"
    return api.bodies[live:]


@pytest.mark.parametrize(
    ("api", "tools", "options", "marks"),
    [
        (Responses, [MCP, {"type": "web_search"}], {}, [URL, "web_search"]),
        (Responses, [], {"model_kwargs": {"conversation": "conv_1"}}, ["conv_1"]),
        (
            Anthropic,
            [{"type": "web_search_20250305", "name": "web_search"}],
            {"mcp_servers": [SERVER]},
            [URL, "web_search"],
        ),
        (Gemini, [{"google_search": {}}], {}, ["googleSearch"]),
    ],
    indirect=["api"],
)
def test_the_provider_runs_and_keeps_nothing(
    api, guard, ids, store, ledger, tmp_path, tools, options, marks
):
    model = api.model(**options)
    say(create_agent(model, [weather, *tools], middleware=[guard.middleware()]), QUESTION)
    assert all(mark in str(api.bodies[0]) for mark in marks)
    stored = dict(getattr(api, "stored", {}))
    for body in replays(api, store, ledger, model):
        assert "Look up the weather" in str(body)
        assert not any(mark in str(body) for mark in marks)
    assert getattr(api, "stored", {}) == stored
    assert not any(b"sk-secret" in file.read_bytes() for file in tmp_path.glob("ledger.db*"))


@pytest.mark.parametrize("api", [Anthropic], indirect=True)
def test_a_setting_of_the_call_outranks_the_models_own(api, guard, ids, model, store, ledger):
    class Home(BaseModel):
        city: str

    bound = model.with_structured_output(Home, method="json_schema").first  # The mock writes prose.
    guard.wrap_model(bound, recall=True).invoke(QUESTION, config())
    live = api.bodies[0]["output_config"]
    assert "city" in str(live)
    assert all(body["output_config"] == live for body in replays(api, store, ledger, model))


@pytest.mark.parametrize("api", [Bedrock], indirect=True)
def test_bytes_are_replayed(api, guard, ids, model, store, ledger):
    image = {"image": {"format": "png", "source": {"bytes": b"\x89PNG"}}}
    asked = HumanMessage([image, {"type": "text", "text": QUESTION}])
    guard.wrap_model(model, recall=True).invoke([asked], config())
    assert all("iVBORw==" in str(body) for body in replays(api, store, ledger, model))
