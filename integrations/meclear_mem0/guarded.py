"""`GuardedMemory`: a Mem0 client with the guard around it."""

import functools
import threading
from collections.abc import Callable
from typing import Any, Self, get_args

from meclear_guard import InvalidInputError, MemoryGuard, ScopeError
from meclear_guard.integration import (
    JudgeChoice,
    ModelChoice,
    Steps,
    WritePolicy,
    app_file,
    awaitable,
    blocking,
)
from meclear_mem0.calls.common import Calls
from meclear_mem0.calls.hosted import HostedCalls
from meclear_mem0.calls.oss import OssCalls
from meclear_mem0.hosted import HostedBackend
from meclear_mem0.link import GuardLink
from meclear_mem0.oss import OssBackend
from meclear_mem0.versions import version


class GuardedMemory:
    """A Mem0 client whose reads leave out what is held, and whose `add` hears corrections.

    It has the client's own methods, arguments and return shapes, and is async if the client is.
    The scope of a call is its `user_id`, else its `agent_id`, else its `run_id`. The client itself
    is `__wrapped__`.

    Args:
        client: A `Memory`, `AsyncMemory`, `MemoryClient` or `AsyncMemoryClient`.
        ledger: See `MemoryGuard`, as for `model` and `judge`. For its other arguments, call
            `MemoryGuard(guarded_memory, ...)`: that guard then becomes `guard`.
        purpose: What this client reads for. A memory limited to other purposes is left out.
        policy: What `add` does when the user's last message corrects something: `"repair"` at
            once, only `"propose"`, or `"off"`. In `"shadow"` the guard only notes what it would do,
            screening included, and nobody waits for that.

    Raises:
        InvalidInputError: `client` is none of these, or is of a Mem0 before 1.0.11, or from
            2.0 to 2.2.0.
    """

    def __init__(
        self,
        client: Any,
        *,
        ledger: str | None = None,
        model: ModelChoice = None,
        judge: JudgeChoice = None,
        purpose: str | None = None,
        policy: WritePolicy = "repair",
    ) -> None:
        if policy not in (policies := get_args(WritePolicy)):
            raise InvalidInputError(f"policy must be one of {policies}, not {policy!r}.")
        calls = _calls(client, GuardLink(lambda: self.guard, purpose, policy))
        backend = calls._backend
        vars(self)["__wrapped__"] = client
        self._arguments = {"memory": backend, "ledger": ledger, "model": model, "judge": judge}
        self._arguments["app"] = app_file()  # Now: any thread may be the first to use it.
        self._guard: MemoryGuard | None = None
        self._own_guard: MemoryGuard | None = None
        self._opening = threading.RLock()
        face = awaitable if backend.is_async else blocking
        for name in dir(calls):
            if not name.startswith("_"):
                step = getattr(calls, name)
                method = face(_or_plain(step, backend, name) if policy == "shadow" else step)
                del vars(method)["__signature__"]
                vars(self)[name] = functools.wraps(getattr(client, name))(method)

    @property
    def guard(self) -> MemoryGuard:
        """The guard of these memories. Its ledger is opened on first use."""
        with self._opening:
            if self._guard is None:
                self._guard = self._own_guard = MemoryGuard(self)
            return self._guard

    def close(self) -> None:
        """Close the client, if it can be closed, and the guard, unless the caller made it."""
        if self._own_guard:
            self._own_guard.close()
        if close := getattr(self.__wrapped__, "close", None):
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        if leave := getattr(self.__wrapped__, "__aexit__", None):
            await leave(*failure)
        self.close()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        """A setting such as `custom_instructions` must reach the client."""
        if name.startswith("_") or name in vars(self) or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            setattr(self.__wrapped__, name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *dir(self.__wrapped__)})

    def _guard_arguments(self) -> dict[str, Any]:
        return self._arguments

    def _use_guard(self, guard: Any) -> None:
        self._guard = guard


def _or_plain(step: Callable[..., Steps[Any]], backend: Any, name: str) -> Callable[..., Any]:
    """In shadow, a call that names no owner is Mem0's alone to answer or refuse."""

    def either(*args: Any, **kwargs: Any) -> Steps[Any]:
        try:
            return (yield from step(*args, **kwargs))
        except ScopeError:
            return (yield from backend.send(name, *args, **kwargs))

    return either


def _calls(client: Any, link: GuardLink) -> Calls[Any]:
    # By name, since importing Mem0 takes seconds and has side effects.
    kinds = {k.__name__ for k in type(client).__mro__ if k.__module__.startswith("mem0.")}
    if kinds and not ((1, 0, 11) <= version() < (2,) or version() >= (2, 2, 1)):
        raise InvalidInputError(
            "GuardedMemory needs mem0ai 1.0.11, or 2.2.1 or later, "
            f"not {'.'.join(map(str, version()))}."
        )
    if kinds & {"Memory", "AsyncMemory"}:
        return OssCalls(OssBackend(client, link))
    if kinds & {"MemoryClient", "AsyncMemoryClient"}:
        return HostedCalls(HostedBackend(client, link))
    raise InvalidInputError(
        "Expected Mem0's Memory, AsyncMemory, MemoryClient or AsyncMemoryClient, "
        f"not {type(client).__name__}."
    )
