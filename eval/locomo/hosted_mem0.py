"""Hosted Mem0 as the benchmark's store."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from eval.locomo.models.calls import CallFailed
from meclear_guard.errors import BackendError, InvalidInputError
from meclear_guard.extras import require
from meclear_mem0.hosted import pending_event

_LONGEST_ADD = 300.0


def hosted_key() -> str:
    if not (key := os.environ.get("MEM0_API_KEY", "").strip()):
        raise InvalidInputError("Hosted Mem0 has no key. Set MEM0_API_KEY.")
    return key


@contextmanager
def hosted() -> Iterator[Any]:
    """`MEM0_HOST` moves the endpoint."""
    key = hosted_key()
    os.environ["MEM0_TELEMETRY"] = "False"
    try:
        client = require("mem0", "mem0").MemoryClient(key, os.environ.get("MEM0_HOST"))
    except Exception as error:
        raise BackendError(
            f"Hosted Mem0 cannot be reached, or refused MEM0_API_KEY ({type(error).__name__})."
        ) from None
    try:
        yield client
    finally:
        client.client.close()


def wait_for(client: Any, reply: Any) -> None:
    """Hosted Mem0 queues an add. The next turn, and every question, must see its result."""
    if (event := pending_event(reply)) is None:
        return
    deadline, pause = time.monotonic() + _LONGEST_ADD, 0.05
    while time.monotonic() < deadline:
        response = client.client.get(f"/v1/event/{quote(event, safe='')}/")
        status = response.json().get("status") if response.is_success else None
        if status == "SUCCEEDED":
            return
        if status == "FAILED":
            raise CallFailed("Hosted Mem0 reported that the add failed.")
        time.sleep(pause)
        pause = min(2 * pause, 2.0)
    raise CallFailed(f"Hosted Mem0 had not finished the add after {_LONGEST_ADD:.0f} s.")
