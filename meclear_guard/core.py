"""What every guarded read, write and repair works with."""

from dataclasses import dataclass, field, replace
from typing import Literal

from meclear_guard.backends.protocol import Storage
from meclear_guard.backends.recent import RecentReads
from meclear_guard.backends.registry import Places
from meclear_guard.judges import Judge
from meclear_guard.judges.reading import Reader
from meclear_guard.ledger import Ledger
from meclear_guard.log import carry_on

OnError = Literal["continue", "raise"]


@dataclass(frozen=True)
class Core:
    ledger: Ledger
    storage: Storage
    judge: Judge
    reader: Reader
    screening: bool
    on_error: OnError = "continue"
    recent: RecentReads = field(default_factory=RecentReads)
    places: Places = field(default_factory=Places)

    def within(self, seconds: float | None) -> "Core":
        """The same, but it waits no longer for the backend."""
        return replace(self, storage=self.storage.within(seconds)) if seconds else self

    def degrade(self, what: str, error: Exception) -> None:
        """For a failed read in an agent's turn, which goes on unless told not to."""
        if self.on_error == "raise":
            raise error
        carry_on(what, error)
