"""Puts what the backend holds together with what the ledger says about it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, get_args

from meclear_guard.core import Core
from meclear_guard.corrections import standing
from meclear_guard.errors import BackendError, UnknownIdError
from meclear_guard.gate import completed, edits_of, gate
from meclear_guard.ledger import Transaction, holds, listing, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.ledger.versions import Version
from meclear_guard.log import carry_on
from meclear_guard.memory import review
from meclear_guard.memory.review import Finding
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.standing import out_of_time
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import cut

# From the weakest to the strongest: a memory with several holds is in the last that applies.
State = Literal[
    "active", "corrected", "flagged", "suppressed", "withheld", "quarantined", "deleted", "erased"
]
GONE = ("deleted", "erased")

_STATES: tuple[State, ...] = get_args(State)
_LEDGER_ALONE = "showing only what the ledger has seen"


@dataclass(frozen=True)
class MemoryStatus:
    """A memory, and whether models get to see it.

    Attributes:
        memory: Its text is empty once it is erased.
        state: `"active"`, `"corrected"` and `"flagged"` are in use, the second without what was cut
            from it. `"withheld"` is the doing of screening, or of its dates.
        causes: What put it in that state: an id, `"manual"`, or the kind of a finding.
        until: When a suppression ends.
        shown: What is left of its text, if a part is cut.
        corrected: That text with the corrections' facts in place, as `edit` takes it.
    """

    memory: MemoryRecord
    state: State
    causes: tuple[str, ...] = ()
    until: datetime | None = None
    shown: str | None = None
    corrected: str | None = None


def every(core: Core, scope: str) -> Steps[list[MemoryStatus]]:
    """Every memory of the scope, the newest first."""
    try:
        stored = yield from core.storage.scan(scope)
    except BackendError as error:
        carry_on(_LEDGER_ALONE, error)
        stored = None

    def read(tx: Transaction) -> list[MemoryStatus]:
        seen = listing.latest_versions(tx)
        found = statuses(tx, stored or (), seen.values())
        # What the app removed behind the guard's back is in neither state.
        there = seen if stored is None else {memory.id for memory in stored}
        return [one for one in found if one.memory.id in there or one.state in GONE]

    return sorted((yield from core.ledger.read(scope, read)), key=age)


def one(core: Core, id: str, scope: str) -> Steps[MemoryStatus]:
    seen = (yield from core.ledger.read(scope, versions.by_id, [id]))[-1:]
    try:
        stored = yield from core.storage.get(id, scope)
    except BackendError as error:
        if not seen:
            raise
        carry_on(_LEDGER_ALONE, error)
        stored = None
    for status in (yield from core.ledger.read(scope, statuses, [stored] if stored else [], seen)):
        return status
    raise UnknownIdError("memory", id)


def holds_by_key(tx: Transaction, keys: Iterable[str]) -> dict[str, list[Hold]]:
    """The oldest first, as the gate has them: of two values for one field the later counts."""
    found = defaultdict(list)
    for hold in sorted(holds.on(tx, keys), key=lambda hold: hold.created_at):
        found[hold.subject].append(hold)
    return found


def statuses(
    tx: Transaction, stored: Iterable[MemoryRecord], seen: Iterable[Version]
) -> list[MemoryStatus]:
    """The backend's text of an id outranks the last one that the ledger saw."""
    current = {tx.key(memory): memory for memory in stored}
    ids = {memory.id for memory in current.values()}
    rest = {version.key: version for version in seen if version.memory.id not in ids}
    memories = dict(zip(current, completed(tx, current), strict=True))
    memories |= {key: version.memory for key, version in rest.items()}
    held, found = holds_by_key(tx, memories), defaultdict(list)
    for finding in review.standing(tx, memories):
        found[finding.memory.id].append(finding)
    corrected = _corrected(tx, (memories[key] for key in memories if held[key]))
    return [
        MemoryStatus(memory, "erased")
        if key in rest and rest[key].erased
        else replace(_status(memory, held[key], found[memory.id]), corrected=corrected.get(key))
        for key, memory in memories.items()
    ]


def _corrected(tx: Transaction, memories: Iterable[MemoryRecord]) -> dict[str, str]:
    gated = gate(tx, memories)
    stands = standing.load(tx, gated)
    return {
        key: standing.written_out(stands, gated.stored[key], held)
        for key, held in gated.holds.items()
        if key in gated.passed or standing.is_only_cut(held)
    }


def _status(memory: MemoryRecord, held: list[Hold], found: list[Finding]) -> MemoryStatus:
    causes: list[tuple[str, str]] = [(hold.kind, hold.cause) for hold in held if hold.kind != "cut"]
    edits = [edit for hold in held if hold.kind == "cut" for edit in edits_of(hold, memory)]
    shown = cut(memory.text, edits) if edits else None
    causes += [("corrected" if shown else "quarantined", h.cause) for h in held if h.kind == "cut"]
    causes += [("withheld" if one.withheld else "flagged", one.kind) for one in found]
    shown = next((one.shown for one in found if one.shown), shown)
    if dated := out_of_time(memory, utc_now(), looking_back=False):
        causes.append(("withheld", dated.kind))
    state: State = next((state for state in reversed(_STATES) if state in dict(causes)), "active")
    deciding = sorted({cause for kind, cause in causes if kind == state})
    until = max((h.until for h in held if h.until and h.kind == state), default=None)
    return MemoryStatus(memory, state, tuple(deciding), until, shown)


def age(status: MemoryStatus) -> tuple[float, str]:
    learnt = status.memory.created_at
    return -learnt.timestamp() if learnt else float("inf"), status.memory.id
