"""The one gate: what the ledger's holds let a read have. A hold writes nothing to the backend."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from meclear_guard.ledger import Transaction, holds, overview, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.ledger.overview import Overview
from meclear_guard.records import MemoryRecord, as_utc, extra_fields, stored_of, trimmed
from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.rewording import fingerprint, is_close


class Passed(NamedTuple):
    """A version that may be used. `shown` lacks the spans in `edits`."""

    key: str
    stored: MemoryRecord
    shown: MemoryRecord
    edits: Sequence[Edit] = ()


@dataclass(frozen=True)
class Gated:
    """What the gate says of some versions, by key and in the order given.

    Attributes:
        stored: All of them, with what the guard learnt when each was written.
        holds: Those that apply to this read.
        overview: It spares a turn further queries.
    """

    passed: dict[str, Passed] = field(default_factory=dict)
    stored: dict[str, MemoryRecord] = field(default_factory=dict)
    holds: dict[str, list[Hold]] = field(default_factory=dict)
    overview: Overview = field(default_factory=Overview)

    @property
    def shown(self) -> list[MemoryRecord]:
        return [one.shown for one in self.passed.values()]


def gate(
    tx: Transaction,
    memories: Iterable[MemoryRecord | str],
    questions: Sequence[str] = (),
    exclude: Collection[str] = (),
    also: Collection[str] = (),
) -> Gated:
    """What may be used of these memories, each given as a record or by its version's key.

    Args:
        questions: What they are read for. With none, a suppression does not apply.
        exclude: Keys to treat as held.
        also: Keys that only the overview is to cover, which spares them a query of their own.
    """
    by_key = _records(tx, list(memories))
    known = overview.of(tx, {*by_key, *also})
    stored = {key: _with(memory, key, known) for key, memory in by_key.items()}
    held: dict[str, list[Hold]] = {}
    for hold in sorted(holds.on(tx, known.held & by_key.keys()), key=lambda hold: hold.created_at):
        if _applies(tx, hold, questions):
            held.setdefault(hold.subject, []).append(hold)
    passed = {}
    for key, memory in stored.items():
        edits = [edit for hold in held.get(key, ()) for edit in edits_of(hold, memory)]
        if key not in exclude and not edits:
            passed[key] = Passed(key, memory, memory)
        elif key not in exclude and (left := cut(memory.text, edits)):
            passed[key] = Passed(key, memory, trimmed(memory, left), edits)
    return Gated(passed, stored, held, known)


def edits_of(hold: Hold, memory: MemoryRecord) -> list[Edit]:
    spans = (hold.detail or {}).get("spans")
    return [Edit(*span) for span in spans] if spans else [Edit(0, len(memory.text))]


def completed(tx: Transaction, by_key: dict[str, MemoryRecord]) -> list[MemoryRecord]:
    """Add what the guard learnt when each memory was written, which few backends can hold."""
    known = overview.of(tx, by_key)
    return [_with(memory, key, known) for key, memory in by_key.items()]


def _records(tx: Transaction, given: list[MemoryRecord | str]) -> dict[str, MemoryRecord]:
    known = versions.by_key(tx, (one for one in given if isinstance(one, str)))
    found = {}
    for one in given:
        if not isinstance(one, str):
            found[tx.key(one)] = stored_of(one)
        elif one in known and not known[one].erased:
            found[one] = known[one].memory
    return found


def _applies(tx: Transaction, hold: Hold, questions: Sequence[str]) -> bool:
    if hold.kind == "suppressed":
        return any(is_close(hold.detail, fingerprint(tx, asked)) for asked in questions if asked)
    return hold.kind != "withdrawn"


def _with(memory: MemoryRecord, key: str, known: Overview) -> MemoryRecord:
    learnt, first = known.learnt.get(key), as_utc(known.first_dated.get(key))
    # A backend moves a row's time whenever it is touched, though its text was said no later.
    if first and not (memory.created_at and memory.created_at <= first):
        learnt = {"created_at": first}
    if not learnt or learnt.items() <= (own := extra_fields(memory)).items():
        return memory
    return MemoryRecord(memory.id, memory.text, **own | learnt)
