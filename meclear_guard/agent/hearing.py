"""Gathers what the user has just said, and what led up to it. Nothing of a tool's is passed on."""

import json
from collections.abc import Sequence
from datetime import timedelta

from langchain_core.messages import AIMessage, BaseMessage

from meclear_guard.agent.preparing import Draft
from meclear_guard.answers.exchanges import Exchange
from meclear_guard.answers.recorded import exchange_key
from meclear_guard.answers.transcript import is_user, last_user
from meclear_guard.corrections.results import Said
from meclear_guard.judges.reading import Line
from meclear_guard.ledger import Transaction, answers
from meclear_guard.ledger.answers import AnswerRow
from meclear_guard.records import utc_now

# With no thread to read, a message is about no answer older than this.
_MEMORY_OF_AN_ANSWER = timedelta(hours=24)
_ANSWERS_SEARCHED = 20
TURNS_HEARD = 4


def said_in(tx: Transaction, draft: Draft, past: Sequence[Exchange]) -> Said | None:
    """`past` are the thread's last answers. It is `None` if the message was answered already."""
    lines = _lines(draft.messages[: last_user(draft.messages)])
    if past:
        rows = _records_of(tx, draft.thread, past)
    elif (
        (rows := answers.latest(tx, thread=draft.thread))
        and rows[0].state == "kept"
        and rows[0].created_at > utc_now() - _MEMORY_OF_AN_ANSWER
        and (draft.thread or not draft.author)
    ):
        (row,) = rows
        if row.exchange == exchange_key(tx, draft.asked, row.body["text"]):
            return None
        lines = [Line("user", row.body["question"]), Line("assistant", row.body["text"]), *lines]
    else:  # In a shared scope with no threads, the last answer may have been another person's.
        rows = []
    ids = tuple(row.id for row in rows)
    return Said(draft.asked, tuple(lines), ids, draft.author, draft.thread, draft.purpose)


def _records_of(tx: Transaction, thread: str | None, past: Sequence[Exchange]) -> list[AnswerRow]:
    """Found by their texts, since a client that sends the history itself has no ids."""
    texts = {one.text.strip() for one in past}
    for limit in (TURNS_HEARD, _ANSWERS_SEARCHED):
        rows = answers.latest(tx, thread=thread, limit=limit)
        own = [row for row in rows if row.state == "kept" and row.body["text"].strip() in texts]
        if len(rows) < limit or len(own) == limit:
            break
    return own[:TURNS_HEARD]


def _lines(messages: Sequence[BaseMessage]) -> list[Line]:
    lines: list[Line] = []
    turns = 0
    for message in reversed(messages):
        if isinstance(message, AIMessage):
            calls = (
                f"(calls {one['name']} {json.dumps(one['args'], ensure_ascii=False, default=str)})"
                for one in message.tool_calls
            )
            lines.append(Line("assistant", " ".join(filter(None, [str(message.text), *calls]))))
        elif is_user(message):
            lines.append(Line("user", str(message.text)))
            turns += 1
        if turns == TURNS_HEARD or len(lines) == 3 * TURNS_HEARD:
            break
    return lines[::-1]
