"""Keeps a run and an erasure of the same thread from undoing each other's work."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from meclear_guard.backends.registry import Saver
from meclear_guard.core import Core
from meclear_guard.erasure import checkpoints, eraser, journal, tasks
from meclear_guard.errors import ConflictError, LedgerError
from meclear_guard.ledger import Transaction, locks, threads
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.ledger.threads import ThreadMark
from meclear_guard.log import carry_on
from meclear_guard.records import utc_now
from meclear_guard.steps import Steps, call, pause

T = TypeVar("T")

_THREADS = 10_000
_RECENT_ERASURES = 20
_PATIENCE = 120.0


class Watch:
    """After each call of a checkpointer, one look at the ledger tells whether an erasure came by.

    A call that overlapped a rewrite is made again. A run that saves text which was erased while it
    ran reopens that erasure, which goes on when the run ends.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        self._loaded: OrderedDict[str, tuple[int, datetime]] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, thread: str, steps: Callable[[], Steps[T]], *, starts_run: bool) -> Steps[T]:
        started = utc_now()
        result, standing = yield from self._undisturbed(thread, steps)
        if not starts_run:
            return result
        with self._lock:
            self._loaded[thread] = (standing.turn, started)
            self._loaded.move_to_end(thread)
            if len(self._loaded) > _THREADS:
                self._loaded.popitem(last=False)
        return result

    def write(
        self, saver: Saver, thread: str, value: Any, steps: Callable[[], Steps[T]]
    ) -> Steps[T]:
        result, standing = yield from self._undisturbed(thread, steps)
        turn, since = self._loaded.get(thread, (standing.turn, utc_now()))
        try:
            ledger, waiting = self._core.ledger, standing.state == "waiting"
            if standing.scope and standing.turn != turn:
                ids = yield from ledger.read(standing.scope, _undone_by, value, since)
                waiting |= yield from ledger.write(standing.scope, _reopen, thread, ids)
            if waiting and not (yield from checkpoints.is_live(saver, thread)):
                yield from eraser.resume(self._core, None)
        except Exception as error:
            carry_on("an erasure could not go on after the run", error)
        return result

    def note_deleted(self, thread: str) -> Steps[None]:
        return self._core.ledger.write(EVERYONE, threads.mark, [thread], "deleted", journal=None)

    def _undisturbed(
        self, thread: str, steps: Callable[[], Steps[T]]
    ) -> Steps[tuple[T, ThreadMark]]:
        turn = self._loaded.get(thread, (0,))[0]
        while True:
            result = yield from steps()
            standing = yield from self._standing(thread)
            if standing.turn == turn and standing.state != "rewriting":
                return result, standing
            turn = (yield from self._settled(thread, standing)).turn

    def _settled(self, thread: str, standing: ThreadMark) -> Steps[ThreadMark]:
        """Wait for a rewrite. If its lock is free, its process has died: finish it here."""
        deadline = time.monotonic() + _PATIENCE
        while standing.state == "rewriting":
            if release := (yield from call(lambda: locks.try_lock(self._core.ledger))):
                try:
                    yield from journal.finish(self._core, thread)
                finally:
                    release()
            elif time.monotonic() > deadline:
                raise ConflictError(f"An erasure is still rewriting the thread {thread!r}.")
            else:
                yield from pause(0.02)
            standing = yield from self._standing(thread)
        return standing

    def _standing(self, thread: str) -> Steps[ThreadMark]:
        try:
            return (yield from self._core.ledger.glance(EVERYONE, threads.standing, thread))
        except LedgerError as error:
            self._core.degrade("using the checkpointer unwatched", error)
            return ThreadMark(self._loaded.get(thread, (0,))[0])


def _undone_by(tx: Transaction, value: Any, since: datetime) -> list[str]:
    """The erasures since the run began whose text it is saving."""
    recent = (one for one in tasks.receipts(tx, _RECENT_ERASURES) if one.checked_at >= since)
    return [
        receipt.id
        for receipt in recent
        if receipt.whole_scope or tasks.load(tx, receipt.id).traces(tx).found_in(value)
    ]


def _reopen(tx: Transaction, thread: str, ids: list[str]) -> bool:
    for task in (tasks.load(tx, id) for id in ids):
        task.work.retry = True
        task.work.missing = sorted({*task.work.missing, thread})
        tasks.save(tx, task)
    if ids:
        threads.switch(tx, thread, "settled", "waiting")
    return bool(ids)
