"""Moves a scope's memories out and in as plain rows. docs/cli.md gives their format."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from meclear_guard.core import Core
from meclear_guard.errors import GuardError, InvalidInputError
from meclear_guard.ledger import Transaction, edges, events, findings, holds, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.ledger.findings import FindingRow
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade
from meclear_guard.lineage.setting import observe
from meclear_guard.memory import purposes, states, writes
from meclear_guard.records import MemoryRecord, as_utc, check_text, extra_fields
from meclear_guard.screening.flags import Kind
from meclear_guard.steps import Steps, run
from meclear_guard.text.rewording import fingerprint

Progress = Callable[[int, int], object]


class RowError(InvalidInputError):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(index, problem)
        self.index = index
        self.problem = problem

    def __str__(self) -> str:
        return f"Row {self.index + 1}: {self.problem} Nothing was imported."


@dataclass(frozen=True)
class Imported:
    """What became of the rows, by their ids.

    Attributes:
        added: From a row's id to the memory's, which differs where the backend sets ids.
        present: The same for rows that were there already.
        refused: Rows that were deleted or erased here, or derive from one that was.
    """

    added: Mapping[str, str]
    present: Mapping[str, str]
    refused: tuple[str, ...]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Link(_Part):
    parent: str
    kind: Literal["carried", "seen", "rebuilt"]


class _Hold(_Part):
    kind: Literal["quarantined", "suppressed"]
    cause: str = holds.MANUAL
    origin: str | None = None
    until: datetime | None = None
    question: str = ""


class _Finding(_Part):
    kind: Kind | Literal["overruled", "reply"]
    rival: str | None = None


_Names = Annotated[list[str], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class _Row(_Part):
    id: str = ""
    text: Any
    created_at: Any = None
    valid_from: Any = None
    valid_to: Any = None
    role: str = "unknown"
    author: str | None = None
    channel: str | None = None
    reply_to: str | None = None
    derived_from: _Names = []
    purposes: _Names = []
    state: Literal["active", "corrected", "flagged", "suppressed", "withheld", "quarantined"] = (
        "active"
    )
    links: list[_Link] = []
    holds: list[_Hold] = []
    findings: list[_Finding] = []

    @property
    def memory(self) -> MemoryRecord:
        return MemoryRecord(**{name: getattr(self, name) for name in MemoryRecord.__annotations__})


def rows_of(
    tx: Transaction, stored: Sequence[MemoryRecord], question_of: Callable[[str], str | None]
) -> list[dict[str, Any]]:
    """The oldest first. Keys become ids, since a key means nothing to another ledger."""
    found = sorted(states.statuses(tx, stored, ()), key=states.age, reverse=True)
    by_key = {tx.key(one.memory): one for one in found if one.state not in states.GONE}
    ids = {key: one.memory.id for key, one in by_key.items()}
    parts: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for edge in edges.entering(tx, ids, "derived", "carried", "seen", "rebuilt"):
        if parent := ids.get(edge.parent):
            if edge.kind in ("derived", "carried"):
                parts[edge.child]["derived_from"].append(parent)
            if edge.kind != "derived":
                parts[edge.child]["links"].append({"parent": parent, "kind": edge.kind})
    for hold in holds.on(tx, ids):
        said = {"kind": hold.kind, "cause": hold.cause, "origin": ids.get(hold.origin)}
        if hold.kind == "quarantined":
            parts[hold.subject]["holds"].append(said)
        elif hold.kind == "suppressed" and hold.until and (question := question_of(hold.cause)):
            limited = {"until": hold.until.isoformat(), "question": question}
            parts[hold.subject]["holds"].append(said | limited)
    for row in findings.on(tx, ids):
        if row.kind != findings.PLAIN and (not row.rival or row.rival in ids):
            parts[row.subject]["findings"].append({"kind": row.kind, "rival": ids.get(row.rival)})
    return [
        {
            "id": one.memory.id,
            "text": one.memory.text,
            **extra_fields(replace(one.memory, derived_from=())),
            "state": one.state,
            **{name: sorted(part, key=str) for name, part in parts[key].items()},
        }
        for key, one in by_key.items()
    ]


def take_in(
    core: Core, given: Iterable[Mapping[str, Any]], scope: str, progress: Progress | None
) -> Steps[Imported]:
    """Check every row, store each in the backend, then write the ledger in one transaction."""
    rows = [_parse(index, row) for index, row in enumerate(given)]
    stored = {memory.id: memory for memory in (yield from core.storage.scan(scope))}
    _check_ids(rows, stored)
    present = _present(rows, stored)
    refused, stopped = yield from _removed(core, [r for r in rows if r.id not in present], scope)
    new = [row for row in rows if row.id not in present and row.id not in refused]
    added: dict[str, str] = {}
    try:
        for row in new:
            memory = _renamed(row.memory, present | added)
            added[row.id] = (yield from core.storage.add(memory, scope)).id
            if progress:
                progress(len(added), len(new))
        kept = [row for row in rows if row.id not in refused]
        yield from core.ledger.write(scope, _note, kept, present | added, stored, stopped)
    except GeneratorExit:  # Interrupted, so nobody drives these steps any more.
        run(_take_back(core, added.values(), scope))
        raise
    except BaseException:
        yield from _take_back(core, added.values(), scope)
        raise
    return Imported(added, present, tuple(row.id for row in rows if row.id in refused))


def _parse(index: int, given: Mapping[str, Any]) -> _Row:
    try:
        if not isinstance(given, Mapping):
            raise InvalidInputError("a row must be a mapping.")
        row = _Row(**{name: value for name, value in given.items() if value not in (None, "")})
        row.id = row.id or str(uuid.uuid4())
        check_text(row.memory.text, "text")
    except ValidationError as error:
        problem = error.errors()[0]
        raise RowError(
            index, f"{'.'.join(map(str, problem['loc'][:3]))}: {problem['msg']}."
        ) from None
    except InvalidInputError as error:
        raise RowError(index, str(error)) from None
    return row


def _check_ids(rows: Sequence[_Row], stored: Mapping[str, MemoryRecord]) -> None:
    known, seen = {row.id for row in rows} | stored.keys(), set()
    for index, row in enumerate(rows):
        if row.id in seen:
            raise RowError(index, f"the id {row.id!r} is used twice.")
        seen.add(row.id)
        if row.id in stored and stored[row.id].text != row.text:
            raise RowError(index, f"the scope has another text under the id {row.id!r}.")
        named = [*row.derived_from, *(link.parent for link in row.links)]
        for id in filter(None, [*named, *(finding.rival for finding in row.findings)]):
            if id not in known:
                raise RowError(
                    index, f"it names {id!r}, which is in neither the rows nor the scope."
                )


def _present(rows: Sequence[_Row], stored: Mapping[str, MemoryRecord]) -> dict[str, str]:
    """A backend that sets its own ids has an earlier import's rows under other ones."""
    alike = {(m.text, time): m.id for m in stored.values() for time in (m.created_at, None)}
    ids = {
        row.id: row.id if row.id in stored else alike.get((row.text, as_utc(row.created_at)))
        for row in rows
    }
    return {theirs: ours for theirs, ours in ids.items() if ours}


def _removed(
    core: Core, rows: Sequence[_Row], scope: str
) -> Steps[tuple[set[str], dict[str, list[tuple[str, str]]]]]:
    """The rows that may not come back, and the cause and origin of each tombstone on the others."""
    hasher = core.ledger.hasher(scope)
    keys = {hasher.key(row.memory): row.id for row in rows}
    held = yield from core.ledger.read(scope, holds.on, keys)
    refused, stopped = {keys[hold.subject] for hold in held if hold.kind in states.GONE}, {}
    for row in rows:
        # A file is not the user saying it again, whatever role its row has.
        verdict = yield from writes.consult(core, MemoryRecord(row.id, row.text), scope, observe())
        stopped[row.id] = [(stone.cause, stone.key) for stone in verdict.stopping]
        if verdict.erased:
            refused.add(row.id)
    while heirs := {r.id for r in rows if refused.intersection(r.derived_from)} - refused:
        refused |= heirs
    return refused, stopped


def _renamed(memory: MemoryRecord, ids: Mapping[str, str]) -> MemoryRecord:
    return replace(
        memory,
        id=ids.get(memory.id, memory.id),
        derived_from=tuple(ids.get(id, id) for id in memory.derived_from),
        reply_to=memory.reply_to and ids.get(memory.reply_to, memory.reply_to),
    )


def _note(
    tx: Transaction,
    rows: Sequence[_Row],
    ids: Mapping[str, str],
    stored: Mapping[str, MemoryRecord],
    stopped: Mapping[str, list[tuple[str, str]]],
) -> None:
    memories = {**stored, **{row.id: _renamed(row.memory, ids) for row in rows}}
    keys = {id: tx.key(memory) for id, memory in memories.items()}
    # What the ledger knows already may have been reviewed since, and keeps its state.
    known = versions.by_key(tx, (keys[row.id] for row in rows))
    fresh = [row for row in rows if keys[row.id] not in known or ids[row.id] not in stored]
    for row in fresh:
        key, parents = (
            keys[row.id],
            {keys[id]: memories[id] for id in row.derived_from if id in keys},
        )
        versions.note(tx, parents.values())
        versions.note(tx, [purposes.inherit(tx, memories[row.id], parents)], written=True)
        links = [Edge(keys[one.parent], key, one.kind) for one in row.links if one.parent in keys]
        declared = parents.keys() - {link.parent for link in links if link.kind == "carried"}
        edges.add(tx, [*links, *(Edge(parent, key, "derived") for parent in declared)])
        holds.add(tx, (_hold(tx, one, key, keys) for one in row.holds if row.state != "active"))
        holds.add(tx, (Hold(key, *stone, "quarantined") for stone in stopped.get(row.id, ())))
        findings.add(
            tx,
            (
                FindingRow(key, one.kind, keys[one.rival] if one.rival else "")
                for one in row.findings
                if not one.rival or one.rival in keys
            ),
        )
    for row in fresh:
        if row.state == "quarantined" and not row.holds:
            cascade.spread(tx, [keys[row.id]], holds.MANUAL)
        # A row that states its state has had its cascade, and may have been restored from it.
        if "state" not in row.model_fields_set:
            cascade.inherit(tx, keys[row.id], [keys[id] for id in row.derived_from if id in keys])
    events.add(tx, "imported", memories=sorted(ids[row.id] for row in fresh))


def _hold(tx: Transaction, hold: _Hold, key: str, keys: Mapping[str, str]) -> Hold:
    detail = fingerprint(tx, hold.question) if hold.kind == "suppressed" else None
    return Hold(
        key, hold.cause, keys.get(hold.origin or "", key), hold.kind, detail, as_utc(hold.until)
    )


def _take_back(core: Core, ids: Iterable[str], scope: str) -> Steps[None]:
    for id in ids:
        with suppress(GuardError):
            yield from core.storage.delete(id, scope)
