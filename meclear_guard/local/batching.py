"""Gathers concurrent requests into batches, which a model serves faster than one by one."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

BATCH_SIZE = 16
_GATHER_SECONDS = 0.004


class Batcher(Generic[T, R]):
    """Runs `serve` on one thread, which lives only while there is work."""

    def __init__(self, serve: Callable[[Sequence[T]], Sequence[R]]) -> None:
        self._serve = serve
        self._waiting: list[tuple[T, Future[R]]] = []
        self._lock = threading.Lock()
        self._working = False

    def submit(self, request: T) -> Future[R]:
        future: Future[R] = Future()
        with self._lock:
            if not self._working:
                threading.Thread(target=self._work, name="meclear-model", daemon=False).start()
                self._working = True
            self._waiting.append((request, future))
        return future

    def _work(self) -> None:
        while taken := self._take():
            batch = [pair for pair in taken if pair[1].set_running_or_notify_cancel()]
            try:
                results = self._serve([request for request, _ in batch]) if batch else []
                outcomes = list(zip(batch, results, strict=True))
            except Exception as error:
                for _, future in batch:
                    future.set_exception(error)
            else:
                for (_, future), result in outcomes:
                    future.set_result(result)

    def _take(self) -> list[tuple[T, Future[R]]]:
        seen = -1
        while seen < len(self._waiting) < BATCH_SIZE:  # Wait while requests keep arriving.
            seen = len(self._waiting)
            time.sleep(_GATHER_SECONDS)
        with self._lock:
            taken, self._waiting = self._waiting[:BATCH_SIZE], self._waiting[BATCH_SIZE:]
            self._working = bool(taken)
        return taken
