"""Reading, rewriting and storing chat messages."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    ChatMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    messages_from_dict,
)

M = TypeVar("M", bound=BaseMessage)

NOTHING = "(nothing)"
_BYTES = "meclear_bytes"
_TYPES = {
    AIMessage: "ai",
    HumanMessage: "human",
    SystemMessage: "system",
    ToolMessage: "tool",
    ChatMessage: "chat",
}
_SENT = ("name", "role", "tool_calls", "tool_call_id", "status", "additional_kwargs")
# These decide how content is translated for a provider.
_SENT_METADATA = ("output_version", "model_provider")


def is_user(message: BaseMessage) -> bool:
    """Whether the user wrote it. A summary of the thread has the user's role too."""
    return (
        isinstance(message, HumanMessage)
        and message.additional_kwargs.get("lc_source") != "summarization"
    )


def last_user(messages: Sequence[BaseMessage]) -> int | None:
    return next((i for i in reversed(range(len(messages))) if is_user(messages[i])), None)


def user_places(messages: Sequence[BaseMessage]) -> list[int]:
    """The indices of the user's messages, the last first."""
    return [i for i in reversed(range(len(messages))) if is_user(messages[i])]


def results_apart(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Anthropic's form has tool results in a user's message. Its client joins them again."""
    result: list[BaseMessage] = []
    for message in messages:
        parts: list[Any] = message.content if isinstance(message.content, list) else []
        found = [p for p in parts if isinstance(p, dict) and p.get("type") == "tool_result"]
        if not (found and isinstance(message, HumanMessage)):
            result.append(message)
            continue
        result += map(_as_tool_message, found)
        if rest := [part for part in parts if part not in found]:
            result.append(message.model_copy(update={"content": rest}))
    return result


def _as_tool_message(part: dict[str, Any]) -> ToolMessage:
    content = part.get("content") or ""
    if content and (mark := part.get("cache_control")):
        *first, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
        content = [*first, {**last, "cache_control": mark}]
    status = "error" if part.get("is_error") else "success"
    return ToolMessage(content, tool_call_id=part["tool_use_id"], status=status)


def last_user_text(messages: Sequence[BaseMessage]) -> str:
    index = last_user(messages)
    return "" if index is None else str(messages[index].text)


def texts(message: BaseMessage) -> list[str]:
    if isinstance(message.content, str):
        return [message.content]
    return [text for part in message.content if (text := _text_of(part)) is not None]


def rewrite(message: M, change: Callable[[str], str]) -> M:
    """A copy with each text changed. No text is left empty, which providers refuse."""

    def changed(text: str) -> str:
        new = change(text)
        return new if new == text or new.strip() else NOTHING

    def part_changed(part: Any) -> Any:
        if (text := _text_of(part)) is None:
            return part
        return changed(text) if isinstance(part, str) else {**part, "text": changed(text)}

    old = message.content
    content = changed(old) if isinstance(old, str) else [part_changed(part) for part in old]
    return message if content == old else message.model_copy(update={"content": content})


def rewrite_arguments(message: AIMessage, change: Callable[[str], str]) -> AIMessage:
    """A copy with the strings in its tool calls changed. A call that saved a memory quotes it."""
    calls = [{**call, "args": map_strings(call["args"], change)} for call in message.tool_calls]
    if calls == message.tool_calls:
        return message
    content = message.content
    if isinstance(content, list):  # Some providers repeat the calls here.
        content = [_call_rewritten(p, change) if _is_call(p) else p for p in content]
    extra = {name: v for name, v in message.additional_kwargs.items() if name != "tool_calls"}
    return message.model_copy(
        update={"tool_calls": calls, "content": content, "additional_kwargs": extra}
    )


def _call_rewritten(part: Any, change: Callable[[str], str]) -> dict[str, Any]:
    names = ("input", "args", "arguments", "partial_json")
    return {name: map_strings(v, change) if name in names else v for name, v in part.items()}


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {name: map_strings(part, change) for name, part in value.items()}
    return [map_strings(part, change) for part in value] if isinstance(value, list) else value


def to_json(message: BaseMessage) -> dict[str, Any]:
    """What a provider is sent. Ids are left out, so that equal messages are stored once."""
    fields = vars(message)
    data = {name: plain(fields[name]) for name in _SENT if fields.get(name)}
    data["content"] = plain(message.content)
    if metadata := {n: v for n, v in message.response_metadata.items() if n in _SENT_METADATA}:
        data["response_metadata"] = plain(metadata)
    kind = next((_TYPES[cls] for cls in type(message).__mro__ if cls in _TYPES), message.type)
    return {"type": kind, "data": data}


def from_json(items: Sequence[dict[str, Any]]) -> list[BaseMessage]:
    return messages_from_dict(revived(list(items)))


def plain(value: Any) -> Any:
    """`value` with its bytes encoded, and without whatever else JSON cannot hold."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return {_BYTES: b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {str(name): plain(part) for name, part in value.items() if _is_plain(part)}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value if _is_plain(part)]
    return value


def revived(value: Any) -> Any:
    """What `plain` gave, with its bytes again."""
    if isinstance(value, dict) and _BYTES in value:
        return b64decode(value[_BYTES])
    if isinstance(value, dict):
        return {name: revived(part) for name, part in value.items()}
    return list(map(revived, value)) if isinstance(value, list) else value


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | bytes | int | float | list | tuple | Mapping)


def _text_of(part: Any) -> str | None:
    if isinstance(part, dict) and part.get("type") == "text":
        part = part.get("text")
    return part if isinstance(part, str) else None


def _is_call(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in ("tool_use", "tool_call", "function_call")
