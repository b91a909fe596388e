"""What the suite's tests share."""

import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from meclear_guard import Backend, MemoryGuard, MemoryRecord
from meclear_guard.guard.building import Wrapper, backend_of

QUESTION = "Which city does the user live in?"
FALSE = "The user lives in the city of Paris"
TRUE = "The user moved to the city of Oslo"
OTHER = "The user drinks green tea"


class Fixtures:
    @pytest.fixture
    def memory(self) -> Any:
        raise NotImplementedError("Give the class a `memory` fixture: an empty backend.")

    @pytest.fixture
    def ledger(self, tmp_path: Path) -> str:
        return f"sqlite:///{tmp_path / 'ledger.db'}"

    @pytest.fixture
    def guard(self, memory: Any, ledger: str) -> Iterator[MemoryGuard]:
        with MemoryGuard(memory, ledger=ledger, judge="words", screening=False) as guard:
            yield guard

    @pytest.fixture
    def backend(self, memory: Any) -> Backend:
        inner = memory._guard_arguments()["memory"] if isinstance(memory, Wrapper) else memory
        return backend_of(inner, None, None)


def put(backend: Backend, text: str, scope: str = "ana") -> MemoryRecord:
    """Write behind the guard's back, as the app did before it had one."""
    return backend.add(MemoryRecord(str(uuid.uuid4()), text), scope=scope)


def texts(memories: Iterable[MemoryRecord]) -> list[str]:
    return sorted(memory.text for memory in memories)


def recalled(guard: MemoryGuard, scope: str = "ana") -> list[str]:
    return texts(guard.recall(QUESTION, scope=scope, k=20))
