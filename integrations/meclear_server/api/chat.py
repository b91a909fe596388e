"""OpenAI's chat completions, answered from guarded memory."""

import json
import time
import uuid
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, convert_to_messages
from pydantic import BaseModel, Field

from meclear_guard import GuardError, InvalidInputError
from meclear_server import models, views
from meclear_server.api.asking import Access, NamedScope, Served
from meclear_server.failures import Failure
from meclear_server.limits import MAX_ITEMS, MAX_TEXT_LENGTH, Name

router = APIRouter(prefix="/v1", tags=["chat"])

_MAX_MESSAGES = 1000
_OURS = {"messages", "stream", "stream_options", "user", "n", "tools"}


class Function(BaseModel):
    name: Name
    arguments: str


class ToolCall(BaseModel):
    id: Name
    type: Literal["function"] = "function"
    function: Function


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ImagePart(BaseModel):
    type: Literal["image_url"]
    image_url: dict[str, str]


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[TextPart | ImagePart] | None = None
    name: Name | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: Name | None = None


class Signature(BaseModel):
    name: Name
    description: str = ""
    parameters: dict[str, Any] = {}
    strict: bool | None = None


class Tool(BaseModel):
    type: Literal["function"]
    function: Signature


class StreamOptions(BaseModel):
    include_usage: bool = False


class Chat(BaseModel):
    """Other fields are ignored, `model` among them: the server's own model answers."""

    messages: Annotated[list[Message], Field(min_length=1, max_length=_MAX_MESSAGES)]
    user: Name | None = Field(None, description="The scope.")
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(ge=1, le=2**20)] | None = None
    max_completion_tokens: Annotated[int, Field(ge=1, le=2**20)] | None = None
    seed: int | None = None
    stop: Name | Annotated[list[Name], Field(max_length=4)] | None = None
    tools: Annotated[list[Tool], Field(max_length=MAX_ITEMS)] | None = None
    tool_choice: str | dict[str, Any] | None = None
    response_format: dict[str, Any] | None = None


@router.get("/models")
def list_models(_: Access, service: Served) -> dict[str, Any]:
    model = {"id": service.model_name, "object": "model", "created": 0, "owned_by": "meclear-guard"}
    return {"object": "list", "data": [model]}


@router.post(
    "/chat/completions",
    responses={200: {"content": {"application/json": {}, "text/event-stream": {}}}},
)
def chat(body: Chat, access: Access, service: Served, named: NamedScope = None) -> Response:
    """The completion's `id` is an `answer_id` for `/repairs`. No message is stored as a memory.

    `memory_corrections` says what the user's last message changed. A stream has it in the chunk
    with the `finish_reason`.
    """
    scope = access.scope(named, body.user)
    model: Any = service.guarded(scope)

    def changed(reply: AIMessage) -> dict[str, Any]:
        told = reply.response_metadata.get("memory_corrections", ())
        found = (service.guard.get_correction(one["id"], scope=scope) for one in told)
        return {"memory_corrections": [views.of(one).model_dump(mode="json") for one in found]}

    head = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "created": int(time.time()),
        "model": service.model_name,
    }
    messages, options = _messages(body, str(head["id"])), _options(body)
    with models.failing(service.model_name):
        if body.tools:
            tools = [tool.model_dump(exclude_none=True) for tool in body.tools]
            model = model.bind_tools(tools, tool_choice=body.tool_choice)
        if not body.stream:
            reply = model.invoke(messages, **options)
            completion = head | _completion(reply) | changed(reply)
            return Response(json.dumps(completion), media_type="application/json")
        chunks = model.stream(messages, **options)
        first = next(chunks)  # A model that fails at once still gets its status code.
    counted = bool(body.stream_options and body.stream_options.include_usage)
    events = _events(head, chain([first], chunks), counted, changed)
    return StreamingResponse(events, media_type="text/event-stream")


def _messages(body: Chat, id: str) -> list[BaseMessage]:
    plain = [{"content": "", **one.model_dump(exclude_none=True)} for one in body.messages]
    try:
        messages = convert_to_messages(plain)
    except (KeyError, ValueError):
        raise InvalidInputError(
            "A tool message needs its tool_call_id, and a tool call's arguments a JSON object."
        ) from None
    asked = next((message for message in reversed(messages) if message.type == "human"), None)
    if asked is None:
        raise InvalidInputError("The messages hold none from the user.")
    if len(asked.text) > MAX_TEXT_LENGTH:
        raise InvalidInputError(f"The user's message is over {MAX_TEXT_LENGTH:,} characters long.")
    # Any message of a turn names its answer, and this one has an id before the first chunk.
    asked.id = id
    return messages


def _options(body: Chat) -> dict[str, Any]:
    options = body.model_dump(exclude={*_OURS, "tool_choice"}, exclude_none=True)
    if limit := options.pop("max_completion_tokens", None):
        options["max_tokens"] = limit
    if isinstance(body.stop, str):
        options["stop"] = [body.stop]
    return options


def _completion(reply: AIMessage) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": str(reply.text)}
    if reply.tool_calls:
        message["tool_calls"] = _tool_calls(reply)
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(reply)}
    return {"object": "chat.completion", "choices": [choice], "usage": _usage(reply)}


def _events(
    head: dict[str, Any],
    chunks: Iterator[AIMessage],
    counted: bool,
    changed: Callable[[AIMessage], dict[str, Any]],
) -> Iterator[str]:
    def event(delta: dict[str, Any] | None, finish: str | None = None, **rest: Any) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        chunk = head | {"object": "chat.completion.chunk", "choices": choices, **rest}
        return f"data: {json.dumps(chunk)}\n\n"

    whole: Any = None
    yield event({"role": "assistant", "content": ""})
    try:
        with models.failing(head["model"]):
            for chunk in chunks:
                whole = whole + chunk if isinstance(whole, AIMessageChunk) else chunk
                if chunk.text:
                    yield event({"content": str(chunk.text)})
    except GuardError as error:
        yield f"data: {Failure.of(error).json()}\n\n"
        return
    if calls := _tool_calls(whole):
        yield event({"tool_calls": [{"index": i, **call} for i, call in enumerate(calls)]})
    # Only now, so that a client that has seen the end finds the answer recorded.
    yield event({}, _finish_reason(whole), **changed(chunk))
    if counted:
        yield event(None, usage=_usage(whole))
    yield "data: [DONE]\n\n"


def _tool_calls(reply: AIMessage) -> list[dict[str, Any]]:
    return [
        {
            "id": call["id"],
            "type": "function",
            "function": {"name": call["name"], "arguments": json.dumps(call["args"])},
        }
        for call in reply.tool_calls
    ]


def _finish_reason(reply: AIMessage) -> str:
    given = reply.response_metadata.get("finish_reason")
    if reply.tool_calls:
        return "tool_calls"
    return given if given in ("length", "content_filter") else "stop"


def _usage(reply: AIMessage) -> dict[str, int] | None:
    if not (used := reply.usage_metadata):
        return None
    return {
        "prompt_tokens": used["input_tokens"],
        "completion_tokens": used["output_tokens"],
        "total_tokens": used["total_tokens"],
    }
