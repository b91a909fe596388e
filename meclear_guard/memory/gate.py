"""The one gate: what the ledger's holds let a read have. A hold writes nothing to the backend."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from meclear_guard.ledger import Transaction, holds, overview, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.ledger.overview import Overview
from meclear_guard.records import MemoryRecord, extra_fields
from meclear_guard.text.rewording import fingerprint, is_close


class Passed(NamedTuple):
    """A version that may be used. `shown` has what the guard learnt when it was written."""

    key: str
    stored: MemoryRecord
    shown: MemoryRecord


@dataclass(frozen=True)
class Gated:
    """`passed` is by key, in the order given. `overview` spares a turn further queries."""

    passed: dict[str, Passed]
    overview: Overview

    @property
    def shown(self) -> list[MemoryRecord]:
        return [one.shown for one in self.passed.values()]


def gate(
    tx: Transaction,
    memories: Iterable[MemoryRecord | str],
    questions: Sequence[str] = (),
    exclude: Collection[str] = (),
) -> Gated:
    """What may be used of these memories, each given as a record or by its version's key.

    Args:
        questions: What they are read for. With none, a suppression does not apply.
        exclude: Keys to treat as held.
    """
    by_key = _records(tx, list(memories))
    known = overview.of(tx, by_key)
    out = {hold.subject for hold in holds.on(tx, known.held) if _hides(tx, hold, questions)}
    passed = {
        key: Passed(key, memory, _with(memory, known.learnt.get(key)))
        for key, memory in by_key.items()
        if key not in out and key not in exclude
    }
    return Gated(passed, known)


def completed(tx: Transaction, by_key: dict[str, MemoryRecord]) -> list[MemoryRecord]:
    """Add what the guard learnt when each memory was written, which few backends can hold."""
    learnt = overview.of(tx, by_key).learnt
    return [_with(memory, learnt.get(key)) for key, memory in by_key.items()]


def _records(tx: Transaction, given: list[MemoryRecord | str]) -> dict[str, MemoryRecord]:
    known = versions.by_key(tx, (one for one in given if isinstance(one, str)))
    found = {}
    for one in given:
        if not isinstance(one, str):
            found[tx.key(one)] = one
        elif one in known and not known[one].erased:
            found[one] = known[one].memory
    return found


def _hides(tx: Transaction, hold: Hold, questions: Sequence[str]) -> bool:
    if hold.kind == "suppressed":
        return any(is_close(hold.detail, fingerprint(tx, asked)) for asked in questions if asked)
    return hold.kind in ("quarantined", "deleted", "erased")


def _with(memory: MemoryRecord, learnt: dict[str, Any] | None) -> MemoryRecord:
    if not learnt or learnt.items() <= (own := extra_fields(memory)).items():
        return memory
    return MemoryRecord(memory.id, memory.text, **own | learnt)
