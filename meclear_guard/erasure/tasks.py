"""An erasure as the ledger keeps it, so that any process can go on with it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from meclear_guard.erasure import marks
from meclear_guard.erasure.receipts import Receipt
from meclear_guard.erasure.traces import PASSAGE, Traces
from meclear_guard.errors import InvalidInputError
from meclear_guard.ledger import Transaction, erasures
from meclear_guard.ledger.erasures import ErasureRow
from meclear_guard.text.hashing import Hasher

THREAD = "thread:"

_read_receipt = TypeAdapter(Receipt).validate_python


@dataclass
class Work:
    """What is to be done. It holds ids and keyed hashes.

    Attributes:
        keys: The erased versions.
        marks: What `Traces` looks for.
        rests: By erased key, the key of what stays of that memory.
        summaries: The keys to rebuild from their other sources.
        suspects: The keys of memories of unknown origin that seem to repeat the fact.
        doubtful: The keys of memories that took a name from it, and are quarantined for review.
        sharing: How many of the memories that stay have a distinctive word of it.
        missing: The threads that held the text, and that no checkpointer has shown yet.
        tried: The checkpointers that have been asked for those.
        shared: The threads of other scopes too, which erasing a scope redacts and does not delete.
        absent: Whether the backend lacked a memory that nobody is known to have deleted.
        unlisted: Whether its listing left out a memory that it had.
        untraced: How many of the memories came from a turn that the guard did not see.
        foreign: The threads with no known user that a person says are not the scope's.
        retry: Whether something failed, or was not begun, that any process may try again.
    """

    keys: list[str]
    marks: dict[str, Any]
    summaries: list[str] = field(default_factory=list)
    suspects: list[str] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    sharing: int = 0
    missing: list[str] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    absent: bool = False
    retry: bool = True
    rests: dict[str, str] = field(default_factory=dict)
    unlisted: bool = False
    untraced: int = 0
    foreign: list[str] = field(default_factory=list)


@dataclass
class Task:
    receipt: Receipt
    work: Work

    def traces(self, hasher: Hasher) -> Traces:
        receipt = self.receipt
        return Traces(
            hasher,
            self.work.marks,
            ids=receipt.erased,
            trimmed=receipt.trimmed,
            everything=receipt.whole_scope,
            before=receipt.checked_at,
            began=receipt.created_at,
        )


def save(tx: Transaction, task: Task) -> None:
    receipt = task.receipt
    is_open = task.work.retry or not receipt.complete
    row = ErasureRow(receipt.id, is_open, receipt.to_dict(), vars(task.work), receipt.created_at)
    erasures.save(tx, row)


def refresh(tx: Transaction, receipt: Receipt, checked: Work) -> None:
    """Store an open receipt as it was found, unless its work has changed meanwhile."""
    if load(tx, receipt.id).work == checked:
        save(tx, Task(receipt, checked))


def load(tx: Transaction, id: str) -> Task:
    if not isinstance(id, str):
        raise InvalidInputError(f"A receipt's id must be a string, not {type(id).__name__}.")
    row = erasures.find(tx, id)
    return Task(_read_receipt(row.receipt), Work(**row.work))


def every(tx: Transaction) -> list[Task]:
    return [load(tx, receipt.id) for receipt in receipts(tx, 2**31 - 1)]


def acquit(tx: Transaction, names: Collection[str]) -> list[str]:
    """To restore a version, a passage or a thread is to say that it does not hold the erased fact.

    Returns the ids of the erasures that it concerns.
    """
    concerned, marked = [], _marked(names)
    for task in _unfinished(tx):
        work = task.work
        if (cleared := {*work.suspects, *work.doubtful}.intersection(names)) or any(marked):
            work.suspects = [key for key in work.suspects if key not in cleared]
            work.doubtful = [key for key in work.doubtful if key not in cleared]
            work.sharing += len(cleared)
            marks.extend(work.marks, "cleared", marked[0])
            work.foreign += marked[1]
            save(tx, task)
            concerned.append(task.receipt.id)
    return concerned


def widen(tx: Transaction, names: Collection[str]) -> list[str]:
    """Add the passages and threads to the open erasures that name them. Returns their ids."""
    concerned = []
    for task in _unfinished(tx):
        details = " ".join(one.detail for one in task.receipt.surfaces)
        if any(marked := _marked([name for name in names if repr(name) in details])):
            marks.extend(task.work.marks, "named", marked[0])
            task.work.missing = sorted({*task.work.missing, *marked[1]})
            task.work.retry = True
            save(tx, task)
            concerned.append(task.receipt.id)
    return concerned


def waiting_on(tx: Transaction, keys: Collection[str], *, whole: bool) -> list[str]:
    """The ids of the open erasures that a later one, of these versions or of all, may close."""
    suspecting = (
        t for t in _unfinished(tx) if whole or {*t.work.suspects, *t.work.doubtful} & set(keys)
    )
    waiting = list(suspecting)
    for task in waiting if whole else ():
        task.work.unlisted = False
        save(tx, task)
    return [task.receipt.id for task in waiting]


def namesakes(tx: Transaction) -> set[str]:
    """What an earlier erasure of the scope left to another owner is still theirs."""
    return {id for one in receipts(tx, 2**31 - 1) if one.whole_scope for id in one.kept}


def is_mark(name: str) -> bool:
    return name.startswith((PASSAGE, THREAD))


def _marked(names: Collection[str]) -> tuple[list[str], list[str]]:
    passages = [name for name in names if name.startswith(PASSAGE)]
    return passages, [name.removeprefix(THREAD) for name in names if name.startswith(THREAD)]


def unreached(tx: Transaction, thread: str | None) -> list[Traces]:
    """What the open erasures have yet to take out of the thread."""
    tasks = _unfinished(tx) if thread else []
    return [task.traces(tx) for task in tasks if thread in task.work.missing]


def _unfinished(tx: Transaction) -> list[Task]:
    return [load(tx, id) for scope, id in erasures.unfinished(tx) if scope == tx.scope]


def receipts(tx: Transaction, limit: int, offset: int = 0) -> list[Receipt]:
    return [_read_receipt(data) for data in erasures.receipts(tx, limit, offset)]
