"""The checkpointers and caches that this process has handed to the guard."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from langgraph.checkpoint.base import BaseCheckpointSaver

Saver: TypeAlias = BaseCheckpointSaver[Any]


@dataclass
class Places:
    """Each by a name that is the same in every process of the app."""

    savers: dict[str, Saver] = field(default_factory=dict)
    caches: dict[str, Any] = field(default_factory=dict)

    def add_saver(self, saver: Saver) -> None:
        """A journal is tied to the name, so a second of one kind is told apart by its order."""
        if not any(saver is known for known in self.savers.values()):
            kind = type(saver).__name__.removeprefix("Async")
            count = sum(name.partition(" ")[0] == kind for name in self.savers)
            self.savers[f"{kind} {count + 1}"] = saver
