"""The guard's calls on memories: each checks what the app passed, and sets the work going."""

import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from meclear_guard.core import Core
from meclear_guard.lineage import graph
from meclear_guard.lineage.graph import Lineage
from meclear_guard.lineage.setting import Source
from meclear_guard.memory import audits, current, reads, transfer, writes
from meclear_guard.memory.audits import Sweep
from meclear_guard.memory.current import Current
from meclear_guard.memory.identify import check_ids, identify
from meclear_guard.memory.transfer import Imported
from meclear_guard.records import (
    MemoryRecord,
    Moment,
    Role,
    as_utc,
    check_choice,
    check_count,
    check_memories,
    check_scope,
    check_text,
)
from meclear_guard.screening.trust import Trust
from meclear_guard.steps import Steps
from meclear_guard.tracing import quiet


@dataclass(frozen=True)
class About:
    """The fields of a new memory that `MemoryRecord` checks itself."""

    created_at: Moment | None
    valid_from: Moment | None
    valid_to: Moment | None
    purposes: Iterable[str]
    author: str | None
    channel: str | None
    reply_to: str | None


def remember(
    core: Core,
    text: str,
    scope: str,
    role: Role,
    derived_from: Iterable[str],
    about: About,
    sources: Iterable[Source],
) -> Steps[MemoryRecord]:
    check_choice(role, "role", Role)
    text, parents = check_text(text, "text"), check_ids(derived_from)
    fields: dict[str, Any] = vars(about)
    memory = MemoryRecord(str(uuid.uuid4()), text, role=role, derived_from=parents, **fields)
    setting = writes.setting_of(core, check_scope(scope), sources)
    with quiet():
        return (yield from writes.remember(core, memory, scope, setting))


def recall(
    core: Core, query: str, scope: str, k: int, purpose: str | None, as_of: Moment | None
) -> Steps[list[MemoryRecord]]:
    check_count(k, "k")
    query, scope = check_text(query, "query"), check_scope(scope)
    with quiet():
        found, _ = yield from reads.recall(core, query, scope, k, purpose=purpose, as_of=as_of)
    core.recent.note(scope, query, found, purpose)
    return found


def usable(
    core: Core,
    memories: Iterable[MemoryRecord],
    scope: str,
    question: str | None,
    k: int | None,
    purpose: str | None,
) -> Steps[list[MemoryRecord]]:
    records = check_memories(memories)
    with quiet():
        kept = yield from reads.sieve(
            core, records, check_scope(scope), question, k=k, purpose=purpose
        )
    core.recent.note(scope, question, kept, purpose)
    return kept


def delete(core: Core, ids: Iterable[str], scope: str) -> Steps[None]:
    found = yield from identify(core, ids, check_scope(scope))
    hasher = core.ledger.hasher(scope)
    memories = [memory for key, memory in found.items() if key == hasher.key(memory)]
    yield from writes.note_delete(core, memories, scope)
    for memory in memories:
        yield from core.storage.delete(memory.id, scope)


def note_delete(core: Core, memories: Iterable[MemoryRecord], scope: str) -> Steps[None]:
    return writes.note_delete(core, check_memories(memories), check_scope(scope))


def lineage(core: Core, id: str, scope: str) -> Steps[Lineage]:
    found = yield from identify(core, [id], check_scope(scope))
    return (yield from core.ledger.read(scope, graph.draw, *found.popitem()))


def what_holds(
    core: Core, topic: str, scope: str, purpose: str | None, as_of: Moment | None
) -> Steps[Current | None]:
    topic, scope = check_text(topic, "topic"), check_scope(scope)
    with quiet():
        return (yield from current.current(core, topic, scope, purpose, as_utc(as_of)))


def trust(core: Core, id: str, scope: str) -> Steps[Trust]:
    with quiet():
        return (yield from current.trust(core, id, check_scope(scope)))


def sweep(
    core: Core,
    scope: str,
    limit: int | None = None,
    progress: Callable[[Sweep], object] | None = None,
) -> Steps[Sweep]:
    if limit is not None:
        check_count(limit, "limit")
    with quiet():
        return (yield from audits.sweep(core, check_scope(scope), limit, progress))


def take_in(
    core: Core, rows: Iterable[Mapping[str, Any]], scope: str, progress: transfer.Progress | None
) -> Steps[Imported]:
    return transfer.take_in(core, rows, check_scope(scope), progress)
