"""What a correction reports, and how the ledger keeps it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from meclear_guard.gate import completed
from meclear_guard.judges.reading import Line
from meclear_guard.ledger import Transaction, corrections, versions
from meclear_guard.ledger.corrections import AmendmentRow, CorrectionRow
from meclear_guard.ledger.transaction import new_id
from meclear_guard.records import utc_now
from meclear_guard.text.cuts import Edit, cut

PREFIX = "cor_"
Goal = Literal["applied", "proposed", "shadow"]
CorrectionStatus = Literal[
    "pending",
    "proposed",
    "shadow",
    "applied",
    "unchanged",
    "rejected",
    "undone",
    "taken_back",
    "expired",
]


@dataclass(frozen=True)
class Cut:
    """One memory's text as models saw it before a correction, and after. `after` may be empty."""

    memory_id: str
    before: str
    after: str


@dataclass(frozen=True)
class Correction:
    """What a user said is so, and what was done about it.

    Attributes:
        id: Names it for `undo`, `approve` and `reject`.
        status: `"proposed"` and `"shadow"` have changed nothing, and say what they would.
            `"pending"` is not read yet, as after a failed call: a later turn finishes it.
            `"unchanged"` found nothing to correct. `"taken_back"` was undone by the user.
            `"expired"` was still not read when `keep_answers` took its message.
        message: The user's words. They go after `keep_answers`, while the rest stands.
        denied: The claims that are false.
        facts: What holds now.
        forgotten: What the user asked to have forgotten. `erase([id])` removes it for good.
        cuts: The memories that lose something. An earlier correction's fact can be one.
        took_back: Ids of the earlier corrections that it takes back.
        answer_id: The wrong answer, if one was shown the false claim.
        repair_id: That answer's repair, which is applied and undone with it.
        calls: Calls of a chat model.
        by_hand: Whether it is an `edit`, which has no message and is not the user's word.
    """

    id: str
    status: CorrectionStatus
    message: str
    denied: tuple[str, ...]
    facts: tuple[str, ...]
    forgotten: tuple[str, ...]
    cuts: tuple[Cut, ...]
    took_back: tuple[str, ...]
    author: str | None
    thread: str | None
    answer_id: str | None
    repair_id: str | None
    calls: int
    tokens: int
    created_at: datetime
    by_hand: bool = False


@dataclass(frozen=True)
class Said:
    """A user's message, with all that is needed to read it later.

    Attributes:
        answers: Ids of the recorded answers before it, the latest first.
        meant: Whether the app vouches that it is a correction.
    """

    text: str
    conversation: tuple[Line, ...] = ()
    answers: tuple[str, ...] = ()
    author: str | None = None
    thread: str | None = None
    purpose: str | None = None
    meant: bool = False


@dataclass(frozen=True)
class Amendment:
    """One thing that a correction puts right.

    Its fact is a version in the ledger and in no backend, under the amendment's own id. So a later
    correction, a hold, a replay and an erasure treat it as they treat any memory.

    Attributes:
        fact: That version's key, unless the claim was to be forgotten.
        cuts: By key, the spans that it holds. What is cut later is only in the holds.
        ids: The ids of those memories, whose later texts may say it again.
        withdrawn: By exchange hash, the spans of earlier answers that repeat the claim.
        about: Keys of the memories that it explains.
        personal: Whether it is about its author, and so about nobody else's "I".
    """

    id: str
    denied: str
    fact: str | None
    cuts: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    ids: tuple[str, ...] = ()
    withdrawn: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    about: tuple[str, ...] = ()
    forget: bool = False
    personal: bool = False
    author: str | None = None
    created_at: datetime = field(default_factory=utc_now)


@dataclass(frozen=True)
class Docket:
    """A correction as the ledger has it.

    Attributes:
        goal: How far the policy lets it go once it is read.
        earlier: By key, the cuts that each cut version had already.
        read: Keys of the versions that were read for the denied claims.
        taken_back: Ids of earlier amendments.
        emptied: Keys of the versions of which a commit left nothing.
        unexplained: Whether only a replay can say what made the last answer wrong.
        repeats: The id of an earlier correction that said the same.
        due_at: From when any turn of the scope may finish it.
        digest: A keyed hash of the message, once that has gone.
    """

    said: Said
    goal: Goal = "applied"
    status: CorrectionStatus = "pending"
    signal: str | None = None
    amendments: tuple[Amendment, ...] = ()
    earlier: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    read: tuple[str, ...] = ()
    taken_back: tuple[str, ...] = ()
    emptied: tuple[str, ...] = ()
    unexplained: bool = False
    answer_id: str | None = None
    repair_id: str | None = None
    repeats: str | None = None
    attempts: int = 0
    calls: int = 0
    tokens: int = 0
    due_at: datetime | None = None
    digest: str | None = None
    by_hand: bool = False
    id: str = field(default_factory=lambda: new_id("cor"))
    created_at: datetime = field(default_factory=utc_now)

    @property
    def changes_something(self) -> bool:
        return bool(self.amendments or self.taken_back)

    @property
    def cuts(self) -> dict[str, list[Edit]]:
        found: dict[str, list[Edit]] = {}
        for amendment in self.amendments:
            for key, edits in amendment.cuts.items():
                found.setdefault(key, []).extend(edits)
        return found


_DOCKET, _AMENDMENT = TypeAdapter(Docket), TypeAdapter(Amendment)


def save(tx: Transaction, docket: Docket) -> Docket:
    body = _json(_DOCKET.dump_python(docket, exclude={"signal", "status", "due_at"}))
    row = CorrectionRow(
        docket.id, docket.signal, docket.status, body, docket.created_at, docket.due_at
    )
    corrections.save(tx, row)
    return docket


def load(tx: Transaction, id: str) -> Docket:
    return docket_of(corrections.find(tx, id))


def docket_of(row: CorrectionRow) -> Docket:
    columns = {"signal": row.signal, "status": row.status, "due_at": row.due_at}
    return _DOCKET.validate_python(row.body | columns)


def row_of(amendment: Amendment) -> AmendmentRow:
    body = _json(_AMENDMENT.dump_python(amendment, exclude={"withdrawn"}))
    return AmendmentRow(
        amendment.id, correction_of(amendment.id), body, None, None, amendment.created_at
    )


def amendment_of(body: Any) -> Amendment:
    return _AMENDMENT.validate_python(body)


def amendments_of(rows: Iterable[AmendmentRow]) -> dict[str, Amendment]:
    """By id, those that are not taken back."""
    return {row.id: amendment_of(row.body) for row in rows if not row.taken_back_by}


def correction_of(amendment_id: str) -> str:
    return amendment_id.rpartition("-")[0]


def public(tx: Transaction, docket: Docket) -> Correction:
    edits, amendments = docket.cuts, docket.amendments
    known = versions.by_key(tx, [*edits, *(one.fact for one in amendments if one.fact)])
    texts = {key: version.memory for key, version in known.items() if not version.erased}
    cuts = {
        key: Cut(memory.id, cut(memory.text, earlier), cut(memory.text, [*earlier, *edits[key]]))
        for key in edits
        if (memory := texts.get(key))
        for earlier in [docket.earlier.get(key, ())]
    }
    return Correction(
        docket.id,
        docket.status,
        docket.said.text,
        denied=tuple(one.denied for one in amendments if one.denied and not one.forget),
        facts=tuple(texts[one.fact].text for one in amendments if one.fact in texts),
        forgotten=tuple(one.denied for one in amendments if one.denied and one.forget),
        cuts=tuple(cuts.values()),
        took_back=tuple(dict.fromkeys(map(correction_of, docket.taken_back))),
        author=docket.said.author,
        thread=docket.said.thread,
        answer_id=docket.answer_id,
        repair_id=docket.repair_id,
        calls=docket.calls,
        tokens=docket.tokens,
        created_at=docket.created_at,
        by_hand=docket.by_hand,
    )


def told(tx: Transaction, docket: Docket) -> dict[str, Any]:
    """As JSON, for a stream or a graph's result. It quotes no memory that its turn may not use."""
    purpose = docket.said.purpose
    cuts = versions.by_key(tx, docket.cuts).values()
    barred = {
        one.id for one in completed(tx, {v.key: v.memory for v in cuts}) if not one.serves(purpose)
    }
    correction = public(tx, docket)
    allowed = tuple(one for one in correction.cuts if one.memory_id not in barred)
    return dict(_json(asdict(replace(correction, cuts=allowed))))


def _json(plain: Any) -> Any:
    # Pydantic's own JSON mode refuses half a surrogate pair.
    return json.loads(json.dumps(plain, default=to_jsonable_python))
