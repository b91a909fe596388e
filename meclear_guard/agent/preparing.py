"""Filters a request against the ledger before every model call, and adds recalled memories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from meclear_guard.agent.instructions import apps_own, instructs
from meclear_guard.agent.locating import Haystack, find_slots
from meclear_guard.answers import recorded
from meclear_guard.answers.exchanges import Exchange, exchanges, withdraw
from meclear_guard.answers.slots import (
    Slot,
    aside_of,
    can_carry,
    render,
    retells,
    swapped,
    without,
    without_in_question,
)
from meclear_guard.answers.spans import Needle, may_occur
from meclear_guard.answers.transcript import is_user, last_user, texts
from meclear_guard.backends.recent import Read
from meclear_guard.core import Core
from meclear_guard.corrections import standing
from meclear_guard.erasure import tasks
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import BackendError, LedgerError, UnknownIdError
from meclear_guard.gate import Passed, edits_of, gate
from meclear_guard.ledger import Transaction, holds
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory import reads
from meclear_guard.memory.screened import sift
from meclear_guard.memory.states import holds_by_key
from meclear_guard.records import MemoryRecord, Trimmed, stored_of
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import cut
from meclear_guard.text.words import tokens

# A shorter text may stand in a prompt or a tool's result by chance.
_TELLING_WORDS = 3
_FACTS = 5
_HIDING: tuple[holds.HoldKind, ...] = ("quarantined", "cut", "suppressed", "deleted")


@dataclass(frozen=True)
class Draft:
    """A request on its way to the model.

    Attributes:
        asked: The user's last words.
        question: What they are about. After a correction, that is the question before it.
        k: How many memories to recall, or `None` for no recall.
        read: What the app fetched for this request and formatted itself.
        messages: Without the guard's block.
        author: The user, in a shared scope.
        fetched: What a search for the question gave, held or not, if there was one.
        overview: What the ledger had on that.
    """

    scope: str
    thread: str | None
    messages: Sequence[BaseMessage]
    asked: str
    question: str
    k: int | None
    purpose: str | None
    read: Read | None = None
    author: str | None = None
    slots: Sequence[Slot] = ()
    fetched: Sequence[MemoryRecord] | None = None
    overview: Overview | None = None

    @property
    def has_no_memory(self) -> bool:
        is_corrected = self.overview and self.overview.any_amendment
        return self.fetched is not None and not (self.fetched or self.slots or is_corrected)

    def rendered(self) -> list[BaseMessage]:
        return render(self.messages, self.slots, [slot.memory for slot in self.slots])


@dataclass
class _Holds:
    """What the scope's holds say about a request, beyond the memories that were found in it."""

    held: list[MemoryRecord] = field(default_factory=list)
    cut: list[Passed] = field(default_factory=list)
    withdrawn: dict[Exchange, str] = field(default_factory=dict)
    erased: list[Traces] = field(default_factory=list)


def prepare(core: Core, draft: Draft) -> Steps[Draft]:
    hasher, reader = core.ledger.hasher(draft.scope), core.storage.text
    search = Haystack.of(hasher, draft.messages)
    earlier = core.recent.in_scope(draft.scope) if search.carried else []
    state, own = _Holds(), set[str]()
    try:
        if draft.thread and any(isinstance(message, ToolMessage) for message in draft.messages):
            earlier = [*(yield from core.ledger.read(draft.scope, _carried, draft)), *earlier]
        found = find_slots(search, draft.messages, earlier, draft.read, reader)
        draft, free, offered = yield from _fetch(core, draft, found)
        if draft.overview and draft.overview.any_hold and not all(map(is_user, draft.messages)):
            state = yield from core.ledger.glance(draft.scope, _consult, draft)
        own = yield from _instructions(
            core, draft, found, free, [*state.held, *(one.stored for one in state.cut)]
        )
    except LedgerError as error:
        core.degrade("answering without memories", error)
        found = find_slots(search, draft.messages, earlier, draft.read, reader)
        state, free, offered = _Holds(), [], []

    messages = withdraw(draft.messages, state.withdrawn) if state.withdrawn else draft.messages
    allowed = {hasher.key(memory): memory for memory in free}
    changes = [(s.memory, allowed[s.key], s.place) for s in found if s.key in allowed]
    for old, new, place in [*changes, *((one.stored, one.shown, "text") for one in state.cut)]:
        if old.text != new.text and old.text not in own:
            messages = swapped(messages, old.text, new.text, in_user=place == "user")
    if messages is not draft.messages:
        search = Haystack.of(hasher, messages)
    slots = _choose(search, found, allowed, offered)
    chosen = {slot.key for slot in slots if slot.place != "block"}
    gone = [slot for slot in found if slot.key not in chosen and slot.place != "missing"]
    keep = [slot.needle for slot in slots if slot.place != "block"]
    if gone or state.held:
        drop = [*(slot.needle for slot in gone), *(Needle(m.id, m.text) for m in state.held)]
        messages = _cut(messages, drop, keep, own)
    if in_user := [slot.needle for slot in gone if slot.place == "user"]:
        messages = without_in_question(messages, in_user, keep)
    for traces in state.erased:  # No erasure has reached this thread's checkpointer yet.
        turn = last_user(messages) or 0
        messages = [*traces.redact(list(messages[:turn])), *messages[turn:]]
    return replace(draft, messages=messages, slots=slots)


def _fetch(
    core: Core, draft: Draft, found: list[Slot]
) -> Steps[tuple[Draft, list[MemoryRecord], list[MemoryRecord]]]:
    """What may stay of the memories that were found, and what the guard has to add."""
    scope, purpose, recalled = draft.scope, draft.purpose, (yield from _recall(core, draft))
    free, offered = list[MemoryRecord](), recalled.memories if recalled else []
    if recalled:
        draft = replace(
            draft, fetched=list(recalled.gated.stored.values()), overview=recalled.gated.overview
        )
    if found or not recalled:
        memories = [slot.memory for slot in found]
        gated, stands = yield from reads.look(core, scope, memories, [draft.question, draft.asked])
        free = yield from sift(core, scope, draft.question, gated, len(found), purpose=purpose)
        # A row that was fetched before its cut goes whole, since its other fields may repeat it.
        whole = {(m.id, m.text) for m in memories if not isinstance(m, Trimmed)} - {
            (p.stored.id, p.stored.text) for p in gated.passed.values()
        }
        free = [
            m
            for m in standing.in_rows(stands, gated, free, purpose)
            if (m.id, stored_of(m).text) not in whole
        ]
        if not recalled:
            offered = standing.facts_near(
                stands, draft.question, _FACTS, purpose=purpose, speaker=draft.author
            )
            was_searched = draft.read and draft.read.query and not draft.read.spent
            draft = replace(
                draft,
                fetched=memories if was_searched and memories else None,
                overview=gated.overview,
            )
    return draft, free, offered


def _instructions(
    core: Core, draft: Draft, found: list[Slot], free: list[MemoryRecord], held: list[MemoryRecord]
) -> Steps[set[str]]:
    """Of the texts that are to be cut, those that the app wrote into its system prompt itself."""
    shown = {(memory.id, memory.text) for memory in free}
    withheld = (s.memory for s in found if (s.memory.id, s.memory.text) not in shown)
    doubtful = [memory for memory in (*withheld, *held) if instructs(draft.messages, memory)]
    return (yield from core.ledger.read(draft.scope, apps_own, doubtful)) if doubtful else set()


def _cut(
    messages: Sequence[BaseMessage], drop: list[Needle], keep: list[Needle], own: set[str]
) -> list[BaseMessage]:
    foreign = [needle for needle in drop if needle.text not in own]
    return [
        without([m], foreign if isinstance(m, SystemMessage) else drop, keep)[0] for m in messages
    ]


def _recall(core: Core, draft: Draft) -> Steps[reads.Recalled | None]:
    if not draft.k or not draft.question.strip():
        return None
    try:
        return (
            yield from reads.recall(
                core,
                draft.asked,
                draft.scope,
                draft.k,
                purpose=draft.purpose,
                speaker=draft.author,
                corrected=draft.question,
            )
        )
    except BackendError as error:
        core.degrade("answering without recalled memories", error)
        return None


def _choose(
    search: Haystack,
    found: list[Slot],
    allowed: dict[str, MemoryRecord],
    recalled: list[MemoryRecord],
) -> list[Slot]:
    """One slot for each id: its latest text, in one place."""
    latest = {slot.memory.id: slot for slot in found}
    slots = {
        id: replace(slot, memory=allowed[slot.key])
        for id, slot in latest.items()
        # An excerpt beside an id cannot be cut, so it goes whole.
        if slot.key in allowed and not (slot.by_id and slot.memory.text != allowed[slot.key].text)
    }
    for memory in recalled:
        key, there = search.hasher.key(memory), slots.get(memory.id)
        if there and there.key == key and there.place != "missing":
            continue
        is_shown = search.has(memory) and _is_telling(memory.text)
        slots[memory.id] = search.slot(memory, "text") if is_shown else Slot.in_block(key, memory)
    return list(slots.values())


def _carried(tx: Transaction, draft: Draft) -> list[MemoryRecord]:
    """The memories in the thread's old tool results, which another process may have read."""
    last = recorded.latest(tx, draft.thread, final=False)
    return [slot.memory for slot in last.slots if slot.place == "text"] if last else []


def _consult(tx: Transaction, draft: Draft) -> _Holds:
    gated = gate(tx, sorted(_held(tx, draft.messages)), [draft.question, draft.asked])
    return _Holds(
        [memory for key, memory in gated.stored.items() if key not in gated.passed],
        [one for one in gated.passed.values() if one.edits],
        _withdrawn(tx, draft.messages),
        tasks.unreached(tx, draft.thread),
    )


def _held(tx: Transaction, messages: Sequence[BaseMessage]) -> set[str]:
    """Any of the scope's held texts may lie in a checkpoint, a summary or a cached prompt."""
    carried = [text for message in messages if can_carry(message) for text in texts(message)]
    carried += [str(m.tool_calls) for m in messages if isinstance(m, AIMessage) and m.tool_calls]
    if not (everything := "\n".join(carried)):
        return set()
    asides = list(filter(None, map(aside_of, messages)))
    return {
        key
        for key, _, text in holds.texts(tx, *_HIDING)
        if (may_occur(text, everything) and (_is_telling(text) or _has_a_line(text, everything)))
        or any(retells(aside, text) for aside in asides)
    }


def _withdrawn(tx: Transaction, messages: Sequence[BaseMessage]) -> dict[Exchange, str]:
    """What is left of each earlier answer that repeats a held claim."""
    keys = {one: recorded.exchange_key(tx, one.question, one.text) for one in exchanges(messages)}
    held = holds_by_key(tx, keys.values())
    left = {}
    for one, key in keys.items():
        if own := [hold for hold in held.get(key, ()) if not _is_newer(tx, one, hold)]:
            said = MemoryRecord(key, one.text.strip())
            left[one] = cut(said.text, [edit for hold in own for edit in edits_of(hold, said)])
    return left


def _is_newer(tx: Transaction, answer: Exchange, hold: holds.Hold) -> bool:
    """The same words, given again after the hold, came from something else."""
    try:
        return answer_rows.find(tx, answer.id or "").created_at > hold.created_at
    except UnknownIdError:
        return False


def _is_telling(text: str) -> bool:
    return len(tokens(text[:200])) >= _TELLING_WORDS


def _has_a_line(memory: str, text: str) -> bool:
    """Whether it is a line or a list's item of its own, as a short text seldom is by chance."""
    return bool(re.search(rf"^[-*•\d.) ]*{re.escape(memory)}$", text, re.MULTILINE))
