"""Decides what a repair should do, by trying it out. Nothing here changes anything."""

from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.answers.slots import Slot
from meclear_guard.attribution import Diagnosis
from meclear_guard.attribution.case import Case
from meclear_guard.judges.disputes import Dispute
from meclear_guard.judges.questions import Agrees
from meclear_guard.ledger import Transaction, versions
from meclear_guard.lineage import cascade
from meclear_guard.records import MemoryRecord
from meclear_guard.repair.results import Action, Plan, Repair
from meclear_guard.repair.trial import Trial
from meclear_guard.steps import Steps

_PROVEN = ("recovered", "missing", "unverified")
_MOST_FOLLOWUPS = 6


def plan_repair(
    trial: Trial, action: Action, from_user: bool
) -> Steps[tuple[Repair, Plan, list[MemoryRecord]]]:
    """Returns the proposal, its plan, and the memories that only the fresh recalls have seen."""
    case, ledger = trial.case, trial.core.ledger
    diagnoses = [(yield from trial.diagnose())]
    plan = _extended(Plan(), diagnoses[0], trial.record.slots, action)
    met: list[Slot] = []
    mended = diagnoses[0].verdict == "recovered"
    taken: dict[str, str] = {}
    judged_roots: list[str] = []
    while diagnoses[-1].verdict in _PROVEN:
        roots = plan.keys_of(plan.quarantine)
        if roots != judged_roots:
            judged = yield from cascade.judge_onlookers(trial.core, trial.scope, roots)
            plan, judged_roots = replace(plan, repeats=judged.repeats), roots
        taken = yield from ledger.read(trial.scope, _reach, plan, met)
        fresh = yield from trial.recall({*taken, *plan.keys_of(plan.suppress)})
        check = yield from trial.check(fresh)
        if check is None or check.outcome == "failed":
            break
        mended = check.outcome == "right"
        has_news = any(plan.keys.get(slot.memory.id) != slot.key for slot in fresh.slots)
        if check.outcome != "wrong" or not has_news or len(diagnoses) > _MOST_FOLLOWUPS:
            break
        diagnoses.append((yield from trial.diagnose(fresh)))
        met += fresh.slots
        plan = _extended(plan, diagnoses[-1], fresh.slots, action)

    is_open = diagnoses[0].verdict in (*_PROVEN, "not_memory") and not mended
    plan = replace(plan, store_correction=is_open and from_user and _states_a_fact(case))
    has_work = plan.quarantine or plan.suppress or plan.store_correction
    repair = Repair(
        trial.record.id,
        "proposed" if has_work else "unchanged",
        diagnoses[0],
        action,
        case.correction,
        case.reference,
        followups=tuple(diagnoses[1:]),
        quarantined=frozenset(() if action == "delete" else taken.values()),
        deleted=frozenset(taken.values() if action == "delete" else ()),
        suppressed=plan.suppress - frozenset(taken.values()),
        replays=trial.replays,
    )
    recorded = {slot.key for slot in trial.record.slots}
    return repair, plan, [slot.memory for slot in met if slot.key not in recorded]


def _extended(plan: Plan, diagnosis: Diagnosis, slots: Sequence[Slot], action: Action) -> Plan:
    """The design's table of actions. Only what was shown to be false is quarantined unasked."""
    # A memory that is already in the plan keeps its version, even if it was overwritten since.
    decided = plan.quarantine | plan.suppress
    keys = {**plan.keys, **{s.memory.id: s.key for s in slots if s.memory.id not in decided}}
    blamed = diagnosis.blamed - decided if diagnosis.verdict in _PROVEN else frozenset()
    false = {"auto": diagnosis.refuted & blamed, "suppress": frozenset()}.get(action, blamed)
    return Plan(keys, plan.quarantine | false, plan.suppress | (blamed - false), plan.repeats)


def _reach(tx: Transaction, plan: Plan, met: Sequence[Slot]) -> dict[str, str]:
    """By key, the id of each version that the plan would quarantine."""
    keys = cascade.reach(tx, plan.keys_of(plan.quarantine), plan.repeats).all
    ids = {key: version.memory.id for key, version in versions.by_key(tx, keys).items()}
    return ids | {slot.key: slot.memory.id for slot in met if slot.key in keys}


def _states_a_fact(case: Case) -> bool:
    """A bare denial is not worth keeping. Nor is a reference: the user did not say it."""
    complaint = Agrees(case.question, "", None, case.correction, case.wrong_answer)
    return case.correction is not None and bool(Dispute(complaint).right)
