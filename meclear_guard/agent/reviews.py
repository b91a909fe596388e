"""Reads what a person decided about a tool call under `HumanInTheLoopMiddleware`."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage

from meclear_guard.agent.options import field_of


def objection(messages: Sequence[BaseMessage], state: Any) -> tuple[str, str | None] | None:
    """The id of the reply whose call was just edited or rejected, and the reason, if one is given.

    An edit gives no reason: sending one parcel elsewhere does not make an address false.
    """
    results = list(takewhile(lambda one: isinstance(one, ToolMessage), reversed(messages)))
    if not 0 < len(results) < len(messages) or not (id := messages[-len(results) - 1].id):
        return None
    for marks, text in ((one.additional_kwargs, str(one.text)) for one in results):
        is_decision = marks.get("lc_source") == "hitl_interrupt_decision"
        if is_decision and field_of(marks.get("lc_data"), "decision") == "reject":
            return id, text.partition(" with reason: ")[2].strip() or None
    edited = field_of(state, "hitl_edited_tool_calls") or ()
    return (id, None) if any(field_of(one, "tool_call_id") in edited for one in results) else None
