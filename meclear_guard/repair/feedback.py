"""LangSmith feedback: as a signal that an answer is wrong, and as a note on the wrong run."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from meclear_guard.answers.recorded import Record
from meclear_guard.errors import InvalidInputError
from meclear_guard.log import carry_on
from meclear_guard.repair.results import Repair
from meclear_guard.steps import Call, Steps, gather
from meclear_guard.tracing import current_tracer

_KEY = "meclear_verdict"
# A user may be waiting, and the client retries for minutes when LangSmith is down.
_PATIENCE = 5.0


class Objection(NamedTuple):
    id: str
    trace_id: str
    comment: str | None
    reference: str | None


def read_feedback(feedback: Any, key: str) -> Objection | None:
    """What the feedback holds against a run, or `None` if it is on another key or content."""
    given = feedback if isinstance(feedback, Mapping) else getattr(feedback, "__dict__", {})
    trace_id = given.get("trace_id") or given.get("run_id")
    if not given.get("id"):
        raise InvalidInputError("LangSmith feedback must have an id.")
    reference = given.get("correction")
    while isinstance(reference, Mapping) and len(reference) == 1:  # {"output": "Oslo"}
        (reference,) = reference.values()
    reference = _text(reference)
    score = given.get("score")
    if given.get("key") != key or (not reference if score is None else score > 0):
        return None
    if not trace_id:
        raise InvalidInputError(
            "The feedback has no trace_id or run_id. Feedback on a whole thread names no answer."
        )
    return Objection(str(given["id"]), str(trace_id), _text(given.get("comment")), reference)


def send_verdict(record: Record, repair: Repair) -> Steps[None]:
    """Tell the wrong answer's run what was found. With tracing off nothing is sent."""
    trace, tracer = record.trace, current_tracer()
    if trace is None or tracer is None:
        return

    def send() -> None:
        if address := trace.get("address"):
            place = {"address": address}
        else:
            place = {"session_id": tracer.client.read_project(project_name=trace["project"]).id}
        tracer.client.create_feedback(
            trace["id"],
            _KEY,
            value=repair.diagnosis.verdict,
            trace_id=trace["id"],
            source_info={"repair_id": repair.id, "blamed": sorted(repair.diagnosis.blamed)},
            # The trace holds the user's memories, and by default feedback keeps it for longer.
            extend_trace_retention=False,
            **place,
        )

    (outcome,) = yield from gather([Call(send)], deadline=time.monotonic() + _PATIENCE)
    if isinstance(outcome, Exception):
        carry_on("the verdict was not sent to LangSmith", outcome)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value.strip() else None
