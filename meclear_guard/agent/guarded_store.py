"""The guard around a LangGraph store, for an app or a tool that reads and writes it itself."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchOp

from meclear_guard.agent.options import find_scope
from meclear_guard.agent.turn import surviving
from meclear_guard.backends import values
from meclear_guard.backends.partial import PartialReads, Place, place
from meclear_guard.backends.shapes import fitted
from meclear_guard.backends.store import StoreBackend, on_store
from meclear_guard.backends.values import read_anyway
from meclear_guard.core import Core
from meclear_guard.erasure import parting
from meclear_guard.erasure.calls import note_write
from meclear_guard.errors import GuardWarning, ScopeError
from meclear_guard.lineage import speakers
from meclear_guard.lineage.setting import observe
from meclear_guard.memory import reads, writes
from meclear_guard.records import MemoryRecord, stored_of, utc_now
from meclear_guard.steps import Steps, arun, run
from meclear_guard.text.cuts import parts
from meclear_guard.text.merging import merged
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
        self._partial = PartialReads()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return run(self._batch(list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await arun(self._batch(list(ops)))

    def _batch(self, ops: Sequence[Op]) -> Steps[list[Result]]:
        """A put that would bring back an erased fact is made without it, if anything is left."""
        ops = [*ops]
        for index, op in enumerate(ops):
            if isinstance(op, PutOp):
                with self._core.shielding():
                    ops[index] = yield from self._completed(op)
        refused: set[int] = set()
        with (
            self._core.shielding(),
            surviving("a write to the store was not checked against tombstones"),
        ):
            refused = yield from self._refused(ops)
        for index in refused:
            message = f"The memory {ops[index].key!r} repeats an erased one, and was not stored."  # type: ignore[union-attr]
            with self._core.shielding():
                warnings.warn(message, GuardWarning, stacklevel=2)
        results = iter((yield from self._run([o for i, o in enumerate(ops) if i not in refused])))
        return [None if index in refused else next(results) for index in range(len(ops))]

    def _completed(self, op: PutOp) -> Steps[PutOp]:
        """Keep what the app was not shown, and so cannot have meant to drop.

        That is what screening withheld from its search, and what an undo has freed since it read.
        What is held stays in the ledger, and is put back when its hold is lifted.
        """
        read = self._partial.take(op.namespace, op.key)
        if not read or op.value is None or not (scope := self._scope(op)):
            return op
        with quiet():
            shown = yield from self._shown([read.stored], scope, None, by_id=True)
        for item, memory in shown.values():
            # One withheld fact is simply replaced.
            if read.served is not None or len(parts(memory.text)) != 1:
                value = merged(read.served or {}, item.value, op.value)
                # A planted order must not come to count as the app's own words.
                kept = values.about(item.value) if value != op.value else {}
                if value != op.value:
                    # The app may put its own value again, with no read between.
                    self._partial.note(_with(item, value | kept), _with(item, {**op.value}))
                return op._replace(value=value | kept)
        return op

    def _run(self, ops: Sequence[Op]) -> Steps[list[Result]]:
        deletes = [op for op in ops if isinstance(op, PutOp) and op.value is None]
        deletes = [] if self._core.live else deletes
        gets = [GetOp(op.namespace, op.key, False) for op in deletes if self._scope(op)]
        doomed = (yield from self._inner(gets)) if gets else []
        results = yield from self._inner([_widened(op) for op in ops])
        with quiet():
            for index, op in enumerate(ops):
                found = results[index]
                with self._core.shielding():
                    if isinstance(op, SearchOp):
                        page = _under(op.namespace_prefix, found)[op.offset : op.offset + op.limit]
                        results[index] = page  # It stands if the guard fails in shadow.
                        results[index] = yield from self._search(op, found)
                    elif isinstance(op, GetOp) and found:
                        kept = yield from self._sieve(
                            _under(op.namespace, [found]), None, by_id=True
                        )
                        self._warn_if_outside([found])
                        self._announce(kept, None)
                        results[index] = kept[0][0] if kept else None
            with self._core.shielding(), surviving("a write to the store was not noted"):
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
        self, items: list[Item], query: str | None, *, by_id: bool = False
    ) -> Steps[list[tuple[Item, MemoryRecord | None]]]:
        """The items that may be used, each with its memory if it is one."""
        scopes = self._scopes(items)
        shown: dict[Place, tuple[Item, MemoryRecord | None]] = {}
        for scope in dict.fromkeys(scopes.values()):
            own = [item for item in items if scopes[item.namespace] == scope]
            if scope is None:
                shown |= {place(item): (item, None) for item in own}
                continue
            found = yield from self._shown(own, scope, query, by_id=by_id)
            shown.update(found)
            for item in own:
                self._partial.note(item, found[place(item)][0] if place(item) in found else None)
        return [shown[place(item)] for item in items if place(item) in shown]

    def _shown(
        self, items: list[Item], scope: str, query: str | None, *, by_id: bool
    ) -> Steps[dict[Place, tuple[Item, MemoryRecord]]]:
        core, purpose = self._core, self._purpose
        memories = [self._read(item, scope) for item in items]
        if by_id:
            kept = yield from reads.as_got(core, memories, scope, purpose)
        else:
            kept = yield from reads.sieve(core, memories, scope, query, purpose=purpose)
        by_name = {memory.id: memory for memory in kept}
        rows = [(i, by_name[m.id]) for i, m in zip(items, memories, strict=True) if m.id in by_name]
        others = {m.id: rest for i, m in rows if (rest := values.beside(i.value, stored_of(m)))}
        left = (yield from reads.as_got(core, [*others.values()], scope, purpose)) if others else []
        rest_of = {one.id: one for one in left}
        return {
            place(item): (self._as_shown(item, memory, rest_of.get(memory.id)), memory)
            for item, memory in rows
            if (
                memory.id in rest_of
                if memory.id in others
                else memory.text or memory is stored_of(memory)
            )
        }

    def _as_shown(self, item: Item, memory: MemoryRecord, rest: MemoryRecord | None) -> Item:
        """A copy with the cuts made, since a store may hand out its own value."""
        stored, wanted = stored_of(memory), item.value
        if rest and rest.text != stored_of(rest).text:
            wanted = values.with_beside(wanted, stored.text, rest.text)
        if memory.text != stored.text:
            is_done = wanted is not item.value and values.path_to(stored.text, item.value) is None
            wanted = wanted if is_done else values.with_text(wanted, stored.text, memory.text)
        if wanted is item.value:
            return item
        shown = _with(item, fitted(item.value, wanted, self._layout.schemas))
        if memory.created_at and memory.created_at != stored.created_at:
            shown.updated_at = memory.created_at
        return shown

    def _announce(self, page: list[tuple[Item, MemoryRecord | None]], query: str | None) -> None:
        scopes = self._scopes(item for item, _ in page)
        by_scope = defaultdict(list)
        for item, memory in page:
            if memory and (scope := scopes[item.namespace]):
                by_scope[scope].append(memory)
        for scope, memories in by_scope.items():
            self._core.recent.note(scope, query, memories, self._purpose)

    def _refused(self, ops: list[Op]) -> Steps[set[int]]:
        refused = set()
        for index, op in enumerate(ops):
            if isinstance(op, PutOp) and op.value is not None and (scope := self._scope(op)):
                if left := (yield from self._without_erased(op, scope)):
                    ops[index] = left
                else:
                    refused.add(index)
        return refused

    def _without_erased(self, op: PutOp, scope: str) -> Steps[PutOp | None]:
        core, setting = self._core, writes.setting_of(self._core, scope)
        memory = self._memory(op, scope)
        if not (yield from writes.consult(core, memory, scope, setting)).erased:
            return op
        _, left = yield from core.ledger.read(scope, parting.returned, memory)
        if not left:
            return None
        old = dict(op.value or {})
        new = values.with_text(old, memory.text, left)
        op = op._replace(value=fitted(old, new, self._layout.schemas))
        verdict = yield from writes.consult(core, self._memory(op, scope), scope, setting)
        return None if verdict.erased else op

    def _note(self, ops: Sequence[Op], deleted: list[Item]) -> Steps[None]:
        for item in deleted:
            if scope := self._scope(item):
                yield from writes.note_delete(self._core, [self._read(item, scope)], scope)
        for op in ops:
            if isinstance(op, PutOp) and op.value is not None and (scope := self._scope(op)):
                memory, user = self._memory(op, scope), _running_user()
                # In a shared scope, an "I" with no author would be everybody's to correct.
                if user not in (None, scope) and speakers.is_of_the_speaker(memory, observe()):
                    memory = replace(memory, author=memory.author or user)
                yield from note_write(self._core, [memory], scope, (), ())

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


def _with(item: Item, value: dict[str, Any]) -> Item:
    changed = copy(item)
    changed.value = value
    return changed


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
