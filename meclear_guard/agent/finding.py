"""Finds the memories that tools and the app have put into a request."""

from collections.abc import Sequence
from typing import NamedTuple

from langchain_core.messages import BaseMessage, ToolMessage

from meclear_guard.ledger.transaction import Hasher
from meclear_guard.memory.recent import Read
from meclear_guard.memory.values import TextReader, read_rows
from meclear_guard.records import MemoryRecord
from meclear_guard.repair.messages import last_user_text, texts
from meclear_guard.repair.slots import Place, Slot, can_carry
from meclear_guard.repair.spans import Needle, as_json, occurs

# A shorter id, such as "1", is found everywhere.
_TELLING_ID = 8


class Search(NamedTuple):
    """The texts of a request in which memories may lie."""

    hasher: Hasher
    carried: str
    asked: str

    @classmethod
    def of(cls, hasher: Hasher, messages: Sequence[BaseMessage]) -> "Search":
        carried = "\n".join(text for m in messages if can_carry(m) for text in texts(m))
        return cls(hasher, carried, last_user_text(messages))

    def has(self, memory: MemoryRecord) -> bool:
        return occurs(Needle(memory.id, memory.text), self.carried)

    def slot(self, memory: MemoryRecord, place: Place) -> Slot:
        return Slot(self.hasher.key(memory), memory, place)

    def place(self, memory: MemoryRecord) -> Place:
        """Where a memory is that is known to have been read for this request."""
        if self.has(memory):
            return "text"
        if memory.text.strip() != self.asked.strip() and occurs(
            Needle(memory.id, memory.text), self.asked
        ):
            return "user"
        by_id = len(memory.id) >= _TELLING_ID and occurs(Needle(memory.id, memory.id), self.carried)
        return "id" if by_id else "missing"


def find_slots(
    search: Search,
    messages: Sequence[BaseMessage],
    earlier: Sequence[MemoryRecord],
    read: Read | None,
    text: TextReader | None,
) -> list[Slot]:
    """Older finds first. `earlier` may be in the request; `read` was fetched for it."""
    slots = [search.slot(memory, "text") for memory in earlier if search.has(memory)]
    for message in messages:
        for content in texts(message) if isinstance(message, ToolMessage) else ():
            for memory in read_rows(as_json(content), text):
                slots.append(search.slot(memory, "text" if search.has(memory) else "id"))
    for memory in read.memories if read else ():
        place = search.place(memory)
        if place != "missing" or not (read and read.spent):
            slots.append(search.slot(memory, place))
    return list(reversed({slot.key: slot for slot in reversed(slots)}.values()))
