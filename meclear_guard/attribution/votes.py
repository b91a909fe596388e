"""Decides by majority, since a model may answer the same memories differently each time."""

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.replays import Replays
from meclear_guard.attribution.result import Replay
from meclear_guard.steps import Steps

Goal: TypeAlias = Callable[[Replay], bool]

_MOST_VOTES = 7
# Before any replay is repeated, one in ten is taken to stray, with the weight of five repeats.
_PRIOR_STRAYS, _PRIOR_REPEATS = 0.5, 5


def is_right(replay: Replay) -> bool:
    return replay.outcome == "right"


def is_changed(replay: Replay) -> bool:
    return replay.outcome != "wrong"


class Votes:
    """The replays so far, counted for and against one goal."""

    def __init__(self, replays: Replays, goal: Goal) -> None:
        self.replays = replays
        self.goal = goal

    def lead(self, subset: Subset) -> int:
        return sum(1 if self.goal(r) else -1 for r in self.replays.seen.get(subset, ()))

    def passes(self, subset: Subset) -> bool:
        return self.lead(subset) > 0

    def answer(self, subset: Subset) -> str:
        """The latest answer on the side of the majority."""
        side = self.passes(subset)
        return [r.answer or "" for r in self.replays.seen[subset] if self.goal(r) == side][-1]

    @property
    def noisy(self) -> bool:
        """Whether any two replays of one subset have disagreed."""
        return self._strays() > 0

    def settle(self, leads: Mapping[Subset, int]) -> Steps[None]:
        """Replay each subset until one side is ahead by its lead: a sequential test."""
        while batch := [
            subset
            for subset, lead in leads.items()
            if abs(self.lead(subset)) < lead
            and len(self.replays.seen.get(subset, ())) < _MOST_VOTES
        ]:
            yield from self.replays.make(batch)

    def confidence(self, leads: list[int]) -> float:
        """The chance that majorities with these leads are all right, at the noise seen so far."""
        repeats = sum(len(votes) for votes in self.replays.seen.values() if len(votes) > 1)
        noise = (self._strays() + _PRIOR_STRAYS) / (repeats + _PRIOR_REPEATS)
        return math.prod(1 / (1 + (noise / (1 - noise)) ** abs(lead)) for lead in leads)

    def _strays(self) -> int:
        return sum((len(v) - abs(self.lead(s))) // 2 for s, v in self.replays.seen.items())
