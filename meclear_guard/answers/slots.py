"""A request with slots: the messages, and the place of each memory in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage

from meclear_guard.answers import block
from meclear_guard.answers.exchanges import exchanges, withdraw
from meclear_guard.answers.spans import Needle, cut, swap
from meclear_guard.answers.transcript import is_user, last_user, rewrite, rewrite_arguments
from meclear_guard.records import MemoryRecord, stored_of
from meclear_guard.text.notes import Block
from meclear_guard.text.words import carries, content_words

Place = Literal[
    "block",  # in one of the guard's own blocks
    "text",  # in a tool result, the system prompt or a summary
    "user",  # formatted into the last user message by the app
    "missing",  # read for this request, but not found in it
]


@dataclass(frozen=True)
class Slot:
    """One memory's place in a request.

    Attributes:
        key: The version's key in the ledger.
        memory: As the model saw it, so redacted if other middleware redacted it.
        label: What stands before its text in the block.
        by_id: Whether only its id can be found there, as beside an excerpt.
        ago: How many user messages have come since the one with its block.
    """

    key: str
    memory: MemoryRecord
    place: Place
    label: str = ""
    by_id: bool = False
    ago: int = 0

    @classmethod
    def in_block(cls, key: str, memory: MemoryRecord) -> "Slot":
        return cls(key, memory, "block", block.line(memory).removesuffix(block.flat(memory.text)))

    def aged(self, turns: int) -> "Slot":
        return Slot(self.key, self.memory, self.place, self.label, self.by_id, self.ago + turns)

    @cached_property
    def line(self) -> str:
        return self.label + block.flat(self.memory.text)

    @property
    def needle(self) -> Needle:
        return Needle(self.memory.id, self.memory.id if self.by_id else self.memory.text)


def render(
    messages: Sequence[BaseMessage],
    slots: Sequence[Slot],
    shown: Sequence[MemoryRecord],
    days: Mapping[int, str],
) -> list[BaseMessage]:
    """The request with exactly these memories, for a replay.

    A memory that has no slot goes in the last block. `days` has each block's date, by its place.
    """
    slotted = {(slot.memory.id, slot.memory.text): slot for slot in slots}
    versions = {(slot.memory.id, stored_of(slot.memory).text): slot for slot in slots}
    wanted = []
    for memory in shown:
        slot = slotted.get((memory.id, memory.text))
        other = versions.get((memory.id, stored_of(memory).text))
        if slot is None and other and not other.by_id:
            messages = swapped(
                messages, other.memory.text, memory.text, in_user=other.place == "user"
            )
            messages = _without_echoes(messages, [other.memory.text], memory.text)
            slots = [replace(other, memory=memory) if one is other else one for one in slots]
            slot = replace(other, memory=memory)
        wanted.append(slot or Slot.in_block("", memory))
    if gone := [slot for slot in slots if slot not in wanted and slot.place != "missing"]:
        keep = [slot.needle for slot in wanted]
        messages = without(messages, [slot.needle for slot in gone], keep)
        if in_user := [slot.needle for slot in gone if slot.place == "user"]:
            messages = without_in_question(messages, in_user, keep)
        left = " ".join(one.text for one in shown if one.id in {slot.memory.id for slot in gone})
        messages = _without_echoes(messages, [slot.memory.text for slot in gone], left)
    return with_blocks(messages, wanted, days)


def with_blocks(
    messages: Sequence[BaseMessage], slots: Sequence[Slot], days: Mapping[int, str]
) -> list[BaseMessage]:
    """Only the first block with a memory says at length what the notes are."""
    lines: dict[int, list[str]] = {ago: [] for ago in days}
    for slot in slots:
        if slot.place == "block":
            lines.setdefault(slot.ago, []).append(slot.line)
    first = max((ago for ago, own in lines.items() if own), default=0)
    blocks = {
        ago: Block(days.get(ago) or block.today(), own, is_later=ago < first)
        for ago, own in lines.items()
    }
    return block.attach_all(messages, blocks)


def _without_echoes(
    messages: Sequence[BaseMessage], gone: Sequence[str], left: str
) -> list[BaseMessage]:
    """An earlier answer that echoes a memory would bring it back, and so confound the replay."""
    echoes = {
        earlier: ""
        for earlier in exchanges(messages)
        if any(carries(earlier.text, text, f"{earlier.question} {left}") for text in gone)
    }
    return withdraw(messages, echoes)


def swapped(
    messages: Sequence[BaseMessage], old: str, new: str, *, in_user: bool = False
) -> list[BaseMessage]:
    """Put what is left of a memory where its text stands."""
    change, asking = partial(swap, old=old, new=new), last_user(messages) if in_user else None
    return [
        rewrite_arguments(message, change)
        if isinstance(message, AIMessage)
        else rewrite(message, change)
        if can_carry(message) or index == asking
        else message
        for index, message in enumerate(messages)
    ]


def can_carry(message: BaseMessage) -> bool:
    """Whether memories are looked for in it. What the user and the model said is their own."""
    return not is_user(message) and not isinstance(message, AIMessage)


def without(
    messages: Sequence[BaseMessage], drop: Sequence[Needle], keep: Sequence[Needle]
) -> list[BaseMessage]:
    """Cut memories out. No message goes, so every tool call keeps its result."""
    change = partial(cut, drop=drop, keep=keep)
    return [
        rewrite_arguments(_without_aside(message, drop, keep), change)
        if isinstance(message, AIMessage)
        else rewrite(message, change)
        if can_carry(message)
        else message
        for message in messages
    ]


def aside_of(message: BaseMessage) -> str:
    """What the model said beside a tool call. It is no answer, so it is never withdrawn as one."""
    return str(message.text) if isinstance(message, AIMessage) and message.tool_calls else ""


def retells(aside: str, memory: str) -> bool:
    fact = content_words(memory) - {"user"}
    return len(fact) > 1 and fact <= content_words(aside)


def _without_aside(message: AIMessage, drop: Sequence[Needle], keep: Sequence[Needle]) -> AIMessage:
    if not (aside := aside_of(message)):
        return message
    kept = {needle.text for needle in keep}
    if any(needle.text not in kept and retells(aside, needle.text) for needle in drop):
        return rewrite(message, lambda _: "")
    return message


def without_in_question(
    messages: Sequence[BaseMessage], drop: Sequence[Needle], keep: Sequence[Needle]
) -> list[BaseMessage]:
    result = list(messages)
    if (index := last_user(result)) is not None:
        result[index] = rewrite(result[index], partial(cut, drop=drop, keep=keep))
    return result
