"""The blocks in which the guard shows memories, each at the start of a user's message.

A block's place is counted back from the end: 0 is the last user message, 1 the one before.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from langchain_core.messages import BaseMessage, HumanMessage

from meclear_guard.answers.transcript import user_places
from meclear_guard.corrections.results import PREFIX
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.text import notes
from meclear_guard.text.notes import Block

_MONTHS = (  # Not strftime's, which follow the locale.
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def flat(text: str) -> str:
    """One line, so that no memory can end the block or pose as another."""
    return " ".join(text.split())


def line(memory: MemoryRecord) -> str:
    label = f"On {day(memory.created_at)}" if memory.created_at else "Undated"
    if memory.created_at and memory.id.startswith(PREFIX):
        label += notes.CORRECTED.format(memory.created_at)
    if memory.author:
        label += f", from {flat(memory.author)}"
    if memory.valid_from:
        label += f", true from {day(memory.valid_from)}"
    if memory.valid_to:
        label += f", true until {day(memory.valid_to)}"
    return f"{label}: {flat(memory.text)}"


def day(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def today() -> str:
    return day(utc_now())


def attach(messages: Sequence[BaseMessage], lines: Sequence[str]) -> list[BaseMessage]:
    """With one block, in the last user message."""
    return attach_all(messages, {0: Block(today(), lines)} if lines else {})


def attach_all(messages: Sequence[BaseMessage], blocks: Mapping[int, Block]) -> list[BaseMessage]:
    result = list(messages)
    if blocks and not user_places(result):
        result.append(HumanMessage(""))
    for ago, index in enumerate(user_places(result)):
        if ago in blocks:
            text, own = str(blocks[ago]), result[index].content
            content = text + own if isinstance(own, str) else [{"type": "text", "text": text}, *own]
            result[index] = result[index].model_copy(update={"content": content})
    return result


def detach(messages: Sequence[BaseMessage]) -> tuple[list[BaseMessage], dict[int, Block]]:
    """Undo `attach_all`, on messages that other middleware may have edited since."""
    result, blocks = list(messages), {}
    for ago, index in enumerate(user_places(result)):
        content = result[index].content
        first = content if isinstance(content, str) else next(iter(content), "")
        found, rest = notes.split(first if isinstance(first, str) else str(first.get("text")))
        if found:
            own = rest if isinstance(content, str) else [*filter(None, [rest]), *content[1:]]
            result[index], blocks[ago] = result[index].model_copy(update={"content": own}), found
    return result, blocks
