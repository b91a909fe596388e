"""What a diagnosis reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal[
    "recovered", "missing", "unverified", "not_memory", "not_reproduced", "inconclusive"
]
Structure = Literal["single", "redundant", "joint", "mixed"]
Outcome = Literal["right", "wrong", "other", "failed"]


@dataclass(frozen=True)
class Replay:
    """One call of the answerer.

    Attributes:
        shown: Ids of the memories that it was given, in their order.
        answer: What it answered, or `None` if the call failed.
        outcome: `"wrong"` repeats the rejected answer, and `"other"` is neither that nor right.
            `"failed"` means that the call or its judging failed.
    """

    shown: tuple[str, ...]
    answer: str | None
    outcome: Outcome


@dataclass(frozen=True)
class Step:
    """The model call of a turn at which memories acted.

    Attributes:
        number: Its place among the turn's recorded calls, from 1.
        answer_id: Its record.
        tool: `None` if it is a sub-agent's answer.
        argument: `None` if the memories decided whether the tool was called at all.
    """

    number: int
    answer_id: str
    tool: str | None
    argument: str | None


@dataclass(frozen=True)
class Diagnosis:
    """Which memories made an answer wrong, with the evidence and its cost.

    Attributes:
        verdict: What the replays showed.
        cleared: A minimal set of memories whose removal mends the answer.
        blamed: `cleared` and its accomplices, such as the other half of a joint fault.
        refuted: Those of `blamed` that the correction or the reference shows to be false.
        parts: By id, the guilty words of each blamed memory that has innocent ones too. Only the
            diagnosis of a recorded answer looks inside memories.
        answer: The answer without `cleared`, if a replay gave one.
        structure: How the blamed memories work together.
        scores: A score for every memory: above 2 for `cleared`, above 1 for the rest of `blamed`.
        confidence: From 0 to 1, how well the deciding replays support the verdict, if the judge
            made no error.
        evidence: Every replay, in order.
        replays: Calls of the answerer, failed and repeated ones included.
        judge_calls: Model calls of the judge.
        tokens: Tokens that the answerer and the judge reported.
        rounds: Batches of replays, each of which waited for the one before.
        reason: Why the verdict is `"inconclusive"`.
        step: Where the blamed memories acted, if that was in a tool call or a sub-agent.
    """

    verdict: Verdict
    cleared: frozenset[str] = frozenset()
    blamed: frozenset[str] = frozenset()
    refuted: frozenset[str] = frozenset()
    answer: str | None = None
    structure: Structure | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    confidence: float = 0.0
    evidence: tuple[Replay, ...] = ()
    replays: int = 0
    judge_calls: int = 0
    tokens: int = 0
    rounds: int = 0
    method: str = "adaptive"
    seed: int = 0
    reason: str | None = None
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    step: Step | None = None
