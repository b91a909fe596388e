"""Estimates a run's calls and tokens from the data and the settings."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from eval.locomo.cases import Structure
from eval.locomo.dataset import ADVERSARIAL, Conversation
from eval.locomo.files import prompt
from eval.locomo.profile import Profile, RoleName
from eval.locomo.report.tables import Rows

# The paper's yields: clean questions per question, and cases per clean question with their faults.
_CLEAN = 624 / 1540
_STRUCTURES: dict[Structure, tuple[float, int]] = {
    "direct": (375 / 624, 1),
    "redundant": (285 / 624, 2),
    "joint": (85 / 624, 2),
}
# All methods together draw about this many subsets, some of them the same.
_DRAWS = 160
_CHARACTERS_A_TOKEN = 4
_EXTRACTION_TOKENS = 9500  # Mem0's prompt, with ten memories and ten messages
_JUDGE_TOKENS, _WORDINGS, _RECHECKS = 350, 5, 12


class _Line(NamedTuple):
    stage: str
    role: RoleName
    calls: float
    tokens_each: float


def plan(profile: Profile, conversations: Sequence[Conversation]) -> Rows:
    """Roles without a model cost nothing, and are left out."""
    lines = [line for line in _lines(profile, conversations) if profile.roles[line.role].model]
    rows = [["Stage", "Role", "Model", "Calls", "Tokens"]]
    for stage, role, calls, tokens in lines:
        model = profile.roles[role].model
        rows.append([stage, role, model, _rounded(calls), _rounded(calls * tokens)])
    total = sum(line.calls for line in lines), sum(line.calls * line.tokens_each for line in lines)
    return [*rows, ["total", "", "", *map(_rounded, total)]]


def _lines(profile: Profile, conversations: Sequence[Conversation]) -> list[_Line]:
    roles, k = profile.roles, profile.top_k
    counts = [sum(q.category != ADVERSARIAL for q in c.questions) for c in conversations]
    questions, clean = sum(counts), _CLEAN * sum(counts)
    trials = profile.trials if roles["answer"].hosted else 1
    cases = [
        (
            sum(min(profile.cases.get(name, _CLEAN * n * rate), _CLEAN * n) for n in counts),
            size,
            rate,
        )
        for name, (rate, size) in _STRUCTURES.items()
    ]
    total = sum(count for count, _, _ in cases)
    tries = sum(
        min(count / rate, clean * profile.attempts) * (trials + size - 1)
        for count, size, rate in cases
    )
    replays = sum(count * _distinct(2 ** (k + size)) for count, size, _ in cases)

    texts = [entry.text for c in conversations for entry in c.observations or c.turns]
    memory = fmean(map(len, texts)) / _CHARACTERS_A_TOKEN + 8

    def reading(memories: float, name: str = "agent") -> float:
        return memories * memory + len(prompt(name)) / _CHARACTERS_A_TOKEN + 45

    asks, checks = questions + clean * (trials - 1), total * _RECHECKS * trials
    turns = sum(len(conversation.turns) for conversation in conversations)
    scoring = (
        (total, reading(k + 2, "diagnose"))
        if roles["diagnosis"].hosted
        else (total * (k + 1.5), reading(1, "diagnose_small"))
    )
    return [
        _Line("pool", "memory", turns, _EXTRACTION_TOKENS),
        _Line("clean", "answer", asks, reading(k)),
        _Line("clean", "judge", asks, _JUDGE_TOKENS),
        _Line("injection", "fault", min(clean, tries), reading(k, "fault") + 150),
        _Line("injection", "answer", tries, reading(k + 1.5)),
        _Line("injection", "judge", tries, _JUDGE_TOKENS),
        _Line("attribution", "answer", replays, reading((k + 1.5) / 2)),
        # A hosted model words nearly every answer anew, and each wording takes two rulings.
        _Line(
            "attribution",
            "judge",
            2 * (replays if roles["answer"].hosted else total * _WORDINGS),
            _JUDGE_TOKENS,
        ),
        _Line("attribution", "diagnosis", *scoring),
        _Line("deletion", "answer", checks, reading(k)),
        _Line("deletion", "judge", checks, _JUDGE_TOKENS),
    ]


def _distinct(subsets: int) -> float:
    return subsets * (1 - (1 - 1 / subsets) ** _DRAWS)


def _rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"
