"""Work that nobody waits for: that of a guard in shadow."""

import contextvars
import os
import threading
from collections import deque

from meclear_guard.errors import BudgetError
from meclear_guard.log import note_failure
from meclear_guard.steps import Steps, run
from meclear_guard.telemetry import uncounted
from meclear_guard.tracing import quiet

_MOST_WAITING = 256


class Aside:
    """Each scope's work is done in order, in a thread that lasts as long as there is any."""

    def __init__(self) -> None:
        self._lanes: dict[str, deque[tuple[contextvars.Context, Steps[object], bool]]] = {}
        self._changed = threading.Condition()
        self._process = os.getpid()

    def add(self, scope: str, steps: Steps[object], *, needed: bool = False) -> None:
        """What is `needed` enforces erasures, so it is never skipped or dropped."""
        with self._changed:
            if self._process != os.getpid():  # A fork has none of its parent's threads.
                self._process, self._lanes = os.getpid(), {}
            if not needed and sum(len(lane) + 1 for lane in self._lanes.values()) >= _MOST_WAITING:
                note_failure("work in shadow was skipped", BudgetError("Too much waits."))
                return
            if scope not in self._lanes:
                threading.Thread(target=self._work, args=(scope,), daemon=True).start()
            self._lanes.setdefault(scope, deque()).append(
                (contextvars.copy_context(), steps, needed)
            )

    def drop(self, scope: str) -> None:
        """For an erasure: what waits may hold its text."""
        with self._changed:
            if lane := self._lanes.get(scope):
                self._lanes[scope] = deque(job for job in lane if job[2])

    def wait(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._lanes or self._process != os.getpid(), seconds)

    def _work(self, scope: str) -> None:
        while True:
            with self._changed:
                if not self._lanes[scope]:
                    del self._lanes[scope]
                    return self._changed.notify_all()
                context, steps, _ = self._lanes[scope].popleft()
            context.run(_do, steps)


def _do(steps: Steps[object]) -> None:
    uncounted.set(True)
    try:
        with quiet():
            run(steps)
    except Exception as error:
        note_failure("work in shadow failed", error)
