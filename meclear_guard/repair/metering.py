"""The caps: on a repair's calls of answerer and judge together, and on a scope's repairs."""

import threading
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from meclear_guard.attribution import Answerer
from meclear_guard.corrections.results import docket_of
from meclear_guard.errors import BudgetError
from meclear_guard.judges import Judge, Question, Ruling, abilities_of, ask
from meclear_guard.ledger import Transaction, corrections, repairs
from meclear_guard.memory.dossier import judge_name
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import arun, run

OUT_OF_CALLS = "The turn has used up its calls."


class Meter:
    """Stands in for both. A judge that runs in this process costs nothing, and is not counted."""

    def __init__(self, calls: int, judge: Judge, answerer: Answerer) -> None:
        self.name, self.abilities = judge_name(judge), abilities_of(judge)
        self._left, self._judge, self._answerer = calls, judge, answerer
        self.ran_out, self._purse = False, self
        self._lock = threading.Lock()
        if twin := getattr(answerer, "acall", None):
            self.acall = lambda question, memories: self._spend(1) or twin(question, memories)

    def beside(self, answerer: Answerer) -> "Meter":
        """For another answerer, on the same budget."""
        other = Meter(0, self._judge, answerer)
        other._purse = self._purse
        return other

    def __call__(self, question: str, memories: list[MemoryRecord]) -> Any:
        self._spend(1)
        return self._answerer(question, memories)

    def decide(self, questions: Sequence[Question]) -> Sequence[Ruling]:
        self._spend(0 if self.abilities.in_process else len(set(questions)))
        return run(ask(self._judge, questions))

    async def adecide(self, questions: Sequence[Question]) -> Sequence[Ruling]:
        self._spend(0 if self.abilities.in_process else len(set(questions)))
        return await arun(ask(self._judge, questions))

    def _spend(self, calls: int) -> Any:
        purse = self._purse
        with purse._lock:
            if calls > purse._left:
                purse.ran_out = True
                raise BudgetError(OUT_OF_CALLS)
            purse._left -= calls


def check_budget(tx: Transaction, per_hour: int | None) -> None:
    """Refuse one more repair or correction. A correction and its answer's repair count as one."""
    if per_hour is not None:
        since = utc_now() - timedelta(hours=1)
        alone = sum(not docket_of(row).repair_id for row in corrections.made_since(tx, since))
        if alone + repairs.count_since(tx, since) >= per_hour:
            raise BudgetError(f"The scope has had {per_hour} repairs in the last hour.")
