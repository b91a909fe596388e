"""The two changes that reach the backend: a commit, and putting back what a rewrite left out."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

from meclear_guard.backends.implicit_stores import NoStoreError
from meclear_guard.backends.values import is_beside
from meclear_guard.core import Core
from meclear_guard.corrections import results, returns, standing
from meclear_guard.corrections.results import PREFIX, Cut
from meclear_guard.errors import BackendError, ConflictError
from meclear_guard.gate import Gated, gate
from meclear_guard.ledger import Transaction, corrections, edges, events, findings, holds, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import cut
from meclear_guard.text.merging import merged_text

T = TypeVar("T")

_NO_UPDATE = "The memory backend has no update."


@dataclass(frozen=True)
class Commit:
    """What making a correction permanent changes in the store.

    Attributes:
        cuts: Each memory's text as it is stored, and as it is to be.
        digest: Names these changes, for `commit(..., digest=)`.
        written: False after a dry run.
    """

    correction_id: str
    cuts: tuple[Cut, ...]
    digest: str
    written: bool


class _Rewrite(NamedTuple):
    memory: MemoryRecord
    before: str
    after: str


class _RehearsedError(Exception):
    """Rolls a transaction back, and carries what it found."""


def commit(core: Core, id: str, scope: str, dry_run: bool, digest: str | None) -> Steps[Commit]:
    docket = yield from core.ledger.read(scope, results.load, id)
    if docket.status != "applied":
        raise ConflictError(f"The correction {id!r} is {docket.status}, so it cannot be committed.")
    if not core.storage.can_update:
        raise BackendError(f"{_NO_UPDATE} The correction stands for readers that pass the guard.")
    stored = yield from _stored(core, scope, (yield from core.ledger.read(scope, _cut_by, id)))
    gated = yield from core.ledger.read(scope, gate, stored)
    # A version that the app wrote behind the guard's back may not have been read yet.
    stands = yield from core.ledger.read(scope, standing.load, gated)
    yield from returns.recheck(core, scope, gated, stands)
    plan = yield from core.ledger.read(scope, _plan, id, stored)
    cuts = tuple(Cut(one.memory.id, one.before, one.after) for one in plan)
    listed = MemoryRecord(id, json.dumps([vars(one) for one in cuts]))
    found = Commit(id, cuts, core.ledger.hasher(scope).key(listed)[:16], not dry_run)
    if digest not in (None, found.digest):
        raise ConflictError("A memory has changed since the diff was made. Nothing was written.")
    for one in () if dry_run else plan:
        yield from core.ledger.write(scope, _begin_commit, id, one)
        yield from core.storage.edit(one.memory, partial(_if_unchanged, one), scope)
    return found


def lifting(
    core: Core,
    scope: str,
    keys: Iterable[str],
    lift: Callable[[Transaction], T],
    *,
    latest_only: bool = False,
) -> Steps[T]:
    """Run `lift`, which releases holds on `keys`, and put what it frees into later versions.

    The backend is written first, so after a failure the holds still say what is missing. With
    `latest_only`, a memory whose present version is among `keys` gets nothing from earlier ones.
    """
    held = yield from core.ledger.read(scope, _memories, keys)
    try:
        stored = yield from _stored(core, scope, held)
    except BackendError as error:
        # An agent may have the backend to itself. Only a known rewrite is worth refusing for.
        known = yield from core.ledger.read(scope, versions.by_id, [one.id for one in held])
        latest = {one.memory.id: one.memory.text for one in known}
        is_rewritten = any(latest[one.id] != one.text for one in held)
        if is_rewritten and not isinstance(error, NoStoreError):
            raise
        carry_on("nothing was put back into rewritten values", error)
        stored = []
    current = {(one.id, one.text) for one in stored}
    meant = {m.id for m in held if latest_only and (m.id, m.text) in current and not is_beside(m)}
    if outdated := [m for m in held if (m.id, m.text) not in current and m.id not in meant]:
        try:
            yield from core.ledger.write(scope, _rehearse, outdated, lift)
        except _RehearsedError as rehearsed:
            rewrites, emptied = rehearsed.args
            yield from _put_back(core, scope, rewrites, emptied, {one.id for one in stored})
    return (yield from core.ledger.write(scope, lift))


def held_by(tx: Transaction, *causes: str | None) -> set[str]:
    """The keys that these causes hold, and of the rows that serve a fact that they cut."""
    keys = {hold.subject for cause in causes if cause for hold in holds.for_cause(tx, cause)}
    facts = [id for id in versions.ids_of(tx, keys) if id.startswith(PREFIX)]
    return keys | {hold.subject for hold in holds.from_origins(tx, facts)}


def _memories(tx: Transaction, keys: Iterable[str]) -> list[MemoryRecord]:
    """The rows' versions, the newest first."""
    keys = set(keys)
    keys |= {edge.child for edge in edges.leaving(tx, keys, "beside")}
    known = sorted(versions.by_key(tx, keys).values(), key=lambda one: one.noted_at, reverse=True)
    return [one.memory for one in known if not one.erased and not one.memory.id.startswith(PREFIX)]


def _cut_by(tx: Transaction, id: str) -> list[MemoryRecord]:
    return _memories(tx, (hold.subject for hold in holds.for_cause(tx, id)))


def _stored(core: Core, scope: str, memories: Iterable[MemoryRecord]) -> Steps[list[MemoryRecord]]:
    """What the backend has now under their ids."""
    found = []
    for id in sorted({memory.id for memory in memories}):
        if memory := (yield from core.storage.get(id, scope)):
            found.append(memory)
    return [*(yield from core.storage.beside(found, scope)), *found]


def _plan(tx: Transaction, id: str, stored: Sequence[MemoryRecord]) -> list[_Rewrite]:
    gated = gate(tx, stored)
    stands, plan = standing.load(tx, gated), []
    # A later correction of its fact goes with it, or a known falsehood would be written.
    origins = set(stands.successors(one.id for one in results.load(tx, id).amendments))
    for key, held in gated.holds.items():
        memory = gated.stored[key]
        if not (own := [hold for hold in held if hold.origin in origins]):
            continue
        if any(not hold.cause.startswith(PREFIX) for hold in held):
            raise ConflictError(
                f"{memory.id!r} is also held by hand or by a repair, which a new text would end."
            )
        if (after := standing.written_out(stands, memory, own)) != memory.text:
            plan.append(_Rewrite(memory, memory.text, after))
    return sorted(plan, key=lambda one: (one.memory.id, not is_beside(one.memory)))


def _begin_commit(tx: Transaction, id: str, one: _Rewrite) -> None:
    """The new version is as private as the old one, and needs no reading for the claim."""
    docket = results.load(tx, id)
    if docket.status != "applied":
        raise ConflictError(f"The correction {id!r} was {docket.status} during its commit.")
    if one.after:
        # What takes the place of a whole text dates from now.
        is_rest = bool(gate(tx, [one.memory]).passed)
        new = replace(
            one.memory, text=one.after, created_at=one.memory.created_at if is_rest else utc_now()
        )
        versions.note(tx, [new], written=True)
        for amendment in docket.amendments:
            findings.mark_audited(tx, [tx.key(new)], amendment.id)
    else:
        results.save(tx, replace(docket, emptied=(*docket.emptied, tx.key(one.memory))))
    events.add(tx, "correction.committed", correction=id, memory=one.memory.id)


def _if_unchanged(one: _Rewrite, text: str) -> str:
    if text != one.before:
        raise ConflictError(f"The memory {one.memory.id!r} changed during the commit.")
    return one.after


def _rehearse(
    tx: Transaction, outdated: Sequence[MemoryRecord], lift: Callable[[Transaction], object]
) -> None:
    held = gate(tx, outdated)
    before = _served(tx, held)
    causes = {hold.cause for own in held.holds.values() for hold in own}
    dockets = [results.load(tx, cause) for cause in causes if cause.startswith(PREFIX)]
    lift(tx)
    after = _served(tx, gate(tx, outdated))
    found = [_Rewrite(one, before[key], after[key]) for key, one in held.stored.items()]
    raise _RehearsedError(
        [*(one for one in found if one.before != one.after), *_undone_earlier(tx, dockets)],
        [held.stored[key] for one in dockets for key in one.emptied if after.get(key)],
    )


def _undone_earlier(tx: Transaction, dockets: Iterable[results.Docket]) -> list[_Rewrite]:
    """A field that was corrected twice gets its first value only when both are undone."""
    found = []
    for docket in dockets:
        if results.load(tx, docket.id).status != "undone":
            continue
        for id in (id for one in docket.amendments for id in one.ids if id.startswith(PREFIX)):
            row = corrections.find(tx, results.correction_of(id))
            if row.status == "undone":
                earlier = results.docket_of(row)
                for key, one in gate(tx, earlier.cuts).passed.items():
                    without = cut(one.stored.text, [*one.edits, *earlier.cuts[key]])
                    found.append(_Rewrite(one.stored, without, one.shown.text))
                found += _undone_earlier(tx, [earlier])
    return [one for one in found if not one.memory.id.startswith(PREFIX)]


def _served(tx: Transaction, gated: Gated) -> dict[str, str]:
    stands = standing.load(tx, gated)
    held: dict[str, list[Hold]] = dict(gated.holds)
    for edge in edges.leaving(tx, gated.stored.keys() - gated.passed.keys(), "beside"):
        held[edge.child] = [hold for hold in gated.holds[edge.parent] if hold.kind != "cut"]
    return {
        key: standing.written_out(stands, memory, held.get(key, ()))
        for key, memory in gated.stored.items()
    }


def _put_back(
    core: Core,
    scope: str,
    rewrites: Sequence[_Rewrite],
    emptied: Sequence[MemoryRecord],
    there: set[str],
) -> Steps[None]:
    """A row that the app has deleted stays deleted. One that a commit deleted comes back."""
    for memory in emptied:
        if memory.id not in there:
            yield from core.storage.add(memory, scope)
    for memory, before, after in rewrites:
        if memory.id in there and not core.storage.can_update:
            carry_on(f"what was held of {memory.id!r} was not put back", BackendError(_NO_UPDATE))
        elif memory.id in there:
            yield from core.storage.edit(memory, partial(merged_text, before, after), scope)
