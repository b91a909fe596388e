"""Finds the memories that tools and the app have put into a request."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from meclear_guard.agent import loaded
from meclear_guard.answers.sealed import sealed_text
from meclear_guard.answers.slots import Place, Slot, aside_of, can_carry, retells
from meclear_guard.answers.spans import Needle, as_json, may_occur, occurs
from meclear_guard.answers.transcript import last_user_text, texts
from meclear_guard.backends.recent import Read, RecentReads
from meclear_guard.backends.values import TextReader, read_rows
from meclear_guard.ledger import Transaction, holds
from meclear_guard.records import MemoryRecord, Trimmed
from meclear_guard.text.hashing import Hasher
from meclear_guard.text.words import tokens

# A shorter id, such as "1", is found everywhere.
TELLING_ID = 8
# A shorter text may stand in a prompt or a tool's result by chance.
_TELLING_WORDS = 3
_HIDING: tuple[holds.HoldKind, ...] = ("quarantined", "cut", "suppressed", "deleted")


class Haystack(NamedTuple):
    """The texts of a request in which memories may lie."""

    hasher: Hasher
    carried: str
    asked: str

    @classmethod
    def of(cls, hasher: Hasher, messages: Sequence[BaseMessage]) -> "Haystack":
        carried = "\n".join(text for m in messages if can_carry(m) for text in texts(m))
        return cls(hasher, carried, last_user_text(messages))

    def has(self, memory: MemoryRecord) -> bool:
        return occurs(Needle(memory.id, memory.text), self.carried)

    def slot(self, memory: MemoryRecord, place: Place, *, by_id: bool = False) -> Slot:
        return Slot(self.hasher.key(memory), memory, place, by_id=by_id)

    def locate(self, memory: MemoryRecord) -> Slot:
        """The slot of a memory that is known to have been read for this request."""
        if self.has(memory):
            return self.slot(memory, "text")
        is_quoted = occurs(Needle(memory.id, memory.text), self.asked)
        if is_quoted and memory.text.strip() != self.asked.strip():
            return self.slot(memory, "user")
        if len(memory.id) >= TELLING_ID:
            if occurs(Needle(memory.id, memory.id), self.carried):
                return self.slot(memory, "text", by_id=True)
            if occurs(Needle(memory.id, memory.id), self.asked):
                return self.slot(memory, "user", by_id=True)
        return self.slot(memory, "missing")


def find_slots(
    search: Haystack,
    messages: Sequence[BaseMessage],
    earlier: Sequence[MemoryRecord],
    read: Read | None,
    text: TextReader | None,
) -> list[Slot]:
    """Older finds first. `earlier` may be in the request; `read` was fetched for it."""
    slots = [search.slot(memory, "text") for memory in earlier if search.has(memory)]
    results = [as_json(one) for m in messages if isinstance(m, ToolMessage) for one in texts(m)]
    # A row that was served with a cut spells a text that the store has never had.
    served = {(memory.id, memory.text): memory for memory in earlier if isinstance(memory, Trimmed)}
    for row in read_rows(results, text):
        memory = served.get((row.id, row.text), row)
        slots.append(search.slot(memory, "text", by_id=not search.has(memory)))
    if read:
        located = map(search.locate, read.memories)
        slots += (slot for slot in located if slot.place != "missing" or not read.spent)
    return list(reversed({slot.key: slot for slot in reversed(slots)}.values()))


class _Carrier(NamedTuple):
    """The part of a message in which a memory may lie, and what it says beside a tool call."""

    text: str
    aside: str

    @classmethod
    def of(cls, message: BaseMessage) -> "_Carrier":
        own = list(texts(message)) if can_carry(message) else []
        if isinstance(message, AIMessage) and message.tool_calls:
            own.append(str(message.tool_calls))
        return cls("\n".join(filter(None, [*own, sealed_text(message)])), aside_of(message))


def held_in(
    tx: Transaction, recent: RecentReads, mark: str | None, messages: Sequence[BaseMessage]
) -> set[str]:
    """The keys of the held texts that may lie in a checkpoint, a summary or a cached prompt.

    A message is compared with them once, and again whenever the scope's hold `mark` has changed.
    """
    carriers = [one for one in map(_Carrier.of, messages) if one.text]
    found = {one: recent.keys_in(tx.scope, (mark, one)) for one in carriers}
    if new := [one for one, keys in found.items() if keys is None]:
        likely = _among(holds.texts(tx, *_HIDING), new)
        for one in new:
            found[one] = keys = [key for key, _ in _among(likely, [one])]
            recent.note_keys_in(tx.scope, (mark, one), keys)
    return {key for keys in found.values() for key in keys or ()}


def _among(held: Iterable[tuple[str, str]], carriers: list[_Carrier]) -> list[tuple[str, str]]:
    everything = "\n".join(one.text for one in carriers)
    asides, lines = [one.aside for one in carriers if one.aside], loaded.bare_lines(everything)
    return [
        (key, text)
        for key, text in held
        if (may_occur(text, everything) and (is_telling(text) or _has_a_line(text, everything)))
        or loaded.has_a_line_in(text, lines)
        or any(retells(aside, text) for aside in asides)
    ]


def is_telling(text: str) -> bool:
    return len(tokens(text[:200])) >= _TELLING_WORDS


def _has_a_line(memory: str, text: str) -> bool:
    """Whether it is a line or a list's item of its own, as a short text seldom is by chance."""
    return bool(re.search(rf"^[-*•\d.) ]*{re.escape(memory)}$", text, re.MULTILINE))
