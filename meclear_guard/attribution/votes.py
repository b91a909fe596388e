"""Decides by majority, since a model may answer the same memories differently each time."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from meclear_guard.attribution.case import Subset
from meclear_guard.attribution.replays import Replays
from meclear_guard.attribution.report import Replay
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
    """The answers so far, counted for and against one goal. The rejected answer is one of them."""

    def __init__(self, replays: Replays, goal: Goal) -> None:
        self.replays = replays
        self.goal = goal

    def lead(self, subset: Subset) -> int:
        return sum(1 if self.goal(vote) else -1 for vote in self._cast(subset))

    def passes(self, subset: Subset) -> bool:
        return self.lead(subset) > 0

    def answer(self, subset: Subset) -> str:
        """The latest answer on the side of the majority."""
        side = self.passes(subset)
        return [vote.answer or "" for vote in self._cast(subset) if self.goal(vote) == side][-1]

    @property
    def unrest(self) -> int:
        """0 while repeats match to the letter, 1 if their wording varies, 2 if they disagree."""
        if self._strays():
            return 2
        return int(any(len({v.answer for v in self._cast(s)}) > 1 for s in self.replays.seen))

    def settle(self, leads: Mapping[Subset, int], *, optional: bool = False) -> Steps[None]:
        """Replay each subset until one side is ahead by its lead: a sequential test.

        An `optional` test stops with the budget, where any other ends the diagnosis.
        """
        while batch := self.missing(leads)[: self.replays.left if optional else None]:
            yield from self.replays.make(batch)

    def missing(self, leads: Mapping[Subset, int]) -> list[Subset]:
        """The fewest replays that could give each subset its lead."""
        return [
            subset
            for subset, lead in leads.items()
            for _ in range(
                min(lead - abs(self.lead(subset)), _MOST_VOTES - len(self._cast(subset)))
            )
        ]

    def confidence(self, subsets: Iterable[Subset]) -> float:
        """The chance that the majorities on these subsets are all right, at the noise seen."""
        repeats = sum(n for s in self.replays.seen if (n := len(self._cast(s))) > 1)
        noise = (self._strays() + _PRIOR_STRAYS) / (repeats + _PRIOR_REPEATS)
        return math.prod(1 / (1 + (noise / (1 - noise)) ** abs(self.lead(s))) for s in subsets)

    def _cast(self, subset: Subset) -> list[Replay]:
        case, votes = self.replays.case, self.replays.seen.get(subset, [])
        if len(subset) < len(case.memories):
            return votes
        return [Replay((), case.wrong_answer, "wrong"), *votes]

    def _strays(self) -> int:
        return sum((len(self._cast(s)) - abs(self.lead(s))) // 2 for s in self.replays.seen)
