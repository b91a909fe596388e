"""Lists what screening has found, and lets a person overrule it. It needs only the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from meclear_guard.corrections.results import amendments_of
from meclear_guard.gate import Gated, edits_of, gate
from meclear_guard.ledger import Transaction, corrections, findings, holds, versions
from meclear_guard.ledger.findings import OVERRULED, PLAIN, FindingRow
from meclear_guard.memory.dossier import Dossier
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.flags import Flag, Kind
from meclear_guard.screening.selection import what_is_left
from meclear_guard.screening.standing import in_force, out_of_time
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
        shown: What is left of its text, if only a part is withheld.
    """

    memory: MemoryRecord
    kind: Kind | Literal["suppressed", "forgotten", "partly_forgotten"]
    reason: str
    rival: MemoryRecord | None
    withheld: bool
    found_at: datetime
    shown: str | None = None


def flagged(tx: Transaction) -> list[Finding]:
    """Newest first."""
    listed = [*standing(tx, {row.subject for row in findings.every(tx)}), *_forgotten(tx)]
    suppressed = holds.of_kind(tx, "suppressed")
    memories = _latest(tx, gate(tx, {hold.subject for hold in suppressed}))
    for hold in suppressed:
        if memory := memories.get(hold.subject):
            reason = f"suppressed: hidden from one question by {hold.cause}"
            listed.append(Finding(memory, "suppressed", reason, None, False, hold.created_at))
    return sorted(listed, key=lambda finding: finding.found_at, reverse=True)


def standing(tx: Transaction, keys: Collection[str]) -> list[Finding]:
    """The findings that count against these versions now."""
    dossier, flags = counting(tx, keys)
    by_id = {one.shown.id: one for one in dossier.passed.values()}
    left, now = what_is_left(dossier.memories, flags, dossier.cuts), utc_now()
    found = {(row.subject, row.rival): row.created_at for row in findings.on(tx, keys)}
    listed = []
    for flag in flags:
        one, rival = by_id[flag.id], by_id.get(flag.rival or "")
        if one.key in keys:
            shown = left.get(flag.id) if flag.spans else None
            listed.append(
                Finding(
                    one.shown,
                    flag.kind,
                    flag.reason,
                    rival.shown if rival else None,
                    flag.withholds or shown == "",
                    flag.until or found.get((one.key, rival.key if rival else ""), now),
                    shown or None,
                )
            )
    return listed


def counting(tx: Transaction, keys: Collection[str]) -> tuple[Dossier, list[Flag]]:
    """What a read of these versions would find, as far as the ledger alone can tell."""
    dossier, tried, now = Dossier({}), {""}, utc_now()
    wanted = {row.subject for row in findings.on(tx, keys) if row.kind != PLAIN}
    while wanted:
        tried |= wanted
        gated = gate(tx, sorted(wanted))
        dossier = dossier.joined(Dossier.of(gated, _latest(tx, gated)))
        wanted = {row.rival for row in dossier.rows} - tried
    timely = [m for m in dossier.memories if not out_of_time(m, now, looking_back=False)]
    return dossier, in_force(timely, dossier.known, now, dossier.overruled)


def overrule(tx: Transaction, keys: Iterable[str]) -> set[str]:
    """Exempt from screening those of the versions that it has flagged. Returns their keys."""
    flagged = {tx.key(finding.memory) for finding in standing(tx, set(keys))}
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
            reason = f"partly forgotten: a part is out of use by {cause}; erase that correction"
            yield Finding(memory, "partly_forgotten", reason, None, False, hold.created_at)


def _latest(tx: Transaction, gated: Gated) -> dict[str, MemoryRecord]:
    """Those of the versions that are not held, and that no later text has overwritten."""
    free = {key: one.shown for key, one in gated.passed.items()}
    last = {v.memory.id: v.key for v in versions.by_id(tx, (m.id for m in free.values()))}
    return {key: memory for key, memory in free.items() if last[memory.id] == key}
