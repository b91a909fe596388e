"""Finds the memories that tools and the app have put into a request."""

from collections.abc import Sequence
from typing import NamedTuple

from langchain_core.messages import BaseMessage, ToolMessage

from meclear_guard.answers.slots import Place, Slot, can_carry
from meclear_guard.answers.spans import Needle, as_json, occurs
from meclear_guard.answers.transcript import last_user_text, texts
from meclear_guard.backends.recent import Read
from meclear_guard.backends.values import TextReader, read_rows
from meclear_guard.records import MemoryRecord, Trimmed
from meclear_guard.text.hashing import Hasher

# A shorter id, such as "1", is found everywhere.
TELLING_ID = 8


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
