"""Has each memory read once against its neighbours: when it is written, first read, or swept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from meclear_guard.core import Core
from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.gate import gate
from meclear_guard.judges.questions import LONGEST_FACT
from meclear_guard.judges.reading import Batch, Line
from meclear_guard.ledger import Transaction, findings, versions
from meclear_guard.ledger.findings import REPLY, FindingRow
from meclear_guard.lineage import speakers
from meclear_guard.lineage.setting import Setting
from meclear_guard.log import carry_on
from meclear_guard.memory.dossier import Dossier, fetch_versions, mark_of, record
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening import reading
from meclear_guard.screening.reading import MOST_CHARACTERS, MOST_NEW, MOST_TEXTS, Found
from meclear_guard.screening.standing import in_force
from meclear_guard.steps import Call, Steps, arun, gather, run

NEIGHBOURS = 8
_SWEPT_AT_ONCE = 10
_LONGEST_LINE = 2000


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


def after_write(
    core: Core, scope: str, memories: Sequence[MemoryRecord], setting: Setting | None = None
) -> Steps[None]:
    """The write stands whatever happens here. What is missed, a read or a sweep finds.

    `setting` is given if a model wrote the memories, which may have mistaken the speaker.
    """
    if not core.screening or not memories:
        return
    try:
        written = Dossier.of((yield from core.ledger.glance(scope, gate, memories)))
        for keys in _batches(written, written.unread(core.judge), MOST_NEW):
            yield from audit(core, scope, written, keys, setting)
    except (BackendError, LedgerError) as error:
        carry_on(f"{memories[0].id!r} was stored but not audited", error)


def at_first_read(core: Core, scope: str, fetched: Dossier) -> Steps[tuple[Dossier, Found]]:
    """One reading for what a search has found. What does not fit in it waits for the next."""
    keys, *_ = _batches(fetched, fetched.unread(core.judge), MOST_NEW)
    return audit(core, scope, fetched, keys, at_a_read=True)


def sweep(
    core: Core, scope: str, limit: int | None, progress: Callable[[Sweep], object] | None
) -> Steps[Sweep]:
    scanned = yield from core.storage.scan(scope)
    stored = Dossier.of((yield from core.ledger.read(scope, gate, scanned)))
    waiting = stored.unread(core.judge)
    state = Sweep(len(stored.passed), len(stored.passed) - len(waiting))
    for keys in _batches(stored, waiting[:limit], _SWEPT_AT_ONCE):
        # Afresh, since a sweep takes long and a memory may go out of use meanwhile.
        gated = yield from core.ledger.read(scope, gate, [stored.passed[k].stored for k in keys])
        dossier, found = yield from audit(core, scope, Dossier.of(gated), list(gated.passed))
        counting = in_force(dossier.memories, found.flags, utc_now(), dossier.overruled)
        state = replace(
            state,
            audited=state.audited + len(keys) * (not found.failed),
            unchecked=state.unchecked + len(keys) * found.failed,
            flagged=state.flagged | {flag.id for flag in counting},
            judge_calls=state.judge_calls + found.calls,
        )
        if progress:
            progress(state)
    return state


def audit(
    core: Core,
    scope: str,
    given: Dossier,
    keys: Sequence[str],
    setting: Setting | None = None,
    *,
    at_a_read: bool = False,
) -> Steps[tuple[Dossier, Found]]:
    """Read the versions in `keys`, and keep what is found. Gives all that was read with them."""
    dossier, new, replies = yield from _surround(core, scope, given, keys, at_a_read)
    memories = _fitting([*new, *(m for m in dossier.memories if m not in new)])
    batch = _batch(memories, new, setting)
    found = yield from reading.read(core.judge, batch, dossier.cuts)
    fresh = replace(dossier, rows=[*dossier.rows, *dossier.rows_for(found.flags), *replies])
    counting = in_force(fresh.memories, fresh.known, utc_now(), fresh.overruled)
    rows = [*fresh.rows, *dossier.rows_for(flag for flag in counting if flag.kind == "derived")]
    settled = [
        row
        for row in dossier.rows
        if row.kind in ("guess", "unsourced")
        and dossier.passed[row.subject].shown.id in found.backed
    ]

    def change(tx: Transaction) -> None:
        record(tx, dossier, [row for row in rows if row not in dossier.rows])
        findings.remove(tx, settled)
        # With its date, which a later touch of its row must not move.
        versions.note(tx, (dossier.passed[key].stored for key in keys))
        findings.mark_audited(tx, [] if found.failed else keys, mark_of(core.judge))

    try:
        yield from core.ledger.write(scope, change)
    except LedgerError as error:
        if not at_a_read:
            raise
        carry_on("what screening found was not recorded", error)
    read = {(key, mark_of(core.judge)) for key in keys if not found.failed}
    return Dossier(
        dossier.passed, [r for r in rows if r not in settled], dossier.audits | read
    ), found


def _surround(
    core: Core, scope: str, given: Dossier, keys: Sequence[str], at_a_read: bool
) -> Steps[tuple[Dossier, list[MemoryRecord], list[FindingRow]]]:
    """The dossier with the neighbours, the memories to be read, and which of them are replies."""
    new = [given.passed[key].shown for key in keys]
    # A reply may settle a proposal, which is then read again.
    answered = yield from _fetch(core, scope, (m.reply_to for m in new if m.author))
    near = yield from _fetch(core, scope, (id for m in [*new, *answered] for id in m.derived_from))
    searches = [
        partial(core.storage.search, query, scope, NEIGHBOURS + 1)
        for memory in [*new, *answered]
        if (query := memory.text[:LONGEST_FACT].strip())
    ]
    pages = []
    for page in (yield from gather([_as_call(search) for search in searches])):
        if not isinstance(page, Exception):
            pages.append(page)
        elif not (at_a_read and isinstance(page, BackendError)):
            raise page
    # The nearest of each first, in case not all of them fit.
    near += [page[rank] for rank in range(NEIGHBOURS + 1) for page in pages if rank < len(page)]
    gated = yield from core.ledger.glance(scope, gate, [*answered, *near])
    dossier = given.joined(Dossier.of(gated))
    if not answered:
        return dossier, new, []
    targets = {
        o.shown.id: o for o in dossier.passed.values() if o.shown.id in {m.id for m in answered}
    }
    earlier = sorted({row.rival for row in dossier.rows if row.kind == REPLY})
    replies = [
        FindingRow(targets[to].key, REPLY, key)
        for key in keys
        if (to := given.passed[key].shown.reply_to or "") in targets
    ]
    dossier = dossier.joined((yield from fetch_versions(core, scope, earlier)))
    return (
        dossier,
        [*new, *(one.shown for one in targets.values() if one.shown not in new)],
        replies,
    )


def _as_call(search: Callable[[], Steps[list[MemoryRecord]]]) -> Call[list[MemoryRecord]]:
    return Call(lambda: run(search()), lambda: arun(search()))


def _fetch(core: Core, scope: str, ids: Iterable[str | None]) -> Steps[list[MemoryRecord]]:
    found = []
    for id in dict.fromkeys(ids):
        if id and (memory := (yield from core.storage.get(id, scope))):
            found.append(memory)
    return found


def _batch(
    memories: Sequence[MemoryRecord], new: Sequence[MemoryRecord], setting: Setting | None
) -> Batch:
    batch = Batch(memories, {memory.id for memory in new})
    if not setting:
        return batch
    origins = {m.id: text for m in new if (text := speakers.passage_from_a_tool(m, setting))}
    turn = [Line(s.role, s.text[:_LONGEST_LINE]) for s in setting.sources if s.role != "tool"]
    turn += [Line("tool", text) for text in dict.fromkeys(origins.values())]
    return replace(
        batch, turn=turn if any(one.role != "user" for one in turn) else (), origins=origins
    )


def _batches(dossier: Dossier, keys: Sequence[str], most: int) -> list[list[str]]:
    """Half of a reading's room is left for the neighbours."""
    batches: list[list[str]] = []
    room = 0
    for key in keys:
        size = len(dossier.passed[key].shown.text)
        if not batches or size > room or len(batches[-1]) == most:
            batches.append([])
            room = MOST_CHARACTERS // 2
        batches[-1].append(key)
        room -= size
    return batches


def _fitting(memories: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """As many as one reading takes, in order. The first always fits."""
    chosen, room = list(memories[:1]), MOST_CHARACTERS - sum(len(m.text) for m in memories[:1])
    for memory in memories[1:]:
        if len(memory.text) <= room and len(chosen) < MOST_TEXTS:
            chosen.append(memory)
            room -= len(memory.text)
    return chosen
