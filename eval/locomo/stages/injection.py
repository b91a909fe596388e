"""Stage 3: plants faults, and keeps those whose structure replay confirms."""

import random
from functools import partial
from itertools import zip_longest

from eval.locomo.bench import Bench, each
from eval.locomo.cases import Asked, Case, FaultType, Memory, Structure, Tried
from eval.locomo.dataset import ADVERSARIAL
from eval.locomo.faults.fault import Fault, plant
from eval.locomo.faults.seeded import seeded_fault
from eval.locomo.faults.values import is_temporal
from eval.locomo.faults.written import FaultWriter
from eval.overlap import content_words

# A redundant case less one fault is a direct one, whose replays are then on record already.
_ORDER: tuple[Structure, ...] = ("redundant", "direct", "joint")


def inject(bench: Bench, pool: list[Memory], asked: list[Asked]) -> list[Tried]:
    planter = _Planter(bench, pool)
    clean = [row for row in asked if row.clean]
    return [tried for structure in _ORDER for tried in planter.fill(structure, clean)]


class _Planter:
    def __init__(self, bench: Bench, pool: list[Memory]) -> None:
        self._bench, self._pool, self._id = bench, pool, bench.conversation.id
        self._served: dict[int, int] = {}  # By question, the attempt that gave its first case
        hosted = bench.profile.roles["fault"].hosted
        self._writer = FaultWriter(bench.profile, bench.calls) if hosted else None
        self._others = [q for c in bench.everyone for q in c.questions if q.category != ADVERSARIAL]

    def fill(self, structure: Structure, clean: list[Asked]) -> list[Tried]:
        """Go round the questions until there are enough cases. Each gives at most one."""
        profile, waiting = self._bench.profile, self._in_order(clean)
        wanted = min(profile.cases.get(structure, len(clean)), len(clean))
        advance = self._bench.bar(f"{structure} faults", wanted)
        rows: list[Tried] = []
        for turn in range(profile.attempts):
            queue, waiting = waiting, []
            while queue and wanted:
                wave, queue = queue[:wanted], queue[wanted:]
                tries = each(
                    partial(self._try, structure, turn),
                    wave,
                    lambda asked, why: Tried(index=asked.index, structure=structure, error=why),
                    profile.workers,
                )
                rows += filter(None, tries)
                for asked, tried in zip(wave, tries, strict=True):
                    if tried and tried.case:
                        self._served.setdefault(asked.index, turn)
                        wanted -= 1
                        advance()
                    elif tried:
                        waiting.append(asked)
        return rows

    def _in_order(self, clean: list[Asked]) -> list[Asked]:
        """Shuffled, every third about time. Those with a case or a fault on file lead."""
        shuffled = self._random().sample(clean, len(clean))
        timed = [asked for asked in shuffled if is_temporal(asked.question, asked.gold)]
        rest = [asked for asked in shuffled if asked not in timed]
        mixed = [a for trio in zip_longest(rest[::2], rest[1::2], timed) for a in trio if a]
        on_file = {index for id, index in self._bench.faults if id == self._id}
        return sorted(mixed, key=lambda a: (a.index not in self._served, a.index not in on_file))

    def _try(self, structure: Structure, turn: int, asked: Asked) -> Tried | None:
        attempt = (self._served.get(asked.index, 0) + turn) % self._bench.profile.attempts
        if (fault := self._fault(asked, attempt)) is None:
            return None
        generator = self._random(asked.index, attempt, "places")
        case = plant(self._id, asked, fault, structure, self._pool, generator)
        return Tried(index=asked.index, structure=structure, case=self._confirmed(case))

    def _fault(self, asked: Asked, attempt: int) -> Fault | None:
        on_file = self._bench.faults.get((self._id, asked.index), ())
        if attempt < len(on_file):
            return on_file[attempt]
        generator = self._random(asked.index, attempt)
        if self._writer is None:
            return seeded_fault(asked, self._others, generator)
        precise: FaultType = "temporal" if is_temporal(asked.question, asked.gold) else "factual"
        return self._writer(asked, "conflict" if generator.random() < 1 / 3 else precise, attempt)

    def _confirmed(self, case: Case) -> Case | None:
        """All faults together must mislead. Of two, each alone must too, or for joint neither."""
        trials = partial(self._bench.trials, case.question, case.gold, name="confirm")
        misleads, answers = trials(case.shown(), right=False)
        if not misleads or not answers[0].strip():
            return None
        if not self._bench.profile.roles["judge"].hosted and _is_near_miss(case, answers[0]):
            return None
        for fault in sorted(case.planted) if case.structure != "direct" else ():
            if not trials(case.shown(frozenset({fault})), right=case.structure == "joint")[0]:
                return None
        return case.model_copy(update={"wrong_answer": answers[0]})

    def _random(self, *names: object) -> random.Random:
        return random.Random(f"{self._bench.profile.seed} {self._id} {names}")


def _is_near_miss(case: Case, answer: str) -> bool:
    """Wrong only by the word rule: it has half of the gold words, and nothing from a fault."""
    said, gold = content_words(answer), content_words(case.gold)
    false = content_words(" ".join(case.memories[p].text for p in case.planted))
    return 2 * len(said & gold) >= len(gold) and not said & false - gold - content_words(
        case.question
    )
