"""Tells the app's own instructions from a memory that has the same words.

Else a user could cut a rule out of the system prompt, by having it remembered and then deleted.
"""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, SystemMessage

from meclear_guard.answers import recorded
from meclear_guard.answers.spans import Needle, occurs
from meclear_guard.answers.transcript import texts
from meclear_guard.errors import ConflictError
from meclear_guard.ledger import Transaction
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.records import MemoryRecord


def prompts(messages: Sequence[BaseMessage]) -> list[str]:
    return [text for m in messages if isinstance(m, SystemMessage) for text in texts(m)]


def instructs(messages: Sequence[BaseMessage], memory: MemoryRecord) -> bool:
    """Whether a system message has the memory's words."""
    return any(occurs(Needle(memory.id, memory.text), prompt) for prompt in prompts(messages))


def apps_own(tx: Transaction, memories: Sequence[MemoryRecord]) -> set[str]:
    """The texts that stood in the system prompt before they were memories."""
    return {memory.text for memory in memories if _came_first(tx, memory)}


def _came_first(tx: Transaction, memory: MemoryRecord) -> bool:
    needle, since = Needle(memory.id, memory.text), memory.created_at
    while since and (rows := answer_rows.latest(tx, final=False, before=since)):
        try:
            record = recorded.load(tx, rows[0].id)
        except ConflictError:  # erased or expired
            break
        older = [one.created_at for one in record.memories if occurs(needle, one.text)]
        if not older:
            return instructs(record.messages, memory)
        # Another memory had the words by then, so look before that one.
        since = min(record.created_at, *filter(None, older)) if all(older) else None
    return False
