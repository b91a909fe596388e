"""Reads how long a provider wants its caller to wait."""

import time
from email.utils import parsedate_to_datetime

RETRIES = 3
LONGEST_WAIT = 60.0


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
