"""Makes each claim of a memory a player of its own, so that a replay blames a field or a line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from meclear_guard.attribution import Answerer, Diagnosis, Replay
from meclear_guard.judges.keyless import claims_in
from meclear_guard.records import MemoryRecord, trimmed
from meclear_guard.text.cuts import Edit, cut


class Players:
    """An answerer of claims, made from an answerer of memories."""

    def __init__(self, memories: Sequence[MemoryRecord], answerer: Answerer) -> None:
        self._memories, self._answerer = memories, answerer
        self._spans: dict[str, dict[str, Edit]] = {}
        self._owner: dict[str, str] = {}
        self._others: list[MemoryRecord] = []
        self.records: list[MemoryRecord] = []
        for memory in memories:
            claims = claims_in(memory.text)
            self._spans[memory.id] = {}
            for claim in claims if len(claims) > 1 else ():
                id = f"{memory.id}\0{claim.start}"
                self._spans[memory.id][id] = Edit(claim.start, claim.end)
                self.records.append(
                    MemoryRecord(**vars(memory) | {"id": id, "text": claim.statement})
                )
            self._owner |= dict.fromkeys(self._spans[memory.id] or [memory.id], memory.id)
            self.records += [] if self._spans[memory.id] else [memory]
        if twin := getattr(answerer, "acall", None):
            self.acall = lambda question, players: twin(question, self._joined(players))

    def __call__(self, question: str, players: Sequence[MemoryRecord]) -> Any:
        return self._answerer(question, self._joined(players))

    def of_memories(self, found: Diagnosis) -> Diagnosis:
        """The diagnosis of the players, told of their memories."""
        scores: dict[str, float] = {}
        for id, score in found.scores.items():
            scores[self._owner[id]] = max(score, scores.get(self._owner[id], score))
        # Of a memory with a part that is shown false, the others are not held against it.
        refuted = self._owners(found.refuted)
        guilty = {
            id for id in found.blamed if id in found.refuted or self._owner[id] not in refuted
        }
        parts = {
            memory.id: tuple(
                memory.text[span.start : span.end] for id, span in own.items() if id in guilty
            )
            for memory in (*self._memories, *self._others)
            if (own := self._spans[memory.id]).keys() & guilty and own.keys() - guilty
        }
        return replace(
            found,
            cleared=frozenset(self._owners(found.cleared)),
            blamed=frozenset(self._owners(found.blamed)),
            refuted=frozenset(refuted),
            parts=parts,
            scores=scores,
            evidence=self.told(found.evidence),
        )

    def told(self, evidence: Iterable[Replay]) -> tuple[Replay, ...]:
        return tuple(replace(one, shown=self._owners(one.shown)) for one in evidence)

    def take_in(self, other: "Players") -> None:
        """Know the players of another call too, so that `of_memories` can tell of them."""
        self._others += [one for one in other._memories if one.id not in self._spans]
        self._spans, self._owner = other._spans | self._spans, other._owner | self._owner

    def _owners(self, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._owner.get(id, id) for id in ids))

    def _joined(self, players: Sequence[MemoryRecord]) -> list[MemoryRecord]:
        there = {player.id for player in players}
        joined = []
        for memory in self._memories:
            own = self._spans[memory.id]
            if memory.id in there or (own and there >= own.keys()):
                joined.append(memory)
            elif there & own.keys() and (
                left := cut(memory.text, [own[id] for id in own.keys() - there])
            ):
                joined.append(trimmed(memory, left))
        return joined
