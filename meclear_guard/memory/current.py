"""Says what holds on a topic, and how far one memory can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from meclear_guard.core import Core
from meclear_guard.corrections import standing
from meclear_guard.gate import completed, gate
from meclear_guard.judges.questions import LONGEST_FACT
from meclear_guard.judges.timeline import start
from meclear_guard.ledger import Transaction, findings, holds, versions
from meclear_guard.ledger.findings import OVERRULED
from meclear_guard.memory import review
from meclear_guard.memory.audits import NEIGHBOURS
from meclear_guard.memory.dossier import Dossier
from meclear_guard.memory.identify import identify
from meclear_guard.memory.reads import look
from meclear_guard.memory.screened import as_shown, by_rank, screened
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.screening.flags import REPLACED, Flag
from meclear_guard.screening.standing import out_of_time
from meclear_guard.screening.trust import Trust, weigh
from meclear_guard.steps import Steps


@dataclass(frozen=True)
class Current:
    """What holds on one topic.

    Attributes:
        memory: The present value. Its `created_at` is when it was learnt.
        replaced: The values before it, the latest first.
        changed_by: Its author, or else its role.
        changed_at: When it began to hold.
        rivals: Memories that are still in use and may say otherwise, such as a proposal.
    """

    memory: MemoryRecord
    replaced: tuple[MemoryRecord, ...]
    changed_by: str
    changed_at: datetime | None
    rivals: tuple[MemoryRecord, ...]


def current(
    core: Core, topic: str, scope: str, purpose: str | None, as_of: datetime | None
) -> Steps[Current | None]:
    found = yield from core.storage.search(topic, scope, 2 * NEIGHBOURS)
    gated, stands = yield from look(core, scope, found, [topic])
    free = Dossier.of(
        gated, (key for key, one in gated.passed.items() if one.shown.serves(purpose))
    )
    # No question is passed, so that no wording of the topic can ask for the past.
    dossier, screening = yield from screened(core, scope, "", free, purpose, as_of)
    by_id = {memory.id: as_shown(memory, screening) for memory in dossier.memories}
    kept = [by_id[id] for id in by_rank(free.memories, screening)[:2]]
    corrected = [] if as_of else standing.in_rows(stands, gated, kept, purpose)[:1]
    if corrected and corrected != kept[:1]:
        (row,) = corrected
        return Current(row, (), row.author or row.role, start(row), ())
    if not kept:
        return None
    open_flags = [
        f for f in screening.flags if {f.id, f.rival} <= set(screening.kept) and not f.spans
    ]
    memory = kept[0]
    for flag in open_flags:
        if flag.kind == "proposal" and flag.id == memory.id and flag.rival:
            memory = by_id[flag.rival]
    doubts = (flag for flag in open_flags if memory.id in (flag.id, flag.rival))
    rivals = {id: by_id[id] for f in doubts for id in (f.id, f.rival) if id and id != memory.id}

    earlier = yield from core.ledger.read(scope, _predecessors, memory)
    earlier += [
        one
        for one in dossier.memories
        for f in screening.flags
        if f.kind in REPLACED and (f.id, f.rival) == (one.id, memory.id)
    ]
    distinct = {(one.id, one.text): one for one in earlier if one.serves(purpose)}
    now = utc_now()
    replaced = sorted(distinct.values(), key=lambda one: start(one) or now, reverse=True)
    return Current(
        memory, tuple(replaced), memory.author or memory.role, start(memory), tuple(rivals.values())
    )


def trust(core: Core, id: str, scope: str) -> Steps[Trust]:
    named = yield from identify(core, [id], scope)
    (memory,) = yield from core.ledger.read(scope, completed, named)
    # Of a memory that is cut, it is what is left that is weighed.
    left = (yield from core.ledger.read(scope, gate, [memory])).shown
    memory = left[0] if left else memory
    query = memory.text[:LONGEST_FACT].strip()
    near = (yield from core.storage.search(query, scope, 2 * NEIGHBOURS)) if query else []
    free = Dossier.of((yield from core.ledger.read(scope, gate, near)))
    purpose = memory.purposes[0] if memory.purposes else None
    dossier, screening = yield from screened(core, scope, "", free, purpose, None)
    flags = [flag for flag in screening.flags if flag.id == id]
    others = [one for one in dossier.memories if one.id != id and one.id in screening.kept]
    (key,) = named
    held, overruled, listed = yield from core.ledger.read(scope, _record_of, key)
    held = [kind for kind in held if not (left and kind == "cut")]
    if dated := out_of_time(memory, utc_now(), looking_back=False):
        flags.append(dated)
    return weigh(memory, [*flags, *listed], others, held=held, overruled=overruled)


def _record_of(tx: Transaction, key: str) -> tuple[list[str], bool, list[Flag]]:
    dossier, flags = review.counting(tx, [key])
    held: list[str] = [hold.kind for hold in holds.on(tx, [key])]
    own = [
        flag for flag in flags if key in dossier.passed and flag.id == dossier.passed[key].shown.id
    ]
    return held, any(row.kind == OVERRULED for row in findings.on(tx, [key])), own


def _predecessors(tx: Transaction, memory: MemoryRecord) -> list[MemoryRecord]:
    """What it replaced, along the whole chain, and the texts that its id had before."""
    key = tx.key(memory)
    overwritten = {version.key for version in versions.by_id(tx, [memory.id])}
    return gate(tx, {*_chain(tx, key), *overwritten} - {key}).shown


def _chain(tx: Transaction, key: str) -> Iterator[str]:
    seen, level = {key}, {key}
    while level:
        level = {row.subject for row in findings.by(tx, level) if row.kind in REPLACED} - seen
        seen |= level
        level -= {row.subject for row in findings.on(tx, level) if row.kind == OVERRULED}
        yield from level
