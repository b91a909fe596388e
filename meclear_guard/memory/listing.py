"""Pages of memories and of scopes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from meclear_guard.core import Core
from meclear_guard.errors import InvalidInputError
from meclear_guard.ledger import listing
from meclear_guard.memory import states
from meclear_guard.memory.identify import check_ids
from meclear_guard.memory.states import MemoryStatus, State
from meclear_guard.records import check_choice, check_count, check_scope
from meclear_guard.steps import Steps, call

T = TypeVar("T")

_LAST_ROW = 2**31


@dataclass(frozen=True)
class Page(Generic[T]):
    """Part of a list. `total` counts the whole list."""

    items: tuple[T, ...]
    total: int

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


def check_page(limit: int, offset: int) -> None:
    check_count(limit, "limit")
    check_count(offset, "offset", least=0)
    if max(limit, offset) > _LAST_ROW:
        raise InvalidInputError(f"limit and offset must be at most {_LAST_ROW:,}.")


def memory(core: Core, id: str, scope: str) -> Steps[MemoryStatus]:
    (id,) = check_ids([id])
    return states.one(core, id, check_scope(scope))


def memories(
    core: Core, scope: str, state: State | None, contains: str | None, limit: int, offset: int
) -> Steps[Page[MemoryStatus]]:
    check_page(limit, offset)
    if state is not None:
        check_choice(state, "state", State)
    words = (contains or "").casefold().split()
    found = [
        one
        for one in (yield from states.every(core, check_scope(scope)))
        if state in (None, one.state) and all(_has(one, word) for word in words)
    ]
    return Page(tuple(found[offset : offset + limit]), len(found))


def _has(status: MemoryStatus, word: str) -> bool:
    texts = f"{status.memory.text} {status.corrected or ''}"
    return word in texts.casefold() or word == status.memory.id.casefold()


def scopes(core: Core, limit: int, offset: int) -> Steps[Page[str]]:
    check_page(limit, offset)

    def read() -> Page[str]:
        with core.ledger.reading() as db:
            names, total = listing.scopes(db, limit, offset)
        return Page(tuple(names), total)

    return call(read)
