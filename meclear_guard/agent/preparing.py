"""Filters a request against the ledger before every model call, and adds recalled memories."""

import re
from collections.abc import Collection, Sequence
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
    without,
    without_in_question,
)
from meclear_guard.answers.spans import Needle, may_occur
from meclear_guard.answers.transcript import is_user, last_user, texts, with_remark
from meclear_guard.backends.recent import Read
from meclear_guard.core import Core
from meclear_guard.erasure import tasks
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import BackendError, LedgerError, UnknownIdError
from meclear_guard.ledger import Transaction, holds, versions
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory import reads
from meclear_guard.memory.gate import Gated, gate
from meclear_guard.memory.screened import sift
from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps
from meclear_guard.text.words import tokens

# A shorter text may stand in a prompt or a tool's result by chance.
_TELLING_WORDS = 3
_HIDING: tuple[holds.HoldKind, ...] = ("quarantined", "suppressed", "deleted")
_ANSWER_AGAIN = "(This corrects your answer. Answer again: {})"


@dataclass(frozen=True)
class Draft:
    """A request on its way to the model.

    Attributes:
        asked: The user's last words.
        question: What they are about. After a correction, that is the question before it.
        k: How many memories to recall, or `None` for no recall.
        read: What the app fetched for this request and formatted itself.
        messages: Without the guard's block.
        noted: Keys of versions that the ledger is known to have.
    """

    scope: str
    thread: str | None
    messages: Sequence[BaseMessage]
    asked: str
    question: str
    k: int | None
    purpose: str | None
    read: Read | None = None
    slots: Sequence[Slot] = ()
    noted: Collection[str] = ()

    def rendered(self) -> list[BaseMessage]:
        return render(self.messages, self.slots, [slot.memory for slot in self.slots])


@dataclass
class _Holds:
    """What the ledger says about a request."""

    free: Gated = field(default_factory=lambda: Gated({}, Overview()))
    held: list[MemoryRecord] = field(default_factory=list)
    withdrawn: list[Exchange] = field(default_factory=list)
    erased: list[Traces] = field(default_factory=list)


def prepare(core: Core, draft: Draft) -> Steps[Draft]:
    search = Haystack.of(core.ledger.hasher(draft.scope), draft.messages)
    earlier = core.recent.in_scope(draft.scope) if search.carried else []
    reader = core.storage.text
    state, free, own = _Holds(), list[MemoryRecord](), set[str]()
    try:
        if draft.thread and any(isinstance(message, ToolMessage) for message in draft.messages):
            earlier = [*(yield from core.ledger.read(draft.scope, _carried, draft)), *earlier]
        found = find_slots(search, draft.messages, earlier, draft.read, reader)
        recalled = yield from _recall(core, draft)
        may_be_held = not recalled or recalled.overview.any_hold
        if found or (may_be_held and not all(map(is_user, draft.messages))):
            state = yield from core.ledger.glance(draft.scope, _consult, draft, found)
            free = yield from sift(
                core, draft.scope, draft.question, state.free, len(found), purpose=draft.purpose
            )
            own = yield from _instructions(core, draft, found, free, state.held)
    except LedgerError as error:
        core.degrade("answering without memories", error)
        found = find_slots(search, draft.messages, earlier, draft.read, reader)
        state, free, recalled = _Holds(), [], None

    slots = _choose(search, found, free, recalled.memories if recalled else [])
    chosen = {slot.key for slot in slots}
    gone = [slot for slot in found if slot.key not in chosen and slot.place != "missing"]
    keep = [slot.needle for slot in slots if slot.place != "block"]
    messages = withdraw(draft.messages, state.withdrawn) if state.withdrawn else draft.messages
    if gone or state.held:
        drop = [*(slot.needle for slot in gone), *(Needle(m.id, m.text) for m in state.held)]
        messages = _cut(messages, drop, keep, own)
    if in_user := [slot.needle for slot in gone if slot.place == "user"]:
        messages = without_in_question(messages, in_user, keep)
    for traces in state.erased:  # No erasure has reached this thread's checkpointer yet.
        turn = last_user(messages) or 0
        messages = [*traces.redact(list(messages[:turn])), *messages[turn:]]
    if draft.question != draft.asked:
        # The wrong answer is withdrawn, and with no checkpointer its question is gone too.
        messages = with_remark(messages, _ANSWER_AGAIN.format(draft.question))
    noted = recalled.overview.noted if recalled else ()
    return replace(draft, messages=messages, slots=slots, noted=noted)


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
                core, draft.question, draft.scope, draft.k, purpose=draft.purpose
            )
        )
    except BackendError as error:
        core.degrade("answering without recalled memories", error)
        return None


def _choose(
    search: Haystack, found: list[Slot], free: list[MemoryRecord], recalled: list[MemoryRecord]
) -> list[Slot]:
    """One slot for each id: its latest text, in one place."""
    allowed = {search.hasher.key(memory): memory for memory in free}
    latest = {slot.memory.id: slot for slot in found}
    slots = {id: replace(s, memory=allowed[s.key]) for id, s in latest.items() if s.key in allowed}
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


def _consult(tx: Transaction, draft: Draft, found: list[Slot]) -> _Holds:
    questions = [draft.question, draft.asked]
    free = gate(tx, (slot.memory for slot in found), questions)
    if not free.overview.any_hold:
        return _Holds(free)
    held, withdrawn = _held(tx, draft.messages, questions), _withdrawn(tx, draft.messages)
    return _Holds(free, held, withdrawn, tasks.unreached(tx, draft.thread))


def _held(
    tx: Transaction, messages: Sequence[BaseMessage], questions: list[str]
) -> list[MemoryRecord]:
    """Any of the scope's held texts may lie in a checkpoint, a summary or a cached prompt."""
    carried = [text for message in messages if can_carry(message) for text in texts(message)]
    carried += [str(m.tool_calls) for m in messages if isinstance(m, AIMessage) and m.tool_calls]
    if not (everything := "\n".join(carried)):
        return []
    asides = list(filter(None, map(aside_of, messages)))
    near = {
        key
        for key, _, text in holds.texts(tx, *_HIDING)
        if (may_occur(text, everything) and (_is_telling(text) or _has_a_line(text, everything)))
        or any(retells(aside, text) for aside in asides)
    }
    known = versions.by_key(tx, near - gate(tx, near, questions).passed.keys())
    return [known[key].memory for key in sorted(known)]


def _withdrawn(tx: Transaction, messages: Sequence[BaseMessage]) -> list[Exchange]:
    keys = {one: recorded.exchange_key(tx, one.question, one.text) for one in exchanges(messages)}
    held = sorted(holds.on(tx, keys.values()), key=lambda hold: hold.created_at)
    since = {hold.subject: hold for hold in held}
    return [one for one, key in keys.items() if key in since and not _is_newer(tx, one, since[key])]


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
