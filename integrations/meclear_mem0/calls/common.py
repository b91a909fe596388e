"""The parts of those methods that all four clients share."""

from typing import Any, Generic, TypeVar

from meclear_guard.integration import Steps, surviving
from meclear_mem0 import rows
from meclear_mem0.backend import Mem0Backend
from meclear_mem0.rows import Row
from meclear_mem0.scopes import KEYS, Ids, ids_in, owners, scope_of
from meclear_mem0.versions import is_v1

B = TypeVar("B", bound=Mem0Backend)

# Screening needs to see a memory's rivals, which may lie just below the top k.
_SPARE = 10


class Calls(Generic[B]):
    def __init__(self, backend: B) -> None:
        self._backend = backend
        self._link = backend.link

    def _top(
        self, method: str, question: str | None, options: dict[str, Any], size: str
    ) -> Steps[Any]:
        """Ask for more until `options[size]` rows are let through, or there are no more."""
        asked, backend = readers(options), self._backend
        backend.note_use(asked[0])
        args = [question] if method == "search" else []
        k = backend.default_top_k if options.get(size) is None else options[size]
        if type(k) is not int or not 0 < k <= backend.max_top_k:  # Mem0 says what is wrong.
            reply = yield from backend.send(method, *args, **options)
            return rows.with_results(reply, (yield from self._admit(reply, asked, question)))
        limit = k + min(k, _SPARE)
        while True:
            more = {**options, size: min(limit, backend.max_top_k)}
            reply = yield from backend.send(method, *args, **more)
            kept = yield from self._admit(reply, asked, question, k)
            if len(kept) >= k or len(rows.results(reply)) < limit:
                return rows.with_results(reply, kept)
            limit *= 4

    def _admit(
        self, reply: Any, asked: list[Ids], question: str | None = None, k: int | None = None
    ) -> Steps[list[Row]]:
        # After the read, so that the guard has heard of every row in it.
        for ids in asked:
            yield from self._backend.settle(next(iter(ids.values())))
        return (yield from self._link.usable(rows.results(reply), asked, question, k))

    def _shown(self, row: Row | None) -> Steps[Row | None]:
        if not row or not (ids := ids_in(row)):
            return row
        return next(iter((yield from self._admit([row], [ids]))), None)

    def _rows(self, ids: list[str]) -> Steps[list[Row]]:
        found = []
        for id in dict.fromkeys(ids):
            if row := (yield from self._backend.row(str(id))):
                found.append(row)
        return found

    def _updating(self, ids: list[str], change: Steps[Any]) -> Steps[Any]:
        """Another text is a new version, which the old one's holds do not touch."""
        before = {row["id"]: row["memory"] for row in (yield from self._rows(ids))}
        reply = yield from change
        with surviving("an update in Mem0 was not noted"):
            for row in (yield from self._rows(ids)):
                if row["memory"] != before.get(row["id"]) and (scope := scope_of(row)):
                    yield from self._link.wrote([row], scope)
        return reply

    def _deleting(self, doomed: list[Row], change: Steps[Any]) -> Steps[Any]:
        reply = yield from change
        yield from self._link.deleted(doomed)
        return reply


def readers(options: dict[str, Any]) -> list[Ids]:
    """The owners that a read names."""
    beside = {key: options.get(key) for key in KEYS} if is_v1() else {}
    return owners({"AND": [beside, options.get("filters")]})


def without(reply: Any, stopped: set[str]) -> Any:
    """The reply of an `add`, less what a tombstone stopped."""
    if not stopped:
        return reply
    return rows.with_results(reply, [r for r in rows.results(reply) if r["id"] not in stopped])
