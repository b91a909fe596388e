"""What a repair reports, and how the ledger keeps it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from meclear_guard.attribution import Diagnosis
from meclear_guard.errors import ErasedError, InvalidInputError
from meclear_guard.ledger import Transaction, repairs
from meclear_guard.ledger.repairs import RepairRow
from meclear_guard.ledger.transaction import new_id
from meclear_guard.records import utc_now
from meclear_guard.text.cuts import Edit

Action = Literal["auto", "suppress", "quarantine", "delete"]
Status = Literal["proposed", "shadow", "applied", "unchanged", "rejected", "undone"]


@dataclass(frozen=True)
class Repair:
    """What was found about a wrong answer, and what was done.

    Attributes:
        id: Names it for `approve`, `reject` and `undo`.
        answer_id: The wrong answer.
        status: `"proposed"` and `"shadow"` have changed nothing, and their sets say what they
            would take. `"unchanged"` found nothing to do.
        diagnosis: Of the wrong answer as it was given.
        followups: Of the fresh answers that were wrong too, as more echoes moved up.
        quarantined: Ids out of use until the repair is undone, descendants included.
        cut: Ids that lose a part until then.
        suppressed: Ids hidden from this question for a time, whole or in part.
        deleted: Ids erased for good by `action="delete"`, descendants included.
        receipt: The id of that erasure's receipt.
        rebuilt: Ids of the summaries that were written anew from their other sources.
        correction_id: The `Correction` that the user's words made. It is applied and undone too.
        stored: The id under which that correction's first fact is recalled.
        answer: The new answer, from a fresh recall.
        verified: Whether the judge found the new answer right, and its request no longer states
            what the correction denies.
        replays: All calls of the answerer, the fresh checks included.
    """

    answer_id: str
    status: Status
    diagnosis: Diagnosis
    action: Action = "auto"
    correction: str | None = None
    reference: str | None = None
    followups: tuple[Diagnosis, ...] = ()
    quarantined: frozenset[str] = frozenset()
    suppressed: frozenset[str] = frozenset()
    deleted: frozenset[str] = frozenset()
    receipt: str | None = None
    rebuilt: frozenset[str] = frozenset()
    stored: str | None = None
    answer: str | None = None
    verified: bool = False
    replays: int = 0
    id: str = field(default_factory=lambda: new_id("rep"))
    created_at: datetime = field(default_factory=utc_now)
    cut: frozenset[str] = frozenset()
    correction_id: str | None = None


@dataclass(frozen=True)
class Plan:
    """A repair's work in terms of versions, so that a later text under the same id is spared.

    Attributes:
        keys: By id, the version of each memory that a replay was shown.
        quarantine: Ids whose descendants go with them.
        repeats: By key, the root that the judge found a memory to repeat, which it only saw.
        spans: By id, all that is to be held of a memory whose other parts are innocent.
        store_correction: In a ledger of revision 0004, whether the user's words are to be kept.
        stored_key: In a ledger of revision 0004, the memory that was made from the correction.
    """

    keys: Mapping[str, str] = field(default_factory=dict)
    quarantine: frozenset[str] = frozenset()
    suppress: frozenset[str] = frozenset()
    repeats: Mapping[str, str] = field(default_factory=dict)
    spans: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    store_correction: bool = False
    stored_key: str | None = None

    def keys_of(self, ids: frozenset[str]) -> list[str]:
        return [self.keys[id] for id in sorted(ids)]


@dataclass(frozen=True)
class Entry:
    """A repair as the ledger has it. `signal` is a keyed hash of what set it off."""

    repair: Repair
    plan: Plan
    signal: str | None = None


_JSON = TypeAdapter(Entry)


def save(tx: Transaction, entry: Entry) -> None:
    r = entry.repair
    # Pydantic's own JSON mode would garble an id with half a surrogate pair where it is a key.
    plain = _JSON.dump_python(entry, exclude={"signal"})
    body = json.loads(json.dumps(plain, default=to_jsonable_python))
    repairs.save(tx, RepairRow(r.id, r.answer_id, entry.signal, r.status, body, r.created_at))


def load(tx: Transaction, id: str) -> Entry:
    if not isinstance(id, str):
        raise InvalidInputError(f"A repair's id must be a string, not {id!r}.")
    return from_row(repairs.find(tx, id))


def for_signal(tx: Transaction, signal: str) -> Entry | None:
    row = repairs.for_signal(tx, signal)
    return from_row(row) if row else None


def from_row(row: RepairRow) -> Entry:
    if row.body is None:
        raise ErasedError(f"The repair {row.id!r} concerns a memory that was erased since.")
    return _JSON.validate_python({**row.body, "signal": row.signal})
