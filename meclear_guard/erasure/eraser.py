"""Takes an erasure across every surface. Each step can be done again, so a crash only delays it."""

import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from meclear_guard.core import Core
from meclear_guard.erasure import caches, checkpoints, copies, files, planning, rows, tasks
from meclear_guard.erasure.receipts import Receipt, Surface
from meclear_guard.erasure.tasks import Task
from meclear_guard.erasure.traces import hints_in
from meclear_guard.errors import ConflictError, GuardError, UnknownIdError
from meclear_guard.ledger import Transaction, erasures, locks
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.lineage.tombstones import Verdict
from meclear_guard.log import logger
from meclear_guard.memory import rebuilding
from meclear_guard.records import MemoryRecord, utc_now
from meclear_guard.steps import Steps, call, pause

WAIT = 30.0

_LEAST_PATIENCE = 5.0
_BEYOND = (
    Surface("traces and logs", "out_of_reach", "What was sent to a tracer or a model's provider."),
    Surface("backups", "out_of_reach", "Copies of the files, and disk blocks that were freed."),
    Surface("memory of processes", "out_of_reach", "A process may hold the text until it ends."),
)


def erase(
    core: Core,
    model: BaseChatModel | None,
    ids: Collection[str] | None,
    scope: str,
    wait: float,
    shown: str | None = None,
) -> Steps[Receipt]:
    """`shown` is the id of the plan that the caller has seen."""
    if ids and all(map(tasks.is_mark, ids)):
        return (yield from _widen(core, model, ids, scope, wait))
    request = yield from planning.request_ids(core, ids, scope)
    survey, plan = yield from planning.prepare(core, request, scope)
    if shown not in (None, plan.id) and (survey.texts or plan.passages):
        raise ConflictError("What would be erased has changed since that plan. Nothing was erased.")
    id = yield from core.ledger.write(scope, planning.begin, survey)
    earlier = (yield from core.ledger.read(scope, tasks.load, id)).receipt
    if earlier.complete and (yield from verify(core, id, scope)).complete:
        return earlier
    receipt = yield from carry_out(core, model, id, scope, wait)
    # What that took may be all that an earlier receipt was waiting for.
    is_clean = receipt.whole_scope and receipt.complete
    for other in (
        yield from core.ledger.write(scope, tasks.waiting_on, survey.texts, whole=is_clean)
    ):
        yield from verify(core, other, scope)
    return receipt


def _widen(
    core: Core, model: BaseChatModel | None, names: Collection[str], scope: str, wait: float
) -> Steps[Receipt]:
    if not (concerned := (yield from core.ledger.write(scope, tasks.widen, names))):
        raise UnknownIdError("passage or thread on an open receipt", min(names))
    for id in concerned:
        receipt = yield from carry_out(core, model, id, scope, wait)
    return receipt


def erase_returned(core: Core, stopped: Mapping[MemoryRecord, Verdict], scope: str) -> Steps[None]:
    """Erase what a wrapper had stored by the time that a tombstone stopped it."""
    if returned := [memory for memory, verdict in stopped.items() if verdict.erased]:
        request = yield from planning.request_returned(core, returned, scope)
        survey, _ = yield from planning.prepare(core, request, scope)
        id = yield from core.ledger.write(scope, planning.begin, survey)
        yield from carry_out(core, None, id, scope, 0)


def resume(core: Core, model: BaseChatModel | None) -> Steps[list[Receipt]]:
    """Go on with each open erasure for which this process has what was lacking."""
    done = []
    for scope, id in (yield from core.ledger.read(EVERYONE, erasures.unfinished)):
        if (yield from _can_advance(core, (yield from core.ledger.read(scope, tasks.load, id)))):
            done.append((yield from carry_out(core, model, id, scope, 0)))
    return done


def carry_out(
    core: Core, model: BaseChatModel | None, id: str, scope: str, wait: float
) -> Steps[Receipt]:
    """Do all that can be done now. What cannot is on the receipt, and raises nothing."""
    yield from _attempt(checkpoints.NAME, checkpoints.wait_for_runs(core, scope, wait))
    deadline = time.monotonic() + max(wait, _LEAST_PATIENCE)
    while not (release := (yield from call(lambda: locks.try_lock(core.ledger)))):
        if time.monotonic() > deadline:
            busy = Surface("all", "unchecked", "Another erasure is running. This one stays open.")
            return replace(
                (yield from core.ledger.read(scope, tasks.load, id)).receipt, surfaces=(busy,)
            )
        yield from pause(0.05)
    try:
        task = yield from core.ledger.read(scope, tasks.load, id)
        yield from _clean(core, model, task)
        yield from core.ledger.write(scope, tasks.save, task)
    finally:
        release()
    if task.receipt.whole_scope and task.receipt.complete and not task.work.shared:
        yield from _forget_marks(core, task)
    caches.clear_own(core, scope)
    logger().info(
        "erasure", id=id, memories=len(task.receipt.erased), complete=task.receipt.complete
    )
    return task.receipt


def verify(core: Core, id: str, scope: str) -> Steps[Receipt]:
    """Look again. A cache and a file's free pages cannot be searched, so theirs stands.

    An open receipt is stored as it is found.
    """
    task = yield from core.ledger.read(scope, tasks.load, id)
    earlier = task.receipt.surfaces
    standing = [s for s in earlier if s.name.startswith((files.NAME, caches.surface_name("")))]
    if not earlier:
        standing = [Surface(files.NAME, "unchecked", "The erasure has not got this far.")]
    found = yield from _inspect(core, task)
    receipt = _reported(core, task.receipt, [*found, *standing])
    if earlier and not task.receipt.complete and receipt.surfaces != earlier:
        yield from core.ledger.write(scope, tasks.refresh, receipt, task.work)
    return replace(receipt, checked_at=utc_now())


def _clean(core: Core, model: BaseChatModel | None, task: Task) -> Steps[None]:
    earlier, work, scope = task.receipt, task.work, task.receipt.scope
    task.receipt = replace(earlier, checked_at=utc_now())
    traces = task.traces(core.ledger.hasher(scope))
    failed = yield from _attempt(rows.NAME, rows.scrub(core, scope, work, traces))
    failed += yield from _attempt(checkpoints.NAME, checkpoints.scrub(core, scope, work, traces))
    tainted = yield from core.ledger.read(scope, copies.read, traces, work.keys)
    yield from core.ledger.write(scope, copies.scrub, traces, tainted)
    if model is not None and work.summaries:
        rebuilt = yield from rebuilding.rebuild(core, model, scope, work.summaries)
        task.receipt, work.summaries = replace(task.receipt, rebuilt=rebuilt), []
    found = yield from _inspect(core, task)
    if not core.places.savers and not work.missing:  # Another process may have done that part.
        found += [
            s
            for s in earlier.surfaces
            if s.name == checkpoints.OTHERS or (s.name, s.status) == (checkpoints.NAME, "erased")
        ]
    found += yield from caches.clear(core, scope, earlier.surfaces, again=work.retry)
    compacted = yield from _attempt(files.NAME, _compact(core))
    work.retry = bool(failed) or compacted[0].status != "erased"
    task.receipt = _reported(core, task.receipt, [*found, *compacted, *failed])


def _inspect(core: Core, task: Task) -> Steps[list[Surface]]:
    work, scope = task.work, task.receipt.scope
    traces = task.traces(core.ledger.hasher(scope))
    found = [
        *(yield from _attempt(rows.NAME, rows.inspect(core, scope, work, traces))),
        (yield from core.ledger.read(scope, copies.inspect, traces, work.keys)),
        *(yield from _attempt(checkpoints.NAME, checkpoints.inspect(core, scope, work, traces))),
    ]
    hints = list(hints_in(traces._take_log()))
    task.receipt = replace(task.receipt, mentions=work.sharing + len({hint.id for hint in hints}))
    if (doubts := sorted({hint.id for hint in hints if hint.doubtful})) and not traces.everything:
        advice = "`plan_erasure` of the same ids shows them. Erase or restore each."
        detail = f"These may state the fact: {', '.join(map(repr, doubts[:50]))}. {advice}"
        found.append(Surface("passages", "remains", detail))
    if work.untraced:
        detail = f"Unknown for {work.untraced} of the memories, so only words could find them."
        found.append(Surface("source turns", "out_of_reach", detail))
    return found


def _compact(core: Core) -> Steps[list[Surface]]:
    paths: list[Path | None] = [*(yield from rows.paths(core))]
    for owner in (core.ledger, *core.places.savers.values(), *core.places.caches.values()):
        paths.append((yield from files.path_of(owner)))
    return [(yield from call(lambda: files.compact(filter(None, paths))))]


def _forget_marks(core: Core, task: Task) -> Steps[None]:
    """Of a scope that is gone, not even the hashes of its words are needed any more."""

    def change(tx: Transaction) -> None:
        for older in tasks.every(tx):
            if older.receipt.created_at <= task.receipt.created_at:
                older.work.marks = {}
                tasks.save(tx, older)

    yield from core.ledger.write(task.receipt.scope, change)
    if path := (yield from files.path_of(core.ledger)):
        yield from call(lambda: files.compact([path]))


def _attempt(name: str, steps: Steps[list[Surface]] | Steps[None]) -> Steps[list[Surface]]:
    """The surfaces that the steps report. If they fail, the named one is unchecked."""
    try:
        return (yield from steps) or []
    except Exception as error:
        # Other libraries' messages may quote the text.
        cause = (
            str(error) if isinstance(error, GuardError) else f"It raised {type(error).__name__}."
        )
        return [Surface(name, "unchecked", cause)]


def _reported(core: Core, receipt: Receipt, found: Iterable[Surface]) -> Receipt:
    """Of several reports on one surface, the last counts."""
    own = [] if core.ledger.is_sqlite else [files.POSTGRES]
    surfaces = {one.name: one for one in (*found, *own, *_BEYOND)}.values()
    return replace(
        receipt,
        surfaces=tuple(one for one in surfaces if one.status != "out_of_reach"),
        out_of_reach=tuple(one for one in surfaces if one.status == "out_of_reach"),
    )


def _can_advance(core: Core, task: Task) -> Steps[bool]:
    undone = {one.name for one in task.receipt.surfaces if one.status != "erased"}
    if task.work.retry or undone & set(map(caches.surface_name, core.places.caches)):
        return True
    return checkpoints.NAME in undone and (yield from checkpoints.has_news(core, task.work))
