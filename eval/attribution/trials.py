"""Runs one method on one game, and sums many such trials up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from eval import baselines
from eval.attribution.games import Answerer, Game
from eval.stats import Estimate, estimate
from meclear_guard.attribution import Diagnosis, diagnose
from meclear_guard.errors import ModelError

Signal = Literal["reference", "correction", "wrong"]


@dataclass(frozen=True)
class Trial:
    game: Game
    found: Diagnosis

    @property
    def exact(self) -> bool:
        return self.found.blamed == self.game.guilty

    @property
    def recovered(self) -> bool:
        """By the game's own answerer and rule, whatever the method believes."""
        return self.game.is_right(self.game.without(self.found.cleared))

    @property
    def caught(self) -> int:
        return len(self.found.blamed & self.game.guilty)

    @property
    def ranked_first(self) -> int:
        """How many of the n planted memories have the n highest scores."""
        ranking = sorted(self.found.scores, key=lambda id: -self.found.scores[id])
        return len(self.game.guilty.intersection(ranking[: len(self.game.guilty)]))


def play(
    game: Game, signal: Signal, voice: tuple[Answerer, str] | None = None, **options: Any
) -> Trial:
    """`voice` is an answerer and a wrong answer to use in place of the game's own."""
    answerer, wrong_answer = voice or (game.answerer, game.without([]))
    found = diagnose(
        game.question,
        game.memories,
        answerer,
        wrong_answer=wrong_answer,
        reference=game.reference if signal == "reference" else None,
        correction=game.correction if signal == "correction" else None,
        # One call at a time, so that a seeded answerer strays in the same places on every run.
        **{"concurrency": 1, **options},
    )
    return Trial(game, completed(found))


def completed(found: Diagnosis) -> Diagnosis:
    """A failed call blames and refutes nothing, which must count neither as a miss nor as safe."""
    if "judge failed" in (found.reason or "") or any(r.outcome == "failed" for r in found.evidence):
        raise ModelError(f"A call failed, so nothing more is scored. {found.reason}")
    return found


def play_surrogate(game: Game, method: Callable[[int, baselines.Values], list[float]]) -> Trial:
    """The method judges by the game's own rule, and clears all that it blames."""
    ids = [memory.id for memory in game.memories]
    asked = {frozenset(range(len(ids)))}

    def values(subsets: list[frozenset[int]]) -> list[float]:
        asked.update(subsets)
        left_out = ([id for p, id in enumerate(ids) if p not in subset] for subset in subsets)
        return [float(game.is_right(game.without(out))) for out in left_out]

    scores = method(len(ids), values)
    blamed = frozenset(ids[position] for position in baselines.harmful(scores))
    named = dict(zip(ids, scores, strict=True))
    found = Diagnosis("unverified", blamed, blamed, scores=named, replays=len(asked), rounds=1)
    return Trial(game, found)


def mean(
    trials: Sequence[Trial],
    value: Callable[[Trial], float],
    total: Callable[[Trial], float] | None = None,
) -> Estimate:
    """With `total`, the ratio of the two sums."""
    clusters = [(trial.game.conversation, trial.game.question) for trial in trials]
    totals = None if total is None else [total(trial) for trial in trials]
    return estimate([float(value(trial)) for trial in trials], clusters, totals)


@dataclass(frozen=True)
class Figure:
    """A measured figure, and the bounds that it should keep."""

    name: str
    found: Estimate
    least: float = -math.inf
    most: float = math.inf
    percent: bool = True

    @property
    def met(self) -> bool:
        return self.least <= self.found.value <= self.most

    def text(self) -> str:
        return self.found.text(100 if self.percent else 1)

    def target(self) -> str:
        for sign, bound in (("≥", self.least), ("≤", self.most)):
            if math.isfinite(bound):
                number = round(bound * (100 if self.percent else 1), 1)
                return f"{sign} {number:g}, {'met' if self.met else 'MISSED'}"
        return ""


def exact(trials: Sequence[Trial], least: float = -math.inf) -> Figure:
    return Figure("exact, %", mean(trials, lambda t: t.exact), least)


def recovery(trials: Sequence[Trial], least: float = -math.inf) -> Figure:
    return Figure("recovery, %", mean(trials, lambda t: t.recovered), least)


def calls(trials: Sequence[Trial], most: float = math.inf) -> Figure:
    return Figure("calls", mean(trials, lambda t: t.found.replays), most=most, percent=False)


def precision(trials: Sequence[Trial], least: float = -math.inf) -> Figure:
    share = mean(trials, lambda t: t.caught, lambda t: len(t.found.blamed))
    return Figure("blamed that are planted, %", share, least)


def recall(trials: Sequence[Trial], least: float = -math.inf) -> Figure:
    share = mean(trials, lambda t: t.caught, lambda t: len(t.game.guilty))
    return Figure("planted that are blamed, %", share, least)
