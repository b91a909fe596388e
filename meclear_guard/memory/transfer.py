"""Moves a scope's memories out and in as plain rows. docs/cli.md gives their format."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from meclear_guard.core import Core
from meclear_guard.corrections.denials import without_denials
from meclear_guard.corrections.results import correction_of
from meclear_guard.errors import GuardError, InvalidInputError
from meclear_guard.ledger import Transaction, edges, events, findings, holds, versions
from meclear_guard.ledger.edges import Edge
from meclear_guard.ledger.findings import FindingRow
from meclear_guard.ledger.holds import Hold
from meclear_guard.lineage import cascade
from meclear_guard.lineage.setting import observe
from meclear_guard.memory import amendment_rows, purposes, states, writes
from meclear_guard.memory.amendment_rows import Claim
from meclear_guard.records import MemoryRecord, as_utc, check_text, extra_fields, utc_now
from meclear_guard.screening.flags import Kind
from meclear_guard.steps import Steps, run
from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.fingerprints import Fingerprinter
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
        quarantined: Added rows that were withheld or suppressed with nothing to say why.
    """

    added: Mapping[str, str]
    present: Mapping[str, str]
    refused: tuple[str, ...]
    quarantined: tuple[str, ...] = ()


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Link(_Part):
    parent: str
    kind: Literal["carried", "seen", "rebuilt"]


class _Hold(_Part):
    kind: Literal["quarantined", "suppressed", "cut"]
    cause: str = holds.MANUAL
    origin: str | None = None
    until: datetime | None = None
    question: str = ""
    spans: list[tuple[int, int] | tuple[int, int, str]] = []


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
    shown: str | None = None
    correction: Claim | None = None

    @property
    def is_unexplained(self) -> bool:
        """Out of use, with nothing that would keep it so here."""
        causes = self.holds or self.findings or self.valid_from or self.valid_to
        return self.state in ("withheld", "suppressed") and not causes

    @property
    def memory(self) -> MemoryRecord:
        return MemoryRecord(**{name: getattr(self, name) for name in MemoryRecord.__annotations__})


def rows_of(
    tx: Transaction, stored: Sequence[MemoryRecord], question_of: Callable[[str], str | None]
) -> list[dict[str, Any]]:
    """The oldest first. Keys become ids, since a key means nothing to another ledger."""
    stands = amendment_rows.standing(tx)
    facts = versions.by_key(tx, (one.fact for one in stands.values() if one.fact)).values()
    found = sorted(states.statuses(tx, stored, facts), key=states.age, reverse=True)
    by_key = {tx.key(one.memory): one for one in found if one.state not in states.GONE}
    ids = {key: one.memory.id for key, one in by_key.items()}
    parts: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for edge in edges.entering(tx, ids, "derived", "carried", "seen", "rebuilt"):
        if parent := ids.get(edge.parent):
            if edge.kind in ("derived", "carried"):
                parts[edge.child]["derived_from"].append(parent)
            if edge.kind != "derived":
                parts[edge.child]["links"].append({"parent": parent, "kind": edge.kind})
    # Of two values for one field the later counts, so holds keep their order.
    for hold in sorted(holds.on(tx, ids), key=lambda hold: hold.created_at):
        origin = hold.origin if hold.origin in stands else ids.get(hold.origin)
        said: dict[str, Any] = {"kind": hold.kind, "cause": hold.cause, "origin": origin}
        if spans := [Edit(*span) for span in (hold.detail or {}).get("spans") or ()]:
            said["spans"] = [list(edit[: 2 if edit.value is None else 3]) for edit in spans]
        if hold.kind in ("quarantined", "cut"):
            parts[hold.subject]["holds"].append(said)
        elif hold.kind == "suppressed" and hold.until and (question := question_of(hold.cause)):
            limited = {"until": hold.until.isoformat(), "question": question}
            parts[hold.subject]["holds"].append(said | limited)
    trimmed = set()
    for row in findings.on(tx, ids):
        # What is found of a part, or for a later day, is found again when it is first read.
        if row.kind != findings.PLAIN and not row.detail and (not row.rival or row.rival in ids):
            parts[row.subject]["findings"].append({"kind": row.kind, "rival": ids.get(row.rival)})
        if "spans" in (row.detail or {}):
            trimmed.add(ids[row.subject])
    rows = {
        one.memory.id: {
            "id": one.memory.id,
            "text": one.memory.text,
            **extra_fields(replace(one.memory, derived_from=())),
            "state": one.state,
            **({} if one.shown is None or one.memory.id in trimmed else {"shown": one.shown}),
            **{
                n: part if n == "holds" else sorted(part, key=str) for n, part in parts[key].items()
            },
        }
        for key, one in by_key.items()
    }
    memories = [row for id, row in rows.items() if id not in stands]
    return memories + amendment_rows.rows_of(tx, stands.values(), rows, ids)


def take_in(
    core: Core, given: Iterable[Mapping[str, Any]], scope: str, progress: Progress | None
) -> Steps[Imported]:
    """Check every row, store each in the backend, then write the ledger in one transaction."""
    rows = [_parse(index, row) for index, row in enumerate(given)]
    stored = {memory.id: memory for memory in (yield from core.storage.scan(scope))}
    _check_ids(rows, stored)
    told = [row.id for row in rows if row.correction]
    present = _present([row for row in rows if not row.correction], stored)
    present |= {id: id for id in (yield from core.ledger.read(scope, amendment_rows.known, told))}
    refused, stopped = yield from _removed(core, [r for r in rows if r.id not in present], scope)
    if told:
        yield from _spare_the_erased(core, rows, present, refused, scope)
    new = [r for r in rows if not (r.correction or r.id in present or r.id in refused)]
    added: dict[str, str] = {}
    try:
        for row in new:
            memory = _renamed(row.memory, present | added)
            added[row.id] = (yield from core.storage.add(memory, scope)).id
            if progress:
                progress(len(added), len(new))
        kept = [row for row in rows if row.id not in refused]
        standing = {id: id for id in told if id not in present and id not in refused}
        ids = present | added | standing
        yield from core.ledger.write(scope, _note, kept, ids, stored, stopped)
    except GeneratorExit:  # Interrupted, so nobody drives these steps any more.
        run(_take_back(core, added.values(), scope))
        raise
    except BaseException:
        yield from _take_back(core, added.values(), scope)
        raise
    return Imported(
        added | standing,
        present,
        tuple(row.id for row in rows if row.id in refused),
        tuple(row.id for row in new if row.is_unexplained),
    )


def _parse(index: int, given: Mapping[str, Any]) -> _Row:
    try:
        if not isinstance(given, Mapping):
            raise InvalidInputError("a row must be a mapping.")
        filled = {name: value for name, value in given.items() if value not in (None, "")}
        row = _Row.model_validate({"text": ""} | filled if "correction" in filled else filled)
        row.id = row.id or str(uuid.uuid4())
        if (text := row.memory.text) or not row.correction:
            check_text(text, "text")
        if row.correction and not re.fullmatch(amendment_rows.ID, row.id):
            raise InvalidInputError("a correction's id must be as exported, such as cor_5e1f-1.")
        _check_spans(row)
    except ValidationError as error:
        problem = error.errors()[0]
        raise RowError(
            index, f"{'.'.join(map(str, problem['loc'][:3]))}: {problem['msg']}."
        ) from None
    except InvalidInputError as error:
        raise RowError(index, str(error)) from None
    return row


def _check_spans(row: _Row) -> None:
    """Spans go by position, so in an edited text they would cut what is true."""
    if any(not 0 <= s[0] < s[1] <= len(row.text) for hold in row.holds for s in hold.spans):
        raise InvalidInputError("a hold has a span that is not in the text.")
    if row.state == "active":
        return
    edits = [Edit(*span) for hold in row.holds if hold.kind == "cut" for span in hold.spans]
    if row.state == "corrected" and not edits:
        raise InvalidInputError("it is corrected, but no hold says what is cut.")
    if row.shown is not None and row.shown != cut(row.text, edits):
        raise InvalidInputError("shown is not what its cuts leave of the text.")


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
    for row in (row for row in rows if row.text):
        # A file is not the user saying it again, whatever role its row has.
        verdict = yield from writes.consult(core, MemoryRecord(row.id, row.text), scope, observe())
        stopped[row.id] = [(stone.cause, stone.key) for stone in verdict.stopping]
        if verdict.erased:
            refused.add(row.id)
    while heirs := {r.id for r in rows if refused.intersection(r.derived_from)} - refused:
        refused |= heirs
    return refused, stopped


def _spare_the_erased(
    core: Core, rows: Sequence[_Row], present: Collection[str], refused: set[str], scope: str
) -> Steps[None]:
    """Take from the corrections what was removed here. Their cuts stand without it."""
    reader = Fingerprinter(core.ledger.hasher(scope))
    cutting = defaultdict(list)
    for row in rows:
        for hold in row.holds:
            cutting[hold.origin].append((row, hold))
    removed = set(refused)
    for row in rows:
        if not row.correction or row.id in present:
            continue
        gone = [one.text for one, _ in cutting[row.id] if one.id in removed]
        claim = MemoryRecord(row.id, row.correction.denied)
        if gone or (
            claim.text and (yield from writes.consult(core, claim, scope, observe())).erased
        ):
            gone.append(claim.text)
            row.correction.denied = ""
        row.text = "" if row.id in removed else without_denials(reader, row.text, gone)
        if row.id in removed:
            for _, hold in cutting[row.id]:
                hold.spans = [(span[0], span[1]) for span in hold.spans]
        if any(one.id not in removed for one, _ in cutting[row.id]):
            refused.discard(row.id)
        elif not row.text and not row.correction.denied:
            refused.add(row.id)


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
    told = {row.id for row in rows if row.correction}
    new = told - amendment_rows.known(tx, told)
    stands = amendment_rows.standing(tx).keys() if told else set()
    memories = {**stored, **{row.id: _renamed(row.memory, ids) for row in rows if row.text}}
    keys = {id: tx.key(memory) for id, memory in memories.items()}
    # What the ledger knows already may have been reviewed since, and keeps its state.
    known = versions.by_key(tx, keys.values())
    fresh = [
        row
        for row in rows
        if row.text
        and (
            row.id in new
            if row.correction
            else keys[row.id] not in known or ids[row.id] not in stored
        )
    ]
    fresh_ids, held, now = {row.id for row in fresh}, [], utc_now()
    for row in (row for row in rows if row.text and row.state != "active"):
        for order, one in enumerate(row.holds):
            hold = _hold(tx, one, keys[row.id], keys, now + timedelta(microseconds=order))
            if one.origin in told and one.cause == correction_of(one.origin):
                # A correction that is new here also cuts a memory that is not.
                if one.origin in new or (one.origin in stands and row.id in fresh_ids):
                    held.append(replace(hold, origin=one.origin))
            elif row.id in fresh_ids:
                held.append(hold)
    holds.add(tx, held)
    claims = [(row.memory, row.correction) for row in rows if row.correction and row.id in new]
    amendment_rows.note(tx, claims, held, memories)
    for row in fresh:
        key, parents = (
            keys[row.id],
            {keys[id]: memories[id] for id in row.derived_from if id in keys},
        )
        versions.note(tx, parents.values())
        # The backend dates it from now, which would let it displace every newer fact.
        memory = purposes.inherit(tx, memories[row.id], parents)
        versions.note(tx, [memory], written=True, undated=memory.created_at is None)
        links = [Edge(keys[one.parent], key, one.kind) for one in row.links if one.parent in keys]
        declared = parents.keys() - {link.parent for link in links if link.kind == "carried"}
        edges.add(tx, [*links, *(Edge(parent, key, "derived") for parent in declared)])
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
        if (row.state == "quarantined" and not row.holds) or row.is_unexplained:
            cascade.spread(tx, [keys[row.id]], holds.MANUAL)
        # A row that states its state has had its cascade, and may have been restored from it.
        if "state" not in row.model_fields_set:
            cascade.inherit(tx, keys[row.id], [keys[id] for id in row.derived_from if id in keys])
    events.add(tx, "imported", memories=sorted(ids[row.id] for row in fresh))


def _hold(tx: Transaction, hold: _Hold, key: str, keys: Mapping[str, str], at: datetime) -> Hold:
    detail = fingerprint(tx, hold.question) if hold.kind == "suppressed" else {}
    detail |= {"spans": [Edit(*span) for span in hold.spans]} if hold.spans else {}
    origin = keys.get(hold.origin or "", key)
    return Hold(key, hold.cause, origin, hold.kind, detail or None, as_utc(hold.until), at)


def _take_back(core: Core, ids: Iterable[str], scope: str) -> Steps[None]:
    for id in ids:
        with suppress(GuardError):
            yield from core.storage.delete(id, scope)
