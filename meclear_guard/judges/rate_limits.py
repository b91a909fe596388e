"""Waits for as long as a provider asks its caller to."""

import time
from collections.abc import Iterable
from email.utils import parsedate_to_datetime

from meclear_guard.steps import Steps, pause

_RETRIES = 3
_LONGEST_WAIT = 60.0


def wait_out(
    errors: Iterable[Exception], attempt: int, deadline: float | None = None
) -> Steps[Exception | None]:
    """Pause until the failed calls may be made again, or return the error that rules this out.

    `attempt` counts from 0, and `deadline` is a `time.monotonic()` value.
    """
    waits = []
    for error in errors:
        if (wait := retry_after(error, attempt)) is None:
            return error
        waits.append((wait, error))
    wait, error = max(waits, key=lambda pair: pair[0])
    late = deadline is not None and time.monotonic() + wait >= deadline
    if late or wait > _LONGEST_WAIT or attempt >= _RETRIES:
        return error
    yield from pause(wait)
    return None


def retry_after(error: Exception, attempt: int) -> float | None:
    """Seconds to wait after a rate limit, or `None` for any other error."""
    response = getattr(error, "response", error)
    headers = {k.lower(): v for k, v in dict(getattr(response, "headers", None) or {}).items()}
    asked = headers.get("retry-after", getattr(error, "retry_after", None))
    if asked is not None:
        for read in (float, _until):
            try:
                return max(0.0, read(asked))
            except (TypeError, ValueError):
                continue
    statuses = getattr(error, "status_code", None), getattr(response, "status_code", None)
    return 2.0**attempt if 429 in statuses else None


def _until(http_date: str) -> float:
    return parsedate_to_datetime(http_date).timestamp() - time.time()
