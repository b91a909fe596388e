"""Hints from embeddings, for memories that say the wrong thing in other words."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from meclear_guard.attribution.case import Case
from meclear_guard.log import logger
from meclear_guard.steps import Call, Steps, gather


class Embedder(Protocol):
    """What LangChain's `Embeddings` offer."""

    def embed_documents(self, texts: list[str]) -> list[list[float]]: ...


def leanings(case: Case, embedder: Embedder, deadline: float | None) -> Steps[list[float]]:
    """From -1 to 1, how much nearer each memory is to the wrong answer than to the right one.

    The search can do without hints, so a failure gives none.
    """
    right = case.dispute.right_answer()
    texts = [f"{case.question} {answer}" for answer in (case.wrong_answer, right)]
    texts += [memory.text for memory in case.memories]
    twin = getattr(embedder, "aembed_documents", None)
    request = Call(partial(embedder.embed_documents, texts), twin and partial(twin, texts))
    (vectors,) = yield from gather([request], deadline=deadline)
    if isinstance(vectors, Exception) or len(vectors) != len(texts):
        logger().warning("diagnosis.embeddings_failed", cause=type(vectors).__name__)
        return []
    gaps = [_cosine(vector, vectors[0]) - _cosine(vector, vectors[1]) for vector in vectors[2:]]
    widest = max(map(abs, gaps), default=0.0)
    return [gap / widest for gap in gaps] if widest > 0 else []


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    lengths = math.hypot(*one) * math.hypot(*other)
    return sum(a * b for a, b in zip(one, other, strict=False)) / lengths if lengths else 0.0
