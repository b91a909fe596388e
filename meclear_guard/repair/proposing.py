"""Decides what a repair should do, by trying it out. Nothing here changes anything."""

from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.answers.slots import Slot
from meclear_guard.attribution import Diagnosis
from meclear_guard.corrections.results import Docket
from meclear_guard.gate import gate
from meclear_guard.ledger import Transaction, versions
from meclear_guard.lineage import cascade
from meclear_guard.records import MemoryRecord
from meclear_guard.repair.results import Action, Plan, Repair
from meclear_guard.repair.trial import Trial
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import Edit, point

_PROVEN = ("recovered", "missing", "unverified")
_MOST_FOLLOWUPS = 6


def plan_repair(
    trial: Trial, action: Action, read: Docket | None, remark: bool
) -> Steps[tuple[Repair, Plan, list[MemoryRecord]]]:
    """Returns the proposal, its plan, and the memories that only the fresh recalls have seen.

    Args:
        read: What reading the user's words has found. Replay adds only what that leaves wrong.
        remark: Whether a user's remark alone set it off, which hides nothing that may be true.
    """
    case, ledger = trial.case, trial.core.ledger
    cut = set(read.cuts if read else ())
    diagnoses = [(yield from trial.diagnose())]
    first = replace(diagnoses[0], blamed=frozenset()) if cut else diagnoses[0]
    plan = yield from ledger.read(trial.scope, _extended, Plan(), first, trial.slots, action)
    met: list[Slot] = []
    taken: dict[str, str] = {}
    judged_roots: list[str] = []
    while diagnoses[-1].verdict in _PROVEN:
        roots = plan.keys_of(plan.quarantine.difference(plan.spans))
        if roots != judged_roots:
            judged = yield from cascade.judge_onlookers(trial.core, trial.scope, roots)
            plan, judged_roots = replace(plan, repeats=judged.repeats), roots
        taken = yield from ledger.read(trial.scope, _reach, plan, met)
        if diagnoses[0].step:  # The last call would only repeat what the tool returned.
            break
        fresh = yield from trial.recall(
            {*cut, *taken, *plan.keys_of(plan.suppress | plan.quarantine)}
        )
        check = yield from trial.check(fresh)
        has_news = any(plan.keys.get(slot.memory.id) != slot.key for slot in fresh.slots)
        has_news |= bool(cut) and len(diagnoses) == 1
        if (
            not (check and check.outcome == "wrong" and has_news)
            or len(diagnoses) > _MOST_FOLLOWUPS
        ):
            break
        diagnoses.append((yield from trial.diagnose(fresh)))
        met += fresh.slots
        plan = yield from ledger.read(
            trial.scope, _extended, plan, diagnoses[-1], fresh.slots, action
        )
    if (remark and plan.quarantine) or (read and in_doubt(diagnoses[0], action)):
        plan = replace(plan, suppress=frozenset())
    repair = Repair(
        trial.record.id,
        "proposed" if plan.quarantine or plan.suppress else "unchanged",
        diagnoses[0],
        action,
        case.correction,
        case.reference,
        followups=tuple(diagnoses[1:]),
        quarantined=frozenset(() if action == "delete" else taken.values()),
        cut=plan.quarantine.intersection(plan.spans),
        deleted=frozenset(taken.values() if action == "delete" else ()),
        suppressed=plan.suppress - frozenset(taken.values()),
        replays=trial.replays,
    )
    recorded = {slot.key for slot in trial.record.slots}
    return repair, plan, [slot.memory for slot in met if slot.key not in recorded]


def in_doubt(diagnosis: Diagnosis, action: Action) -> bool:
    """Of memories that steered different calls some are probably true, so a person decides."""
    return bool(diagnosis.step) and diagnosis.structure == "mixed" and action == "auto"


def _extended(
    tx: Transaction, plan: Plan, diagnosis: Diagnosis, slots: Sequence[Slot], action: Action
) -> Plan:
    """Only what was shown to be false is quarantined unasked, and of a memory only that part."""
    # A memory that is already in the plan keeps its version, even if it was overwritten since.
    decided = plan.quarantine | plan.suppress
    keys = {**plan.keys, **{s.memory.id: s.key for s in slots if s.memory.id not in decided}}
    blamed = diagnosis.blamed - decided if diagnosis.verdict in _PROVEN else frozenset()
    in_part = blamed & diagnosis.parts.keys() if action in ("auto", "suppress") else frozenset()
    spans = {}
    for one in gate(
        tx, (slot.memory for slot in slots if slot.memory.id in in_part)
    ).passed.values():
        quotes = diagnosis.parts[one.stored.id]
        if found := [
            Edit(*span) for quote in quotes for span in point(one.stored.text, one.edits, quote)
        ]:
            spans[one.stored.id] = tuple(found)
    blamed -= frozenset(in_part - spans.keys())
    false = {"auto": diagnosis.refuted & blamed, "suppress": frozenset()}.get(action, blamed)
    return Plan(
        keys,
        plan.quarantine | false,
        plan.suppress | (blamed - false),
        plan.repeats,
        {**plan.spans, **spans},
    )


def _reach(tx: Transaction, plan: Plan, met: Sequence[Slot]) -> dict[str, str]:
    """By key, the id of each version that the plan would quarantine."""
    keys = cascade.reach(tx, plan.keys_of(plan.quarantine.difference(plan.spans)), plan.repeats).all
    ids = {key: version.memory.id for key, version in versions.by_key(tx, keys).items()}
    return ids | {slot.key: slot.memory.id for slot in met if slot.key in keys}
