"""Takes up unfinished erasures when a guard starts, or learns of a place that they lacked."""

import asyncio
from contextvars import Context

from langchain_core.language_models import BaseChatModel

from meclear_guard.core import Core
from meclear_guard.erasure import eraser
from meclear_guard.ledger import erasures
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.log import carry_on
from meclear_guard.steps import Steps, arun, run


class Resumer:
    def __init__(self, core: Core, model: BaseChatModel | None) -> None:
        self._core, self._model = core, model
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        """It blocks, except on an event loop, where an async store cannot be waited for."""
        if not run(self._core.ledger.read(EVERYONE, erasures.unfinished)):
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            run(self._resume())
        else:
            self._tasks.add(task := loop.create_task(arun(self._resume()), context=Context()))
            task.add_done_callback(self._tasks.discard)

    def _resume(self) -> Steps[None]:
        try:
            yield from eraser.resume(self._core, self._model)
        except Exception as error:
            carry_on("an unfinished erasure could not go on", error)
