"""The guard's methods for moving memories between ledgers and backends."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from meclear_guard.answers import recorded
from meclear_guard.errors import ConflictError, UnknownIdError
from meclear_guard.guard.base import GuardBase
from meclear_guard.ledger import Transaction
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.memory import transfer
from meclear_guard.memory.transfer import Imported
from meclear_guard.records import check_scope
from meclear_guard.repair import results
from meclear_guard.steps import Steps, awaitable, blocking


class TransferMethods(GuardBase):
    def _export_memories(self, *, scope: str) -> Steps[list[dict[str, Any]]]:
        """Each memory as a row of JSON, with its state and its lineage among the others.

        Deleted and erased memories, answers and repairs are left out.
        """
        stored = yield from self._core.storage.scan(check_scope(scope))

        def read(tx: Transaction) -> list[dict[str, Any]]:
            return transfer.rows_of(tx, stored, lambda repair_id: _question(tx, repair_id))

        return (yield from self._core.ledger.read(scope, read))

    def _import_memories(
        self,
        rows: Iterable[Mapping[str, Any]],
        *,
        scope: str,
        progress: Callable[[int, int], object] | None = None,
    ) -> Steps[Imported]:
        """Store all of the rows, or none. A row needs only `text`, and overwrites nothing.

        Args:
            rows: As `export_memories` gives them.
            progress: Is given how many are stored, and of how many.

        Raises:
            InvalidInputError: A row is bad. The message has its number.
        """
        return transfer.take_in(self._core, rows, check_scope(scope), progress)

    export_memories, aexport_memories = blocking(_export_memories), awaitable(_export_memories)
    import_memories, aimport_memories = blocking(_import_memories), awaitable(_import_memories)


def _question(tx: Transaction, repair_id: str) -> str | None:
    """The question from which a repair suppresses, which its hold keeps only as keyed hashes."""
    try:
        answer_id = results.load(tx, repair_id).repair.answer_id
        return recorded.outline(tx, answer_rows.find(tx, answer_id)).question
    except (UnknownIdError, ConflictError):
        return None
