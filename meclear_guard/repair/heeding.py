"""Takes a user's message from its arrival to a correction, whichever way it came in.

The message is in the ledger before it is read, so a failed call or a cancelled turn loses nothing.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from meclear_guard.answers import recorded
from meclear_guard.core import Core
from meclear_guard.corrections import applying as correcting
from meclear_guard.corrections import repeats
from meclear_guard.corrections import results as dockets
from meclear_guard.corrections.results import Docket, Goal, Said
from meclear_guard.corrections.studying import MOST_CALLS, Study, study
from meclear_guard.errors import BudgetError, GuardError, LedgerError, UnknownIdError
from meclear_guard.ledger import Transaction, corrections, versions
from meclear_guard.log import carry_on, logger
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.repair import applying, results
from meclear_guard.repair.feedback import send_verdict
from meclear_guard.repair.metering import check_budget
from meclear_guard.steps import Steps, run, within
from meclear_guard.tracing import current_tracer, span

GOALS: dict[str, Goal] = {
    "repair": "applied",
    "propose": "proposed",
    "ask": "proposed",
    "shadow": "shadow",
}

_LEASE = timedelta(seconds=90)
_FIRST_WAIT = timedelta(seconds=15)
_HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Terms:
    """How a message is dealt with.

    Attributes:
        timeout: Seconds for the reading.
        per_hour: The most corrections that the scope may have had in the last hour.
        in_steps: Whether a later node applies a wrong answer's repair.
    """

    timeout: float | None = None
    per_hour: int | None = None
    in_steps: bool = False


def heed(
    core: Core, scope: str, docket: Docket, terms: Terms, near: Sequence[MemoryRecord] | None = None
) -> Steps[Docket]:
    """Read the message and go as far as its goal. One whose signal is known is not read again."""
    try:
        docket = yield from core.ledger.jot(scope, lambda tx: _begin(tx, docket))
        if docket.status == "pending":
            docket = yield from _read(core, scope, docket, terms, MOST_CALLS, near)
    except GeneratorExit:  # Cancelled, so nobody drives these steps any more.
        with suppress(LedgerError):
            run(core.ledger.write(scope, _put_off, docket.id, timedelta()))
        raise
    return docket


def finish(
    core: Core, scope: str, thread: str | None, terms: Terms, but: str | None = None
) -> Steps[list[Docket]]:
    """Go on with what earlier turns have left, within one reading's calls. `but` is a signal."""
    done: list[Docket] = []
    left = MOST_CALLS
    for row in (yield from core.ledger.glance(scope, corrections.unfinished, 4 * MOST_CALLS)):
        docket = dockets.docket_of(row)
        # A thread has one turn at a time, so the one that held the lease is over.
        is_orphan = thread and docket.said.thread == thread and not docket.attempts
        if docket.signal == but or not (is_orphan or (row.due_at and row.due_at <= utc_now())):
            continue
        if docket.status == "proposed":
            done.append((yield from core.ledger.write(scope, applying.apply_correction, docket.id)))
            continue
        docket = yield from core.ledger.write(scope, _begin, docket)
        if docket.status == "pending":
            done.append(
                docket := (
                    yield from _read(core, scope, docket, replace(terms, in_steps=False), left)
                )
            )
            if docket.status == "pending" or (left := left - max(1, docket.calls)) < 2:
                break
    return done


def _read(
    core: Core,
    scope: str,
    docket: Docket,
    terms: Terms,
    most_calls: int,
    near: Sequence[MemoryRecord] | None = None,
) -> Steps[Docket]:
    try:
        with span("meclear.correct", scope=scope, correction_id=docket.id) as metadata:
            found = yield from within(study(core, scope, docket, near, most_calls), terms.timeout)
            if found.docket.changes_something or docket.said.meant:
                docket = yield from core.ledger.write(scope, _settle, found, terms)
            else:
                yield from core.ledger.jot(scope, lambda tx: _drop(tx, found.docket))
                docket = replace(found.docket, status="unchanged")
            cut = sorted({id for one in docket.amendments for id in one.ids})
            metadata.update(status=docket.status, cut=cut, calls=docket.calls, tokens=docket.tokens)
    except (GuardError, TimeoutError) as error:
        wait = (
            _HOUR
            if isinstance(error, BudgetError)
            else min(_HOUR, _FIRST_WAIT * docket.attempts**2)
        )
        yield from core.ledger.write(scope, _put_off, docket.id, wait)
        cause = GuardError("The time ran out.") if isinstance(error, TimeoutError) else error
        carry_on(f"a possible correction is kept as {docket.id!r}, to be read later", cause)
        return docket
    if docket.status != "unchanged":
        logger().info("correction", **metadata)
    if docket.repair_id and current_tracer():
        repair = (yield from core.ledger.read(scope, results.load, docket.repair_id)).repair
        yield from send_verdict(
            (yield from core.ledger.read(scope, recorded.load, repair.answer_id)), repair
        )
    return docket


def _begin(tx: Transaction, docket: Docket) -> Docket:
    if row := docket.signal and corrections.for_signal(tx, docket.signal):
        earlier = dockets.docket_of(row)
        if earlier.status == "pending":
            docket = earlier
        elif not docket.said.meant or (earlier.status == docket.goal and _is_latest(tx, row.id)):
            return earlier
        else:  # The app may mean the same words again, after an undo or another correction.
            dockets.save(tx, replace(earlier, signal=None))
    return dockets.save(tx, replace(docket, due_at=utc_now() + _LEASE))


def _drop(tx: Transaction, docket: Docket) -> None:
    corrections.remove(tx, docket.id)
    repeats.note(tx, docket)


def _is_latest(tx: Transaction, id: str) -> bool:
    return [row.id for row in corrections.page(tx, None, 1, 0)[0]] == [id]


def _put_off(tx: Transaction, id: str, wait: timedelta) -> None:
    with suppress(UnknownIdError):
        if (docket := dockets.load(tx, id)).status == "pending":
            dockets.save(tx, replace(docket, due_at=utc_now() + wait, attempts=docket.attempts + 1))


def _settle(tx: Transaction, found: Study, terms: Terms) -> Docket:
    docket = found.docket
    try:
        if (now := dockets.load(tx, docket.id)).status != "pending":
            return now
    except UnknownIdError:  # An erasure has taken it meanwhile.
        return replace(Docket(Said(""), id=docket.id), status="unchanged")
    if now.said != docket.said or any(v.erased for v in versions.by_key(tx, docket.cuts).values()):
        # An erasure has overtaken the reading, which would write its text back.
        return dockets.save(tx, replace(now, due_at=utc_now()))
    if not docket.changes_something:
        repeats.note(tx, docket)
        correcting.store(tx, replace(docket, said=Said(""), signal=None), "unchanged")
        return replace(docket, status="unchanged")
    check_budget(tx, terms.per_hour)
    versions.note(tx, found.memories)
    docket = correcting.propose(tx, applying.propose_by_reading(tx, docket))
    if docket.goal != "applied":
        return docket
    if terms.in_steps and docket.repair_id:
        return dockets.save(tx, replace(docket, due_at=utc_now() + _LEASE))
    return applying.apply_correction(tx, docket.id)
