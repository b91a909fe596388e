"""Audits a memory against its nearest neighbours: when it is written, or in a sweep."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from meclear_guard.core import Core
from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.gate import gate
from meclear_guard.judges.questions import LONGEST_FACT
from meclear_guard.judges.signs import Signs
from meclear_guard.ledger import Transaction, findings
from meclear_guard.ledger.findings import PLAIN, REPLY, FindingRow
from meclear_guard.log import carry_on
from meclear_guard.memory.dossier import (
    Dossier,
    fetch_versions,
    judge_name,
    record,
    rulings_for,
    with_rivals,
)
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.audit import audit, is_plain
from meclear_guard.screening.flags import Flag
from meclear_guard.screening.rulings import Rulings
from meclear_guard.steps import Steps

NEIGHBOURS = 8


@dataclass(frozen=True)
class Sweep:
    """How far the audit of a scope has come.

    Attributes:
        total: Memories of the scope that are in use.
        audited: Those that this judge has audited, in this run or before it.
        unchecked: Those on which the judge failed in this run. The next run tries them again.
        flagged: Ids of the memories against which this run found something.
        judge_calls: Model calls that this run spent.
    """

    total: int
    audited: int
    unchecked: int = 0
    flagged: frozenset[str] = frozenset()
    judge_calls: int = 0

    @property
    def complete(self) -> bool:
        return self.audited == self.total


def after_write(core: Core, memory: MemoryRecord, scope: str) -> Steps[None]:
    """The write stands whatever happens here. What is missed, a read or a sweep finds."""
    if core.screening:
        try:
            yield from _audit(core, scope, memory, rulings_for(core, scope))
        except (BackendError, LedgerError) as error:
            carry_on(f"{memory.id!r} was stored but not audited", error)


def sweep(
    core: Core, scope: str, limit: int | None, progress: Callable[[Sweep], object] | None
) -> Steps[Sweep]:
    stored = (yield from core.ledger.read(scope, gate, (yield from core.storage.scan(scope)))).shown
    done = yield from core.ledger.read(scope, findings.audited, judge_name(core.judge))
    hasher = core.ledger.hasher(scope)
    waiting = [memory for memory in stored if hasher.key(memory) not in done]
    state = Sweep(len(stored), len(stored) - len(waiting))
    for memory in waiting[:limit]:
        rulings = rulings_for(core, scope)
        flags = yield from _audit(core, scope, memory, rulings)
        failed = _failed(flags)
        state = replace(
            state,
            audited=state.audited + (not failed),
            unchecked=state.unchecked + failed,
            flagged=state.flagged | {flag.id for flag in flags if flag.kind != "unchecked"},
            judge_calls=state.judge_calls + rulings.calls,
        )
        if progress:
            progress(state)
    return state


def _audit(core: Core, scope: str, memory: MemoryRecord, rulings: Rulings) -> Steps[list[Flag]]:
    hasher = core.ledger.hasher(scope)
    key = hasher.key(memory)
    # A reply may settle a proposal, which is then tried again on its own neighbours.
    answered = yield from _fetch(core, scope, [memory.reply_to] if memory.author else [])
    subjects = [memory, *answered]
    near = yield from _fetch(core, scope, (id for one in subjects for id in one.derived_from))
    for subject in subjects:
        if query := subject.text[:LONGEST_FACT].strip():
            near += yield from core.storage.search(query, scope, NEIGHBOURS + 1)
    by_id = {one.id: one for one in [*near, *subjects]}
    free = Dossier.of((yield from core.ledger.read(scope, gate, by_id.values())))
    dossier = yield from with_rivals(core, scope, free)
    if key not in dossier.memories:
        return []

    replies = {row.rival for row in dossier.rows if row.kind == REPLY} - dossier.memories.keys()
    fresh = {subject.id for subject in subjects}
    flags = yield from audit(
        list(dossier.memories.values()),
        rulings,
        utc_now(),
        related=list((yield from fetch_versions(core, scope, sorted(replies))).values()),
        known=[f for f in dossier.known if not (f.kind == "proposal" and f.id in fresh)],
        overruled=dossier.overruled,
        focus=fresh,
        fresh=fresh,
    )
    rows = dossier.unrecorded(flags)
    targets = (hasher.key(target) for target in answered)
    rows += [FindingRow(target, REPLY, key) for target in targets if target in dossier.memories]

    supported = _now_supported(dossier, dossier.memories[key])
    plain = not _failed(flags) and is_plain(dossier.memories[key])

    def change(tx: Transaction) -> None:
        record(tx, dossier, rows)
        findings.remove(tx, supported)
        if not _failed(flags):
            findings.mark_audited(tx, [key], judge_name(core.judge))
        if plain:
            findings.add(tx, [FindingRow(key, PLAIN)])
        elif FindingRow(key, PLAIN) in dossier.rows:
            findings.remove(tx, [FindingRow(key, PLAIN)])

    yield from core.ledger.write(scope, change)
    return flags


def _fetch(core: Core, scope: str, ids: Iterable[str | None]) -> Steps[list[MemoryRecord]]:
    found = []
    for id in ids:
        if id and (memory := (yield from core.storage.get(id, scope))):
            found.append(memory)
    return found


def _now_supported(dossier: Dossier, source: MemoryRecord) -> list[FindingRow]:
    return [
        row
        for row in dossier.rows
        if row.kind in ("guess", "unsourced")
        and source.role != "assistant"
        and Signs(source.text).backs(dossier.memories[row.subject].text)
    ]


def _failed(flags: Iterable[Flag]) -> bool:
    return any(flag.kind == "unchecked" for flag in flags)
