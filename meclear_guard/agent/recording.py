"""Turns a finished model call into an answer record."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AIMessage, BaseMessage

from meclear_guard.agent.instructions import instructs, prompts
from meclear_guard.agent.locating import Haystack
from meclear_guard.agent.preparing import Draft
from meclear_guard.agent.tap import Sent
from meclear_guard.answers import block, recorded, trails
from meclear_guard.answers.exchanges import answer_text
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.replaying import call_settings
from meclear_guard.answers.slots import Slot
from meclear_guard.answers.spans import occurs
from meclear_guard.answers.transcript import last_user, last_user_text, plain
from meclear_guard.core import Core
from meclear_guard.errors import GuardWarning
from meclear_guard.ledger import Transaction
from meclear_guard.log import carry_on, note_failure
from meclear_guard.records import stored_of
from meclear_guard.steps import Steps
from meclear_guard.tracing import current_trace


def record_call(
    core: Core,
    draft: Draft,
    sent: Sent,
    replies: Sequence[BaseMessage],
    answer_tools: Sequence[str] = (),
) -> Steps[Record | None]:
    """`replies` are the messages that the app gets. A failure here must not lose them."""
    try:
        reply = next(message for message in replies if isinstance(message, AIMessage))
        record = _record(core, draft, sent, reply, answer_tools)
        turn = [*draft.messages[last_user(draft.messages) or 0 :], *replies]
        asked = last_user_text(draft.messages)
        key = trails.reply_key(core.ledger.hasher(draft.scope), draft.thread, asked, reply)
        names = [*(message.id for message in turn), (record.trace or {}).get("id"), key]
        stored = {slot.key: slot.memory for slot in draft.slots}

        noted = draft.overview.noted if draft.overview else ()

        def save(tx: Transaction) -> None:
            with tx.batch() as batch:
                recorded.save(batch, record, stored, filter(None, names), noted)

        core.recent.note_trail(draft.scope, key, draft.trail)
        with core.ledger.waited("record", draft.scope):
            yield from core.ledger.jot(draft.scope, save)
    except Exception as error:
        report = note_failure if core.live else carry_on
        report("the answer was not recorded, so it cannot be repaired", error)
        return None
    return record


def _record(
    core: Core, draft: Draft, sent: Sent, reply: AIMessage, answer_tools: Sequence[str]
) -> Record:
    hasher = core.ledger.hasher(draft.scope)
    messages, days, seen = _detached(draft, sent.messages)
    slots = [seen.get(slot.key, slot) for slot in draft.slots]
    if len(seen) < len(slots):
        # Other middleware may have moved, reworded or dropped what is not in an intact block.
        search = Haystack.of(hasher, messages)
        slots = [
            slot if _is_intact(slot, seen, search) else search.locate(slot.memory) for slot in slots
        ]
    if prompts(messages) != prompts(draft.messages):
        slots = [_unless_added_later(core, draft, messages, slot) for slot in slots]
    asked = last_user_text(messages)
    is_reworded = draft.asked not in asked
    text = answer_text(reply, answer_tools)
    turn = draft.messages[last_user(draft.messages) or 0 :]
    calls = [plain(call) for call in reply.tool_calls if call["name"] not in answer_tools]
    return Record(
        question=asked if is_reworded else draft.question,
        text=text,
        exchange=recorded.exchange_key(hasher, draft.asked, text),
        slots=slots,
        messages=messages,
        days=days,
        settings=call_settings(sent.params),
        model=sent.model,
        thread=draft.thread,
        final=all(call["name"] in answer_tools for call in reply.tool_calls),
        k=draft.k,
        purpose=draft.purpose,
        answer_tools=answer_tools,
        redacted=is_reworded
        or [(s.line, s.place) for s in slots] != [(s.line, s.place) for s in draft.slots],
        trace=current_trace(),
        calls=calls,
        turn=hasher.digest("turn", *(message.id or draft.asked for message in turn[:1])),
        after=hasher.digest("after", turn[-1].id or str(len(turn))) if turn[1:] else None,
        trail=draft.trail,
    )


def _detached(
    draft: Draft, sent: Sequence[BaseMessage]
) -> tuple[list[BaseMessage], dict[int, str], dict[str, Slot]]:
    """The messages without the blocks that came through whole, their dates, and their slots."""
    messages, blocks = block.detach(sent) if draft.days else (list(sent), {})
    lines: dict[int, list[Slot]] = {ago: [] for ago in sorted(draft.days)}
    for slot in draft.slots:
        if slot.place == "block":
            lines[slot.ago].append(slot)
    days, seen = {}, {}
    for (ago, found), own in zip(list(blocks.items()), lines.values(), strict=False):
        if len(found.lines) == len(own):
            days[ago] = blocks.pop(ago).day
            for slot, line in zip(own, found.lines, strict=True):
                seen[slot.key] = _as_seen(slot if slot.ago == ago else replace(slot, ago=ago), line)
    return block.attach_all(messages, blocks), days, seen


def _unless_added_later(core: Core, draft: Draft, sent: Sequence[BaseMessage], slot: Slot) -> Slot:
    """No cut reaches what inner middleware loads by itself, so no replay may leave it out."""
    stored = stored_of(slot.memory)
    if (
        slot.place != "block"
        or not instructs(sent, stored)
        or instructs(draft.messages, stored)
        or slot.memory in core.recent.in_scope(draft.scope)
    ):
        return slot
    warnings.warn(
        f"Middleware after the guard puts the memory {stored.id!r} into the system prompt, where "
        "no correction reaches it. Put guard.middleware() after it.",
        GuardWarning,
        stacklevel=2,
    )
    return replace(slot, place="missing")


def _as_seen(slot: Slot, line: str) -> Slot:
    if line == slot.line:
        return slot
    label = slot.label if line.startswith(slot.label) else ""
    return replace(slot, memory=replace(slot.memory, text=line.removeprefix(label)), label=label)


def _is_intact(slot: Slot, seen: dict[str, Slot], search: Haystack) -> bool:
    return slot.key in seen or (slot.place == "text" and occurs(slot.needle, search.carried))
