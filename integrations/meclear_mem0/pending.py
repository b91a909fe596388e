"""The adds that hosted Mem0 has accepted and not yet finished."""

import threading
import time
from dataclasses import dataclass, field
from itertools import islice

from meclear_guard import Source

_MOST = 10_000
_LIFETIME = 24 * 3600.0


@dataclass(frozen=True)
class PendingAdd:
    event: str
    scopes: tuple[str, ...]
    sources: tuple[Source, ...]
    since: float = field(default_factory=time.monotonic)


class PendingAdds:
    """Bounded, and in RAM only, since the messages are not to be stored."""

    def __init__(self) -> None:
        self._adds: dict[str, PendingAdd] = {}
        self._lock = threading.Lock()

    def put(self, add: PendingAdd) -> None:
        with self._lock:
            self._adds[add.event] = add
            oldest = time.monotonic() - _LIFETIME
            for first in list(islice(self._adds.values(), 2)):
                if len(self._adds) > _MOST or first.since < oldest:
                    del self._adds[first.event]

    def of(self, scope: str) -> list[PendingAdd]:
        with self._lock:
            return [add for add in self._adds.values() if scope in add.scopes]

    def take(self, add: PendingAdd) -> bool:
        """Whether this caller is the one to finish it."""
        with self._lock:
            return self._adds.pop(add.event, None) is not None
