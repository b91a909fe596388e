"""The guard's calls on answers: each checks what the app passed, and sets the work going."""

from collections.abc import Iterable
from typing import Any

from meclear_guard.answers import recorded
from meclear_guard.answers.recorded import Answer
from meclear_guard.backends.values import as_records
from meclear_guard.core import Core
from meclear_guard.ledger import Transaction, listing, retention
from meclear_guard.ledger import answers as answer_rows
from meclear_guard.memory.listing import Page, check_page
from meclear_guard.records import check_text, stored_of
from meclear_guard.steps import Steps, call


def record(
    core: Core, question: str, memories: Iterable[Any], answer: str, scope: str, thread: str | None
) -> Steps[Answer]:
    # A wrapper's row has only the text that was shown, and a repair must reach the stored one.
    read = {
        (one.id, one.text): one for one in core.recent.in_scope(scope) if stored_of(one) is not one
    }
    shown = [read.get((one.id, one.text), one) for one in as_records(memories, core.storage.text)]
    question, answer = check_text(question, "question"), check_text(answer, "answer")
    record = recorded.reported(core.ledger.hasher(scope), question, shown, answer, thread)
    yield from core.ledger.write(scope, recorded.save_reported, record)
    core.recent.spend()
    return record.public()


def get(core: Core, answer_id: str, scope: str) -> Steps[Answer]:

    def find(tx: Transaction) -> Answer:
        return recorded.outline(tx, answer_rows.find(tx, answer_id)).public()

    return core.ledger.read(scope, find)


def last(core: Core, scope: str, thread: str | None) -> Steps[Answer | None]:
    record = yield from core.ledger.read(scope, recorded.latest, thread)
    return record.public() if record else None


def page(
    core: Core, scope: str, thread: str | None, limit: int, offset: int
) -> Steps[Page[Answer]]:
    check_page(limit, offset)

    def read(tx: Transaction) -> Page[Answer]:
        rows, total = listing.answers(tx, thread, limit, offset)
        return Page(tuple(recorded.outline(tx, row).public() for row in rows), total)

    return core.ledger.read(scope, read)


def prune(core: Core) -> Steps[int]:
    return call(lambda: sum(retention.pruning(core.ledger)))
