"""Cheap evidence about who is guilty. It orders the search and breaks ties, and proves nothing."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from meclear_guard.attribution.case import Case, Subset
from meclear_guard.judges.disputes import Terms

# Models write things down wrongly more often than people misstate their own lives.
_ROLE_WEIGHTS = {"assistant": 0.1, "user": -0.05}
_OUTDATED = 0.02
_INHERITED = 0.4
_MOST = 0.5


class Hints:
    """What the texts, roles, dates and lineage of the memories suggest.

    Attributes:
        supporters: Memories that hold the right answer.
        witnesses: Those of them that do not hold the wrong one too.
        suspicion: A score for each memory. Higher is more suspect.
    """

    def __init__(self, case: Case, leanings: Sequence[float] = ()) -> None:
        """`leanings`, from -1 to 1, say how much nearer in meaning each is to the wrong answer."""
        self._case = case
        self._terms = [Terms.of(memory.text) for memory in case.memories]
        self._words = [terms.all for terms in self._terms]
        self._stated = [terms.stated for terms in self._terms]
        self._holders = Counter(word for words in self._words for word in words)
        self._leanings = leanings or [0.0] * len(case.memories)
        self._carried: dict[str, list[float]] = {}

        self._asked = Terms.of(case.question)
        self._support = [case.dispute.support(terms) for terms in self._terms]
        self.supporters: Subset = frozenset(p for p in case.everything if self._support[p] >= _MOST)
        self.witnesses = frozenset(p for p in self.supporters if not self.carries(p))
        self._topic = self._shares(dict.fromkeys(self._asked.telling, 1.0), self._words)
        self.suspicion = self._suspicion(case.wrong_answer)

    def rank(self, subset: Iterable[int]) -> list[int]:
        """The most suspect first."""
        return sorted(subset, key=lambda position: (-self.suspicion[position], position))

    def leads(self, shown: Subset, answer: str) -> list[int]:
        """Those of `shown` that an answer seems to come from, the likeliest first."""
        carried, suspicion = self._carrying(answer), self._suspicion(answer)
        found = [p for p in shown - self.witnesses if carried[p] or self._leanings[p] > _MOST]
        return sorted(found, key=lambda p: (-suspicion[p] - self.suspicion[p] / 4, p))

    def carries(self, position: int, answer: str | None = None) -> bool:
        """Whether it holds most of what the answer, by default the wrong one, took from memory."""
        return self._carrying(answer or self._case.wrong_answer)[position] >= _MOST

    def on_topic(self, position: int) -> bool:
        return self._topic[position] >= _MOST

    def explains(self, position: int, answer: str | None = None) -> bool:
        """Whether the memory could give the answer unaided: it has the value and the topic."""
        return self.carries(position, answer) and self.on_topic(position)

    def partners(self, position: int, among: Subset) -> list[int]:
        """Memories that name something which few but they and this one name, the closest first."""
        links = {p: self.link(position, p) for p in among - self.witnesses - {position}}
        return sorted((p for p in links if links[p] >= 1), key=lambda p: (-links[p], p))

    def link(self, one: int, other: int) -> float:
        """One for each name that only these two share, and less for other words."""
        first, second = self._terms[one], self._terms[other]
        shared, names = (
            (first.telling & second.telling) - self._asked.all,
            first.names | second.names,
        )
        # Sharing the wrong value links nothing, unless the other memory goes on to describe it.
        if not shared & second.subject or self.on_topic(other):
            shared -= self._case.dispute.wrong
        return math.fsum((2 if word in names else 1) / self._holders[word] for word in shared)

    def recalled(self) -> str | None:
        """The words that the wrong answer took from its likeliest source."""
        for source in self.leads(self._case.everything, self._case.wrong_answer)[:1]:
            return self._case.dispute.taken_from(self._terms[source]) or None
        return None

    def _carrying(self, answer: str) -> list[float]:
        if answer not in self._carried:
            weights = self._case.dispute.weights(answer)
            self._carried[answer] = self._inherit(self._shares(weights, self._stated))
        return self._carried[answer]

    def _inherit(self, own: list[float]) -> list[float]:
        """A summary or a translation can repeat its source in other words."""
        shares = {memory.id: share for memory, share in zip(self._case.memories, own, strict=True)}
        return [
            max([shares[m.id], *(_INHERITED * shares.get(id, 0.0) for id in m.derived_from)])
            for m in self._case.memories
        ]

    def _shares(self, wanted: Mapping[str, float], texts: Sequence[frozenset[str]]) -> list[float]:
        """Overlaps as shares of the best one, so words that no memory holds count for nothing."""
        weights = [
            math.fsum(wanted[word] * self._rarity(word) for word in words if word in wanted)
            for words in texts
        ]
        best = max(weights, default=0.0)
        return [weight / best if best else 0.0 for weight in weights]

    def _rarity(self, word: str) -> float:
        return math.log((len(self._words) + 1) / self._holders[word])

    def _suspicion(self, answer: str) -> list[float]:
        memories, carried = self._case.memories, self._carrying(answer)
        central = sorted(self._case.everything - self.witnesses, key=lambda p: -self._topic[p])[:4]
        learnt = [time for p in self.witnesses if (time := memories[p].created_at)]
        latest = max(learnt, default=None)
        scores = []
        for p, memory in enumerate(memories):
            # Half of a joint fault may be off the topic, and reach it through the other half.
            reached = (self._topic[q] for q in central if carried[p] and self.link(q, p) >= 1)
            topic = max(self._topic[p], 0.7 * max(reached, default=0.0))
            older = bool(latest and memory.created_at and memory.created_at < latest)
            scores.append(
                carried[p] * (1 + topic)
                + (topic + self._leanings[p]) / 2
                - self._support[p]
                + _ROLE_WEIGHTS.get(memory.role, 0.0)
                + _OUTDATED * (older or memory.valid_to is not None)
            )
        return scores
