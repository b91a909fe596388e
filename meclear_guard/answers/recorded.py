"""Answer records: what a model was sent, which memories were in it, and what it said."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from langchain_core.messages import BaseMessage

from meclear_guard.answers import trails
from meclear_guard.answers.slots import Slot
from meclear_guard.answers.trails import Trail
from meclear_guard.answers.transcript import from_json, to_json
from meclear_guard.errors import ErasedError, ExpiredError
from meclear_guard.ledger import Transaction, answers, edges, parts, versions
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.ledger.edges import Edge
from meclear_guard.ledger.transaction import new_id
from meclear_guard.lineage import cascade
from meclear_guard.records import MemoryRecord, stored_of, trimmed, utc_now
from meclear_guard.text.hashing import Hasher


@dataclass(frozen=True)
class Answer:
    """An answer that the guard has recorded.

    Attributes:
        id: Names it for `repair`. The id of any message of its turn does so too.
        memories: What the model was shown, in order. Those of earlier turns come last.
        model: The model's name, or `None` if the app made the call itself.
    """

    id: str
    question: str
    text: str
    memories: tuple[MemoryRecord, ...]
    thread: str | None
    model: str | None
    created_at: datetime


@dataclass(frozen=True)
class Record:
    """All that a replay needs.

    Attributes:
        question: What the answer is about. After a correction, that is the question before it.
        exchange: Finds the answer again in a thread.
        messages: As the model received them, without the guard's blocks.
        days: The date in each block, by its place.
        settings: Tool schemas, tool choice, response format and sampling settings.
        final: False if the model only asked for tools.
        k: How many memories the guard was to recall, if it did the recalling.
        answer_tools: Tools whose arguments are the answer, as with structured output.
        redacted: Whether other middleware changed the block or the question.
        trace: Where LangSmith has the run.
        calls: The tool calls that the model asked for.
        turn: A keyed hash that the calls after one user's message share.
        after: Names the message that it follows, unless that is the user's.
        trail: For the next call. It is saved, and read by `trails` alone.
    """

    question: str
    text: str
    exchange: str
    slots: Sequence[Slot]
    messages: Sequence[BaseMessage] = ()
    days: Mapping[int, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    model: str | None = None
    thread: str | None = None
    final: bool = True
    k: int | None = None
    purpose: str | None = None
    answer_tools: Sequence[str] = ()
    redacted: bool = False
    trace: dict[str, Any] | None = None
    calls: Sequence[Mapping[str, Any]] = ()
    turn: str | None = None
    after: str | None = None
    trail: Trail | None = None
    id: str = field(default_factory=lambda: new_id("ans"))
    created_at: datetime = field(default_factory=utc_now)

    @property
    def memories(self) -> tuple[MemoryRecord, ...]:
        return tuple(slot.memory for slot in self.slots if slot.place != "missing")

    def public(self) -> Answer:
        return Answer(
            self.id,
            self.question,
            self.text,
            self.memories,
            self.thread,
            self.model,
            self.created_at,
        )


_IN_BODY = (
    "question",
    "text",
    "model",
    "k",
    "purpose",
    "answer_tools",
    "redacted",
    "trace",
    "calls",
    "turn",
    "after",
)


def reported(
    hasher: Hasher, question: str, memories: Iterable[MemoryRecord], text: str, thread: str | None
) -> Record:
    """The record of a model call that the guard did not see."""
    slots = [Slot(hasher.key(memory), memory, "text") for memory in memories]
    return Record(question, text, exchange_key(hasher, question, text), slots, thread=thread)


def exchange_key(hasher: Hasher, question: str, answer: str) -> str:
    return hasher.digest("exchange", question.strip(), answer.strip())


def save(
    tx: Transaction,
    record: Record,
    stored: Mapping[str, MemoryRecord],
    known_as: Iterable[str] = (),
    noted: Collection[str] = (),
) -> None:
    """`stored` holds the slots' memories by key, as they were before any redaction.

    The ledger already has the versions in `noted`.
    """
    versions.note(tx, (memory for key, memory in stored.items() if key not in noted))
    edges.add(tx, (Edge(slot.key, record.id, "shown") for slot in record.slots))
    request = None
    if record.messages:
        request = parts.save(tx, [{"settings": record.settings}, *map(to_json, record.messages)])
    body = {name: value for name in _IN_BODY if (value := getattr(record, name))}
    body |= {"question": record.question, "text": record.text}
    body["slots"] = [_slot_json(slot, stored.get(slot.key)) for slot in record.slots]
    if record.days:
        body["days"] = list(map(list, record.days.items()))
    if record.trail:
        body["trail"] = trails.to_json(record.trail)
    row = AnswerRow(
        record.id,
        record.thread,
        record.final,
        "kept",
        record.exchange,
        request,
        body,
        record.created_at,
    )
    answers.add(tx, row, known_as)


def save_reported(tx: Transaction, record: Record, known_as: Iterable[str] = ()) -> None:
    """Save an answer that the app reports. Lineage that its memories declare is taken over."""
    keys = {slot.memory.id: slot.key for slot in record.slots}
    known = versions.by_key(tx, keys.values())
    save(tx, record, {tx.key(memory): memory for memory in record.memories}, known_as)
    for slot in record.slots:
        parents = [keys[id] for id in slot.memory.derived_from if id in keys]
        # Once a memory is known, its parent's id may have got another text.
        if parents and slot.key not in known:
            edges.add(tx, (Edge(parent, slot.key, "derived") for parent in parents))
            cascade.inherit(tx, slot.key, parents)


def load(tx: Transaction, id_or_alias: str) -> Record:
    """The whole record, for a replay."""
    row = answers.find(tx, id_or_alias)
    if row.state == "kept" and row.expires_at and row.expires_at <= utc_now():
        row = replace(row, state="expired")  # It is only waiting to be pruned.
    record = outline(tx, row)
    if row.request is None:
        return record
    head, *messages = parts.load(tx, row.request)
    return replace(record, settings=head["settings"], messages=from_json(messages))


def latest(tx: Transaction, thread: str | None, *, final: bool = True) -> Record | None:
    """The last record, without its messages. One that was erased or has expired is none."""
    rows = answers.latest(tx, thread=thread, final=final)
    return outline(tx, rows[0]) if rows and rows[0].state == "kept" else None


def outline(tx: Transaction, row: AnswerRow) -> Record:
    """The record without its messages."""
    if row.state == "erased":
        raise ErasedError(f"The answer {row.id!r} held a memory that was erased since.")
    if row.state == "expired":
        raise ExpiredError(f"The answer {row.id!r} is past the retention period (keep_answers).")
    known = versions.by_key(tx, (slot["key"] for slot in row.body["slots"]))
    slots = [_slot(slot, known[slot["key"]].memory) for slot in row.body["slots"]]
    return Record(
        **{name: row.body[name] for name in _IN_BODY if name in row.body},
        exchange=row.exchange,
        slots=slots,
        days=dict(row.body.get("days", ())),
        thread=row.thread,
        final=row.final,
        id=row.id,
        created_at=row.created_at,
    )


def _slot_json(slot: Slot, stored: MemoryRecord | None) -> dict[str, Any]:
    seen = (
        {} if stored and stored_of(stored).text == slot.memory.text else {"seen": slot.memory.text}
    )
    rare = {name: value for name in ("by_id", "ago") if (value := getattr(slot, name))}
    return {"key": slot.key, "place": slot.place, "label": slot.label, **seen, **rare}


def _slot(data: dict[str, Any], memory: MemoryRecord) -> Slot:
    seen = trimmed(memory, data["seen"]) if "seen" in data else memory
    by_id, ago = data.get("by_id", False), data.get("ago", 0)
    return Slot(data["key"], seen, data["place"], data["label"], by_id, ago)
