"""Local models' rulings on the questions about messages."""

from collections.abc import Callable, Sequence
from typing import Any

from meclear_guard.judges.protocol import Question, Ruling

RULES: dict[type[Question], Callable[[Sequence[Any]], Sequence[Ruling]]] = {}
