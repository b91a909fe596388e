"""The guard's calls that erase: each checks what the app passed, and sets the work going."""

from collections.abc import Collection, Iterable

from langchain_core.language_models import BaseChatModel

from meclear_guard.core import Core
from meclear_guard.erasure import eraser, planning, tasks
from meclear_guard.erasure.receipts import ErasurePlan, Receipt
from meclear_guard.errors import InvalidInputError
from meclear_guard.ledger import Transaction, erasures
from meclear_guard.lineage.setting import Source
from meclear_guard.memory import writes
from meclear_guard.memory.identify import check_ids
from meclear_guard.memory.listing import Page, check_page
from meclear_guard.records import MemoryRecord, check_memories, check_scope
from meclear_guard.steps import Steps
from meclear_guard.tracing import quiet


def plan(core: Core, ids: Iterable[str] | None, scope: str) -> Steps[ErasurePlan]:
    with quiet():
        request = yield from planning.request_ids(core, ids, check_scope(scope))
        return (yield from planning.prepare(core, request, scope))[1]


def erase(
    core: Core,
    model: BaseChatModel | None,
    ids: Iterable[str],
    scope: str,
    wait: float,
    plan: ErasurePlan | str | None = None,
) -> Steps[Receipt]:
    if not (names := check_ids(ids)):
        raise InvalidInputError("Name at least one memory. To erase all, call erase_scope.")
    return _erase(core, model, names, scope, wait, plan)


def erase_scope(
    core: Core,
    model: BaseChatModel | None,
    scope: str,
    wait: float,
    plan: ErasurePlan | str | None = None,
) -> Steps[Receipt]:
    return _erase(core, model, None, scope, wait, plan)


def resume(core: Core, model: BaseChatModel | None) -> Steps[list[Receipt]]:
    with quiet():
        return (yield from eraser.resume(core, model))


def note_write(
    core: Core,
    memories: Iterable[MemoryRecord],
    scope: str,
    sources: Iterable[Source],
    seen: Iterable[MemoryRecord],
) -> Steps[frozenset[str]]:
    """A wrapper has stored these already, so one that repeats an erased fact is erased too."""
    records = check_memories(memories)
    setting = writes.setting_of(core, check_scope(scope), sources, seen)

    def note(core: Core) -> Steps[frozenset[str]]:
        with quiet(), core.ledger.waited("write", scope):
            stopped = yield from writes.note_write(core, records, scope, setting)
            yield from eraser.erase_returned(core, stopped, scope)
        return frozenset(memory.id for memory in stopped)

    if core.live:
        core.aside.add(scope, note(core.live), needed=True)
        return frozenset()
    return (yield from note(core))


def verify(core: Core, receipt: str | Receipt, scope: str) -> Steps[Receipt]:
    id = receipt.id if isinstance(receipt, Receipt) else receipt
    return eraser.verify(core, id, check_scope(scope))


def get_receipt(core: Core, receipt_id: str, scope: str) -> Steps[Receipt]:
    return (yield from core.ledger.read(scope, tasks.load, receipt_id)).receipt


def receipts(core: Core, scope: str, limit: int, offset: int) -> Steps[Page[Receipt]]:
    check_page(limit, offset)

    def read(tx: Transaction) -> Page[Receipt]:
        return Page(tuple(tasks.receipts(tx, limit, offset)), erasures.count(tx))

    return core.ledger.read(scope, read)


def _erase(
    core: Core,
    model: BaseChatModel | None,
    ids: Collection[str] | None,
    scope: str,
    wait: float,
    plan: ErasurePlan | str | None,
) -> Steps[Receipt]:
    if not isinstance(wait, int | float) or not wait >= 0:
        raise InvalidInputError(f"wait must be a number of seconds, not {wait!r}.")
    shown = plan.id if isinstance(plan, ErasurePlan) else plan
    with quiet():
        return (yield from eraser.erase(core, model, ids, check_scope(scope), wait, shown))
