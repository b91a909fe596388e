"""OpenAI's chat completions, answered from guarded memory. What it need not know is passed on."""

import json
import time
import uuid
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from pydantic import BaseModel, ConfigDict, Field

from meclear_guard import GuardError, InvalidInputError, ModelError
from meclear_server import models, views
from meclear_server.api.asking import Access, NamedScope, Served
from meclear_server.failures import Failure
from meclear_server.limits import MAX_TEXT_LENGTH, Name
from meclear_server.models import RELAYED, RELAYED_CALLS

router = APIRouter(prefix="/v1", tags=["chat"])

Json = dict[str, Any]

_MAX_MESSAGES = 1000
_TokenLimit = Annotated[int, Field(ge=1, le=2**20)] | None


class Open(BaseModel):
    model_config = ConfigDict(extra="allow")


class Function(Open):
    name: Name
    arguments: str


class ToolCall(Open):
    id: str
    type: str = "function"
    function: Function | None = None


class Part(Open):
    type: str
    text: str | None = None


class Message(Open):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None
    name: Name | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None


class StreamOptions(Open):
    include_usage: bool = False


class Chat(Open):
    """Other fields go to the model as they are."""

    messages: Annotated[list[Message], Field(min_length=1, max_length=_MAX_MESSAGES)]
    model: str | None = Field(None, description="Ignored: the server's own model answers.")
    user: Name | None = Field(None, description="The scope.")
    safety_identifier: Name | None = Field(None, description="The scope, if there is no `user`.")
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1
    max_tokens: _TokenLimit = None
    max_completion_tokens: _TokenLimit = None
    stop: Name | list[Name] | None = None
    tools: list[Json] | None = None
    tool_choice: str | Json | None = None
    response_format: Json | None = None
    store: bool | None = None
    web_search_options: Json | None = None


@router.get("/models")
def list_models(_: Access, service: Served) -> Json:
    model = {"id": service.model_name, "object": "model", "created": 0, "owned_by": "meclear-guard"}
    return {"object": "list", "data": [model]}


@router.post(
    "/chat/completions",
    responses={200: {"content": {"application/json": {}, "text/event-stream": {}}}},
)
def chat(body: Chat, access: Access, service: Served, named: NamedScope = None) -> Response:
    """The completion's `id` is an `answer_id` for `/repairs`. No message is stored as a memory.

    `memory_corrections` says what the user's last message changed. A stream has it in the chunk
    with the `finish_reason`. An error of the model's server keeps its status and body.
    """
    scope = access.scope(named, body.user or body.safety_identifier)
    model = service.guarded(scope)

    def changed(reply: AIMessage) -> Json:
        told = reply.response_metadata.get("memory_corrections", ())
        found = (service.guard.get_correction(one["id"], scope=scope) for one in told)
        return {"memory_corrections": [views.of(one).model_dump(mode="json") for one in found]}

    head = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "created": int(time.time()),
        "model": service.model_name,
    }
    messages, options = _messages(body, str(head["id"])), _options(body)
    try:
        with models.failing(service.model_name):
            if not body.stream:
                reply = model.invoke(messages, **options)
                completion = _raw(reply, "message") | head | {"object": "chat.completion"}
                return _json(completion | changed(reply))
            chunks = model.stream(messages, **options)
            first = next(chunks)  # A model that fails at once still gets its status code.
    except ModelError as error:
        if refusal := models.refusal(error):
            return _json(*refusal)
        raise
    counted = bool(body.stream_options and body.stream_options.include_usage)
    events = _events(head, chain([first], chunks), counted, changed)
    return StreamingResponse(events, media_type="text/event-stream")


def _messages(body: Chat, id: str) -> list[BaseMessage]:
    messages = list(map(_message, body.messages))
    asked = next((message for message in reversed(messages) if message.type == "human"), None)
    if asked is None:
        raise InvalidInputError("The messages hold none from the user.")
    if len(asked.text) > MAX_TEXT_LENGTH:
        raise InvalidInputError(f"The user's message is over {MAX_TEXT_LENGTH:,} characters long.")
    # Any message of a turn names its answer, and this one has an id before the first chunk.
    asked.id = id
    return messages


def _message(given: Message) -> BaseMessage:
    if given.role == "tool" and given.tool_call_id is None:
        raise InvalidInputError("A tool message needs its tool_call_id.")
    fields = {"content": "", **given.model_dump(exclude_none=True, exclude={"tool_calls"})}
    extra = {name: fields.pop(name) for name in given.model_extra or () if name in fields}
    (message,) = convert_to_messages([fields])
    if extra:
        message.additional_kwargs |= {**extra, RELAYED: list(extra)}
    if given.tool_calls and isinstance(message, AIMessage):
        rest = message.additional_kwargs[RELAYED_CALLS] = {}
        for call in given.tool_calls:
            arguments = _arguments(call)
            name = call.function.name if call.function else call.type
            message.tool_calls.append({"id": call.id, "name": name, "args": arguments or {}})
            # The guard may cut words from arguments that it can read. Others go as they came.
            read = {"function"} if arguments else None
            rest[call.id] = call.model_dump(exclude_none=True, exclude=read)
    return message


def _arguments(call: ToolCall) -> Json | None:
    try:
        arguments = json.loads(call.function.arguments) if call.function else None
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _options(body: Chat) -> Json:
    """The guard's replays and the local models read the named ones."""
    named = {"tools", "tool_choice", "response_format", "stop", "store", "web_search_options"}
    options = body.model_dump(include=named, exclude_none=True)
    if isinstance(body.stop, str):
        options["stop"] = [body.stop]
    if body.stream and body.stream_options:
        options["stream_options"] = body.stream_options.model_dump()
    if limit := body.max_completion_tokens or body.max_tokens:
        options["max_tokens"] = limit
    limits = body.model_dump(include={"max_tokens", "max_completion_tokens"}, exclude_none=True)
    return options | {"extra_body": (body.model_extra or {}) | limits}


def _raw(reply: AIMessage, part: Literal["message", "delta"]) -> Json:
    """The reply or chunk as the model's server sent it. A local model has only text."""
    if relayed := reply.response_metadata.get(RELAYED):
        return dict(relayed[0])
    said = {"role": "assistant", "content": str(reply.text)}
    finish = reply.response_metadata.get("finish_reason", "stop" if part == "message" else None)
    raw: Json = {"choices": [{"index": 0, part: said, "finish_reason": finish}]}
    if used := reply.usage_metadata:
        raw["usage"] = {
            "prompt_tokens": used["input_tokens"],
            "completion_tokens": used["output_tokens"],
            "total_tokens": used["total_tokens"],
        }
    return raw


def _events(
    head: Json, chunks: Iterator[AIMessage], counted: bool, changed: Callable[[AIMessage], Json]
) -> Iterator[str]:
    def event(chunk: Json) -> str:
        return f"data: {json.dumps(chunk | head | {'object': 'chat.completion.chunk'})}\n\n"

    finish, usage, calls = None, None, False
    try:
        with models.failing(head["model"]):
            for chunk in chunks:
                if not (chunk.text or chunk.response_metadata.keys() & {RELAYED, "finish_reason"}):
                    continue  # LangChain's own mark of the end
                raw = _raw(chunk, "delta")
                usage = raw.pop("usage", usage)
                for choice in raw.get("choices", ()):
                    finish = choice.get("finish_reason") or finish
                    calls = calls or bool(choice.get("delta", {}).get("tool_calls"))
                    yield event(raw | {"choices": [{"delta": {}, **choice, "finish_reason": None}]})
    except GuardError as error:
        refusal = models.refusal(error)
        yield f"data: {json.dumps(refusal.body) if refusal else Failure.of(error).json()}\n\n"
        return
    # Only now, so that a client that has seen the end finds the answer recorded.
    finish = finish or ("tool_calls" if calls else "stop")
    end: Json = {"index": 0, "delta": {}, "finish_reason": finish}
    yield event({"choices": [end], **changed(chunk)})
    if counted:
        yield event({"choices": [], "usage": usage})
    yield "data: [DONE]\n\n"


def _json(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(body), status, headers, "application/json")
