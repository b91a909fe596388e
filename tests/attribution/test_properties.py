"""Promises that hold on any game, however erratic its answers and misleading its texts."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from meclear_guard.attribution import diagnose
from meclear_guard.records import MemoryRecord

TEXTS = st.sampled_from(
    ["User lives in Paris.", "Moved to Oslo.", "Bo is in Paris.", "Lives with Bo.", "Rome", "x", ""]
)
SIGNALS = st.sampled_from([{"reference": "Oslo"}, {"correction": "Not Paris, Oslo."}, {}])
METHODS = st.sampled_from(["adaptive"] * 4 + ["meclear", "loo", "shapley"])
ANSWERS = ["Paris", "Oslo", "Rome", "I don't know.", ""]


def records(texts):
    return [MemoryRecord(str(n), text) for n, text in enumerate(texts)]


@st.composite
def games(draw):
    """Memories, and a fixed answer for each subset. All of them together give the wrong one."""
    memories = records(draw(st.lists(TEXTS, max_size=7)))
    salt, weights = draw(st.integers()), [draw(st.integers(1, 6)) for _ in ANSWERS]

    def answerer(question, shown):
        if len(shown) == len(memories):
            return "Paris"
        return random.Random(f"{salt} {[m.id for m in shown]}").choices(ANSWERS, weights)[0]

    return memories, answerer


def run(memories, answerer, **options):
    return diagnose(
        "Where do I live?", memories, answerer, wrong_answer="Paris", concurrency=1, **options
    )


@settings(max_examples=150)
@given(games(), SIGNALS, METHODS, st.integers(0, 40), st.sampled_from([0, 0.3]), st.randoms())
def test_the_budget_holds_and_the_sets_nest(game, signal, method, budget, noise, generator):
    memories, steady = game
    calls = []

    def answerer(question, shown):
        calls.append(shown)
        return generator.choice(ANSWERS) if generator.random() < noise else steady(question, shown)

    found = run(memories, answerer, method=method, max_replays=budget, **signal)
    assert found.replays == len(found.evidence) == len(calls) <= budget
    assert all(shown == [m for m in memories if m in shown] for shown in calls)
    assert found.cleared | found.refuted <= found.blamed <= {m.id for m in memories}
    assert found.scores.keys() == {m.id for m in memories}
    assert 0 <= found.confidence <= 1
    assert bool(found.cleared) == (found.verdict == "recovered")
    assert bool(found.reason) == (found.verdict == "inconclusive")
    if method == "adaptive":
        assert bool(found.blamed) == (found.verdict in ("recovered", "missing", "unverified"))


@settings(max_examples=150)
@given(games(), SIGNALS)
def test_every_verdict_is_true_of_a_deterministic_answerer(game, signal):
    memories, answerer = game
    found = run(memories, answerer, max_replays=200, **signal)

    def without(ids):
        return answerer("", [memory for memory in memories if memory.id not in ids])

    assert found.verdict not in ("inconclusive", "not_reproduced")
    if found.verdict == "recovered":
        assert without(found.cleared) == found.answer == "Oslo"
        assert all(without(found.cleared - {id}) != "Oslo" for id in found.cleared)
    elif signal:
        assert all(replay.answer != "Oslo" for replay in found.evidence)
    if found.verdict == "not_memory":
        assert answerer("", []) == "Paris"


@given(games(), SIGNALS, METHODS, st.integers())
def test_a_seed_fixes_the_result(game, signal, method, seed):
    first, second = (run(*game, method=method, seed=seed, **signal) for _ in range(2))
    assert first == second


@settings(max_examples=80)
@given(
    st.lists(TEXTS, min_size=8, max_size=40),
    st.lists(st.integers(1, 2), min_size=1, max_size=3),
    st.randoms(),
)
def test_planted_faults_are_mended_whatever_the_texts_say(texts, sizes, generator):
    memories = records(texts)
    ids = [memory.id for memory in generator.sample(memories, len(memories))]
    witness, faults = ids.pop(), [{ids.pop() for _ in range(size)} for size in sizes]

    def answerer(question, shown):
        seen = {memory.id for memory in shown}
        if any(fault <= seen for fault in faults):
            return "Paris"
        return "Oslo" if witness in seen else "I don't know."

    found = run(memories, answerer, reference="Oslo")
    assert found.verdict == "recovered"
    assert all(len(found.cleared & fault) == 1 for fault in faults)
    assert found.blamed <= set().union(*faults)
