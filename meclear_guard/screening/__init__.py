"""Withholds stale, contradicted and planted memories before a model sees them."""

from meclear_guard.screening.flags import Flag, Screening
from meclear_guard.screening.selection import screening
from meclear_guard.steps import awaitable, blocking

__all__ = ["Flag", "Screening", "ascreen", "screen", "screening"]

screen = blocking(screening)
ascreen = awaitable(screening)
