"""What the chat route passes on between OpenAI's client and the model's server."""

import json

import httpx
import openai
import pytest

from tests.fakes import CORRECTION, QUESTION, FakeModel, seed

ASKING = [{"role": "user", "content": QUESTION}]
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
SCHEMA = {"type": "json_schema", "json_schema": {"name": "city", "schema": {"type": "object"}}}
both_ways = pytest.mark.parametrize("stream", [False, True])


def tool_call(id, arguments, **more):
    function = {"name": "look_up", "arguments": arguments}
    return {"id": id, "type": "function", "function": function, **more}


def events(*chunks):
    return 200, "text/event-stream", "".join(f"data: {json.dumps(one)}\n\n" for one in chunks)


@pytest.fixture
def chat(url, service, upstream):
    seed(service.guard)

    def create(messages=ASKING, **options):
        reply = client.chat.completions.create(model="any", messages=messages, **options)
        return list(reply) if options.get("stream") else reply

    with openai.OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0) as client:
        yield create
    upstream.replies.clear()


@both_ways
@pytest.mark.parametrize("limit", ["max_tokens", "max_completion_tokens"])
def test_request_fields_go_on_and_into_replays(chat, upstream, url, stream, limit):
    fields = {
        limit: 50,
        "frequency_penalty": 0.5,
        "presence_penalty": 0.25,
        "reasoning_effort": "low",
        "parallel_tool_calls": False,
        "response_format": SCHEMA,
        "top_k": 7,
        "temperature": 0.25,
        "top_p": 0.5,
        "seed": 3,
    }
    reply = chat(stream=stream, extra_body=fields)
    live = upstream.requests[-1]
    assert live.keys() - {"messages", "stream"} == {"model", *fields}
    assert (live["model"], {name: live[name] for name in fields}) == ("gpt-test", fields)

    complaint = {"answer_id": (reply[0] if stream else reply).id, "correction": CORRECTION}
    assert httpx.post(f"{url}/repairs", json=complaint, timeout=60).json()["verified"]
    assert upstream.requests[-1] is not live
    assert {name: upstream.requests[-1][name] for name in fields} == fields


def test_tools_and_images_go_on_as_they_came(chat, upstream):
    function = {"name": "look", "description": "Look.", "parameters": {"type": "object"}}
    tools = [{"type": "function", "function": {**function, "strict": True}}]
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    chat([{"role": "user", "content": [{"type": "text", "text": "What?"}, image]}], tools=tools)
    sent = upstream.requests[-1]
    assert (sent["tools"], sent["messages"][-1]["content"][-1]) == (tools, image)


def test_options_with_side_effects_go_on(chat, upstream):
    chat(store=True, web_search_options={})
    sent = upstream.requests[-1]
    assert (sent["store"], sent["web_search_options"]) == (True, {})


@both_ways
def test_message_fields_go_on(chat, upstream, stream):
    file = {"type": "file", "file": {"file_id": "file-1"}}
    calls = [
        tool_call("a", '{"n": 1}', **SIGNED),
        tool_call("b", ""),
        tool_call("c", '{"n": '),
        {"id": "d", "type": "custom", "custom": {"name": "run", "input": "ls"}},
    ]
    later = [
        {"role": "assistant", "content": None, "prefix": False, "tool_calls": calls},
        *({"role": "tool", "tool_call_id": call["id"], "content": "ok"} for call in calls),
    ]
    tools = [{"type": "custom", "custom": {"name": "run"}}]
    asking = {"role": "user", "content": [{"type": "text", "text": QUESTION}, file]}
    chat([asking, *later], stream=stream, tools=tools)
    sent = upstream.requests[-1]
    assert (sent["messages"][1:], sent["tools"]) == (later, tools)
    assert file in sent["messages"][0]["content"]


def test_reasoning_goes_on_in_a_tool_loop(chat, upstream):
    said = {"role": "assistant", "reasoning_content": "Hm.", "tool_calls": [tool_call("a", "{}")]}
    body = {"choices": [{"index": 0, "message": said, "finish_reason": "tool_calls"}]}
    upstream.replies.append((200, "application/json", json.dumps(body)))
    asked = chat().choices[0].message
    chat([*ASKING, asked, {"role": "tool", "tool_call_id": "a", "content": "ok"}])
    assert upstream.requests[-1]["messages"][1]["reasoning_content"] == "Hm."


@both_ways
@pytest.mark.parametrize(
    ("said", "finish"),
    [
        ({"content": '{"city": "Pa'}, "length"),
        ({"refusal": "I cannot help."}, "stop"),
        ({"content": "Paris", "reasoning_content": "Hm."}, "stop"),
        ({"tool_calls": [tool_call("a", '{"n": ', index=0, **SIGNED)]}, "tool_calls"),
    ],
)
def test_reply_fields_come_back(chat, upstream, stream, said, finish):
    said = {"role": "assistant", **said}
    usage = {"prompt_tokens": 7, "completion_tokens": 4, "total_tokens": 11, "cost": 0.5}
    choice = {"index": 0, "delta" if stream else "message": said, "finish_reason": finish}
    body = {"id": "up", "choices": [choice], "provider": "x"}
    if stream:
        upstream.replies.append(events(body, {"id": "up", "choices": [], "usage": usage}))
        options = {"stream": True, "stream_options": {"include_usage": True}}
        first, end, last = (one.to_dict() for one in chat(response_format=SCHEMA, **options))
        assert upstream.requests[-1]["stream_options"] == {"include_usage": True}
        assert first["choices"] == [choice | {"finish_reason": None}]
        assert end["choices"][0]["finish_reason"] == finish
    else:
        upstream.replies.append((200, "application/json", json.dumps(body | {"usage": usage})))
        first = last = chat(response_format=SCHEMA).to_dict()
        assert first["choices"] == [choice]
    assert (first["provider"], last["usage"]) == ("x", usage)


@both_ways
@pytest.mark.parametrize(("status", "code"), [(400, "context_length_exceeded"), (429, "rate")])
def test_an_upstream_error_keeps_its_status_and_body(chat, upstream, stream, status, code):
    body = {"error": {"message": "Too much.", "type": "invalid_request_error", "code": code}}
    upstream.replies += [
        (status, "application/json", json.dumps(body), [("retry-after-ms", 1)])
    ] * 3
    with pytest.raises(openai.APIStatusError) as caught:
        chat(stream=stream)
    response = caught.value.response
    assert (response.status_code, response.json()) == (status, body)
    assert response.headers["retry-after-ms"] == "1"


def test_an_error_within_a_stream_keeps_its_body(chat, upstream):
    error = {"message": "Overloaded.", "code": "server_error"}
    begun = {"choices": [{"index": 0, "delta": {"role": "assistant", "content": "You"}}]}
    upstream.replies.append(events(begun, {"error": error}))
    with pytest.raises(openai.APIError) as caught:
        chat(stream=True)
    assert caught.value.body == error


@pytest.mark.parametrize(("status", "shown"), [(401, 502), (403, 403)])
def test_no_error_shows_the_servers_key(chat, upstream, monkeypatch, status, shown):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-server")
    body = {"error": {"message": "Bad key: sk-of-the-server"}}
    upstream.replies.append((status, "application/json", json.dumps(body)))
    with pytest.raises(openai.APIStatusError) as caught:
        chat()
    assert caught.value.status_code == shown
    assert "sk-" not in caught.value.response.text


def test_safety_identifier_names_the_scope(chat):
    def answer(**ids):
        return chat(extra_body=ids).choices[0].message.content

    assert answer(safety_identifier="bob") == "I don't know."
    assert answer(safety_identifier="bob", user="ana") == "You live in Paris."


@both_ways
def test_a_model_with_no_server_gives_its_text(chat, service, stream):
    service.model = FakeModel()
    if stream:
        choices = [chunk.choices[0] for chunk in chat(stream=True)]
        text = "".join(choice.delta.content or "" for choice in choices)
    else:
        choices = chat().choices
        text = choices[0].message.content
    assert (text, choices[-1].finish_reason) == ("You live in Paris.", "stop")
