"""The guard's methods for looking into what screening does."""

from collections.abc import Callable

from meclear_guard.guard.base import GuardBase
from meclear_guard.memory import audits, current, review
from meclear_guard.memory.audits import Sweep
from meclear_guard.memory.current import Current
from meclear_guard.memory.review import Finding
from meclear_guard.records import Moment, as_utc, check_count, check_scope, check_text
from meclear_guard.screening.trust import Trust
from meclear_guard.steps import Steps, awaitable, blocking
from meclear_guard.tracing import quiet


class ScreeningMethods(GuardBase):
    def _current(
        self, topic: str, *, scope: str, purpose: str | None = None, as_of: Moment | None = None
    ) -> Steps[Current | None]:
        """What holds on `topic`, what it replaced, who changed it and when.

        The value is the usable memory nearest to `topic`, or what has replaced that one. It is
        `None` only if the search finds nothing usable.
        """
        topic, scope = check_text(topic, "topic"), check_scope(scope)
        with quiet():
            return (yield from current.current(self._core, topic, scope, purpose, as_utc(as_of)))

    def _flagged(self, *, scope: str) -> Steps[list[Finding]]:
        """What screening has found and repairs have suppressed, newest first, for review.

        `restore` overrules a finding for good, and `quarantine` upholds it. Only the ledger is
        read.
        """
        return self._core.ledger.read(scope, review.flagged)

    def _trust(self, id: str, *, scope: str) -> Steps[Trust]:
        """How far the memory can be relied on, from 0 to 1, with the reasons.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        with quiet():
            return (yield from current.trust(self._core, id, check_scope(scope)))

    def _sweep(
        self,
        *,
        scope: str,
        limit: int | None = None,
        progress: Callable[[Sweep], object] | None = None,
    ) -> Steps[Sweep]:
        """Audit the memories that this judge has not, such as those from before the guard.

        Each memory's audit is kept at once, so a sweep that was stopped goes on where it was.

        Args:
            limit: The most memories to audit in this run.
            progress: Is given the state so far after each memory.
        """
        if limit is not None:
            check_count(limit, "limit")
        with quiet():
            return (yield from audits.sweep(self._core, check_scope(scope), limit, progress))

    current, acurrent = blocking(_current), awaitable(_current)
    flagged, aflagged = blocking(_flagged), awaitable(_flagged)
    trust, atrust = blocking(_trust), awaitable(_trust)
    sweep, asweep = blocking(_sweep), awaitable(_sweep)
