"""The way in: checks the arguments, runs a method, and reports."""

import time
from collections.abc import Iterable
from typing import Literal

from meclear_guard.attribution.adaptive import adaptive
from meclear_guard.attribution.case import NOTHING, Case, Subset
from meclear_guard.attribution.conclusion import Conclusion
from meclear_guard.attribution.hints import Hints
from meclear_guard.attribution.meaning import Embedder, leanings
from meclear_guard.attribution.paper import paper
from meclear_guard.attribution.replays import Answerer, Inconclusive, Replays
from meclear_guard.attribution.report import Diagnosis
from meclear_guard.errors import InvalidInputError
from meclear_guard.judges import JudgeChoice, resolve_judge
from meclear_guard.records import MemoryRecord, check_choice, check_count, check_memories
from meclear_guard.steps import Steps, awaitable, blocking

Method = Literal["adaptive", "meclear", "loo", "shapley"]


def _diagnose(
    question: str,
    memories: Iterable[MemoryRecord],
    answerer: Answerer,
    *,
    wrong_answer: str,
    correction: str | None = None,
    reference: str | None = None,
    judge: JudgeChoice = None,
    method: Method = "adaptive",
    max_replays: int | None = None,
    concurrency: int = 4,
    timeout: float | None = None,
    seed: int = 0,
    permutations: int = 16,
    embeddings: Embedder | None = None,
) -> Steps[Diagnosis]:
    """Find the memories that made an answer wrong, by answering again without some of them.

    Nothing is stored or changed. A call that fails, or a budget or deadline that runs out, gives
    the verdict `"inconclusive"` with a `reason`, and nothing is blamed.

    Args:
        question: What was asked.
        memories: What the model was shown, in that order.
        answerer: `answerer(question, memories)` returns a string or a chat message. It is given a
            subsequence of `memories`, from several threads at once, and must have no side effects.
            Give its model `cache=False`, or a repeated replay proves nothing. `adiagnose` also
            takes an async one, and prefers its `acall` attribute if it has one.
        wrong_answer: The answer that was rejected.
        correction: What the user said next, such as "No, I moved to Oslo."
        reference: The right answer. With neither this nor a correction, the best verdict is
            `"unverified"`.
        judge: `"words"` (the default), `"local"`, a LangChain chat model or a `Judge`.
        method: `"adaptive"` searches. `"meclear"` is the paper's method, which samples Shapley
            values, and `"loo"` and `"shapley"` are its parts.
        max_replays: The most calls of the answerer, failed ones included. `None` sets a bound
            from the method and the number of memories.
        concurrency: The most calls under way at once.
        timeout: Seconds for the whole diagnosis, or `None` for no limit.
        seed: Fixes every random choice.
        permutations: How many the Shapley values are sampled from.
        embeddings: LangChain `Embeddings`. They order the search where memories share no words
            with the answer, at the cost of one call.

    Raises:
        InvalidInputError: An argument is empty or of the wrong kind, or two memories share an id.
    """
    case = Case(question, check_memories(memories), wrong_answer, correction, reference)
    size = len(case.memories)
    if not callable(answerer):
        raise InvalidInputError(f"answerer must be a function, not {type(answerer).__name__}.")
    check_choice(method, "method", Method)
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InvalidInputError(f"timeout must be a positive number of seconds, not {timeout!r}.")
    if not isinstance(seed, int):
        raise InvalidInputError(f"seed must be a whole number, not {seed!r}.")
    check_count(concurrency, "concurrency")
    check_count(permutations, "permutations")
    if max_replays is None:
        max_replays = _default_budget(method, size, permutations)
    check_count(max_replays, "max_replays", least=0)
    if embeddings is not None and not hasattr(embeddings, "embed_documents"):
        raise InvalidInputError(f"embeddings must be LangChain Embeddings, not {embeddings!r}.")
    arbiter = resolve_judge(judge)
    deadline = None if timeout is None else time.monotonic() + timeout

    nearness = []
    if embeddings is not None and method == "adaptive":
        nearness = yield from leanings(case, embeddings, deadline)
    hints = Hints(case, nearness)
    replays = Replays(
        case,
        answerer,
        arbiter,
        budget=max_replays,
        concurrency=concurrency,
        deadline=deadline,
        recalled=hints.recalled(),
    )

    refuted: Subset = NOTHING
    try:
        if method == "adaptive":
            finding = yield from adaptive(replays, hints)
        else:
            finding = yield from paper(replays, method, permutations, seed)
        if finding.verdict in ("recovered", "missing"):
            refuted = yield from replays.refuted(finding.blamed)
    except Inconclusive as stop:
        finding = Conclusion("inconclusive", reason=str(stop))
    return Diagnosis(
        verdict=finding.verdict,
        cleared=frozenset(case.ids(finding.cleared)),
        blamed=frozenset(case.ids(finding.blamed)),
        refuted=frozenset(case.ids(refuted)),
        answer=finding.answer,
        structure=finding.structure,
        scores=dict(zip(case.ids(case.everything), finding.scores or [0.0] * size, strict=True)),
        confidence=finding.confidence,
        evidence=tuple(replays.evidence),
        replays=len(replays.evidence),
        judge_calls=replays.judge_calls,
        tokens=replays.tokens,
        rounds=replays.rounds,
        method=method,
        seed=seed,
        reason=finding.reason,
    )


diagnosing = _diagnose
diagnose = blocking(_diagnose)
adiagnose = awaitable(_diagnose)


def _default_budget(method: Method, size: int, permutations: int) -> int:
    """Room to halve the memories for several culprits, or all that the paper's methods can ask."""
    if method == "adaptive":
        return 16 + 8 * size.bit_length() + min(size, 32)
    return size + 3 if method == "loo" else (permutations + 3) * size + 2
