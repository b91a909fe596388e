"""What the guard adds to each of the client's methods."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from meclear_guard import MemoryGuard
from meclear_guard.agent.turn import surviving
from meclear_guard.steps import Steps, call
from meclear_mem0 import rows
from meclear_mem0.backend import Mem0Backend
from meclear_mem0.rows import Row
from meclear_mem0.scopes import Ids, belongs, ids_in, owners, scope_of

_SPARE = 10


class Calls:
    """Each public method stands in for the client's method of that name."""

    def __init__(self, backend: Mem0Backend, guard: Callable[[], MemoryGuard]) -> None:
        self._backend = backend
        self._guard = guard

    def search(self, query: str, **options: Any) -> Steps[Any]:
        asked = owners(options.get("filters"))
        self._backend.note_use(asked[0])
        return (yield from self._fill("search", [query], options, asked, query))

    def get_all(self, **options: Any) -> Steps[Any]:
        return (yield from self._fill("get_all", [], options, owners(options.get("filters")), None))

    def get(self, memory_id: str) -> Steps[Row | None]:
        row = yield from self._backend.send("get", memory_id)
        if row and ids_in(row) and not (yield from self._usable([row], [ids_in(row)])):
            return None
        return row  # type: ignore[no-any-return]

    def add(self, messages: Any, **options: Any) -> Steps[Any]:
        scope = scope_of(owners(options)[0])
        reply = yield from self._backend.send("add", messages, **options)
        with surviving("a write to Mem0 was not noted"):
            written = [rows.read(row) for row in rows.results(reply)]
            yield from self._tell("note_write", written, scope=scope)
        return reply

    def _fill(
        self,
        method: str,
        args: list[str],
        options: dict[str, Any],
        asked: list[Ids],
        question: str | None,
    ) -> Steps[Any]:
        k = options.get("top_k", self._backend.default_top_k)
        limit = k + min(k, _SPARE)
        while True:
            top_k = min(limit, self._backend.max_top_k)
            reply = yield from self._backend.send(method, *args, **options | {"top_k": top_k})
            found = rows.results(reply)
            kept = yield from self._usable(found, asked, question, k)
            if len(kept) >= k or len(found) < limit:
                return rows.with_results(reply, kept)
            limit *= 4

    def _usable(
        self, found: list[Row], asked: list[Ids], question: str | None = None, k: int | None = None
    ) -> Steps[list[Row]]:
        scope = scope_of(asked[0])
        own = {str(row.get("id")): row for row in found if any(belongs(row, i) for i in asked)}
        memories = {id: rows.read(row) for id, row in own.items()}
        others = defaultdict(list)
        for id, row in own.items():
            if scope_of(row) not in (scope, None):
                others[scope_of(row)].append(memories[id])
        # A search by agent finds the rows of its users, whose holds are in their own scopes.
        for other, theirs in others.items():
            free = yield from self._tell("filter", theirs, scope=other, question=question)
            for id in {memory.id for memory in theirs} - {memory.id for memory in free}:
                del memories[id]
        kept = yield from self._tell(
            "filter", list(memories.values()), scope=scope, question=question, k=k
        )
        return [own[memory.id] for memory in kept]

    def _tell(self, method: str, /, *args: Any, **kwargs: Any) -> Steps[Any]:
        guard = self._guard()
        return call(
            lambda: getattr(guard, method)(*args, **kwargs),
            lambda: getattr(guard, "a" + method)(*args, **kwargs),
        )
