"""The ledger as a guard in shadow uses it, which must not hold up or fail the app."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from meclear_guard.errors import LedgerError
from meclear_guard.ledger.database import Ledger
from meclear_guard.ledger.transaction import Transaction
from meclear_guard.log import note_failure
from meclear_guard.steps import Steps, call, within

T = TypeVar("T")

PATIENCE = 2.0
_REST = 30.0


class LenientLedger(Ledger):
    """The same database. If a read of it fails or is slow, it counts as empty."""

    def __init__(self, ledger: Ledger) -> None:
        vars(self).update(vars(ledger))
        self._slow_until: dict[str, float] = {}

    def read(self, scope: str, query: Callable[..., T], /, *args: Any, **kwargs: Any) -> Steps[T]:
        reading = super().read(scope, query, *args, **kwargs)
        return self._or_empty(reading, scope, lambda tx: query(tx, *args, **kwargs))

    def glance(self, scope: str, query: Callable[..., T], /, *args: Any, **kwargs: Any) -> Steps[T]:
        reading = super().glance(scope, query, *args, **kwargs)
        return self._or_empty(reading, scope, lambda tx: query(tx, *args, **kwargs))

    def _write(self, scope: str, change: Callable[[Transaction], T], *, flush: bool) -> Steps[T]:
        return self._briefly("written", super()._write(scope, change, flush=flush))

    def _or_empty(
        self, reading: Steps[T], scope: str, query: Callable[[Transaction], T]
    ) -> Steps[T]:
        try:
            return (yield from self._briefly("read", reading))
        except LedgerError as error:
            note_failure("showing every memory", error)
        return (
            yield from call(
                lambda: _empty()._read(lambda db: query(Transaction(self._secret, scope, db)))
            )
        )

    def _briefly(self, verb: str, steps: Steps[T]) -> Steps[T]:
        """After one wait has run out, the next turns do not wait at all."""
        if time.monotonic() >= self._slow_until.get(verb, 0):
            try:
                return (yield from within(steps, PATIENCE))
            except TimeoutError:
                self._slow_until[verb] = time.monotonic() + _REST
        raise LedgerError(f"The ledger cannot be {verb} in {PATIENCE:g} s.")


@cache
def _empty() -> Ledger:
    return Ledger("sqlite://")
