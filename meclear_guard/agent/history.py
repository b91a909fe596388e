"""Sends earlier turns as they were sent before, less what is held since.

Prompt caches and signed thinking need each request to start with the one before it. The earlier
blocks come from the ledger, so no checkpoint has a memory's text.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage

from meclear_guard.answers import block, trails
from meclear_guard.answers.exchanges import Exchange, exchanges, withdraw
from meclear_guard.answers.sealed import compacts, unsealed
from meclear_guard.answers.slots import Slot
from meclear_guard.answers.trails import Trail
from meclear_guard.answers.transcript import (
    NOTHING,
    is_user,
    last_user,
    rewrite,
    rewrite_arguments,
    to_json,
    user_places,
)
from meclear_guard.core import Core
from meclear_guard.ledger import Transaction, answers, edges, holds, versions
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.hashing import Hasher

# Other agents, or the app itself, may have replied since the guard last saw the conversation.
_REPLIES_TRIED = 4
# Past this many memories a thread starts anew, which bounds its tokens, records and replays.
_MOST_CARRIED = 100


@dataclass(frozen=True)
class Past:
    """The trail of a conversation's last call, with its places counted from the present turn.

    Attributes:
        after: How many messages have come since that call's reply.
        same_turn: Whether that call was for the same user message.
        is_last: Whether no other reply has come since.
    """

    trail: Trail | None = None
    after: int = 0
    same_turn: bool = False
    slots: Sequence[Slot] = ()
    days: Mapping[int, str] = field(default_factory=dict)
    is_last: bool = False
    lossy: bool = False


def find(
    core: Core, scope: str, thread: str | None, messages: Sequence[BaseMessage], lossy: bool
) -> Steps[Past]:
    names = dict(islice(_names(core.ledger.hasher(scope), thread, messages), _REPLIES_TRIED))
    if not names:
        return Past(lossy=lossy)
    index = max(names)
    if not (trail := core.recent.trail(scope, names[index][0])):
        index, trail = yield from core.ledger.glance(scope, _load, names)
    if trail is None:
        return Past(lossy=lossy)
    since, turns = sum(map(is_user, messages[index:])), max(1, len(user_places(messages)))
    lossy |= trail.lossy
    is_full = since and sum(slot.place == "block" for slot in trail.slots) > _MOST_CARRIED
    reach = 1 if lossy or is_full else turns
    return Past(
        trail,
        len(messages) - index - 1,
        not since,
        [
            slot.aged(since)
            for slot in trail.slots
            if slot.place == "block" and slot.ago + since < reach
        ],
        {ago + since: day for ago, day in trail.days.items() if ago + since < reach},
        index == max(names),
        lossy,
    )


def _names(
    hasher: Hasher, thread: str | None, messages: Sequence[BaseMessage]
) -> Iterator[tuple[int, list[str]]]:
    """The place of each reply, the last first, and the aliases that its record may have."""
    for index in reversed(range(len(messages))):
        if isinstance(reply := messages[index], AIMessage):
            asked = next((messages[i] for i in range(index, -1, -1) if is_user(messages[i])), None)
            key = trails.reply_key(hasher, thread, str(asked.text) if asked else "", reply)
            yield index, [key, *filter(None, [reply.id])]


def _answer_ids(tx: Transaction, names: Mapping[int, list[str]]) -> dict[int, str]:
    known = answers.aliased(tx, (name for some in names.values() for name in some))
    found = {i: next(filter(None, map(known.get, some)), None) for i, some in names.items()}
    return {index: id for index, id in found.items() if id}


def _load(tx: Transaction, names: Mapping[int, list[str]]) -> tuple[int, Trail | None]:
    ids = _answer_ids(tx, names)
    bodies = {row.id: row.body for row in answers.by_id(tx, ids.values())}
    for index, id in ids.items():
        if "trail" in (body := bodies.get(id) or {}):
            known = versions.by_key(tx, (slot["key"] for slot in body["slots"]))
            memories = {key: one.memory for key, one in known.items() if not one.erased}
            return index, trails.from_json(body, memories)
    return 0, None


def held_since(tx: Transaction, thread: str | None, moment: datetime) -> bool:
    """Whether anything that the thread may have seen has been held since."""
    if not (new := holds.since(tx, moment)):
        return False
    if any(hold.kind == "erased" for hold in new):
        return True
    shown = edges.leaving(tx, (hold.subject for hold in new), "shown")
    return any(row.thread == thread for row in answers.by_id(tx, (edge.child for edge in shown)))


def limited(
    tx: Transaction, thread: str | None, messages: Sequence[BaseMessage]
) -> dict[int, list[MemoryRecord]]:
    """By the place of each reply, the memories with `purposes` that it was made from."""
    ids = _answer_ids(tx, dict(_names(tx, thread, messages)))
    shown = edges.entering(tx, ids.values(), "shown")
    known = versions.by_key(tx, (edge.parent for edge in shown))
    found: dict[str, list[MemoryRecord]] = {}
    for key, id, _ in shown:
        if key in known and known[key].memory.purposes:
            found.setdefault(id, []).append(known[key].memory)
    return {index: found[id] for index, id in ids.items() if id in found}


def without_the_past(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """For when the holds cannot be read: of earlier turns, only the user's words are safe."""
    gone: dict[Exchange, str] = dict.fromkeys(exchanges(messages), "")
    messages = withdraw(messages, gone)
    turn, answered = last_user(messages) or 0, {one.positions.start for one in exchanges(messages)}

    def blank(index: int, message: BaseMessage) -> BaseMessage:
        if is_user(message) or isinstance(message, SystemMessage) or index in answered:
            return message
        if isinstance(message, AIMessage):
            message = rewrite_arguments(message, lambda _: NOTHING)
        return rewrite(message, lambda _: "")

    return [*map(blank, range(turn), messages), *messages[turn:]]


def continued(
    hasher: Hasher,
    past: Past,
    given: Sequence[BaseMessage],
    messages: Sequence[BaseMessage],
    slots: Sequence[Slot],
    *,
    is_changed: bool,
) -> tuple[list[BaseMessage], int]:
    """The messages, unsealed up to where the request last changed, and how many stay sealed.

    Args:
        given: The messages before the guard's cuts.
        slots: Those of `past` that stay.
    """
    end, sealed = len(messages) - past.after, 0
    if (
        past.trail
        and not is_changed
        and edits(hasher, given, messages[:end], slots) == past.trail.edits
    ):
        later = [message for message in messages[end:] if isinstance(message, AIMessage)]
        if all(unsealed(message) is message for message in later):
            sealed = past.trail.sealed + len(later)
    replies = [i for i, message in enumerate(messages) if isinstance(message, AIMessage)]
    start = replies[-sealed:][0] if sealed and replies else len(messages)
    return [*map(unsealed, messages[:start]), *messages[start:]], sealed


def edits(
    hasher: Hasher,
    given: Sequence[BaseMessage],
    messages: Sequence[BaseMessage],
    slots: Sequence[Slot],
) -> str:
    """What the app changes in its own history is its own affair."""
    same = set(map(id, given))
    changed = [json.dumps(to_json(m), sort_keys=True) for m in messages if id(m) not in same]
    return hasher.digest("edits", *changed, *(slot.line for slot in slots if slot.place == "block"))


def horizon(messages: Sequence[BaseMessage]) -> int:
    """How many of the last user messages the model sees, where its provider has compacted."""
    start = max((i for i, message in enumerate(messages) if compacts(message)), default=None)
    return len(messages) + 1 if start is None else sum(map(is_user, messages[start:]))


def dated(days: Mapping[int, str], slots: Sequence[Slot], past: Past) -> dict[int, str]:
    """With this turn's block, if it has a memory to show or the date has changed."""
    today = block.today()
    is_stale = bool(days) and not past.same_turn and days[min(days)] != today
    is_needed = is_stale or any(slot.place == "block" and not slot.ago for slot in slots)
    return {0: today, **days} if is_needed else dict(days)
