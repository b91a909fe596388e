"""Structured events. They carry ids and counts, never memory text."""

import logging
import warnings
from typing import Any

import structlog

from meclear_guard.errors import GuardError, GuardWarning

_unconfigured = structlog.wrap_logger(
    logging.getLogger("meclear_guard"),
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.processors.KeyValueRenderer(key_order=["event"]),
    ],
    wrapper_class=structlog.stdlib.BoundLogger,
)


def logger() -> Any:
    """The app's structlog if it has one, else `logging`: structlog's default prints to stdout."""
    return structlog.get_logger("meclear_guard") if structlog.is_configured() else _unconfigured


def note_failure(what: str, error: Exception) -> None:
    """For a guard in shadow, where not even a warning, which a filter can raise, is to escape."""
    logger().warning("guard.degraded", what=what, cause=_cause(error))


def _cause(error: Exception) -> str:
    # Other libraries' messages may quote a prompt, so only their type is told.
    return str(error) if isinstance(error, GuardError) else type(error).__name__


def carry_on(what: str, error: Exception) -> None:
    """Report a failure that must not stop the agent."""
    cause = _cause(error)
    logger().info("guard.degraded", what=what, cause=cause)
    warnings.warn(f"meclear-guard: {what}: {cause}", GuardWarning, stacklevel=2)
