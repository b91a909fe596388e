"""Holds the ledger and the store against the journal. Each check yields what is wrong."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from eval.faults.actor import SCOPES
from eval.faults.journal import Call
from meclear_guard import ErasedError, GuardError, MemoryGuard, UnknownIdError, errors
from meclear_guard.corrections import results
from meclear_guard.ledger import Transaction, corrections, holds, repairs, versions, wiping
from meclear_guard.steps import run

# A repair may overrun its timeout by its own work, but not by a call that hangs.
_OVERRUN_SECONDS = 120


def violations(guard: MemoryGuard, calls: Sequence[Call]) -> list[str]:
    guard.resume_erasures()
    found = [*_lost(guard, calls), *_leaked(calls), *_misbehaved(calls)]
    for scope in SCOPES:
        found += run(guard._core.ledger.read(scope, _half_applied, calls))
        found += run(guard._core.ledger.read(scope, _half_corrected, calls))
    return found


def _lost(guard: MemoryGuard, calls: Sequence[Call]) -> Iterator[str]:
    """What was acknowledged stands, and an erasure that was cut short is whole or not begun."""
    core = guard._core
    stored = {m.id for scope in SCOPES for m in run(core.storage.scan(scope))}
    erasing = {id for call in calls if call.kind == "erase" for id in call.facts["ids"]}
    undone = {c.facts["id"]: c.acknowledged for c in calls if c.kind == "undo"}

    for call in (call for call in calls if call.scope):
        facts, scope = call.facts, call.scope
        ids = [facts["id"]] if call.kind == "write" and call.acknowledged else facts.get("ids", [])
        known = [v for v in run(core.ledger.read(scope, versions.by_id, ids)) if not v.erased]
        if call.kind == "erase":
            left = len(known) + len(stored.intersection(ids))
            if left and (call.acknowledged or left < 2 * len(ids)):
                yield f"The erasure of {ids} is half done."
        elif not call.acknowledged:
            continue
        elif call.kind == "write":
            if facts["id"] not in erasing and not (known and facts["id"] in stored):
                yield f"The memory {facts['id']} is lost."
        elif call.kind == "quarantine":
            held = run(core.ledger.read(scope, holds.on, [version.key for version in known]))
            if len({hold.subject for hold in held}) < len(ids):
                yield f"The quarantine of {ids} is lost."
        elif call.kind in ("repair", "correct", "turn") and facts.get("recorded", True):
            yield from _missing(guard, call, undone.get(facts["id"]))


def _missing(guard: MemoryGuard, call: Call, undone: bool | None) -> Iterator[str]:
    """`undone` is false for an undo that was tried and not acknowledged."""
    id = call.facts["id"]
    try:
        with suppress(ErasedError):
            if call.kind == "turn":
                guard.get_answer(id, scope=call.scope)
                return
            allowed = {None: [call.facts["status"]], True: ["undone"], False: ["applied", "undone"]}
            if call.facts["status"] == "pending":  # Any later call may have finished it.
                allowed[None].append("applied")
            get = guard.get_repair if call.kind == "repair" else guard.get_correction
            if (status := get(id, scope=call.scope).status) not in allowed[undone]:
                yield f"The {call.kind} {id} is {status}, not {allowed[undone][0]}."
    except UnknownIdError:
        yield f"The {call.kind} {id} is lost."


def _leaked(calls: Sequence[Call]) -> Iterator[str]:
    """No turn that began after a memory was taken, in any process, showed it to the model."""
    undos = {call.facts["id"]: call.began for call in calls if call.kind == "undo"}
    turns = [call for call in calls if call.kind == "turn" and call.acknowledged]
    for call in calls:
        since, until = call.ended or math.inf, undos.get(call.facts.get("id"), math.inf)
        for text in call.facts.get("texts", ()) if call.acknowledged else ():
            for turn in turns:
                if (
                    since < turn.began
                    and (turn.ended or 0) < until
                    and text in turn.facts["prompt"]
                ):
                    yield f"After its {call.kind}, {text!r} reached a model."


def _half_applied(tx: Transaction, calls: Sequence[Call]) -> list[str]:
    """Every repair, acknowledged or not, has all of its holds or none, and took no sound memory."""
    stories = [set(call.facts["ids"]) for call in calls if call.kind == "repair"]
    found = []
    for row in wiping.all_repairs(tx):
        repair = row.body["repair"]
        held, named = _held(tx, row.id, repair["correction_id"]), set(repair["quarantined"])
        if held != (named if row.status == "applied" else set()):
            found.append(f"The repair {row.id} is {row.status}, and holds {sorted(held)}.")
        if held and held not in stories:
            found.append(f"The repair {row.id} took other than a false memory and its child.")
    return found


def _half_corrected(tx: Transaction, calls: Sequence[Call]) -> list[str]:
    """Every correction has all of its cuts and facts or none, and is where its repair is."""
    stories = [set(call.facts["ids"]) for call in calls if call.kind in ("repair", "correct")]
    found = []
    for docket in map(results.docket_of, corrections.every(tx)):
        id, is_applied, held = docket.id, docket.status == "applied", _held(tx, docket.id)
        if held != (versions.ids_of(tx, docket.cuts) if is_applied else set()):
            found.append(f"The correction {id} is {docket.status}, and holds {sorted(held)}.")
        if held and held not in stories:
            found.append(f"The correction {id} took other than a false memory and its child.")
        standing = corrections.amendments_by_id(tx, (one.id for one in docket.amendments))
        if len(standing) != len(docket.amendments) * is_applied:
            found.append(f"The correction {id} is {docket.status}, with {len(standing)} claims.")
        if docket.repair_id and repairs.find(tx, docket.repair_id).status != docket.status:
            found.append(f"The correction {id} is {docket.status}, and its repair is not.")
    return found


def _held(tx: Transaction, *causes: str | None) -> frozenset[str]:
    """The stored memories that they take. An undone correction holds its own facts."""
    every = (hold for cause in filter(None, causes) for hold in holds.for_cause(tx, cause))
    ids = versions.ids_of(tx, (h.subject for h in every if h.kind in ("quarantined", "cut")))
    return frozenset(id for id in ids if not id.startswith(results.PREFIX))


def _misbehaved(calls: Sequence[Call]) -> Iterator[str]:
    """An agent's turn never fails, and every other call fails with an error of the library's."""
    for call in calls:
        is_typed = issubclass(getattr(errors, call.error or "", type(None)), GuardError)
        if call.error and (call.kind == "turn" or not is_typed):
            yield f"A {call.kind} raised {call.error}."
        if call.facts.get("timeout") and call.ended and call.ended - call.began > _OVERRUN_SECONDS:
            yield "A repair waited for a model that hung."
