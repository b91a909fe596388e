"""Guarded reads. A hold writes nothing to the backend, so they fetch more and filter."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from meclear_guard.core import Core
from meclear_guard.errors import LedgerError
from meclear_guard.ledger import Transaction, holds, overview
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory.dossier import Dossier
from meclear_guard.memory.screened import sift
from meclear_guard.memory.suppression import hides
from meclear_guard.records import MemoryRecord, Moment, extra_fields
from meclear_guard.steps import Steps


class Recalled(NamedTuple):
    """`overview` is of all that was fetched. It spares a turn further questions to the ledger."""

    memories: list[MemoryRecord]
    overview: Overview


def recall(
    core: Core,
    query: str,
    scope: str,
    k: int,
    *,
    purpose: str | None = None,
    as_of: Moment | None = None,
    exclude: Collection[str] = (),
) -> Steps[Recalled]:
    """The `k` nearest memories that may be used. `exclude` holds keys of versions."""
    limit = 2 * k
    while True:
        found = yield from core.storage.search(query, scope, limit)
        free, known = yield from core.ledger.glance(scope, vet, found, [query], exclude)
        kept = yield from sift(
            core,
            scope,
            query,
            free,
            k,
            purpose=purpose,
            as_of=as_of,
            exclude=exclude,
            successors=True,
        )
        if len(kept) >= k or len(found) < limit:
            return Recalled(kept, known)
        limit *= 4


def admit(
    core: Core,
    memories: Sequence[MemoryRecord],
    scope: str,
    question: str | None,
    *,
    k: int | None = None,
    purpose: str | None = None,
) -> Steps[list[MemoryRecord]]:
    """The first `k` that may be used of the memories that someone else fetched."""
    free, _ = yield from core.ledger.glance(scope, vet, memories, [question] if question else [])
    return (yield from sift(core, scope, question, free, k or len(memories), purpose=purpose))


def pass_on(
    core: Core,
    memories: Sequence[MemoryRecord],
    scope: str,
    question: str | None,
    *,
    k: int | None = None,
    purpose: str | None = None,
) -> Steps[list[MemoryRecord]]:
    """`admit` for a read by the app, whose memories the guard expects to see in a prompt."""
    try:
        kept = yield from admit(core, memories, scope, question, k=k, purpose=purpose)
    except LedgerError as error:
        core.degrade("reading no memories", error)
        kept = []
    core.recent.note(scope, question, kept, purpose)
    return kept


def vet(
    tx: Transaction,
    memories: Iterable[MemoryRecord],
    questions: Sequence[str],
    exclude: Collection[str] = (),
) -> tuple[Dossier, Overview]:
    """The memories that no hold keeps from these questions, with all that the ledger knows."""
    by_key = {tx.key(memory): memory for memory in memories}
    known = overview.of(tx, by_key)
    out = {*hidden(tx, known.held, questions), *exclude} if known.held else exclude
    free = {key: _with(m, known.learnt.get(key)) for key, m in by_key.items() if key not in out}
    return Dossier(free, [row for row in known.findings if row.subject in free]), known


def unheld(
    tx: Transaction, memories: Iterable[MemoryRecord], questions: Sequence[str]
) -> list[MemoryRecord]:
    free, _ = vet(tx, memories, questions)
    return list(free.memories.values())


def hidden(tx: Transaction, keys: Iterable[str], questions: Sequence[str]) -> set[str]:
    return {hold.subject for hold in holds.on(tx, keys) if hides(tx, hold, questions)}


def completed(tx: Transaction, by_key: dict[str, MemoryRecord]) -> list[MemoryRecord]:
    """Add what the guard learnt when each memory was written, which few backends can hold."""
    learnt = overview.of(tx, by_key).learnt
    return [_with(memory, learnt.get(key)) for key, memory in by_key.items()]


def _with(memory: MemoryRecord, learnt: dict[str, Any] | None) -> MemoryRecord:
    if not learnt or learnt.items() <= (own := extra_fields(memory)).items():
        return memory
    return MemoryRecord(memory.id, memory.text, **own | learnt)
