"""OpenTelemetry, through its API alone: nothing leaves unless the app has set a provider.

Spans and metrics carry ids, statuses and counts, never text.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from opentelemetry import metrics, trace

from meclear_guard.steps import account

_tracer, _meter = trace.get_tracer("meclear_guard"), metrics.get_meter("meclear_guard")
_events = _meter.create_counter("meclear.events", "{event}", "Changes, by kind.")
_calls = _meter.create_counter("meclear.model.calls", "{call}", "The guard's own model calls.")
_tokens = _meter.create_counter("meclear.model.tokens", "{token}", "Their tokens, in and out.")
_delay = _meter.create_histogram(
    "meclear.delay",
    "s",
    "How long the app waited for the guard.",
    explicit_bucket_boundaries_advisory=[0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10, 60],
)

# Whether time that passes here is counted already, or is nobody's wait.
uncounted = ContextVar("meclear_uncounted", default=False)


@contextmanager
def span(name: str) -> Iterator[trace.Span]:
    # An error's message may quote a prompt, so only its type is told.
    with _tracer.start_as_current_span(
        name, record_exception=False, set_status_on_exception=False
    ) as one:
        try:
            yield one
        except Exception as error:
            one.set_attribute("error.type", type(error).__name__)
            one.set_status(trace.StatusCode.ERROR)
            raise


@contextmanager
def waited(step: str, scope: str, add: Callable[..., None]) -> Iterator[None]:
    """Around a step for which the app waits. `add` is told for how long."""
    if uncounted.get():
        yield
        return
    token, start = uncounted.set(True), time.perf_counter()
    try:
        with span(f"meclear.{step}") as one:
            one.set_attribute("meclear.scope", scope)
            yield
    finally:
        seconds = time.perf_counter() - start
        _delay.record(seconds, {"step": step})
        add(scope, seconds=seconds)
        uncounted.reset(token)


def count_call(purpose: str, reply: object) -> None:
    """One model call of the guard's own. A failed one has no reply, and no tokens."""
    tokens = (getattr(reply, "usage_metadata", None) or {}).get("total_tokens", 0)
    _calls.add(1, {"purpose": purpose})
    _tokens.add(tokens, {"purpose": purpose})
    if charge := account.get():
        charge(calls=1, tokens=tokens)


def count_event(kind: str) -> None:
    _events.add(1, {"kind": kind})
