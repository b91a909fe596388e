"""Word rules for the questions about answers."""

from collections.abc import Callable
from typing import Any

from meclear_guard.judges.protocol import Question, Ruling

RULES: dict[type[Question], Callable[[Any], Ruling]] = {}
