"""Mem0's search through the wrapper, against the bare client."""

import uuid
from collections.abc import Iterator
from itertools import count, islice
from tempfile import TemporaryDirectory
from typing import Any

from eval.overhead.people import person
from eval.overhead.timing import Row, compared, side_by_side
from eval.standins import WordEmbeddings
from meclear_mem0 import GuardedMemory
from meclear_mem0.local import close_memory, local_memory

_FILTERS = {"user_id": "ana"}


def measure(scale: float) -> Iterator[Row]:
    for size, searches in ((1_000, 150), (10_000, 40)):
        with TemporaryDirectory() as folder:
            client = local_memory(folder, embeddings=WordEmbeddings())
            wrapped = GuardedMemory(client, ledger=f"sqlite:///{folder}/ledger.db", judge="words")
            try:
                yield from _compare(
                    client, wrapped, round(size * scale), max(5, round(searches * scale))
                )
            finally:
                wrapped.guard.close()
                close_memory(client)


def _compare(client: Any, wrapped: Any, size: int, searches: int) -> Iterator[Row]:
    """The memories are older than the guard, so the first search to find one has it screened."""
    texts = list(islice((text for number in count() for text in person(number).memories), size))
    client.vector_store.insert(
        vectors=WordEmbeddings().embed_documents(texts),
        payloads=[
            {"data": text, "created_at": "2026-01-01T00:00:00Z", **_FILTERS} for text in texts
        ],
        ids=[str(uuid.uuid4()) for _ in texts],
    )
    users = max(1, size // 60)
    asked = [f"User{n % users}: {person(n % users).questions[n % 19]}" for n in range(searches + 3)]

    def search(memory: Any, query: str) -> None:
        if not memory.search(query, filters=_FILTERS, top_k=5, threshold=0)["results"]:
            raise RuntimeError("The search found nothing, so its time would mean nothing.")

    sides = (lambda query: search(wrapped, query), lambda query: search(client, query))
    side_by_side(asked[:3], *sides)
    for name in ("never screened", "screened before"):
        ours, base = side_by_side(asked[3:], *sides)
        yield compared(f"Wrapped Mem0 search, {size:,} memories, {name}", ours, base, 1.1)
