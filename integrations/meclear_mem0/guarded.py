"""`GuardedMemory`: a Mem0 client with the guard around it."""

import functools
import threading
from typing import Any

from meclear_guard import MemoryGuard
from meclear_guard.errors import InvalidInputError
from meclear_guard.judges import JudgeChoice
from meclear_guard.repair.models import ModelChoice
from meclear_guard.steps import awaitable, blocking
from meclear_mem0.calls import Calls
from meclear_mem0.oss import OssBackend


class GuardedMemory:
    """A Mem0 client whose reads leave out held memories, and whose writes the guard follows.

    It has the client's own methods, arguments and return shapes, and is async if the client is.
    The scope of a call is its `user_id`, else its `agent_id`, else its `run_id`.

    Args:
        client: A `Memory`, `AsyncMemory`, `MemoryClient` or `AsyncMemoryClient`.
        ledger: See `MemoryGuard`, as for `model` and `judge`. For its other arguments, call
            `MemoryGuard(guarded_memory, ...)`: that guard then becomes `guard`.
    """

    def __init__(
        self,
        client: Any,
        *,
        ledger: str | None = None,
        model: ModelChoice = None,
        judge: JudgeChoice = None,
    ) -> None:
        kinds = {kind.__name__ for kind in type(client).__mro__}
        if not kinds & {"Memory", "AsyncMemory"}:
            raise InvalidInputError(f"Expected a Mem0 client, not {type(client).__name__}.")
        self.__wrapped__ = client
        backend = OssBackend(client)
        self._arguments = {"memory": backend, "ledger": ledger, "model": model, "judge": judge}
        self._guard: MemoryGuard | None = None
        self._opening = threading.Lock()
        calls = Calls(backend, lambda: self.guard)
        face = awaitable if backend.is_async else blocking
        for name in dir(calls):
            if not name.startswith("_"):
                method = face(getattr(calls, name))
                del vars(method)["__signature__"]
                setattr(self, name, functools.wraps(getattr(client, name))(method))

    @property
    def guard(self) -> MemoryGuard:
        """The guard of these memories. Its ledger is opened on first use."""
        with self._opening:
            return self._guard or MemoryGuard(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def _guard_arguments(self) -> dict[str, Any]:
        return self._arguments

    def _use_guard(self, guard: Any) -> None:
        self._guard = guard
