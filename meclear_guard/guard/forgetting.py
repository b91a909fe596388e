"""The guard's methods for lineage and erasure."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from meclear_guard.agent.guarded_checkpointer import GuardedCheckpointer
from meclear_guard.erasure import caches, eraser, planning, tasks
from meclear_guard.erasure.receipts import ErasurePlan, Receipt
from meclear_guard.erasure.watching import Watch
from meclear_guard.errors import InvalidInputError
from meclear_guard.guard.base import GuardBase
from meclear_guard.guard.listing import Page, check_page
from meclear_guard.ledger import Transaction, erasures
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.lineage import graph
from meclear_guard.lineage.graph import Lineage
from meclear_guard.memory import writes
from meclear_guard.memory.identify import check_ids, identify
from meclear_guard.records import check_scope, check_text
from meclear_guard.steps import Steps, awaitable, blocking, run
from meclear_guard.tracing import quiet


class ForgettingMethods(GuardBase):
    def _lineage(self, id: str, *, scope: str) -> Steps[Lineage]:
        """Why the memory is believed, and what grew from it.

        Raises:
            UnknownIdError: The scope has no such memory.
        """
        found = yield from identify(self._core, [id], check_scope(scope))
        return (yield from self._core.ledger.read(scope, graph.draw, *found.popitem()))

    def _delete(self, ids: Iterable[str], *, scope: str) -> Steps[None]:
        """Remove the rows, withhold their descendants and leave tombstones.

        It is quick, and leaves the text in the ledger and in threads. `erase` does not.
        """
        found = yield from identify(self._core, ids, check_scope(scope))
        hasher = self._core.ledger.hasher(scope)
        memories = [memory for key, memory in found.items() if key == hasher.key(memory)]
        yield from writes.note_delete(self._core, memories, scope)
        for memory in memories:
            yield from self._core.storage.delete(memory.id, scope)

    def _plan_erasure(self, ids: Iterable[str] | None, *, scope: str) -> Steps[ErasurePlan]:
        """What `erase` would take, or with `None` what `erase_scope` would. Nothing is written."""
        with quiet():
            request = yield from planning.request_ids(self._core, ids, check_scope(scope))
        return (yield from self._core.ledger.read(scope, planning.survey, request)).plan()

    def _erase(
        self, ids: Iterable[str], *, scope: str, wait: float = eraser.WAIT
    ) -> Steps[Receipt]:
        """Remove the memories and all that grew from them, from every surface and for good.

        What cannot be done now is on the receipt, and goes on at a later start. Erasing twice
        gives the same receipt.

        Args:
            wait: The most seconds to wait for the scope's live runs.

        Raises:
            UnknownIdError: The scope has no such memory. Nothing was touched.
        """
        if not (names := check_ids(ids)):
            raise InvalidInputError("Name at least one memory. To erase all, call erase_scope.")
        return self._erasing(names, scope, wait)

    def _erase_scope(self, scope: str, *, wait: float = eraser.WAIT) -> Steps[Receipt]:
        """Remove all of the scope's memories, answer records and threads, for good."""
        return self._erasing(None, scope, wait)

    def _verify(self, receipt: str | Receipt, *, scope: str) -> Steps[Receipt]:
        """Look at a receipt's surfaces again, and say how they are now. Nothing is written."""
        id = receipt.id if isinstance(receipt, Receipt) else receipt
        return eraser.verify(self._core, id, check_scope(scope))

    def _get_receipt(self, receipt_id: str, *, scope: str) -> Steps[Receipt]:
        """The receipt as the erasure last left it."""
        return (yield from self._core.ledger.read(scope, tasks.load, receipt_id)).receipt

    def _list_receipts(
        self, *, scope: str, limit: int = 50, offset: int = 0
    ) -> Steps[Page[Receipt]]:
        """The scope's receipts, the newest first."""
        check_page(limit, offset)

        def read(tx: Transaction) -> Page[Receipt]:
            return Page(tuple(tasks.receipts(tx, limit, offset)), erasures.count(tx))

        return self._core.ledger.read(scope, read)

    def _resume_erasures(self) -> Steps[list[Receipt]]:
        """Go on with the unfinished erasures of all scopes. Returns those that were taken up.

        A guard does this itself when it starts, and when it is given a checkpointer or a cache.
        """
        with quiet():
            return (yield from eraser.resume(self._core, self._repairer.models.given))

    def wrap_checkpointer(self, saver: BaseCheckpointSaver[Any]) -> BaseCheckpointSaver[Any]:
        """Let erasures reach the checkpointer's threads. Give the graph what this returns."""
        if not isinstance(saver, BaseCheckpointSaver):
            raise InvalidInputError(
                f"Expected a LangGraph checkpointer, not {type(saver).__name__}."
            )
        inner = getattr(saver, "__wrapped__", saver)
        name = self._core.places.add_saver(inner)
        self._resumer.start()
        return GuardedCheckpointer(inner, self._watch, partial(self._core.places.allow, name))

    def register_cache(self, cache: Any, *, name: str | None = None) -> None:
        """Have each erasure empty a cache that may hold memories or answers.

        Args:
            cache: Anything with `clear()`, such as a LangChain or LangGraph cache, or a function
                that takes the scope. `None` withdraws the name, for a cache that is gone for good.
            name: Its name on receipts. The ledger keeps it, so that an erasure in a process
                without this cache is not complete. The default is its class's name.
        """
        known = self._core.places.caches
        if name is not None or cache is None:
            name = check_scope(check_text(name, "name"))
        else:
            name = kind = getattr(cache, "__name__", type(cache).__name__)
            while known.get(name, cache) is not cache:
                name = f"{kind} {int(name.removeprefix(kind) or 1) + 1}"
        if cache is None:
            known.pop(name, None)
        else:
            caches.check(cache)
            known[name] = cache
        run(self._core.ledger.write(EVERYONE, erasures.note_cache, name, exists=cache is not None))
        self._resumer.start()

    def _erasing(self, ids: Iterable[str] | None, scope: str, wait: float) -> Steps[Receipt]:
        if not isinstance(wait, int | float) or not wait >= 0:
            raise InvalidInputError(f"wait must be a number of seconds, not {wait!r}.")
        model = self._repairer.models.given
        with quiet():
            return (yield from eraser.erase(self._core, model, ids, check_scope(scope), wait))

    @cached_property
    def _watch(self) -> Watch:
        return Watch(self._core)

    lineage, alineage = blocking(_lineage), awaitable(_lineage)
    delete, adelete = blocking(_delete), awaitable(_delete)
    plan_erasure, aplan_erasure = blocking(_plan_erasure), awaitable(_plan_erasure)
    erase, aerase = blocking(_erase), awaitable(_erase)
    erase_scope, aerase_scope = blocking(_erase_scope), awaitable(_erase_scope)
    verify, averify = blocking(_verify), awaitable(_verify)
    get_receipt, aget_receipt = blocking(_get_receipt), awaitable(_get_receipt)
    list_receipts, alist_receipts = blocking(_list_receipts), awaitable(_list_receipts)
    resume_erasures, aresume_erasures = blocking(_resume_erasures), awaitable(_resume_erasures)
