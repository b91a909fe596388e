"""Lists what screening has found, and lets a person overrule it. It needs only the ledger."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from meclear_guard.gate import gate
from meclear_guard.ledger import Transaction, findings, holds, versions
from meclear_guard.ledger.findings import OVERRULED, PLAIN, REPLY, FindingRow
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.timeline import out_of_time


@dataclass(frozen=True)
class Finding:
    """One entry of the review list.

    Attributes:
        memory: The memory that it is about.
        kind: A `Flag`'s kind, or `"suppressed"` if a repair hides it from one question.
        reason: The finding in words. It names ids and never quotes a memory.
        rival: The memory that speaks against it, if there is one.
        withheld: Whether a question about the present goes without it.
        found_at: When it was first found.
    """

    memory: MemoryRecord
    kind: Kind | Literal["suppressed"]
    reason: str
    rival: MemoryRecord | None
    withheld: bool
    found_at: datetime


def flagged(tx: Transaction) -> list[Finding]:
    """Newest first."""
    listed = standing(tx, findings.every(tx))
    suppressed = holds.of_kind(tx, "suppressed")
    memories = _latest(tx, {hold.subject for hold in suppressed})
    for hold in suppressed:
        if memory := memories.get(hold.subject):
            reason = f"suppressed: hidden from one question by {hold.cause}"
            listed.append(Finding(memory, "suppressed", reason, None, False, hold.created_at))
    return sorted(listed, key=lambda finding: finding.found_at, reverse=True)


def standing(tx: Transaction, rows: Collection[FindingRow]) -> list[Finding]:
    """The findings that are not overruled, and whose memory and rival are both still in use."""
    rows = [row for row in rows if row.kind not in (PLAIN, REPLY)]
    memories = _latest(tx, {key for row in rows for key in (row.subject, row.rival)})
    overruled = {row.subject for row in rows if row.kind == OVERRULED}
    now, listed = utc_now(), []
    for row in rows:
        memory, rival = memories.get(row.subject), memories.get(row.rival)
        if not memory or row.subject in overruled:
            continue
        if row.rival and (not rival or out_of_time(rival, now, looking_back=False)):
            continue
        if row.kind == "derived" and row.rival in overruled:
            continue
        flag = Flag(memory.id, cast(Kind, row.kind), rival.id if rival else None)
        listed.append(
            Finding(memory, flag.kind, flag.reason, rival, flag.withholds, row.created_at)
        )
    return listed


def overrule(tx: Transaction, keys: Iterable[str]) -> set[str]:
    """Exempt from screening those of the versions that it has flagged. Returns their keys.

    One that was only quarantined is not made exempt: nobody has looked at a finding on it.
    """
    flagged = {tx.key(finding.memory) for finding in standing(tx, findings.on(tx, keys))}
    findings.add(tx, (FindingRow(key, OVERRULED) for key in flagged))
    return flagged


def _latest(tx: Transaction, keys: Collection[str]) -> dict[str, MemoryRecord]:
    """Those of the versions that are not held, and that no later text has overwritten."""
    free = {key: one.shown for key, one in gate(tx, keys).passed.items()}
    last = {v.memory.id: v.key for v in versions.by_id(tx, (m.id for m in free.values()))}
    return {key: memory for key, memory in free.items() if last[memory.id] == key}
