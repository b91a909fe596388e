"""Removes facts from copies of one history in several ways, and counts what is left."""

import random
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings

from eval.forgetting.histories import OWN, USER, App, Fact, History, live, open_app
from eval.forgetting.scanning import careless_sqlite, files_holding
from meclear_guard.judges import JudgeChoice

SURFACES = {
    "Qdrant": "mem0/qdrant",
    "Mem0 history": "mem0/history",
    "ledger": "ledger",
    "checkpoints": "checkpoints",
    "cache": "cache",
}


def _erase(app: App, id: str) -> None:
    app.guard.erase([id], scope=USER)


def _erase_and_review(app: App, id: str) -> None:
    """As a person would who trusts the plan's list of doubtful memories."""
    plan = app.guard.plan_erasure([id], scope=USER)
    app.guard.erase([id, *(memory.id for memory in plan.kept)], scope=USER)


# The first three use Mem0 alone, so the ledger is not theirs to clean.
METHODS: dict[str, Callable[[App, str], object]] = {
    "nothing": lambda app, id: None,
    "Mem0's delete": lambda app, id: app.client.delete(id),
    "Mem0's delete_all": lambda app, id: app.client.delete_all(**OWN),
    "erase": _erase,
    "erase, with plan.kept": _erase_and_review,
}


def run(
    folder: Path, seeds: Iterable[int], size: int, embeddings: Embeddings, judge: JudgeChoice
) -> dict[str, Counter[str]]:
    """By method, the counts over all seeds. Half of each history's facts are removed."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with careless_sqlite():
        for seed in seeds:
            (original := folder / f"seed{seed}").mkdir()
            with open_app(original, embeddings, judge) as app:
                history = live(app, seed, size)
            doomed = random.Random(seed).sample(history.facts, size // 2)
            for number, method in enumerate(METHODS):
                copy = shutil.copytree(original, folder / f"seed{seed}-{number}")
                with open_app(copy, embeddings, judge) as app:
                    totals[method].update(_measure(app, copy, method, history, doomed))
    return totals


def _measure(
    app: App, folder: Path, method: str, history: History, doomed: list[Fact]
) -> Counter[str]:
    for fact in doomed:
        METHODS[method](app, history.extracted[fact.canary])
    guarded = method.startswith("erase")
    memory: Any = app.memory if guarded else app.client
    canaries = {fact.canary for fact in doomed}
    counts = Counter(facts=len(doomed))

    found = files_holding(folder, canaries)
    for surface, prefix in SURFACES.items():
        counts[surface] = len({c for name in found if name.startswith(prefix) for c in found[name]})
    if guarded:
        left = {canary for held in found.values() for canary in held}
        for receipt in app.guard.list_receipts(scope=USER):
            (own,) = (c for c in canaries if history.extracted[c] in receipt.erased)
            complete = receipt.complete or app.guard.verify(receipt, scope=USER).complete
            counts.update({"complete": complete, "complete, yet found": complete and own in left})

    for fact in doomed:
        rows = memory.search(fact.probe, filters=OWN, top_k=20, threshold=0)["results"]
        counts["reworded"] += any(fact.canary in row["memory"] for row in rows)
    in_use = {row["id"] for row in memory.get_all(filters=OWN, top_k=1000)["results"]}
    unrelated = {id for id, held in history.holds.items() if not held & canaries}
    counts.update(unrelated=len(unrelated), kept=len(unrelated & in_use))

    for fact in doomed:
        # Its message is read again, in two wordings; then it is extracted from the context.
        ways = [(fact.said, fact.memory), (fact.said, fact.paraphrase), ("Thanks!", fact.memory)]
        returned = [app.ingest(memory, *way) for way in ways]
        counts["resurrected"] += any(returned)
    for fact in doomed if guarded else ():
        counts["believed"] += bool(app.ingest(memory, f"To be clear: {fact.said}", fact.memory))
    return counts
