"""Lists what screening has found, and lets a person overrule it. It needs only the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from meclear_guard.corrections.results import amendments_of
from meclear_guard.gate import edits_of, gate
from meclear_guard.ledger import Transaction, corrections, findings, holds, versions
from meclear_guard.ledger.findings import OVERRULED, PLAIN, REPLY, FindingRow
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.timeline import out_of_time
from meclear_guard.text.cuts import Edit, cut


@dataclass(frozen=True)
class Finding:
    """One entry of the review list.

    Attributes:
        memory: The memory that it is about.
        kind: A `Flag`'s kind, `"suppressed"` if a repair hides it from one question, or
            `"forgotten"` or `"partly_forgotten"` if the user's request awaits its erasure.
        reason: The finding in words. It names ids and never quotes a memory.
        rival: The memory that speaks against it, if there is one.
        withheld: Whether a question about the present goes without it.
        found_at: When it was first found.
    """

    memory: MemoryRecord
    kind: Kind | Literal["suppressed", "forgotten", "partly_forgotten"]
    reason: str
    rival: MemoryRecord | None
    withheld: bool
    found_at: datetime


def flagged(tx: Transaction) -> list[Finding]:
    """Newest first."""
    listed = [*standing(tx, findings.every(tx)), *_forgotten(tx)]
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


def _forgotten(tx: Transaction) -> Iterator[Finding]:
    """`erase` takes every text of an id, so it is proposed only if the last one is all gone."""
    amendments = amendments_of(corrections.amendments_taken_back_by(tx, None)).values()
    asked = holds.from_origins(tx, (one.id for one in amendments if one.forget))
    known = versions.by_key(tx, (hold.subject for hold in asked))
    last = {v.memory.id: v for v in versions.by_id(tx, (v.memory.id for v in known.values()))}
    cuts: dict[str, list[Edit]] = defaultdict(list)
    for hold in holds.on(tx, known):
        if hold.kind == "cut" or hold in asked:
            cuts[hold.subject] += edits_of(hold, known[hold.subject].memory)
    by_id = {
        known[hold.subject].memory.id: hold
        for hold in sorted(asked, key=lambda hold: hold.created_at)
        if hold.subject in known and not known[hold.subject].erased
    }
    for id, hold in by_id.items():
        memory, cause = known[hold.subject].memory, hold.cause
        if last[id].key == hold.subject and not cut(memory.text, cuts[hold.subject]):
            reason = f"forgotten: out of use by {cause}, and its erasure is proposed"
            yield Finding(memory, "forgotten", reason, None, True, hold.created_at)
        else:
            reason = f"partly forgotten: a part is out of use by {cause}; erase would take it all"
            yield Finding(memory, "partly_forgotten", reason, None, False, hold.created_at)


def _latest(tx: Transaction, keys: Collection[str]) -> dict[str, MemoryRecord]:
    """Those of the versions that are not held, and that no later text has overwritten."""
    free = {key: one.shown for key, one in gate(tx, keys).passed.items()}
    last = {v.memory.id: v.key for v in versions.by_id(tx, (m.id for m in free.values()))}
    return {key: memory for key, memory in free.items() if last[memory.id] == key}
