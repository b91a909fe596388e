"""The guard around a LangGraph store, for an app or a tool that reads and writes it itself."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchOp

from meclear_guard.agent.options import find_scope
from meclear_guard.agent.turn import surviving
from meclear_guard.backends.store import StoreBackend, on_store
from meclear_guard.backends.values import read_anyway, rewritten
from meclear_guard.core import Core
from meclear_guard.erasure import eraser
from meclear_guard.errors import GuardWarning, ScopeError
from meclear_guard.memory import reads, writes
from meclear_guard.records import MemoryRecord, stored_of, utc_now
from meclear_guard.steps import Steps, arun, run
from meclear_guard.tracing import quiet


class GuardedStore(BaseStore):
    """Reads leave out what is held or withheld, and writes are noted. Other namespaces pass."""

    def __init__(
        self, store: BaseStore, core: Core, layout: StoreBackend, purpose: str | None
    ) -> None:
        self.__wrapped__ = store
        self.supports_ttl = store.supports_ttl
        self.ttl_config = store.ttl_config
        self._core = core
        self._layout = layout
        self._purpose = purpose
        self._has_warned = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return run(self._batch(list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await arun(self._batch(list(ops)))

    def _batch(self, ops: Sequence[Op]) -> Steps[list[Result]]:
        """A put that would bring back an erased fact is not made, and the old value stays."""
        refused: set[int] = set()
        with surviving("a write to the store was not checked against tombstones"):
            refused = yield from self._refused(ops)
        for index in refused:
            message = f"The memory {ops[index].key!r} repeats an erased one, and was not stored."  # type: ignore[union-attr]
            warnings.warn(message, GuardWarning, stacklevel=2)
        results = iter((yield from self._run([o for i, o in enumerate(ops) if i not in refused])))
        return [None if index in refused else next(results) for index in range(len(ops))]

    def _run(self, ops: Sequence[Op]) -> Steps[list[Result]]:
        deletes = [op for op in ops if isinstance(op, PutOp) and op.value is None]
        gets = [GetOp(op.namespace, op.key, False) for op in deletes if self._scope(op)]
        doomed = (yield from self._inner(gets)) if gets else []
        results = yield from self._inner([_widened(op) for op in ops])
        with quiet():
            for index, op in enumerate(ops):
                if isinstance(op, SearchOp):
                    results[index] = yield from self._search(op, results[index])
                elif isinstance(op, GetOp) and results[index]:
                    kept = yield from self._sieve(_under(op.namespace, [results[index]]), None)
                    self._warn_if_outside([results[index]])
                    self._announce(kept, None)
                    results[index] = kept[0][0] if kept else None
            with surviving("a write to the store was not noted"):
                yield from self._note(ops, [item for item in doomed if item])
        return results

    def _search(self, op: SearchOp, found: list[Item]) -> Steps[list[Item]]:
        wanted, limit = op.offset + op.limit, _widened(op).limit
        while True:
            kept = yield from self._sieve(_under(op.namespace_prefix, found), op.query)
            if len(kept) >= wanted or len(found) < limit:
                break
            limit *= 4
            (found,) = yield from self._inner([_widened(op)._replace(limit=limit)])
        page = kept[op.offset : wanted]
        if scope := self._layout.scope_of(op.namespace_prefix, _running_user()):
            # Even an empty result tells the model's wrapper whose turn it is.
            self._core.recent.note(scope, op.query, [], self._purpose)
        self._warn_if_outside(item for item, _ in page)
        self._announce(page, op.query)
        if page and op.refresh_ttl and self.supports_ttl:
            yield from self._inner([GetOp(item.namespace, item.key, True) for item, _ in page])
        return [item for item, _ in page]

    def _warn_if_outside(self, items: Iterable[Item]) -> None:
        outside = [namespace for namespace, scope in self._scopes(items).items() if not scope]
        if outside and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"A read of {outside[0]!r} is not guarded, since that namespace is not the "
                "guard's. If it holds memories, pass namespace= to MemoryGuard.",
                GuardWarning,
                stacklevel=2,
            )

    def _sieve(
        self, items: list[Item], query: str | None
    ) -> Steps[list[tuple[Item, MemoryRecord | None]]]:
        """The items that may be used, each with its memory if it is one."""
        scopes = self._scopes(items)
        by_scope = defaultdict(list)
        for item in items:
            by_scope[scopes[item.namespace]].append(item)
        allowed: dict[tuple[str, str], MemoryRecord] = {}
        for scope, own in by_scope.items():
            if scope is None:
                continue
            memories = [self._read(item, scope) for item in own]
            kept = yield from reads.sieve(self._core, memories, scope, query, purpose=self._purpose)
            allowed |= {(scope, memory.id): memory for memory in kept}
        pairs = (
            (item, allowed[scope, self._id(item, scope)] if scope else None)
            for item in items
            if not (scope := scopes[item.namespace]) or (scope, self._id(item, scope)) in allowed
        )
        return [(shown, memory) for item, memory in pairs if (shown := _as_shown(item, memory))]

    def _announce(self, page: list[tuple[Item, MemoryRecord | None]], query: str | None) -> None:
        scopes = self._scopes(item for item, _ in page)
        by_scope = defaultdict(list)
        for item, memory in page:
            if memory and (scope := scopes[item.namespace]):
                by_scope[scope].append(memory)
        for scope, memories in by_scope.items():
            self._core.recent.note(scope, query, memories, self._purpose)

    def _refused(self, ops: Sequence[Op]) -> Steps[set[int]]:
        refused = set()
        for index, op in enumerate(ops):
            if isinstance(op, PutOp) and op.value is not None and (scope := self._scope(op)):
                setting = writes.setting_of(self._core, scope)
                if (
                    yield from writes.consult(self._core, self._memory(op, scope), scope, setting)
                ).erased:
                    refused.add(index)
        return refused

    def _note(self, ops: Sequence[Op], deleted: list[Item]) -> Steps[None]:
        for item in deleted:
            if scope := self._scope(item):
                yield from writes.note_delete(self._core, [self._read(item, scope)], scope)
        for op in ops:
            if isinstance(op, PutOp) and op.value is not None and (scope := self._scope(op)):
                setting = writes.setting_of(self._core, scope)
                stopped = yield from writes.note_write(
                    self._core, [self._memory(op, scope)], scope, setting
                )
                yield from eraser.erase_returned(self._core, stopped, scope)

    def _memory(self, op: PutOp, scope: str) -> MemoryRecord:
        return read_anyway(self._id(op, scope), dict(op.value or {}), utc_now(), self._layout.text)

    def _read(self, item: Item, scope: str) -> MemoryRecord:
        return read_anyway(self._id(item, scope), item.value, item.updated_at, self._layout.text)

    def _id(self, thing: Item | PutOp, scope: str) -> str:
        return self._layout.id_of(thing.namespace, thing.key, scope)

    def _scope(self, thing: Item | PutOp) -> str | None:
        return self._layout.scope_of(thing.namespace, _running_user())

    def _scopes(self, items: Iterable[Item]) -> dict[tuple[str, ...], str | None]:
        one_of_each = {item.namespace: item for item in items}
        return {namespace: self._scope(item) for namespace, item in one_of_each.items()}

    def _inner(self, ops: Sequence[Op]) -> Steps[list[Any]]:
        return on_store(self.__wrapped__, "batch", ops)


def _as_shown(item: Item, memory: MemoryRecord | None) -> Item | None:
    """A copy with the cuts made, since a store may hand out its own value."""
    if memory is None or memory.text == (stored := stored_of(memory)).text:
        return item
    if (value := rewritten(item.value, stored.text, memory.text)) is None:
        return None
    shown = copy(item)
    shown.value = value
    if memory.created_at and memory.created_at != stored.created_at:
        shown.updated_at = memory.created_at
    return shown


def _under(prefix: tuple[str, ...], items: Iterable[Item]) -> list[Item]:
    """A store that matches with SQL's `LIKE` also returns the rows of users with a similar name."""
    return [item for item in items if tuple(item.namespace[: len(prefix)]) == tuple(prefix)]


def _running_user() -> str | None:
    with suppress(ScopeError):
        return find_scope(None, None, var_child_runnable_config.get() or {})
    return None


def _widened(op: Any) -> Any:
    """An offset counts what the app can see, so a search starts from the top and fetches more."""
    if isinstance(op, SearchOp):
        return op._replace(offset=0, limit=2 * (op.offset + op.limit), refresh_ttl=False)
    return op
