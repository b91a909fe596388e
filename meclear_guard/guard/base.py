"""Builds a guard's parts from its arguments."""

from datetime import timedelta
from typing import Any, Literal, Protocol, Self, runtime_checkable

from langgraph.store.base import BaseStore

from meclear_guard.answers.replaying import ModelChoice, Models
from meclear_guard.backends.implicit_stores import DefaultStoreBackend, GraphStoreBackend, unguarded
from meclear_guard.backends.protocol import Backend, Storage
from meclear_guard.backends.store import Namespace, StoreBackend
from meclear_guard.backends.values import TextReader
from meclear_guard.core import Core, OnError
from meclear_guard.erasure.resuming import Resumer
from meclear_guard.errors import InvalidInputError
from meclear_guard.judges import JudgeChoice, resolve_judge
from meclear_guard.ledger import Ledger
from meclear_guard.records import check_choice
from meclear_guard.repair.repairer import Repairer

_CENTURY = timedelta(days=36525)


@runtime_checkable
class Wrapper(Protocol):
    """A client's wrapper, such as `GuardedMemory`, that has a guard of its own until given one."""

    def _guard_arguments(self) -> dict[str, Any]:
        """Its backend as `memory`, and the `ledger`, `model` and `judge` that it was given."""
        ...

    def _use_guard(self, guard: Any) -> None: ...


class GuardBase:
    def __init__(
        self,
        memory: BaseStore | Backend | Wrapper | Literal["graph"] | None = None,
        *,
        ledger: str | None = None,
        model: ModelChoice = None,
        judge: JudgeChoice = None,
        namespace: Namespace | None = None,
        text: TextReader | None = None,
        screening: bool = True,
        suppress_for: timedelta = timedelta(days=7),
        keep_answers: timedelta | None = timedelta(days=30),
        on_error: OnError = "continue",
    ) -> None:
        check_choice(on_error, "on_error", OnError)
        if not isinstance(suppress_for, timedelta) or suppress_for <= timedelta():
            raise InvalidInputError("suppress_for must be a positive timedelta.")
        if keep_answers is not None and not (
            isinstance(keep_answers, timedelta) and timedelta() < keep_answers <= _CENTURY
        ):
            raise InvalidInputError("keep_answers must be a positive timedelta, or None for ever.")
        inherited = memory._guard_arguments() if isinstance(memory, Wrapper) else {}
        backend = _backend(inherited.get("memory", memory), namespace, text)
        models = Models(inherited.get("model") if model is None else model)
        choice = inherited.get("judge") if judge is None else judge
        chosen = resolve_judge(models.given if choice is None else choice)
        opened = Ledger(inherited.get("ledger") if ledger is None else ledger, keep_answers)
        self._core = Core(opened, Storage(backend), chosen, screening, on_error)
        self._repairer = Repairer(self._core, models, suppress_for)
        if isinstance(memory, Wrapper):
            memory._use_guard(self)
        self._resumer = Resumer(self._core, models.given)
        self._resumer.start()

    def close(self) -> None:
        """Close what the guard opened. A store or a client that it was given stays open."""
        self._core.ledger.close()
        if isinstance(backend := self._core.storage.backend, DefaultStoreBackend):
            backend.close()

    def __repr__(self) -> str:
        ledger = self._core.ledger.url.set(query={}).render_as_string()  # without its password
        return f"MemoryGuard({type(self._core.storage.backend).__name__}, ledger={ledger!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _backend(memory: object, namespace: Namespace | None, text: TextReader | None) -> Backend:
    if isinstance(memory, BaseStore):
        return StoreBackend(unguarded(memory), namespace, text)
    if memory is None:
        return DefaultStoreBackend(namespace, text)
    if memory == "graph":
        return GraphStoreBackend(None, namespace, text)
    if not isinstance(memory, Backend):
        is_mem0 = type(memory).__module__.startswith("mem0.")
        raise InvalidInputError(
            "Wrap the Mem0 client first: MemoryGuard(meclear_mem0.GuardedMemory(client))."
            if is_mem0
            else "memory must be a LangGraph store, 'graph', a GuardedMemory or a Backend, "
            f"not {type(memory).__name__}."
        )
    if namespace or text:
        raise InvalidInputError("namespace and text apply only to a LangGraph store.")
    return memory
