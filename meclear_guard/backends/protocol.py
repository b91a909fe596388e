"""What the guard needs from a memory system."""

import time
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Protocol, TypeVar, runtime_checkable

from meclear_guard.backends.store import StoreBackend
from meclear_guard.errors import BackendError, GuardError, InvalidInputError
from meclear_guard.records import MemoryRecord, as_names
from meclear_guard.steps import Steps, by, call

T = TypeVar("T")

# Seconds for a call after the deadline: it may be the model that has used up the time.
_LEAST_WAIT = 1.0
_OPTIONAL = ("scrub", "inspect", "files", "update", "namesakes")


@runtime_checkable
class Backend(Protocol):
    """An adapter for a memory system.

    No method may return or touch a memory of another scope. Each may have an async twin with the
    prefix `a`; without one, async callers run it in a thread.

    One that keeps copies of a text adds any of `scrub`, `inspect` and `files`, and names those in
    its `capabilities`. One that can change a text in place adds `update(id, text, *, scope)`.
    One in which two owners can have one name adds `namesakes(*, scope)`: the ids of the other's
    rows, which `erase_scope` leaves. One that can list its scopes adds `scan_all()`, which gives
    an audit the memories of each, by scope.
    """

    def search(self, query: str, *, scope: str, limit: int) -> Sequence[MemoryRecord]:
        """The nearest memories, best first. Fewer than `limit` means that there are no more."""
        ...

    def get(self, id: str, *, scope: str) -> MemoryRecord | None: ...

    def add(self, memory: MemoryRecord, *, scope: str) -> MemoryRecord:
        """Store the text unchanged. Return the record, with another id if the system sets ids."""
        ...

    def delete(self, id: str, *, scope: str) -> None:
        """Remove the memory. An unknown id is no error."""
        ...

    def scan(self, *, scope: str) -> Iterable[MemoryRecord]:
        """Every memory of the scope, in any order."""
        ...


class Storage:
    """A backend's methods as steps, whose failures are `BackendError`s.

    Attributes:
        capabilities: The optional methods that may be used.
        text: The app's way to read a store's values.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.capabilities = _capabilities(backend)
        self.can_update = "update" in self.capabilities or isinstance(backend, StoreBackend)
        self.text = backend.text if isinstance(backend, StoreBackend) else None
        self._deadline: float | None = None
        self._unused = 0.0

    def within(self, seconds: float, *, own: bool = False) -> "Storage":
        """A view whose calls fail if they are still under way so long from now.

        With `own` they must also have taken so long themselves, which a slow model does not affect.
        """
        hurried = copy(self)
        hurried._deadline = time.monotonic() + seconds
        hurried._unused = seconds if own else 0.0
        return hurried

    def search(self, query: str, scope: str, limit: int) -> Steps[list[MemoryRecord]]:
        return list((yield from self.use("search", query, scope=scope, limit=limit)))

    def search_everywhere(self, query: str, scope: str, limit: int) -> Steps[list[MemoryRecord]]:
        """`search`, also where only the app reads: in a store's child namespaces."""
        if not isinstance(self.backend, StoreBackend):
            return self.search(query, scope, limit)
        return self._named(
            "search", self.backend.nearest(query, scope=scope, limit=limit, below=True)
        )

    def beside(self, memories: Iterable[MemoryRecord], scope: str) -> Steps[list[MemoryRecord]]:
        """The fields that a store's values have beside these memories' texts."""
        if not isinstance(self.backend, StoreBackend):
            return []
        ids = dict.fromkeys(memory.id for memory in memories)
        return (yield from self._named("get", self.backend.beside(ids, scope)))

    def edit(self, like: MemoryRecord, change: Callable[[str], str], scope: str) -> Steps[None]:
        """Pass the present text of `like` through `change`, and store what comes out."""
        if isinstance(self.backend, StoreBackend):
            yield from self._named("update", self.backend.edit(like, change, scope))
        elif (now := (yield from self.get(like.id, scope))) and (
            text := change(now.text)
        ) != now.text:
            yield from (
                self.use("update", now.id, text, scope=scope)
                if text
                else self.delete(now.id, scope)
            )

    def renew(self, ids: Iterable[str], scope: str) -> Steps[None]:
        """Keep memories that are put to use from expiring, as the app's own read would."""
        if isinstance(self.backend, StoreBackend):
            yield from self._named("get", self.backend.renew(ids, scope))

    def get(self, id: str, scope: str) -> Steps[MemoryRecord | None]:
        return self.use("get", id, scope=scope)

    def add(self, memory: MemoryRecord, scope: str) -> Steps[MemoryRecord]:
        return self.use("add", memory, scope=scope)

    def delete(self, id: str, scope: str) -> Steps[None]:
        return self.use("delete", id, scope=scope)

    def scan(self, scope: str) -> Steps[list[MemoryRecord]]:
        return self.use("scan", scope=scope)

    def everything(self) -> Steps[dict[str, list[MemoryRecord]]]:
        if not hasattr(self.backend, "scan_all"):
            raise InvalidInputError("This backend cannot list its scopes. Name them in scopes=.")
        return self.use("scan_all")

    def use(self, name: str, *args: Any, **kwargs: Any) -> Steps[Any]:
        twin = getattr(self.backend, "a" + name, None)

        def run() -> Any:
            result = getattr(self.backend, name)(*args, **kwargs)
            # A lazy scan must do its I/O here, not on the caller's event loop.
            return list(result) if name == "scan" else result

        return self._named(name, call(run, twin and (lambda: twin(*args, **kwargs))))

    def _named(self, name: str, steps: Steps[T]) -> Steps[T]:
        start = time.monotonic()
        if self._deadline is not None:
            steps = by(max(self._deadline, start + max(self._unused, _LEAST_WAIT)), steps)
        try:
            return (yield from steps)
        except GuardError:
            raise
        except Exception as error:
            # The backend's own message may quote a memory, so it stays in the cause.
            raise BackendError(
                f"The memory backend's {name} raised {type(error).__name__}."
            ) from error
        finally:
            self._unused -= time.monotonic() - start


def _capabilities(backend: Backend) -> frozenset[str]:
    """With no declaration, each that it defines: a `scrub` passed over would leave erased text.

    But `update` is too common a name to be called unless it is declared.
    """
    defined = {name for name in _OPTIONAL if callable(getattr(backend, name, None))}
    declared = frozenset(as_names(getattr(backend, "capabilities", defined - {"update"})))
    if missing := declared - defined:
        raise InvalidInputError(
            f"{type(backend).__name__}.capabilities names {min(missing)!r}. It may name only "
            f"those of {', '.join(_OPTIONAL)} that the backend defines."
        )
    return declared
