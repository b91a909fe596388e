"""Stage 4: one method on every case."""

import random

from eval.locomo.bench import Bench, each
from eval.locomo.cases import Case, Finding
from eval.locomo.methods import METHODS, Complaint


def attribute(bench: Bench, method: str, cases: list[Case]) -> list[Finding]:
    def find(case: Case) -> Finding:
        finding = METHODS[method](bench, complaint_of(case, bench.profile.seed))
        return finding.model_copy(update={"case": case.id})

    return each(
        find,
        cases,
        lambda case, why: Finding(case=case.id, error=why),
        bench.profile.workers,
        bench.bar(method, len(cases)),
    )


def complaint_of(case: Case, seed: int) -> Complaint:
    """Each case has its own seed, so that no unlucky set of permutations serves them all."""
    own_seed = random.Random(f"{seed} {case.id}").getrandbits(31)
    return Complaint(
        case.question, case.shown(), case.wrong_answer, case.gold, case.correction, own_seed
    )
