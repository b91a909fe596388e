"""Guarded reads: fetch more than is asked for, pass the gate, and screen the rest."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from meclear_guard.core import Core
from meclear_guard.corrections import returns, standing
from meclear_guard.corrections.standing import Standing
from meclear_guard.errors import LedgerError
from meclear_guard.gate import Gated, gate
from meclear_guard.ledger import Transaction
from meclear_guard.memory.screened import sift
from meclear_guard.records import MemoryRecord, Moment, as_utc, trimmed
from meclear_guard.steps import Steps


class Recalled(NamedTuple):
    """`gated` is of all that was fetched. It spares a turn further queries and searches."""

    memories: list[MemoryRecord]
    gated: Gated


def recall(
    core: Core,
    query: str,
    scope: str,
    k: int,
    *,
    purpose: str | None = None,
    as_of: Moment | None = None,
    speaker: str | None = None,
    corrected: str | None = None,
    exclude: Collection[str] = (),
    also: Collection[str] = (),
) -> Steps[Recalled]:
    """The facts of the corrections that are near, and the `k` nearest memories that may be used.

    `corrected` is the question whose answer the query objects to.
    `exclude` and `also` are the gate's.
    """
    questions = list(dict.fromkeys(filter(None, [corrected, query])))
    query, limit = "\n".join(questions), 2 * k
    while True:
        found = yield from core.storage.search(query, scope, limit)
        gated, stands = yield from look(core, scope, found, questions, exclude, also, near=query)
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
            # A correction has its own call, and a wider search follows this turn's reading.
            sparing=len(questions) > 1 or limit > 2 * k,
        )
        if len(kept) >= k or len(found) < limit:
            facts = yield from facts_near(
                core, scope, stands, query, k, purpose=purpose, speaker=speaker, as_of=as_utc(as_of)
            )
            yield from core.storage.renew((memory.id for memory in kept), scope)
            return Recalled([*facts, *(one for one in kept if one.text)], gated)
        limit *= 4


def facts_near(
    core: Core, scope: str, stands: Standing, question: str, k: int, **limits: Any
) -> Steps[list[MemoryRecord]]:
    """`standing.facts_near`, among all the amendments if the nearest have too few to give."""
    facts = standing.facts_near(stands, question, k, **limits)
    if stands.whole and (len(facts) < k or facts[-1].id not in (*stands.anchored, *stands.nearest)):
        stands = yield from core.ledger.glance(scope, stands.whole)
        facts = standing.facts_near(stands, question, k, **limits)
    return facts


def sieve(
    core: Core,
    memories: Sequence[MemoryRecord],
    scope: str,
    question: str | None,
    *,
    k: int | None = None,
    purpose: str | None = None,
) -> Steps[list[MemoryRecord]]:
    """`recall` for rows that the app fetched, with each fact in the row that it puts right.

    With no ledger, none may be used.
    """
    try:
        with core.ledger.waited("read", scope):
            gated, stands = yield from look(core, scope, memories, [question or ""], near="")
            kept = yield from sift(
                core, scope, question, gated, k or len(memories), purpose=purpose
            )
    except LedgerError as error:
        core.degrade("reading no memories", error)
        return []
    return standing.in_rows(stands, gated, kept, purpose)[:k]


def as_got(
    core: Core, memories: Sequence[MemoryRecord], scope: str, purpose: str | None
) -> Steps[list[MemoryRecord]]:
    """`sieve` for a read by id. A row that corrections have emptied is there, with no text."""
    try:
        with core.ledger.waited("read", scope):
            gated, stands = yield from look(core, scope, memories, [], near="")
    except LedgerError as error:
        core.degrade("reading no memories", error)
        return []
    found = []
    for key, stored in gated.stored.items():
        held = gated.holds.get(key, ())
        if stored.serves(purpose) and (key in gated.passed or standing.is_only_cut(held)):
            alone = replace(gated, stored={key: stored})
            kept = [gated.passed[key].shown] if key in gated.passed else []
            found += standing.in_rows(stands, alone, kept, purpose) or [trimmed(stored, "")]
    return found


def look(
    core: Core,
    scope: str,
    memories: Sequence[MemoryRecord],
    questions: Sequence[str],
    exclude: Collection[str] = (),
    also: Collection[str] = (),
    near: str | None = None,
) -> Steps[tuple[Gated, Standing]]:
    """Pass the gate, once each memory that is newer than a correction is read for its claim.

    `near` is what facts will be wanted for, or `""` if none are.
    """

    def query(tx: Transaction) -> tuple[Gated, Standing]:
        gated = gate(tx, memories, questions, exclude, also)
        return gated, standing.load(tx, gated, questions, exclude, near)

    found = yield from core.ledger.glance(scope, query)
    if core.live:
        if found[1].amendments:
            core.aside.add(scope, returns.recheck(core.live, scope, *found))
    elif (yield from returns.recheck(core, scope, *found)):
        found = yield from core.ledger.glance(scope, query)
    return found
