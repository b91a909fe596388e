"""How the wrapper speaks to its guard."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from meclear_guard import MemoryGuard, MemoryRecord, Source, UnknownIdError
from meclear_guard.integration import Steps, WritePolicy, call, in_shadow, note_failure, surviving
from meclear_mem0 import rows
from meclear_mem0.rows import Row
from meclear_mem0.scopes import Ids, belongs, scope_of


class GuardLink:
    def __init__(
        self, guard: Callable[[], MemoryGuard], purpose: str | None, policy: WritePolicy
    ) -> None:
        self._guard = guard
        self._purpose = purpose
        self._policy = policy

    def usable(
        self, found: list[Row], asked: list[Ids], question: str | None = None, k: int | None = None
    ) -> Steps[list[Row]]:
        """The first `k` rows that are of an owner in `asked`, as the guard lets them be shown."""
        scope = next(iter(asked[0].values()))
        own = {str(row.get("id")): row for row in found if any(belongs(row, i) for i in asked)}
        try:
            return (yield from self._filtered(own, scope, question, k))
        except Exception as error:
            if self._policy != "shadow":
                raise
            note_failure("going on unguarded", error)
            return list(own.values())[:k]

    def _filtered(
        self, own: dict[str, Row], scope: str, question: str | None, k: int | None
    ) -> Steps[list[Row]]:
        groups = _by_scope(list(own.values()), scope)
        options = {"question": question, "purpose": self._purpose}
        # A search by agent finds the rows of its users, whose holds are in their own scopes.
        free = {memory.id: memory for memory in groups.pop(scope, ())}
        for other, theirs in groups.items():
            kept = yield from self._tell("filter", theirs, scope=other, **options)
            # A copy forgets the stored text, which the next filter would go back to.
            free |= {memory.id: replace(memory) for memory in kept}
        ranked = [free[id] for id in own if id in free]
        kept = yield from self._tell("filter", ranked, scope=scope, k=k, **options)
        return [rows.shown(own[memory.id], memory) for memory in kept]

    def hear(self, messages: Any, sources: Sequence[Source], scope: str) -> Steps[None]:
        """Act on a correction in the user's last message, before Mem0 extracts from it."""
        options = {"author": rows.speaker(messages), "purpose": self._purpose}
        with self._surviving("a message was not read for corrections"):
            yield from self._tell(
                "note_messages", sources, scope=scope, policy=self._policy, **options
            )

    def wrote(
        self,
        written: list[Row],
        scope: str,
        sources: Sequence[Source] = (),
        seen: Sequence[Row] = (),
    ) -> Steps[set[str]]:
        """Returns the ids that a tombstone stopped. Mem0 has them already, so this never fails."""
        stopped: set[str] = set()
        with self._surviving("a write to Mem0 was not noted"):
            shown = _by_scope(seen, scope)
            for owner, memories in _by_scope(written, scope, just_written=True).items():
                stopped |= yield from self._tell(
                    "note_write", memories, scope=owner, sources=sources, seen=shown[owner]
                )
        return stopped

    def derived(self, row: Row, parents: list[str]) -> Steps[None]:
        """Note what Mem0 made the row from, less any source that the guard can no longer find."""
        while parents and (scope := scope_of(row)):
            memory = replace(rows.read(row), derived_from=tuple(parents))
            try:
                yield from self._tell("note_write", [memory], scope=scope)
                return
            except UnknownIdError as error:
                parents.remove(error.id)

    def deleted(self, gone: list[Row]) -> Steps[None]:
        with self._surviving("a delete in Mem0 was not noted"):
            for scope, memories in _by_scope(gone, "").items():
                if scope:
                    yield from self._tell("note_delete", memories, scope=scope)

    def _tell(self, method: str, /, *args: Any, **kwargs: Any) -> Steps[Any]:
        guard = in_shadow(self._guard()) if self._policy == "shadow" else self._guard()
        return call(
            lambda: getattr(guard, method)(*args, **kwargs),
            lambda: getattr(guard, "a" + method)(*args, **kwargs),
        )

    @contextmanager
    def _surviving(self, what: str) -> Iterator[None]:
        if self._policy != "shadow":
            with surviving(what):
                yield
            return
        try:
            yield
        except Exception as error:
            note_failure(what, error)


def _by_scope(
    found: Sequence[Row], default: str, *, just_written: bool = False
) -> dict[str, list[MemoryRecord]]:
    groups = defaultdict(list)
    for row in found:
        groups[scope_of(row) or default].append(rows.read(row, just_written=just_written))
    return groups
