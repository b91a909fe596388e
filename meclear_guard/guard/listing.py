"""The guard's methods for looking through memories, answers and repairs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar, get_args

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.errors import InvalidInputError
from meclear_guard.guard.base import GuardBase
from meclear_guard.ledger import Transaction, listing
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.memory import states
from meclear_guard.memory.identify import check_ids
from meclear_guard.memory.states import MemoryStatus, State
from meclear_guard.records import check_choice, check_count, check_scope
from meclear_guard.repair import results
from meclear_guard.repair.results import Repair, Status
from meclear_guard.steps import Steps, awaitable, blocking, call

T = TypeVar("T")

_LAST_ROW = 2**31


@dataclass(frozen=True)
class Page(Generic[T]):
    """Part of a list. `total` counts the whole list."""

    items: tuple[T, ...]
    total: int

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


@dataclass(frozen=True)
class Stats:
    """How many memories a scope has in each state, how many answers, and repairs by status."""

    memories: Mapping[str, int]
    answers: int
    repairs: Mapping[str, int]


class ListingMethods(GuardBase):
    def _get_memory(self, id: str, *, scope: str) -> Steps[MemoryStatus]:
        """A memory with its state, whether or not it is in use."""
        (id,) = check_ids([id])
        return states.one(self._core, id, check_scope(scope))

    def _list_memories(
        self,
        *,
        scope: str,
        state: State | None = None,
        contains: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Steps[Page[MemoryStatus]]:
        """The scope's memories with their states, the newest first.

        It scans the scope in the backend. If that cannot be read, it warns and lists what the
        ledger has seen.

        Args:
            contains: Words that must all be in the text, in any case.
        """
        check_page(limit, offset)
        if state is not None:
            check_choice(state, "state", State)
        words = (contains or "").casefold().split()
        found = [
            one
            for one in (yield from states.every(self._core, check_scope(scope)))
            if state in (None, one.state) and all(w in one.memory.text.casefold() for w in words)
        ]
        return Page(tuple(found[offset : offset + limit]), len(found))

    def _list_answers(
        self, *, scope: str, thread: str | None = None, limit: int = 50, offset: int = 0
    ) -> Steps[Page[Answer]]:
        """The answers that are neither erased nor expired, the newest first."""
        check_page(limit, offset)

        def read(tx: Transaction) -> Page[Answer]:
            rows, total = listing.answers(tx, thread, limit, offset)
            return Page(tuple(recorded.outline(tx, row).public() for row in rows), total)

        return self._core.ledger.read(scope, read)

    def _list_repairs(
        self,
        *,
        scope: str,
        status: Status | None = None,
        answer_id: str | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Steps[Page[Repair]]:
        """The repairs, proposed ones too, the newest first. Erasure takes a repair off the list."""
        check_page(limit, offset)
        if status is not None:
            check_choice(status, "status", Status)

        def read(tx: Transaction) -> Page[Repair]:
            answer = None if answer_id is None else answer_rows.find(tx, answer_id).id
            rows, total = listing.repairs(tx, status, answer, limit, offset)
            return Page(tuple(results.from_row(row).repair for row in rows), total)

        return self._core.ledger.read(scope, read)

    def _list_scopes(self, *, limit: int = 50, offset: int = 0) -> Steps[Page[str]]:
        """The scopes of which the ledger has seen a memory or an answer, by name."""
        check_page(limit, offset)

        def read() -> Page[str]:
            with self._core.ledger.reading() as db:
                names, total = listing.scopes(db, limit, offset)
            return Page(tuple(names), total)

        return call(read)

    def _stats(self, *, scope: str) -> Steps[Stats]:
        """Count the scope's memories, answers and repairs."""
        every = yield from states.every(self._core, check_scope(scope))
        found = Counter(one.state for one in every)

        def read(tx: Transaction) -> Stats:
            repairs = listing.repairs_by_status(tx)
            return Stats(
                {state: found[state] for state in get_args(State)},
                listing.answers(tx, None, 0, 0)[1],
                {status: repairs.get(status, 0) for status in get_args(Status)},
            )

        return (yield from self._core.ledger.read(scope, read))

    get_memory, aget_memory = blocking(_get_memory), awaitable(_get_memory)
    list_memories, alist_memories = blocking(_list_memories), awaitable(_list_memories)
    list_answers, alist_answers = blocking(_list_answers), awaitable(_list_answers)
    list_repairs, alist_repairs = blocking(_list_repairs), awaitable(_list_repairs)
    list_scopes, alist_scopes = blocking(_list_scopes), awaitable(_list_scopes)
    stats, astats = blocking(_stats), awaitable(_stats)


def check_page(limit: int, offset: int) -> None:
    check_count(limit, "limit")
    check_count(offset, "offset", least=0)
    if max(limit, offset) > _LAST_ROW:
        raise InvalidInputError(f"limit and offset must be at most {_LAST_ROW:,}.")
