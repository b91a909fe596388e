"""Pages of corrections and repairs, and the counts and the export, which need those too."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from meclear_guard.answers import recorded
from meclear_guard.core import Core
from meclear_guard.corrections.results import Correction, CorrectionStatus, docket_of, public
from meclear_guard.errors import ConflictError, UnknownIdError
from meclear_guard.ledger import Transaction, listing
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.ledger import corrections as correction_rows
from meclear_guard.memory import states, transfer
from meclear_guard.memory.listing import Page, check_page
from meclear_guard.memory.states import State
from meclear_guard.records import check_choice, check_scope
from meclear_guard.repair import results
from meclear_guard.repair.results import Repair, Status
from meclear_guard.steps import Steps


@dataclass(frozen=True)
class Stats:
    """How many memories a scope has in each state, how many answers, and repairs by status."""

    memories: Mapping[str, int]
    answers: int
    repairs: Mapping[str, int]


def repairs(
    core: Core, scope: str, status: Status | None, answer_id: str | None, limit: int, offset: int
) -> Steps[Page[Repair]]:
    check_page(limit, offset)
    if status is not None:
        check_choice(status, "status", Status)

    def read(tx: Transaction) -> Page[Repair]:
        answer = None if answer_id is None else answer_rows.find(tx, answer_id).id
        rows, total = listing.repairs(tx, status, answer, limit, offset)
        return Page(tuple(results.from_row(row).repair for row in rows), total)

    return core.ledger.read(scope, read)


def corrections(
    core: Core, scope: str, status: CorrectionStatus | None, limit: int, offset: int
) -> Steps[Page[Correction]]:
    check_page(limit, offset)
    if status is not None:
        check_choice(status, "status", CorrectionStatus)

    def read(tx: Transaction) -> Page[Correction]:
        rows, total = correction_rows.page(tx, status, limit, offset)
        return Page(tuple(public(tx, docket_of(row)) for row in rows), total)

    return core.ledger.read(scope, read)


def stats(core: Core, scope: str) -> Steps[Stats]:
    every = yield from states.every(core, check_scope(scope))
    found = Counter(one.state for one in every)

    def read(tx: Transaction) -> Stats:
        repairs = listing.repairs_by_status(tx)
        return Stats(
            {state: found[state] for state in get_args(State)},
            listing.answers(tx, None, 0, 0)[1],
            {status: repairs.get(status, 0) for status in get_args(Status)},
        )

    return (yield from core.ledger.read(scope, read))


def export(core: Core, scope: str) -> Steps[list[dict[str, Any]]]:
    stored = yield from core.storage.scan(check_scope(scope))

    def read(tx: Transaction) -> list[dict[str, Any]]:
        return transfer.rows_of(tx, stored, lambda repair_id: _question(tx, repair_id))

    return (yield from core.ledger.read(scope, read))


def _question(tx: Transaction, repair_id: str) -> str | None:
    """The question from which a repair suppresses, which its hold keeps only as keyed hashes."""
    try:
        answer_id = results.load(tx, repair_id).repair.answer_id
        return recorded.outline(tx, answer_rows.find(tx, answer_id)).question
    except (UnknownIdError, ConflictError):
        return None
