"""Gives an audit every scope's memories, as a read would get them. It writes nothing."""

from collections.abc import Callable, Iterable

from meclear_guard.core import Core
from meclear_guard.gate import gate
from meclear_guard.records import MemoryRecord, as_names, check_scope
from meclear_guard.screening.audit import Audit, AuditPlan
from meclear_guard.steps import Steps, call


def in_use(core: Core, scopes: Iterable[str] | None) -> Steps[dict[str, list[MemoryRecord]]]:
    stored = (yield from core.storage.everything()) if scopes is None else {}
    for scope in as_names(scopes or ()):
        stored[scope] = yield from core.storage.scan(check_scope(scope))
    for scope, memories in stored.items():
        gated = yield from core.ledger.glance(scope, gate, memories)
        # Plain records, so that spans count in the text that is left.
        stored[scope] = [MemoryRecord(**vars(memory)) for memory in gated.shown]
    return stored


def audit(
    core: Core,
    scopes: Iterable[str] | None,
    sample: int | None,
    progress: Callable[[int, int], object] | None,
) -> Steps[Audit]:
    stored = yield from in_use(core, scopes)
    plan = yield from call(lambda: AuditPlan(stored, core.judge, sample))
    return (yield from plan.carry_out(progress))
