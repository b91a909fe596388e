"""What a reader must know before comparing a run with the paper."""

from collections.abc import Iterator

from eval.locomo.dataset import SHA256
from eval.locomo.profile import Profile, RoleName
from eval.locomo.report.results import Results

PAPER_MODELS: dict[RoleName, str] = {"answer": "Kimi-k2.6", "judge": "Qwen3.6-Flash"}
PAPER_TITLE = (
    "As the paper reports them, from other models and other cases "
    "(745 cases, Kimi-k2.6 answering, Qwen3.6-Flash judging)"
)
PAPER_TABLE = [
    ["Method", "Recall@|M|", "Exact set", "Recovery", "Extra"],
    ["MeClear, L = 16", "85.9", "47.0", "82.3", "0.623"],
    ["MeClear, L = 4", "67.6", "37.3", "", "0.581"],
    ["Leave-one-out", "38.3", "", "56.8", ""],
    ["ContextCite", "", "43.5", "", ""],
    ["ProxySPEX", "", "54.2", "77.3", ""],
    ["LLM", "", "", "43.6", ""],
]


def grading(profile: Profile) -> str:
    judge = profile.roles["judge"]
    if judge.hosted:
        return (
            f"{judge.model} is both the judge that the methods consult and their grader, as in "
            "the paper. Its mistakes favour the methods that replay."
        )
    return (
        f'The methods consult the "{judge.provider}" judge. A rule that none of them uses grades '
        "them: a right answer holds 75% of the gold answer's words."
    )


def departures(results: Results) -> list[str]:
    return [*_in_set_up(results), *_in_protocol(results)]


def _in_set_up(results: Results) -> Iterator[str]:
    profile, roles = results.profile, results.profile.roles
    for name, model in PAPER_MODELS.items():
        if model.lower() not in roles[name].model.lower():
            yield f"The {name} role is {roles[name].label}, not {model}."
    if results.data_sha256 != SHA256:
        yield "The data is not the published LoCoMo file, byte for byte."
    if len(results.conversations) < 10:
        yield f"It covers {len(results.conversations)} of the 10 conversations."
    if profile.sessions:
        yield f"It covers only the first {profile.sessions} chat sessions of a conversation."
    if not roles["memory"].hosted:
        yield "The pool is LoCoMo's observations, not what Mem0 extracts turn by turn."
    if profile.without_hybrid_search:
        yield "Mem0 searches without BM25, and without entities unless spaCy is installed."
    if profile.top_k != 5:
        yield f"The top {profile.top_k} memories are recalled, not 5."


def _in_protocol(results: Results) -> Iterator[str]:
    profile, roles = results.profile, results.profile.roles
    sources = {case.source for case in results.cases}
    if not roles["answer"].hosted:
        yield "The answer model decodes greedily, so one call stands for both trials."
    elif profile.trials != 2:
        yield f"The number of trials is {profile.trials}, not 2."
    if "seeded" in sources:
        yield (
            "Seeded faults come from templates. They hold the wrong answer word for word, and "
            "the halves of a joint one share a name. That helps any method that reads the texts."
        )
    if "file" in sources:
        yield "Some faults come from the file given as --faults."
    if profile.attempts > 1:
        yield f"Up to {profile.attempts} sets of faults are tried on a question."
    if profile.cases:
        quotas = ", ".join(f"{count} {name}" for name, count in profile.cases.items())
        yield f"Planting stops at {quotas} cases in each conversation."
    if not roles["judge"].hosted:
        yield "A case is dropped if its answer has half of the gold words and none from a fault."
    if not roles["diagnosis"].hosted:
        yield "The llm baseline says yes or no to one memory at a time."
    yield "The prompts are this project's, and ProxySPEX has a tuning grid that fits 32 masks."
