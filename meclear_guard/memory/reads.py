"""Guarded reads: fetch more than is asked for, pass the gate, and screen the rest."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from meclear_guard.core import Core
from meclear_guard.errors import LedgerError
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory.gate import gate
from meclear_guard.memory.screened import sift
from meclear_guard.records import MemoryRecord, Moment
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
        gated = yield from core.ledger.glance(scope, gate, found, [query], exclude)
        kept = yield from sift(
            core,
            scope,
            query,
            gated,
            k,
            purpose=purpose,
            as_of=as_of,
            exclude=exclude,
            successors=True,
        )
        if len(kept) >= k or len(found) < limit:
            return Recalled(kept, gated.overview)
        limit *= 4


def sieve(
    core: Core,
    memories: Sequence[MemoryRecord],
    scope: str,
    question: str | None,
    *,
    k: int | None = None,
    purpose: str | None = None,
) -> Steps[list[MemoryRecord]]:
    """`recall` for memories that someone else fetched. With no ledger, none may be used."""
    try:
        gated = yield from core.ledger.glance(scope, gate, memories, [question or ""])
        return (yield from sift(core, scope, question, gated, k or len(memories), purpose=purpose))
    except LedgerError as error:
        core.degrade("reading no memories", error)
        return []
