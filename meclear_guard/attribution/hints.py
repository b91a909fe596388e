"""Cheap evidence about who is guilty. It orders the search and breaks ties, and proves nothing."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from meclear_guard.attribution.case import Case, Subset
from meclear_guard.judges.questions.answers import Agrees
from meclear_guard.judges.words.answers import disputed, told
from meclear_guard.judges.words.claims import CHATTER, Words, claim, read, terms
from meclear_guard.records import MemoryRecord

# Models write things down wrongly more often than people misstate their own lives.
_ROLE_WEIGHTS = {"assistant": 0.1, "user": -0.05}
_TIE_BREAK = 0.02
_INHERITED = 0.9


class Hints:
    """What the texts, roles, dates and lineage of the memories suggest.

    Attributes:
        witnesses: Memories that hold the right answer, and not the wrong one.
    """

    def __init__(self, case: Case, leanings: Sequence[float] = ()) -> None:
        """`leanings` say how much nearer in meaning each memory is to the wrong answer."""
        self._case = case
        self._words = [terms(memory.text) for memory in case.memories]
        self._stated = [read(memory.text).words("asserted", "past") for memory in case.memories]
        self._holders = Counter(word for words in self._words for word in words)
        self._asked = terms(case.question)
        self._leanings = leanings or [0.0] * len(case.memories)

        complaint = Agrees(case.question, "", case.reference, case.correction, case.wrong_answer)
        groups = told(complaint)
        self._right: Words = frozenset().union(*groups)
        self._wrong = disputed(complaint)
        self._support = [
            max((len(group & stated) / len(group) for group in groups), default=0.0)
            for stated in self._stated
        ]
        self._topic = self._overlaps(self._asked - CHATTER, self._words)
        self._carried = self._overlaps(self._wrong, self._stated)
        self.witnesses: Subset = frozenset(
            p for p in case.everything if self._support[p] >= 0.5 and self._carried[p] < 0.5
        )
        self.suspicion = self._suspicion(self._carried)

    def rank(self, subset: Iterable[int]) -> list[int]:
        """The most suspect first."""
        return sorted(subset, key=lambda position: (-self.suspicion[position], position))

    def leads(self, shown: Subset, answer: str) -> list[int]:
        """Those of `shown` that an answer seems to come from, the likeliest first."""
        carried = self._carrying(answer)
        suspicion = self._suspicion(carried)
        found = [p for p in shown - self.witnesses if carried[p] > 0 or self._leanings[p] > 0.5]
        return sorted(found, key=lambda p: (-suspicion[p] - self.suspicion[p] / 4, p))

    def carries(self, position: int, answer: str) -> bool:
        """Whether the memory holds most of what the answer took from any memory."""
        return self._carrying(answer)[position] >= 0.5

    def explains(self, position: int, answer: str) -> bool:
        """Whether the memory could give the answer unaided: it has the value and the topic."""
        return self.carries(position, answer) and self._topic[position] >= 0.5

    def partners(self, position: int, among: Subset) -> list[int]:
        """Memories that name something which only they and this one name, the closest first."""
        links = {p: self._link(position, p) for p in among - self.witnesses - {position}}
        return sorted((p for p in links if links[p] >= 1), key=lambda p: (-links[p], p))

    def _carrying(self, answer: str) -> list[float]:
        return self._overlaps(claim(answer, self._case.question) - self._right, self._stated)

    def _overlaps(self, wanted: Words, texts: Sequence[Words]) -> list[float]:
        """Shares of the best overlap, so that words which no memory holds count for nothing."""
        weights = [math.fsum(self._rarity(word) for word in wanted & words) for words in texts]
        best = max(weights, default=0.0)
        return [weight / best if best else 0.0 for weight in weights]

    def _rarity(self, word: str) -> float:
        return math.log((len(self._words) + 1) / self._holders[word])

    def _link(self, one: int, other: int) -> float:
        shared = self._words[one] & self._words[other]
        names = read(self._case.memories[one].text).names
        names |= read(self._case.memories[other].text).names
        return math.fsum(
            (1.0 if word in names else 0.5) * 2 / self._holders[word]
            for word in shared - self._asked - self._wrong - CHATTER
        )

    def _suspicion(self, carried: Sequence[float]) -> list[float]:
        memories = self._case.memories
        on_topic = [p for p in self._case.everything - self.witnesses if self._topic[p] >= 0.7]
        scores = []
        for p, memory in enumerate(memories):
            # Half of a joint fault may be off the topic, and reach it through the other half.
            reaches = carried[p] and any(q != p and self._link(p, q) >= 1 for q in on_topic)
            topic = max(self._topic[p], 0.7 * bool(reaches))
            scores.append(
                carried[p] * (1 + topic)
                + topic / 2
                + self._leanings[p]
                - self._support[p]
                + _ROLE_WEIGHTS.get(memory.role, 0.0)
                + _TIE_BREAK * self._outdated(memory)
            )
        places = {memory.id: p for p, memory in enumerate(memories)}
        own = list(scores)
        for child, memory in enumerate(memories):
            for parent in (places[id] for id in memory.derived_from if id in places):
                scores[child] = max(scores[child], _INHERITED * own[parent])
                scores[parent] = max(scores[parent], _INHERITED * own[child])
        return scores

    def _outdated(self, memory: MemoryRecord) -> bool:
        """Whether it has an end date, or is older than a witness of the right answer."""
        times = (self._case.memories[p].created_at for p in self.witnesses)
        since = memory.created_at
        return memory.valid_to is not None or any(t and since and since < t for t in times)
