"""Screening inside the read path."""

from collections.abc import Collection, Sequence
from datetime import datetime

from meclear_guard.core import Core
from meclear_guard.errors import LedgerError
from meclear_guard.gate import Gated
from meclear_guard.judges import abilities_of
from meclear_guard.log import carry_on
from meclear_guard.memory.dossier import Dossier, record, rulings_for, with_rivals
from meclear_guard.records import MemoryRecord, Moment, as_utc, utc_now
from meclear_guard.screening.flags import Screening
from meclear_guard.screening.selection import read
from meclear_guard.screening.timeline import out_of_time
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
) -> Steps[list[MemoryRecord]]:
    """The first `k` of the memories that screening lets through. A read by id has no question.

    What replaced a memory takes its rank. With `successors`, it does so even if it is not in
    `gated`. `exclude` holds keys of versions that are to have no say.
    """
    free = Dossier.of(gated)
    allowed = [memory for memory in free.memories.values() if memory.serves(purpose)]
    if not question or not allowed:
        return allowed[:k]
    moment = as_utc(as_of)
    time, back = moment or utc_now(), moment is not None
    timely = [memory for memory in allowed if not out_of_time(memory, time, looking_back=back)]
    if not core.screening:
        return timely[:k]
    # A thread can hold two texts of one id, of which the later counts.
    keys = {m.id: key for key, m in free.memories.items() if m.serves(purpose)}
    if len(keys) < len(free.memories):
        free = free.only(dict.fromkeys(keys.values()))
    allowed = list(free.memories.values())
    dossier = yield from with_rivals(core, scope, free, question, exclude)
    if len(_plain(core, dossier)) == len(timely) == len(allowed):
        return allowed[:k]
    offered = dossier.memories.values() if successors else allowed
    kept, _ = yield from screened(
        core, scope, question, dossier, allowed, offered, k, purpose, moment
    )
    return kept


def screened(
    core: Core,
    scope: str,
    question: str,
    dossier: Dossier,
    ranked: Sequence[MemoryRecord],
    offered: Collection[MemoryRecord],
    k: int,
    purpose: str | None,
    as_of: datetime | None,
) -> Steps[tuple[list[MemoryRecord], Screening]]:
    """The first `k` that are kept. The judge is asked about those alone."""
    rulings, by_id = rulings_for(core, scope), {memory.id: memory for memory in offered}
    # A lapse was found for the present, and says nothing of an earlier time.
    known = [flag for flag in dossier.known if not (as_of and flag.kind == "expired")]
    focus = {memory.id for memory in ranked[:k]}
    while True:
        found = yield from read(
            question,
            list(dossier.memories.values()),
            rulings,
            as_of=as_of,
            purpose=purpose,
            known=known,
            overruled=dossier.overruled,
            focus=focus,
            plain=_plain(core, dossier),
        )
        chosen = [id for id in _by_rank(ranked, found) if id in by_id][:k]
        if focus.issuperset(chosen):
            break
        focus.update(chosen)
    if as_of is None and (rows := dossier.unrecorded(found.flags)):
        try:
            yield from core.ledger.write(scope, record, dossier, rows)
        except LedgerError as error:
            carry_on("what screening found was not recorded", error)
    return [by_id[id] for id in chosen], found


def _plain(core: Core, dossier: Dossier) -> set[str]:
    """A judge that sifts by meaning can find more than the wording shows."""
    return set() if abilities_of(core.judge).sifts else dossier.plain


def _by_rank(ranked: Sequence[MemoryRecord], found: Screening) -> list[str]:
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
