"""Gathers the model calls that led to an answer, in sub-agents too, and readies their replay."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, ToolMessage

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Record
from meclear_guard.answers.replaying import Replayer, Reply
from meclear_guard.attribution.actions import spelled
from meclear_guard.ledger import Transaction, answers

_MOST_STEPS = 500


class CallReplayer(Replayer):
    """Answers with the tool calls that the model asks for."""

    def _reply(self, message: AIMessage) -> Reply:
        return super()._reply(message)._replace(text=spelled(message.tool_calls))


def steps_to(tx: Transaction, record: Record) -> list[Record]:
    """The calls of its turn before it, the first first, and itself if it only asked for tools."""
    own = [] if record.final else [record]
    if not record.after:
        return own
    rows = answers.latest(
        tx, thread=record.thread, final=False, limit=_MOST_STEPS, before=record.created_at
    )
    found: dict[tuple[str, str | None], str] = {}
    between: dict[tuple[str, str | None], str] = {}
    results = " ".join(str(m.text) for m in record.messages if isinstance(m, ToolMessage))
    heard = set()
    for row in (row for row in rows if row.body and row.thread == record.thread):
        turn, after = row.body.get("turn"), row.body.get("after")
        if turn != record.turn:
            # An agent that is a tool has a turn of its own. With no thread, so has another run.
            if record.thread or (row.body["text"] and row.body["text"] in results):
                heard.add(turn)
            if turn in heard:
                between.setdefault((turn, after), row.id)
        elif after != record.after:
            # Of a call that was made twice, only the later one counted.
            found |= between
            found.setdefault((turn, after), row.id)
            if not after:
                break
    return [*(recorded.load(tx, id) for id in reversed(found.values())), *own]


def results_of(step: Record, records: Sequence[Record]) -> str:
    """What its tools returned, as the first of the later calls saw it."""
    ids = {call["id"] for call in step.calls}
    for record in (one for one in records if one.created_at > step.created_at):
        results = (m for m in record.messages if isinstance(m, ToolMessage))
        if own := [str(m.text) for m in results if m.tool_call_id in ids]:
            return " ".join(own)
    return ""
