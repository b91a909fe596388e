"""Turns a finished model call into an answer record."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AIMessage, BaseMessage

from meclear_guard.agent.locating import Haystack
from meclear_guard.agent.preparing import Draft
from meclear_guard.agent.tap import Sent
from meclear_guard.answers import block, recorded
from meclear_guard.answers.exchanges import answer_text
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.replaying import call_settings
from meclear_guard.answers.slots import Slot
from meclear_guard.answers.spans import occurs
from meclear_guard.answers.transcript import last_user, last_user_text
from meclear_guard.core import Core
from meclear_guard.ledger import Transaction
from meclear_guard.log import carry_on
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
        names = [message.id for message in turn] + [(record.trace or {}).get("id")]
        stored = {slot.key: slot.memory for slot in draft.slots}

        noted = draft.overview.noted if draft.overview else ()

        def save(tx: Transaction) -> None:
            with tx.batch() as batch:
                recorded.save(batch, record, stored, filter(None, names), noted)

        yield from core.ledger.jot(draft.scope, save)
    except Exception as error:
        carry_on("the answer was not recorded, so it cannot be repaired", error)
        return None
    return record


def _record(
    core: Core, draft: Draft, sent: Sent, reply: AIMessage, answer_tools: Sequence[str]
) -> Record:
    hasher = core.ledger.hasher(draft.scope)
    in_block = [slot for slot in draft.slots if slot.place == "block"]
    messages, lines = block.detach(sent.messages) if in_block else (list(sent.messages), [])
    if len(lines) != len(in_block):
        messages, lines = list(sent.messages), []
    seen = {slot.key: _as_seen(slot, line) for slot, line in zip(in_block, lines, strict=False)}
    slots = [seen.get(slot.key, slot) for slot in draft.slots]
    if len(seen) < len(slots):
        # Other middleware may have moved, reworded or dropped what is not in an intact block.
        search = Haystack.of(hasher, messages)
        slots = [
            slot if _is_intact(slot, seen, search) else search.locate(slot.memory) for slot in slots
        ]
    asked = last_user_text(messages)
    is_reworded = draft.asked not in asked
    text = answer_text(reply, answer_tools)
    return Record(
        question=asked if is_reworded else draft.question,
        text=text,
        exchange=recorded.exchange_key(hasher, draft.asked, text),
        slots=slots,
        messages=messages,
        settings=call_settings(sent.params),
        model=sent.model,
        thread=draft.thread,
        final=all(call["name"] in answer_tools for call in reply.tool_calls),
        k=draft.k,
        purpose=draft.purpose,
        answer_tools=answer_tools,
        redacted=is_reworded or slots != list(draft.slots),
        trace=current_trace(),
    )


def _as_seen(slot: Slot, line: str) -> Slot:
    if line == slot.line:
        return slot
    label = slot.label if line.startswith(slot.label) else ""
    return replace(slot, memory=replace(slot.memory, text=line.removeprefix(label)), label=label)


def _is_intact(slot: Slot, seen: dict[str, Slot], search: Haystack) -> bool:
    return slot.key in seen or (slot.place == "text" and occurs(slot.needle, search.carried))
