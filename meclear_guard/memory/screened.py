"""Screening inside the read path."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial

from meclear_guard.core import Core
from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.gate import Gated
from meclear_guard.judges import Ruling, abilities_of
from meclear_guard.judges.questions import LooksBack
from meclear_guard.judges.reading import Batch
from meclear_guard.ledger import events, findings
from meclear_guard.log import carry_on
from meclear_guard.memory import audits
from meclear_guard.memory.dossier import Dossier, judge_name, record, with_rivals
from meclear_guard.records import MemoryRecord, Moment, as_utc, trimmed, utc_now
from meclear_guard.screening.flags import Screening
from meclear_guard.screening.reading import plain_orders
from meclear_guard.screening.selection import rule, select
from meclear_guard.screening.standing import out_of_time
from meclear_guard.steps import Steps

_MAKES_WAY = ("superseded", "corrected", "contradicted", "disputed")


def sift(
    core: Core,
    scope: str,
    question: str | None,
    gated: Gated,
    k: int,
    *,
    purpose: str | None = None,
    as_of: Moment | None = None,
    exclude: Collection[str] = (),
    successors: bool = False,
    sparing: bool = False,
) -> Steps[list[MemoryRecord]]:
    """The first `k` of the memories that screening lets through. A read by id has no question.

    What replaced a memory takes its rank. With `successors`, it does so even if it is not in
    `gated`. `exclude` holds keys of versions that are to have no say. If the turn is
    `sparing` calls, what was never read may wait for the next one.
    """
    free = Dossier.of(
        gated, (key for key, one in gated.passed.items() if one.shown.serves(purpose))
    )
    allowed = free.memories
    if not question or not allowed:
        return allowed[:k]
    moment = as_utc(as_of)
    time, back = moment or utc_now(), moment is not None
    timely = [memory for memory in allowed if not out_of_time(memory, time, looking_back=back)]
    is_healthy = not free.rows and len(timely) == len(allowed) and not free.unread(core.judge)
    if live := core.live:
        if not is_healthy:
            real = sift(live, scope, question, gated, k, purpose=purpose, successors=successors)
            core.aside.add(scope, _compare(live, scope, allowed[:k], real))
        return allowed[:k]
    if not core.screening or is_healthy:
        return timely[:k]
    dossier, found = yield from screened(
        core, scope, question, free, purpose, moment, exclude, sparing
    )
    offered = {m.id: m for m in (dossier.memories if successors else allowed)}
    return [as_shown(offered[id], found) for id in by_rank(allowed, found) if id in offered][:k]


def _compare(
    core: Core, scope: str, shown: list[MemoryRecord], sifting: Steps[list[MemoryRecord]]
) -> Steps[None]:
    """Note which of the memories that were shown in shadow would have been withheld or cut."""
    kept = {(memory.id, memory.text) for memory in (yield from sifting)}
    if ids := sorted(memory.id for memory in shown if (memory.id, memory.text) not in kept):
        yield from core.ledger.write(scope, events.add_daily, "withheld.shadow", ids)


def screened(
    core: Core,
    scope: str,
    question: str,
    fetched: Dossier,
    purpose: str | None,
    as_of: datetime | None,
    exclude: Collection[str] = (),
    sparing: bool = False,
) -> Steps[tuple[Dossier, Screening]]:
    """What counts against the fetched memories, with the dossier of them and their rivals."""
    fetched = yield from _read_once(core, scope, fetched, sparing)
    dossier = yield from with_rivals(core, scope, fetched, question, exclude)
    unread = [fetched.passed[key].shown for key in fetched.unread(core.judge)]
    # A lapse with no date was found for the present, and says nothing of an earlier time.
    known = [f for f in dossier.known if not (as_of and f.kind == "expired" and not f.until)]
    known += plain_orders(Batch(unread, {memory.id for memory in unread}))
    found = yield from select(
        question,
        dossier.memories,
        known,
        partial(_looks_back, core, scope),
        as_of=as_of,
        purpose=purpose,
        overruled=dossier.overruled,
        cuts=dossier.cuts,
    )
    derived = dossier.rows_for(flag for flag in found.flags if flag.kind == "derived")
    if as_of is None and (rows := [row for row in derived if row not in dossier.rows]):
        try:
            yield from core.ledger.write(scope, record, dossier, rows)
        except LedgerError as error:
            carry_on("what screening found was not recorded", error)
    return dossier, found


def as_shown(memory: MemoryRecord, found: Screening) -> MemoryRecord:
    return trimmed(memory, found.shown[memory.id]) if memory.id in found.shown else memory


def _read_once(core: Core, scope: str, fetched: Dossier, sparing: bool) -> Steps[Dossier]:
    """The same memories, with what is found on those that were never read."""
    roles = {fetched.passed[key].shown.role for key in fetched.unread(core.judge)}
    # What a tool, a document or the assistant said is not shown unread to save a call.
    may_wait = sparing and not abilities_of(core.judge).in_process
    if not roles or (may_wait and roles <= {"user", "system", "unknown"}):
        return fetched
    try:
        read, _ = yield from audits.at_first_read(core, scope, fetched)
    except BackendError as error:
        carry_on("what was fetched was not audited", error)
        return fetched
    rows = [row for row in read.rows if row.subject in fetched.passed]
    return Dossier(fetched.passed, rows, read.audits)


def _looks_back(core: Core, scope: str, asked: LooksBack) -> Steps[Ruling]:
    """A ruling that cost a call is kept."""
    key = core.ledger.hasher(scope).digest(
        "ruling", judge_name(core.judge), "LooksBack", asked.question
    )
    if abilities_of(core.judge).literal:
        return Ruling("no")
    if kept := (yield from core.ledger.glance(scope, findings.answers, [key])):
        return Ruling("no" if kept[key] == "no" else "yes")
    ruling = yield from rule(core.judge, asked)
    if ruling.calls and ruling.answer in ("yes", "no", "unsure"):
        try:
            yield from core.ledger.write(scope, findings.keep_answers, {key: ruling.answer})
        except LedgerError as error:
            carry_on("the judge's ruling was not kept", error)
    return ruling


def by_rank(ranked: Sequence[MemoryRecord], found: Screening) -> list[str]:
    """The kept ids. One that replaced, corrected or disputes a memory follows in its place."""
    rivals: dict[str, list[str]] = {}
    for flag in found.flags:
        if flag.rival and flag.kind in _MAKES_WAY:
            rivals.setdefault(flag.id, []).append(flag.rival)
    order: dict[str, None] = {}
    waiting = [memory.id for memory in reversed(ranked)]
    while waiting:
        if (id := waiting.pop()) not in order:
            order[id] = None
            waiting += rivals.get(id, ())
    kept = set(found.kept)
    return [id for id in order if id in kept]
