"""Waits for as long as a provider asks its caller to."""

import time
from collections.abc import Iterable
from email.utils import parsedate_to_datetime
from typing import Any

from meclear_guard.steps import Steps, pause

_RETRIES = 3
_LONGEST_WAIT = 60.0
_BUSY = (429, 503, 529)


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
    """Seconds to wait after a rate limit or an overload, or `None` for any other error."""
    from langchain_core import exceptions  # `diagnose` alone is not to load LangChain.

    # Older versions of LangChain have no such class, and its Bedrock client raises botocore's own.
    rate_limit = getattr(exceptions, "ModelRateLimitError", ())
    if getattr(error, "code", None) == "insufficient_quota":  # A 429 that no waiting ends.
        return None
    # LangChain raises its errors for Google from those of the SDK.
    status, headers = _response(error) or _response(error.__cause__) or (None, {})
    asked = headers.get("retry-after", getattr(error, "retry_after", None))
    if asked is not None:
        for read in (float, _until):
            try:
                return max(0.0, read(asked))
            except (TypeError, ValueError):
                continue
    return 2.0**attempt if isinstance(error, rate_limit) or status in _BUSY else None


def _response(error: BaseException | None) -> tuple[Any, dict[str, str]] | None:
    """The HTTP status and headers that the error carries."""
    response = getattr(error, "response", error)
    if isinstance(response, dict):  # botocore
        about = response.get("ResponseMetadata", {})
        return about.get("HTTPStatusCode"), about.get("HTTPHeaders", {})
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    headers = {k.lower(): v for k, v in dict(getattr(response, "headers", None) or {}).items()}
    return (status, headers) if status or headers else None


def _until(http_date: str) -> float:
    return parsedate_to_datetime(http_date).timestamp() - time.time()
