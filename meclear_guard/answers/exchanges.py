"""The earlier answers in a thread, and how one is taken back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from meclear_guard.answers.transcript import is_user

_WITHDRAWN = "(This answer was withdrawn.)"


class Exchange(NamedTuple):
    """An answer, and the user's words before it. `positions` takes in its tool results."""

    question: str
    text: str
    id: str | None
    positions: range


def answer_text(message: AIMessage, answer_tools: Sequence[str]) -> str:
    """What the message answers. A request for a tool answers nothing."""
    for call in message.tool_calls:
        if call["name"] in answer_tools:
            return json.dumps(call["args"], ensure_ascii=False, default=str)
    return "" if message.tool_calls else str(message.text)


def exchanges(messages: Sequence[BaseMessage]) -> Iterator[Exchange]:
    """A turn that ended on a tool call gave its arguments as the answer: structured output."""
    question = ""
    for index, message in enumerate(messages):
        if is_user(message):
            question = str(message.text)
        elif isinstance(message, AIMessage):
            stop = index + 1
            while stop < len(messages) and isinstance(messages[stop], ToolMessage):
                stop += 1
            if not message.tool_calls or (stop < len(messages) and is_user(messages[stop])):
                text = answer_text(message, [call["name"] for call in message.tool_calls])
                yield Exchange(question, text, message.id, range(index, stop))


def withdraw(messages: Sequence[BaseMessage], gone: Mapping[Exchange, str]) -> list[BaseMessage]:
    """Leave of each answer the text given. A structured one goes with its tool result."""
    result: list[BaseMessage | None] = list(messages)
    for exchange, left in gone.items():
        for index in exchange.positions:
            result[index] = None
        result[exchange.positions.start] = AIMessage(left or _WITHDRAWN, id=exchange.id)
    return [message for message in result if message is not None]
