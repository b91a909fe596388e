"""What the app has just read, so that it can be found again in a prompt."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from meclear_guard.records import MemoryRecord

_SCOPES = 512
_MEMORIES = 128
_MESSAGES = 4096
_TRAILS = 512


@dataclass(frozen=True)
class Read:
    """The reads of one node or task. `spent` means that a model call has followed them."""

    owner: "RecentReads"
    scope: str
    query: str | None
    memories: tuple[MemoryRecord, ...]
    purpose: str | None
    spent: bool = False


_current: ContextVar[Read | None] = ContextVar("meclear_read", default=None)


class RecentReads:
    """A bounded cache in RAM. It only says what to look for; the ledger says what may be used."""

    def __init__(self) -> None:
        self._scopes: OrderedDict[str, dict[tuple[str, str], MemoryRecord]] = OrderedDict()
        self._heard: OrderedDict[int, None] = OrderedDict()
        self._trails: OrderedDict[tuple[str, str], Any] = OrderedDict()
        self._keys: OrderedDict[int, Sequence[str]] = OrderedDict()
        self._lock = threading.Lock()

    def note(
        self, scope: str, query: str | None, memories: Sequence[MemoryRecord], purpose: str | None
    ) -> None:
        last = self.current()
        earlier = last.memories if last and last.scope == scope and not last.spent else ()
        together = tuple(dict.fromkeys((*earlier, *memories)))
        _current.set(Read(self, scope, query, together[-max(_MEMORIES, len(memories)) :], purpose))
        with self._lock:
            known = self._scopes.pop(scope, {})
            for memory in memories:
                known.pop((memory.id, memory.text), None)
                known[memory.id, memory.text] = memory
            self._scopes[scope] = dict(list(known.items())[-_MEMORIES:])
            if len(self._scopes) > _SCOPES:
                self._scopes.popitem(last=False)

    def note_heard(self, scope: str, message: str) -> None:
        """A turn has dealt with the message, so the write that follows need not."""
        with self._lock:
            self._heard[hash((scope, message.strip()))] = None
            if len(self._heard) > _MESSAGES:
                self._heard.popitem(last=False)

    def was_heard(self, scope: str, message: str) -> bool:
        with self._lock:
            return hash((scope, message.strip())) in self._heard

    def note_trail(self, scope: str, reply: str, trail: Any) -> None:
        """A copy of what the ledger has for the call that follows this reply."""
        with self._lock:
            self._trails[scope, reply] = trail
            if len(self._trails) > _TRAILS:
                self._trails.popitem(last=False)

    def trail(self, scope: str, reply: str) -> Any:
        with self._lock:
            return self._trails.get((scope, reply))

    def note_keys_in(self, scope: str, search: Hashable, keys: Sequence[str]) -> None:
        """What a search for held texts found. `search` is all that its result depends on."""
        with self._lock:
            self._keys[hash((scope, search))] = keys
            if len(self._keys) > _MESSAGES:
                self._keys.popitem(last=False)

    def keys_in(self, scope: str, search: Hashable) -> Sequence[str] | None:
        with self._lock:
            return self._keys.get(hash((scope, search)))

    def current(self) -> Read | None:
        """The reads made in this context: a graph's node has one of its own."""
        read = _current.get()
        return read if read and read.owner is self else None

    def spend(self) -> None:
        if read := self.current():
            _current.set(replace(read, spent=True))

    def in_scope(self, scope: str) -> list[MemoryRecord]:
        """What this process has read lately, in any context."""
        with self._lock:
            return list(self._scopes.get(scope, {}).values())

    def clear(self, scope: str) -> None:
        with self._lock:
            self._scopes.pop(scope, None)
            self._trails = OrderedDict(one for one in self._trails.items() if one[0][0] != scope)
