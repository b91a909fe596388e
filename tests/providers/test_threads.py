"""An agent on each provider's real client, against a mock that refuses what the provider does."""

from itertools import pairwise

import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver

from meclear_guard import GuardWarning, MemoryGuard
from tests.agent.test_threads import break_table
from tests.fakes import QUESTION, config, say
from tests.providers.claude import Anthropic, Bedrock
from tests.providers.gemini import Gemini
from tests.providers.gpt import Responses

WEATHER = "Where I live, how is the weather?"
PARIS, OSLO = "You live in Paris.", "You live in Oslo."


def weather() -> str:
    """Look up the weather."""
    return "Light rain"


def build(model, *middleware, saver=None):
    saver = saver or InMemorySaver()
    return create_agent(
        model, [weather], system_prompt="Be kind.", middleware=middleware, checkpointer=saver
    )


def streamed(agent, text):
    stream = agent.stream({"messages": [text]}, config(), stream_mode="messages")
    return "".join(chunk.text for chunk, _ in stream if chunk.type != "tool")


def assert_only_grew(api, calls):
    """Of the last calls. Thinking is sent back, so it has not been dropped to get by."""
    bodies = api.bodies[-calls:]
    for old, new in pairwise(bodies):
        if api.history:
            assert new[api.history][: len(old[api.history])] == old[api.history]
        else:
            assert new["previous_response_id"]
    assert "The notes say" in api.seen[-1] or type(api).__name__ == "Chat"


@pytest.fixture
def agent(guard, ids, model):
    return build(model, guard.middleware(), saver=guard.wrap_checkpointer(InMemorySaver()))


def test_an_unguarded_agent_passes(model):
    agent = build(model)
    assert say(agent, "I live in Rome.").text == "You live in Rome."
    assert say(agent, WEATHER).text == streamed(agent, WEATHER) == "You live in Rome."
    assert say(agent, QUESTION).text == "You live in Rome."


def test_the_mock_refuses(api, model):
    asked = HumanMessage(WEATHER)
    call = model.bind_tools([weather]).invoke([asked])
    with pytest.raises(Exception, match=r"tool_calls|tool output|tool_result|its response"):
        model.bind_tools([weather]).invoke([asked, call, HumanMessage("Well?")])


@pytest.mark.parametrize(
    ("api", "refusal"),
    [
        (Anthropic, "bound to a different conversation"),
        (Bedrock, "bound to a different conversation"),
        (Responses, "required 'reasoning' item"),
        (Gemini, "missing a thought_signature"),
    ],
    indirect=["api"],
)
def test_the_mock_refuses_edited_thinking(api, model, refusal):
    asked, bound = HumanMessage(WEATHER), model.bind_tools([weather])
    call = bound.invoke([asked])
    result = ToolMessage("Rain", tool_call_id=call.tool_calls[0]["id"])
    bound.invoke([asked, call, result])
    if isinstance(api, Responses):
        call.content = call.content[1:]
    elif isinstance(api, Gemini):  # For Gemini 3 the client sends a stand-in, which is allowed.
        call.additional_kwargs, bound = {}, model.model_copy(update={"model": "gemini-2.0-flash"})
    with pytest.raises(Exception, match=refusal):
        bound.invoke([HumanMessage(f"Say, {WEATHER}"), call, result])


def test_a_healthy_thread_with_tool_loops_only_grows(api, guard, ids, model, store, ledger):
    saver = InMemorySaver()
    for asked in (QUESTION, WEATHER, "Which tea do I drink?", WEATHER):
        elsewhere = MemoryGuard(store, ledger=ledger, judge="words", screening=False)
        assert say(build(model, elsewhere.middleware(k=1), saver=saver), asked).text == PARIS
    assert_only_grew(api, 6)
    assert "green tea" in api.seen[-1]


def test_streaming(api, guard, ids, agent):
    assert [streamed(agent, asked) for asked in (QUESTION, WEATHER)] == [PARIS] * 2
    assert_only_grew(api, 3)
    guard.quarantine([ids["false"]], scope="ana")
    assert [streamed(agent, asked) for asked in (WEATHER, QUESTION)] == [OSLO] * 2


def test_a_correction_read_by_the_same_client(api, ids, model, store, ledger):
    guard = MemoryGuard(store, ledger=ledger, judge=model, screening=False)
    agent = build(model, guard.middleware(notice="cues"))
    assert say(agent, WEATHER).text == PARIS
    say(agent, "No, that's wrong: cut User lives in Paris -> User moved to Oslo")
    assert guard.list_corrections(scope="ana").items[0].status == "applied"
    assert say(agent, WEATHER).text == OSLO
    assert_only_grew(api, 3)


def test_a_replay(api, guard, ids, agent):
    say(agent, QUESTION)
    wrong, stored = say(agent, WEATHER), dict(getattr(api, "stored", {}))
    live = api.bodies[-1]
    repair = guard.repair(wrong.id, scope="ana", reference="Oslo", action="quarantine")
    assert (repair.quarantined, repair.verified) == ({ids["false"]}, True)
    assert getattr(api, "stored", {}) == stored
    varying = (api.history or "input", "store", "previous_response_id")
    first, last = ({n: v for n, v in b.items() if n not in varying} for b in (live, api.bodies[-1]))
    assert first == last
    assert say(agent, QUESTION).text == OSLO


@pytest.mark.parametrize("way", ["quarantine", "erase"])
def test_what_is_held_is_in_no_block(api, guard, ids, agent, way):
    assert [say(agent, asked).text for asked in (QUESTION, WEATHER)] == [PARIS] * 2
    getattr(guard, way)([ids["false"]], scope="ana")
    assert [say(agent, asked).text for asked in (QUESTION, WEATHER, QUESTION)] == [OSLO] * 3
    assert_only_grew(api, 4)


def test_a_hold_in_the_middle_of_a_tool_loop(guard, ids, model):
    def weather() -> str:
        """Look up the weather."""
        guard.quarantine([ids["false"]], scope="ana")
        return "Light rain"

    agent = create_agent(model, [weather], middleware=[guard.middleware()])
    assert say(agent, WEATHER).text == OSLO


def test_with_the_ledger_down_the_request_is_valid(agent, ledger):
    assert say(agent, WEATHER).text == PARIS
    break_table(ledger, "holds")
    with pytest.warns(GuardWarning):
        assert say(agent, WEATHER).text == "I don't know."
