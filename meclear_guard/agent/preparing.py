"""Filters a request against the ledger before every model call, and adds recalled memories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from meclear_guard.agent import carrying, deep_agents, history, loaded
from meclear_guard.agent.history import Past
from meclear_guard.agent.instructions import apps_own, instructs
from meclear_guard.agent.locating import Haystack, find_slots, held_in, is_telling
from meclear_guard.answers import recorded
from meclear_guard.answers.exchanges import Exchange, exchanges, withdraw
from meclear_guard.answers.sealed import sealed_text, unsealed
from meclear_guard.answers.slots import (
    Slot,
    swapped,
    with_blocks,
    without,
    without_in_question,
)
from meclear_guard.answers.spans import Needle, occurs
from meclear_guard.answers.trails import Trail
from meclear_guard.answers.transcript import is_user, last_user
from meclear_guard.backends.recent import Read
from meclear_guard.core import Core
from meclear_guard.corrections import standing
from meclear_guard.erasure import tasks
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import BackendError, LedgerError, UnknownIdError
from meclear_guard.gate import Gated, Passed, edits_of, gate
from meclear_guard.ledger import Transaction, holds
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory import reads
from meclear_guard.memory.screened import sift
from meclear_guard.memory.states import holds_by_key
from meclear_guard.records import MemoryRecord, Trimmed, stored_of, utc_now
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import cut

_FACTS = 5


@dataclass(frozen=True)
class Draft:
    """A request on its way to the model.

    Attributes:
        asked: The user's last words.
        question: What they are about. After a correction, that is the question before it.
        k: How many memories to recall, or `None` for no recall.
        read: What the app fetched for this request and formatted itself.
        messages: Without the guard's blocks.
        author: The user, in a shared scope.
        fetched: What a search for the question gave, held or not, if there was one.
        overview: What the ledger had on that.
        lossy: Whether earlier blocks may be dropped on the way to the model.
        trail: What the next call needs of this one.
        files: The texts, by path, that `deepagents` is about to add to the system prompt.
        shown_files: What it may add of them.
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
    lossy: bool = False
    trail: Trail | None = None
    files: Mapping[str, str] = field(default_factory=dict)
    shown_files: Mapping[str, Slot] = field(default_factory=dict)

    @property
    def has_no_memory(self) -> bool:
        is_corrected = self.overview and self.overview.any_amendment
        return self.fetched is not None and not (self.fetched or self.slots or is_corrected)

    @property
    def days(self) -> Mapping[int, str]:
        return self.trail.days if self.trail else {}

    def rendered(self) -> list[BaseMessage]:
        return with_blocks(self.messages, self.slots, self.days)


@dataclass
class _Holds:
    """What the scope's holds say about a request, beyond the memories that were found in it."""

    held: list[MemoryRecord] = field(default_factory=list)
    cut: list[Passed] = field(default_factory=list)
    withdrawn: dict[Exchange, str] = field(default_factory=dict)
    erased: list[Traces] = field(default_factory=list)
    is_new: bool = False
    false: list[Passed] = field(default_factory=list)


def prepare(core: Core, draft: Draft) -> Steps[Draft]:
    hasher, reader, now = core.ledger.hasher(draft.scope), core.storage.text, utc_now()
    messages = draft.messages
    search = Haystack.of(hasher, messages)
    earlier = core.recent.in_scope(draft.scope) if search.carried else []
    state, own = _Holds(), set[str]()
    files = yield from deep_agents.shown_files(core, draft.scope, draft.files, draft.purpose)
    in_files = {slot.memory.id: slot for slot in files.values()}
    try:
        past = yield from history.find(core, draft.scope, draft.thread, messages, draft.lossy)
        if past.trail:
            earlier = [*(s.memory for s in past.trail.slots if s.place == "text"), *earlier]
        elif draft.thread and any(isinstance(message, ToolMessage) for message in messages):
            earlier = [*(yield from core.ledger.read(draft.scope, _carried, draft)), *earlier]
        if not (draft.files or draft.read or any(instructs(messages, one) for one in earlier)):
            there = yield from loaded.in_system_prompt(core, draft.scope, messages, draft.question)
            earlier = [*earlier, *(memory for memory in there if is_telling(memory.text))]
        found = find_slots(search, messages, earlier, draft.read, reader)
        draft, free, offered = yield from _fetch(core, draft, found, past)
        offered = [memory for memory in offered if not deep_agents.is_in(files, memory)]
        kept = yield from _kept(core, draft, past, found, offered)
        if draft.overview and draft.overview.any_hold and not all(map(is_user, messages)):
            state = yield from core.ledger.glance(draft.scope, _consult, core, draft, past)
            _add_lines(state, search, [*free, *offered, *(s.memory for s in files.values())])
        limits = yield from _keep_to_purpose(core, draft, past, state)
        own = yield from _instructions(
            core, draft, found, free, [*state.held, *(one.stored for one in state.cut)]
        )
    except LedgerError as error:
        core.degrade("answering without memories", error)
        found = find_slots(search, messages, earlier, draft.read, reader)
        past, state, free, offered, kept, limits = Past(), _Holds(), [], [], [], None
        messages = history.without_the_past(messages)

    who = f"{draft.k} {draft.purpose}"
    is_same = past.trail and past.trail.reader == who and kept == past.slots and not state.is_new
    if past.same_turn and is_same:
        offered = []  # The model has answered this turn's block, so it stays as it is.
    messages, slots = _filtered(search, draft, messages, state, found, free, own, kept, offered)
    is_held = draft.overview and draft.overview.any_hold
    if core.live and not (is_held or limits or len(free) < len({slot.key for slot in found})):
        messages = draft.messages  # In shadow not even a memory's older text is dropped.
    edited = messages
    has_grown = past.same_turn and any(s.place == "block" and s not in kept for s in slots)
    messages, sealed = history.continued(
        hasher, past, draft.messages, messages, kept, is_changed=state.is_new or has_grown
    )
    if (reach := history.horizon(messages)) <= max(past.days, default=-1):
        kept = [slot for slot in kept if slot.ago < reach]
        _, slots = _filtered(search, draft, draft.messages, state, found, free, own, kept, offered)
    slots = [*in_files.values(), *(slot for slot in slots if slot.memory.id not in in_files)]
    days = history.dated({a: day for a, day in past.days.items() if a < reach}, slots, past)
    if limits is not None:
        limits = sorted({*map(tuple, limits), *(s.memory.purposes for s in slots)} - {()})
    edits = history.edits(hasher, draft.messages, edited, slots)
    trail = Trail(slots, days, edits, sealed + 1, limits, now, who, past.lossy)
    return replace(draft, messages=messages, slots=slots, trail=trail, shown_files=files)


def _filtered(
    search: Haystack,
    draft: Draft,
    messages: Sequence[BaseMessage],
    state: _Holds,
    found: list[Slot],
    free: list[MemoryRecord],
    own: set[str],
    kept: list[Slot],
    offered: list[MemoryRecord],
) -> tuple[Sequence[BaseMessage], list[Slot]]:
    """The messages without what may not be shown, and the slots of what is."""
    hasher = search.hasher
    messages = withdraw(messages, state.withdrawn) if state.withdrawn else messages
    if false := [Needle(m.id, m.text) for m in (*state.held, *(p.stored for p in state.cut))]:
        messages = [unsealed(m) if _has_sealed(m, false) else m for m in messages]
    allowed = {hasher.key(memory): memory for memory in free}
    changes = [(s.memory, allowed[s.key], s.place) for s in found if s.key in allowed]
    for old, new, place in [*changes, *((one.stored, one.shown, "text") for one in state.cut)]:
        if old.text != new.text and old.text not in own:
            messages = swapped(messages, old.text, new.text, in_user=place == "user")
    if messages is not draft.messages:
        search = Haystack.of(hasher, messages)
    slots = _choose(search, found, allowed, offered, kept)
    # A tool may give a memory that a block has shown already.
    chosen = {s.key for s in slots if s.place != "block" or (s.key in allowed and s in kept)}
    gone = [slot for slot in found if slot.key not in chosen and slot.place != "missing"]
    keep = [slot.needle for slot in slots if slot.key in chosen]
    if gone or state.held:
        drop = [*(slot.needle for slot in gone), *(Needle(m.id, m.text) for m in state.held)]
        messages = _cut(messages, drop, keep, own)
    if in_user := [slot.needle for slot in gone if slot.place == "user"]:
        messages = without_in_question(messages, in_user, keep)
    for traces in state.erased:  # No erasure has reached this thread's checkpointer yet.
        turn = last_user(messages) or 0
        messages = [*traces.redact(list(messages[:turn])), *messages[turn:]]
    return messages, slots


def _has_sealed(message: BaseMessage, needles: list[Needle]) -> bool:
    return bool(text := sealed_text(message)) and any(occurs(one, text) for one in needles)


def _kept(
    core: Core, draft: Draft, past: Past, found: list[Slot], offered: list[MemoryRecord]
) -> Steps[list[Slot]]:
    """What stays in the earlier blocks."""
    slots, k = past.slots, draft.k or 0
    if not (slots and draft.overview):
        return []
    fetched = (draft.fetched or ()) if k else ()
    # Within a turn only a hold changes a block, or a tool's result that has a newer text.
    current, near = ((), 0) if past.same_turn else (fetched, k)
    slots = yield from carrying.still_stored(
        core, draft.scope, slots, draft.question, current, found, near
    )
    questions = [draft.question, draft.asked]
    return (
        yield from carrying.still_shown(
            core, draft.scope, slots, questions, draft.purpose, draft.overview, offered, fetched[:k]
        )
    )


def _keep_to_purpose(
    core: Core, draft: Draft, past: Past, state: _Holds
) -> Steps[Sequence[Sequence[str]]]:
    """Adds to `state` what was said from another purpose's memories. Gives the thread's limits."""
    known = past.trail.limits if past.trail else None
    if known is not None and past.is_last and all(draft.purpose in one for one in known):
        return known
    if not any(isinstance(message, AIMessage) for message in draft.messages):
        return ()
    limited = yield from core.ledger.glance(
        draft.scope, history.limited, draft.thread, draft.messages
    )
    barred = {i: [m for m in own if not m.serves(draft.purpose)] for i, own in limited.items()}
    # Any wording can give it away, so the whole answer goes.
    state.withdrawn |= {e: "" for e in exchanges(draft.messages) if barred.get(e.positions.start)}
    state.held += {memory for own in barred.values() for memory in own}
    return [memory.purposes for own in limited.values() for memory in own]


def _fetch(
    core: Core, draft: Draft, found: list[Slot], past: Past
) -> Steps[tuple[Draft, list[MemoryRecord], list[MemoryRecord]]]:
    """What may stay of the memories that were found, and what the guard has to add."""
    scope, purpose, also = draft.scope, draft.purpose, [slot.key for slot in past.slots]
    recalled = yield from _recall(core, draft, also)
    free, offered = list[MemoryRecord](), recalled.memories if recalled else []
    if recalled:
        draft = replace(
            draft, fetched=list(recalled.gated.stored.values()), overview=recalled.gated.overview
        )
    if found or not recalled:
        memories = [slot.memory for slot in found]
        questions = [draft.question, draft.asked]
        near = "" if recalled else draft.question
        gated, stands = yield from reads.look(core, scope, memories, questions, (), also, near)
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
            offered = yield from reads.facts_near(
                core, scope, stands, draft.question, _FACTS, purpose=purpose, speaker=draft.author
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


def _recall(core: Core, draft: Draft, also: list[str]) -> Steps[reads.Recalled | None]:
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
                also=also,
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
    kept: list[Slot],
) -> list[Slot]:
    """One slot for each id: its latest text, in one place. The earlier blocks' come last."""
    latest = {slot.memory.id: slot for slot in found}
    slots = {
        id: replace(slot, memory=allowed[slot.key])
        for id, slot in latest.items()
        # An excerpt beside an id cannot be cut, so it goes whole.
        if slot.key in allowed and not (slot.by_id and slot.memory.text != allowed[slot.key].text)
    }
    carried = {slot.memory.id: slot for slot in kept}
    slots = {id: slot for id, slot in slots.items() if id not in carried}
    for memory in (one for one in recalled if one.id not in carried):
        key, there = search.hasher.key(memory), slots.get(memory.id)
        if there and there.key == key and there.place != "missing":
            continue
        is_shown = search.has(memory) and is_telling(memory.text)
        slots[memory.id] = search.slot(memory, "text") if is_shown else Slot.in_block(key, memory)
    return [*slots.values(), *kept]


def _carried(tx: Transaction, draft: Draft) -> list[MemoryRecord]:
    """The memories in the thread's old tool results, which another process may have read."""
    last = recorded.latest(tx, draft.thread, final=False)
    return [slot.memory for slot in last.slots if slot.place == "text"] if last else []


def _consult(tx: Transaction, core: Core, draft: Draft, past: Past) -> _Holds:
    mark = draft.overview.hold_mark if draft.overview else None
    keys = held_in(tx, core.recent, mark, draft.messages)
    gated = gate(tx, sorted(keys), [draft.question, draft.asked]) if keys else Gated()
    return _Holds(
        [memory for key, memory in gated.stored.items() if key not in gated.passed],
        [one for one in gated.passed.values() if one.edits],
        _withdrawn(tx, draft.messages),
        tasks.unreached(tx, draft.thread),
        past.trail is not None and history.held_since(tx, draft.thread, past.trail.as_of),
        loaded.with_false_lines(gated),
    )


def _add_lines(state: _Holds, search: Haystack, shown: Sequence[MemoryRecord]) -> None:
    """A line that a memory in use has too stays."""
    if state.false:
        true = loaded.bare_lines("\n".join(memory.text for memory in shown))
        among = loaded.bare_lines(search.carried) - true
        lines = [line for one in state.false for line in loaded.cut_lines(one, among)]
        state.held += (line.stored for line in lines if not line.shown.text)
        state.cut += (line for line in lines if line.shown.text)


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
