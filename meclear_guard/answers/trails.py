"""What one model call leaves for the next in its conversation, so that history only grows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage

from meclear_guard.answers.slots import Slot
from meclear_guard.records import MemoryRecord
from meclear_guard.text.hashing import Hasher


@dataclass(frozen=True)
class Trail:
    """How the guard made a request, before any other middleware saw it.

    Attributes:
        days: The date in each block, by its place.
        edits: A hash of the blocks, and of the messages that the guard changed.
        sealed: How many of the last replies still have what the provider sealed into them.
        limits: The `purposes` of the memories that the conversation has been shown, if known.
        as_of: The holds up to this time are applied.
        reader: Tells apart agents that recall differently.
        lossy: Whether other middleware drops earlier blocks, so that none can be relied on.
    """

    slots: Sequence[Slot]
    days: Mapping[int, str]
    edits: str
    sealed: int
    limits: Sequence[Sequence[str]] | None
    as_of: datetime
    reader: str
    lossy: bool = False


def reply_key(hasher: Hasher, thread: str | None, question: str, reply: AIMessage) -> str:
    """Names a reply by what a client sends back of it, which has no id."""
    calls = (call["id"] or "" for call in reply.tool_calls)
    return hasher.digest("reply", thread or "", question.strip(), str(reply.text).strip(), *calls)


def to_json(trail: Trail) -> dict[str, Any]:
    """Its slots are the record's own, in the same order."""
    places = [slot.ago if slot.place == "block" else slot.place for slot in trail.slots]
    days = list(map(list, trail.days.items()))
    return vars(trail) | {"slots": places, "days": days, "as_of": trail.as_of.isoformat()}


def from_json(body: dict[str, Any], memories: Mapping[str, MemoryRecord]) -> Trail:
    """`body` is a record's, and `memories` has the versions of its slots."""
    data, slots = body["trail"], []
    for place, slot in zip(data["slots"], body["slots"], strict=True):
        if (key := slot["key"]) in memories and isinstance(place, int):
            made = Slot.in_block(key, memories[key])
            slots.append(replace(made, ago=place, label=slot["label"] or made.label))
        elif key in memories:
            slots.append(Slot(key, memories[key], place))
    as_of = datetime.fromisoformat(data["as_of"])
    return Trail(**data | {"slots": slots, "days": dict(data["days"]), "as_of": as_of})
