"""The guard's methods for writing, reading and holding memories."""

import uuid
from collections.abc import Iterable

from meclear_guard.erasure import eraser
from meclear_guard.guard.base import GuardBase
from meclear_guard.lineage.setting import Source
from meclear_guard.memory import reads, writes
from meclear_guard.memory.identify import check_ids
from meclear_guard.records import (
    MemoryRecord,
    Moment,
    Role,
    check_choice,
    check_count,
    check_memories,
    check_scope,
    check_text,
    utc_now,
)
from meclear_guard.repair import by_hand
from meclear_guard.steps import Steps, awaitable, blocking
from meclear_guard.tracing import quiet


class MemoryMethods(GuardBase):
    def _remember(
        self,
        text: str,
        *,
        scope: str,
        role: Role = "user",
        derived_from: Iterable[str] = (),
        created_at: Moment | None = None,
        valid_from: Moment | None = None,
        valid_to: Moment | None = None,
        purposes: Iterable[str] = (),
        author: str | None = None,
        channel: str | None = None,
        reply_to: str | None = None,
        sources: Iterable[Source] = (),
    ) -> Steps[MemoryRecord]:
        """Store `text` as it is. `MemoryRecord` says what the other arguments mean.

        Args:
            sources: The messages that the text was made from. In a graph, those of the running
                turn are the default.

        Raises:
            UnknownIdError: The scope has no memory with an id in `derived_from`.
            ErasedError: It comes from an erased memory, or repeats one without the user's word.
        """
        check_choice(role, "role", Role)
        memory = MemoryRecord(
            str(uuid.uuid4()),
            check_text(text, "text"),
            created_at or utc_now(),
            role,
            derived_from=check_ids(derived_from),
            valid_from=valid_from,
            valid_to=valid_to,
            purposes=purposes,
            author=author,
            channel=channel,
            reply_to=reply_to,
        )
        setting = writes.setting_of(self._core, check_scope(scope), sources)
        with quiet():
            return (yield from writes.remember(self._core, memory, scope, setting))

    def _recall(
        self,
        query: str,
        *,
        scope: str,
        k: int = 5,
        purpose: str | None = None,
        as_of: Moment | None = None,
    ) -> Steps[list[MemoryRecord]]:
        """The `k` nearest memories that are neither held nor withheld by screening.

        Args:
            purpose: What they are for. A memory that is limited to other purposes is left out.
            as_of: Recall what held at this time instead of now.
        """
        check_count(k, "k")
        query, scope = check_text(query, "query"), check_scope(scope)
        with quiet():
            found, _ = yield from reads.recall(
                self._core, query, scope, k, purpose=purpose, as_of=as_of
            )
        self._core.recent.note(scope, query, found, purpose)
        return found

    def _quarantine(self, ids: Iterable[str], *, scope: str) -> Steps[frozenset[str]]:
        """Take memories out of use, with all that was derived from them. Returns those ids.

        The backend is not changed, and a later text under the same id is not held.
        """
        return by_hand.quarantine(self._core, ids, check_scope(scope))

    def _restore(self, ids: Iterable[str], *, scope: str) -> Steps[frozenset[str]]:
        """Lift every hold on these memories, and those that spread from them.

        What screening has found against them is overruled for good. Returns the ids that are back
        in use.
        """
        return by_hand.restore(self._core, ids, check_scope(scope))

    def _filter(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        question: str | None = None,
        k: int | None = None,
        purpose: str | None = None,
    ) -> Steps[list[MemoryRecord]]:
        """For a wrapper: the first `k` that may be used of the memories that it fetched."""
        records = check_memories(memories)
        with quiet():
            return (
                yield from reads.pass_on(
                    self._core, records, check_scope(scope), question, k=k, purpose=purpose
                )
            )

    def _note_write(
        self,
        memories: Iterable[MemoryRecord],
        *,
        scope: str,
        sources: Iterable[Source] = (),
        seen: Iterable[MemoryRecord] = (),
    ) -> Steps[frozenset[str]]:
        """For a wrapper: tell the guard what was written to the backend.

        Returns the ids that a tombstone stopped. Those that repeat an erased fact are erased, and
        the others are quarantined.

        Args:
            sources: The messages that the memories were made from.
            seen: The memories that their writer had read.
        """
        records = check_memories(memories)
        setting = writes.setting_of(self._core, check_scope(scope), sources, seen)
        with quiet():
            stopped = yield from writes.note_write(self._core, records, scope, setting)
            yield from eraser.erase_returned(self._core, stopped, scope)
        return frozenset(memory.id for memory in stopped)

    def _note_delete(self, memories: Iterable[MemoryRecord], *, scope: str) -> Steps[None]:
        """For a wrapper: tell the guard what was deleted from the backend."""
        return writes.note_delete(self._core, check_memories(memories), check_scope(scope))

    remember, aremember = blocking(_remember), awaitable(_remember)
    recall, arecall = blocking(_recall), awaitable(_recall)
    quarantine, aquarantine = blocking(_quarantine), awaitable(_quarantine)
    restore, arestore = blocking(_restore), awaitable(_restore)
    filter, afilter = blocking(_filter), awaitable(_filter)
    note_write, anote_write = blocking(_note_write), awaitable(_note_write)
    note_delete, anote_delete = blocking(_note_delete), awaitable(_note_delete)
