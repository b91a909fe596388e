"""The checkpointers and caches that this process has handed to the guard."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from langgraph.checkpoint.base import BaseCheckpointSaver

Saver: TypeAlias = BaseCheckpointSaver[Any]


@dataclass
class Places:
    """Each by a name that is the same in every process of the app."""

    savers: dict[str, Saver] = field(default_factory=dict)
    caches: dict[str, Any] = field(default_factory=dict)
    _given: dict[str, Saver] = field(default_factory=dict)

    def add_saver(self, saver: Saver) -> str:
        """A journal is tied to the name, so a second of one kind is told apart by its order."""
        for name, known in self._given.items():
            if known is saver:
                return name
        kind = type(saver).__name__.removeprefix("Async")
        name = f"{kind} {1 + sum(name.partition(' ')[0] == kind for name in self.savers)}"
        self.savers[name] = self._given[name] = saver
        return name

    def allow(self, name: str, types: Collection[tuple[str, ...]]) -> None:
        """Without it, a rewrite in strict mode would turn a graph's own types into dicts."""
        self.savers[name] = self.savers[name].with_allowlist(types)
