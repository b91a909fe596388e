"""Answers and repairs with the settings' model, for all four surfaces."""

import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import meclear_guard as library
from meclear_guard import BudgetError, MemoryRecord, ModelError, ModelMismatchError
from meclear_guard.integration import check_budget, prompt
from meclear_server import models
from meclear_server.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable

    from meclear_server import views

_HOUR = 3600


class TooManyRepairsError(BudgetError):
    def __init__(self, limit: int, wait: int) -> None:
        super().__init__(f"The scope has had {limit} repairs within an hour. Try in {wait} s.")
        self.wait = wait


class Service:
    """Opens the guard when it is first needed, so that a handshake does not wait for it."""

    def __init__(self, settings: Settings, *, with_models: bool = True) -> None:
        self.settings = settings
        # Why the memories cannot be reached, if the guard was opened on its ledger alone.
        self.ledger_alone: str | None = None
        self._with_models = with_models
        self._stack = ExitStack()
        self._guard: library.MemoryGuard | None = None
        self._lock = threading.Lock()
        self._repairs: dict[str, deque[float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def guard(self) -> "library.MemoryGuard":
        from meclear_server.opening import open_guard

        with self._lock:
            if self._guard is None:
                opened = open_guard(
                    self.settings, with_models=self._with_models, unreachable=self._note_unreachable
                )
                self._guard = self._stack.enter_context(opened)
            return self._guard

    @cached_property
    def model(self) -> "BaseChatModel":
        return models.chat_model(self.settings.model)

    @property
    def model_name(self) -> str:
        from meclear_guard.integration import model_name

        return model_name(self.model)

    def guarded(
        self, scope: str, *, k: int = 5, purpose: str | None = None, listening: bool = True
    ) -> "Runnable[Any, Any]":
        """The model, with the scope's memories. If `listening`, it acts on corrections."""
        return self.guard.wrap_model(
            self.model,
            recall=True,
            k=k,
            scope=scope,
            purpose=purpose,
            policy=self.settings.policy if listening else "off",
            repairs_per_hour=self.settings.repairs_per_hour,
            repair_timeout=self.settings.repair_timeout,
        )

    def answer(
        self, question: str, scope: str, *, k: int = 5, purpose: str | None = None
    ) -> "library.Answer":
        model = self.guarded(scope, k=k, purpose=purpose, listening=False)
        with models.failing(self.model_name):
            reply = model.invoke(question)
        return self.guard.get_answer(reply.id, scope=scope)

    def repair(
        self, answer_id: str, scope: str, *, propose: bool | None = None, **complaint: Any
    ) -> "views.Repaired":
        """Repair, or only propose. Left out, `propose` follows the settings' policy."""
        from meclear_server import views

        answer = self.guard.get_answer(answer_id, scope=scope)
        self._count_repair(scope)
        if propose is None:
            propose = self.settings.policy == "propose"
        try:
            repair = (self.guard.propose if propose else self.guard.repair)(
                answer.id,
                scope=scope,
                answerer=None if answer.model else self._stand_in,
                timeout=self.settings.repair_timeout,
                **complaint,
            )
        except ModelMismatchError as error:
            raise ModelError(
                f"The answer came from {error.recorded!r}, and a replay on {error.offered!r} would "
                f"prove nothing. Set the model setting to openai:{error.recorded} or "
                f"local:{error.recorded}, or name a guard that has the model."
            ) from error
        by = answer.model or self.model_name
        return views.Repaired(**vars(repair), replayed_by=by, stand_in=not answer.model)

    def correct(
        self, message: str, scope: str, *, propose: bool | None = None, **about: Any
    ) -> "library.Correction":
        """Correct, or only propose. Left out, `propose` follows the settings' policy."""
        self._count_repair(scope)
        policy = self.settings.policy if propose is None else "propose" if propose else "repair"
        return self.guard.correct(message, scope=scope, policy=policy, **about)

    def approve(self, repair_id: str, scope: str) -> "library.Repair":
        repair = self.guard.get_repair(repair_id, scope=scope)
        answer = self.guard.get_answer(repair.answer_id, scope=scope)
        answerer = None if answer.model else self._stand_in
        return self.guard.approve(repair, scope=scope, answerer=answerer)

    def check_repair_rate(self, scope: str) -> None:
        starts, limit = self._repairs.get(scope, deque()), self.settings.repairs_per_hour
        if len(starts) == limit and (wait := starts[0] + _HOUR - time.monotonic()) > 0:
            raise TooManyRepairsError(limit, math.ceil(wait))

    def _note_unreachable(self, reason: str) -> None:
        self.ledger_alone = reason

    def _stand_in(self, question: str, memories: Sequence[MemoryRecord]) -> object:
        """For a replay whose own request was never recorded."""
        return self.model.invoke(prompt(question, memories))

    def _count_repair(self, scope: str) -> None:
        """Counted at the start, so that a burst of requests cannot pass before the first ends."""
        self.check_repair_rate(scope)
        try:  # Other processes spend from the same hour.
            check_budget(self.guard, scope, self.settings.repairs_per_hour)
        except BudgetError:
            raise TooManyRepairsError(self.settings.repairs_per_hour, int(_HOUR)) from None
        now = time.monotonic()
        with self._lock:
            self.check_repair_rate(scope)
            self._repairs = {s: at for s, at in self._repairs.items() if at[-1] > now - _HOUR}
            self._repairs.setdefault(scope, deque(maxlen=self.settings.repairs_per_hour)).append(
                now
            )
