"""The methods under test. Each gets a `Complaint`, which does not say what was planted.

- `adaptive` has the right answer, and `adaptive_correction` only a user's correction. Both remove
  all that they blame.
- `meclear`, `meclear_8` and `meclear_4` sample 16, 8 or 4 permutations, and remove the shortest
  prefix of the harmful set that mends the answer. Its parts `shapley`, `shapley_8`, `shapley_4`
  and `loo` remove the whole set.
- `contextcite` (a Lasso) and `proxyspex` (shapiq's boosted trees) fit 32 masks, and remove scores
  above 0.05.
- `llm` has a few-shot model score the memories with no replay, and removes scores from 0.5.

All consult the same judge and share their replays, and each is charged for all that it asks.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage

from eval import baselines
from eval.locomo.bench import Bench
from eval.locomo.cases import Finding
from eval.locomo.models.calls import CallFailed
from eval.locomo.models.scoring import score_memories
from meclear_guard import MemoryRecord, diagnose
from meclear_guard.attribution import Method
from meclear_guard.judges.questions import Agrees

_LLM_THRESHOLD = 0.5
# A local model serves a case's replays as a batch. An endpoint gets one call for each worker.
_LOCAL_CONCURRENCY = 8


@dataclass(frozen=True)
class Complaint:
    question: str
    memories: list[MemoryRecord]
    wrong_answer: str
    reference: str
    correction: str
    seed: int


class _Answerer:
    """One method's replays. Its nth ask for a subset gets the nth draw, which all methods share."""

    def __init__(self, bench: Bench) -> None:
        self._reader = bench.reader
        self._asked: Counter[tuple[str, ...]] = Counter()
        self._lock = threading.Lock()
        self.concurrency = 1 if bench.profile.roles["answer"].hosted else _LOCAL_CONCURRENCY
        self.failure: Exception | None = None

    def __call__(self, question: str, memories: Sequence[MemoryRecord]) -> AIMessage:
        subset = tuple(memory.id for memory in memories)
        with self._lock:
            draw = self._asked[subset]
            self._asked[subset] += 1
        try:
            return self._reader.replay(question, memories, f"replay-{draw}")
        except Exception as error:
            self.failure = error
            raise


def _diagnosed(
    bench: Bench,
    complaint: Complaint,
    *,
    method: Method,
    permutations: int = 16,
    corrected: bool = False,
) -> Finding:
    answerer = _Answerer(bench)
    found = diagnose(
        complaint.question,
        complaint.memories,
        answerer,
        wrong_answer=complaint.wrong_answer,
        reference=None if corrected else complaint.reference,
        correction=complaint.correction if corrected else None,
        judge=bench.judge,
        method=method,
        permutations=permutations,
        seed=complaint.seed,
        concurrency=answerer.concurrency,
    )
    if answerer.failure:
        raise answerer.failure
    if found.verdict == "inconclusive" and "judge failed" in (found.reason or ""):
        raise CallFailed("A call of the judge role failed.")
    ids = [memory.id for memory in complaint.memories]
    removed = found.cleared if method == "meclear" else found.blamed
    return Finding(
        verdict=found.verdict,
        blamed=sorted(map(ids.index, found.blamed)),
        removed=sorted(map(ids.index, removed)),
        scores=[found.scores[id] for id in ids],
        calls=found.replays,
        judge_calls=found.judge_calls,
        tokens=found.tokens,
    )


def _surrogate(bench: Bench, complaint: Complaint, *, fit: Callable[..., list[float]]) -> Finding:
    """It consults the same judge as the other methods, once for each wording."""
    answerer, cost = _Answerer(bench), Counter[str]()

    def replay(subset: frozenset[int]) -> AIMessage:
        return answerer(complaint.question, [complaint.memories[p] for p in sorted(subset)])

    def values(subsets: list[frozenset[int]]) -> list[float]:
        with ThreadPoolExecutor(answerer.concurrency) as threads:
            replies = list(threads.map(replay, subsets))
        wordings = sorted({str(reply.text) for reply in replies} - {"", complaint.wrong_answer})
        rulings = bench.judge.decide(
            [
                Agrees(complaint.question, text, complaint.reference, None, complaint.wrong_answer)
                for text in wordings
            ]
        )
        if any(ruling.answer == "failed" for ruling in rulings):
            raise CallFailed("A call of the judge role failed.")
        cost.update(
            calls=len(replies),
            judge_calls=sum(ruling.calls for ruling in rulings),
            tokens=_tokens(replies) + sum(ruling.tokens for ruling in rulings),
        )
        right = {text for text, r in zip(wordings, rulings, strict=True) if r.answer == "yes"}
        return [float(reply.text in right) for reply in replies]

    scores = fit(len(complaint.memories), values, seed=complaint.seed)
    return _scored(scores, baselines.harmful(scores), **cost)


def _llm(bench: Bench, complaint: Complaint) -> Finding:
    scores, replies = score_memories(
        bench.profile,
        bench.calls,
        question=complaint.question,
        wrong_answer=complaint.wrong_answer,
        reference=complaint.reference,
        memories=[memory.text for memory in complaint.memories],
    )
    blamed = (position for position, score in enumerate(scores) if score >= _LLM_THRESHOLD)
    return _scored(scores, blamed, calls=len(replies), tokens=_tokens(replies))


def _scored(scores: list[float], blamed: Iterable[int], **cost: Any) -> Finding:
    chosen = sorted(blamed)
    return Finding(blamed=chosen, removed=chosen, scores=scores, **cost)


def _tokens(replies: Iterable[AIMessage]) -> int:
    return sum(reply.usage_metadata["total_tokens"] for reply in replies if reply.usage_metadata)


METHODS: dict[str, Callable[[Bench, Complaint], Finding]] = {
    "adaptive": partial(_diagnosed, method="adaptive"),
    "adaptive_correction": partial(_diagnosed, method="adaptive", corrected=True),
    "meclear": partial(_diagnosed, method="meclear"),
    "meclear_8": partial(_diagnosed, method="meclear", permutations=8),
    "meclear_4": partial(_diagnosed, method="meclear", permutations=4),
    "shapley": partial(_diagnosed, method="shapley"),
    "shapley_8": partial(_diagnosed, method="shapley", permutations=8),
    "shapley_4": partial(_diagnosed, method="shapley", permutations=4),
    "loo": partial(_diagnosed, method="loo"),
    "contextcite": partial(_surrogate, fit=baselines.contextcite),
    "proxyspex": partial(_surrogate, fit=baselines.proxyspex),
    "llm": _llm,
}
