"""What every guarded read, write and repair works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from meclear_guard.aside import Aside
from meclear_guard.backends.protocol import Storage
from meclear_guard.backends.recent import RecentReads
from meclear_guard.backends.registry import Places
from meclear_guard.judges import Judge
from meclear_guard.judges.reading import Reader
from meclear_guard.ledger import Ledger
from meclear_guard.ledger.lenient import LenientLedger
from meclear_guard.log import carry_on, note_failure

OnError = Literal["continue", "raise"]


@dataclass(frozen=True)
class Core:
    """In shadow it has `live`: the core for the work that it sets `aside`."""

    ledger: Ledger
    storage: Storage
    judge: Judge
    reader: Reader
    screening: bool
    on_error: OnError = "continue"
    recent: RecentReads = field(default_factory=RecentReads)
    places: Places = field(default_factory=Places)
    aside: Aside = field(default_factory=Aside)
    live: "Core | None" = None

    def under(self, policy: str) -> "Core":
        core = self.live or self
        return core._shadow if policy == "shadow" else core

    @cached_property
    def _shadow(self) -> "Core":
        return replace(self, ledger=LenientLedger(self.ledger), on_error="continue", live=self)

    @contextmanager
    def shielding(self) -> Iterator[None]:
        """In shadow, whatever fails in here is only logged, and the app goes on unguarded."""
        try:
            yield
        except Exception as error:
            if not self.live:
                raise
            note_failure("going on unguarded", error)

    def within(self, seconds: float | None, *, own: bool = False) -> "Core":
        """The same, but it waits no longer for the backend."""
        return replace(self, storage=self.storage.within(seconds, own=own)) if seconds else self

    def degrade(self, what: str, error: Exception) -> None:
        """For a failed read in an agent's turn, which goes on unless told not to."""
        if self.on_error == "raise":
            raise error
        carry_on(what, error)
