"""What the page shows. Nothing here changes anything."""

from contextlib import suppress
from hashlib import sha256
from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter, Response

from meclear_guard import BackendError, Finding, GuardError, MemoryStatus, UnknownIdError
from meclear_guard.integration import State
from meclear_server import views
from meclear_server.diffs import laid_out
from meclear_server.evidence import Evidence, with_ids
from meclear_server.limits import Name, Offset, Text
from meclear_server.page import tree
from meclear_server.page.visit import PAGE_SIZE, Visit, Visiting

router = APIRouter()


class Editable(NamedTuple):
    text: str
    digest: str


def editable(status: MemoryStatus) -> Editable:
    text = laid_out(status.corrected or status.memory.text)
    return Editable(text, sha256(text.encode(errors="replace")).hexdigest()[:16])


@router.get("/")
def inbox(v: Visiting, offset: Offset = 0, flagged_offset: Offset = 0) -> Response:
    proposed = v.guard.list_repairs(
        scope=v.scope, status="proposed", limit=PAGE_SIZE, offset=offset
    )
    by_memory: dict[str, list[Finding]] = {}
    for finding in v.guard.flagged(scope=v.scope):
        by_memory.setdefault(finding.memory.id, []).append(finding)
    flagged = views.paged(list(by_memory.values()), PAGE_SIZE, flagged_offset)
    lists = v.guard.list_corrections, v.guard.list_answers, v.guard.list_memories
    return v.show(
        "inbox",
        is_unknown=not any(one(scope=v.scope, limit=1).total for one in lists),
        questions=_questions(v, [one.reason for own in flagged for one in own]),
        proposed=proposed,
        cases=[Evidence.load(v.guard, repair, v.scope) for repair in proposed],
        flagged=flagged,
        corrections=views.paged(views.proposed_corrections(v.guard, v.scope), PAGE_SIZE, 0),
        offset=offset,
        flagged_offset=flagged_offset,
    )


@router.get("/memories")
def memories(
    v: Visiting,
    state: State | Literal[""] = "",
    q: Name | Literal[""] = "",
    offset: Offset = 0,
) -> Response:
    page = v.guard.list_memories(
        scope=v.scope, state=state or None, contains=q, limit=PAGE_SIZE, offset=offset
    )
    return v.show("memories", page=page, offset=offset, state=state, q=q, states=get_args(State))


@router.get("/memory")
def memory(v: Visiting, id: Text) -> Response:
    return show_memory(v, id)


def show_memory(v: Visit, id: str, draft: str | None = None, problem: str = "") -> Response:
    status, trust = v.guard.get_memory(id, scope=v.scope), None
    if status.state not in ("deleted", "erased"):
        with suppress(BackendError):
            trust = v.guard.trust(id, scope=v.scope)
    lineage = v.guard.lineage(id, scope=v.scope)
    sources, offspring = tree.grow(lineage, up=True), tree.grow(lineage, up=False)
    cutting = []
    for cause in status.causes:
        with suppress(UnknownIdError):  # Not every cause is a correction.
            cutting.append(v.guard.get_correction(cause, scope=v.scope))
    return v.show(
        "memory",
        status=status,
        trust=trust,
        impact=v.guard.impact(id, scope=v.scope),
        known=lineage.known,
        sources=sources,
        offspring=offspring,
        left_out=len(lineage.nodes) - 1 - tree.size(sources + offspring),
        corrections=sorted(cutting, key=lambda one: one.created_at, reverse=True),
        editable=editable(status),
        draft=draft,
        problem=problem,
    )


@router.get("/answers")
def answers(v: Visiting, offset: Offset = 0) -> Response:
    page = v.guard.list_answers(scope=v.scope, limit=PAGE_SIZE, offset=offset)
    latest = {
        a.id: v.guard.list_repairs(scope=v.scope, answer_id=a.id, limit=1).items for a in page
    }
    return v.show("answers", page=page, offset=offset, latest=latest)


@router.get("/answer")
def answer(v: Visiting, id: Text) -> Response:
    found = v.guard.get_answer(id, scope=v.scope)
    repairs = v.guard.list_repairs(scope=v.scope, answer_id=found.id, limit=PAGE_SIZE)
    cases, states = [Evidence.load(v.guard, repair, v.scope) for repair in repairs], {}
    for one in found.memories:
        with suppress(UnknownIdError):
            now = v.guard.get_memory(one.id, scope=v.scope)
            states[one.id] = now.state
    return v.show("answer", answer=found, cases=cases, states=states)


@router.get("/corrections")
def corrections(v: Visiting, offset: Offset = 0) -> Response:
    page = v.guard.list_corrections(scope=v.scope, limit=PAGE_SIZE, offset=offset)
    return v.show("corrections", page=page, offset=offset)


@router.get("/correction")
def correction(v: Visiting, id: Text) -> Response:
    found = v.guard.get_correction(id, scope=v.scope)
    return v.show("correction", correction=found, impact=v.guard.impact(id, scope=v.scope))


@router.get("/commit")
def commit(v: Visiting, id: Text) -> Response:
    return v.show("commit", commit=v.guard.commit(id, scope=v.scope, dry_run=True))


@router.get("/repairs")
def repairs(v: Visiting, offset: Offset = 0) -> Response:
    page = v.guard.list_repairs(scope=v.scope, limit=PAGE_SIZE, offset=offset)
    cases = [Evidence.load(v.guard, repair, v.scope) for repair in page]
    return v.show("repairs", page=page, offset=offset, cases=cases)


@router.get("/repair")
def repair(v: Visiting, id: Text) -> Response:
    found = v.guard.get_repair(id, scope=v.scope)
    return v.show("repair", case=Evidence.load(v.guard, found, v.scope))


@router.get("/erase")
def erasure_plan(v: Visiting, id: Text) -> Response:
    return v.show("erase", id=id, plan=v.guard.plan_erasure([id], scope=v.scope))


@router.get("/receipts")
def receipts(v: Visiting, offset: Offset = 0) -> Response:
    page = v.guard.list_receipts(scope=v.scope, limit=PAGE_SIZE, offset=offset)
    return v.show("receipts", page=page, offset=offset)


def _questions(v: Visit, reasons: list[str]) -> dict[str, str]:
    """By id, the question of each repair that the reasons name."""
    found = {}
    for id in {id for reason in reasons for kind, id in with_ids(reason) if kind == "repair"}:
        with suppress(GuardError):
            answer_id = v.guard.get_repair(id, scope=v.scope).answer_id
            found[id] = v.guard.get_answer(answer_id, scope=v.scope).question
    return found
