"""What a provider has sealed into its replies: thinking, compactions, ids of a history it keeps.

It may hold any claim that the model was shown, cannot be edited, and is valid only after the very
request that it answered. So when that request changes, it goes whole.
"""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from meclear_guard.answers.transcript import NOTHING

_IN_KWARGS = (
    *("reasoning", "reasoning_details", "thinking_blocks", "tool_outputs"),
    *("__gemini_function_call_thought_signatures__", "__openai_function_call_ids__"),
)


def unsealed(message: BaseMessage) -> BaseMessage:
    """Of a reply, only its text and its tool calls, which every provider takes from anyone."""
    if not isinstance(message, AIMessage):
        return message
    extra = {
        name: "" if name == "reasoning_content" else value  # DeepSeek wants the field back.
        for name, value in message.additional_kwargs.items()
        if name not in _IN_KWARGS
    }
    content: Any = str(message.text)
    if kept := [part for part in map(_awaited, _parts(message)) if part]:
        content = [*([{"type": "text", "text": content}] if content else []), *kept]
    elif message.content and not (content or message.tool_calls):
        content = NOTHING
    plain = {"content": content, "additional_kwargs": extra, "response_metadata": {}}
    is_plain = all(getattr(message, name) == value for name, value in plain.items())
    return message if is_plain else message.model_copy(update=plain)


def sealed_text(message: BaseMessage) -> str:
    """As much of it as can be read."""
    parts = [part for part in _parts(message) if part.get("type") not in ("text", "tool_use")]
    return f"{parts or ''}{message.additional_kwargs.get('reasoning_content') or ''}"


def compacts(message: BaseMessage) -> bool:
    """Whether the provider shows its model a summary in place of all that came before."""
    return any(part.get("type") == "compaction" for part in _parts(message))


def _parts(message: BaseMessage) -> list[dict[str, Any]]:
    if not isinstance(message, AIMessage) or isinstance(message.content, str):
        return []
    parts = (part for part in message.content if isinstance(part, dict))
    return [part["value"] if part.get("type") == "non_standard" else part for part in parts]


def _awaited(part: dict[str, Any]) -> dict[str, Any] | None:
    """A part that a later message answers, and that `tool_calls` may not rebuild."""
    if part.get("type") in ("tool_use", "mcp_approval_request"):
        return part
    if "call_id" in part and part.get("type") != "function_call":
        return {name: value for name, value in part.items() if name != "id"}
    return None
