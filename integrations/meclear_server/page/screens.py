"""What the page shows. Nothing here changes anything."""

from contextlib import suppress
from typing import Literal, get_args

from fastapi import APIRouter, Response

from meclear_guard import BackendError, UnknownIdError
from meclear_guard.integration import State
from meclear_server import views
from meclear_server.evidence import Evidence
from meclear_server.limits import Name, Offset, Text
from meclear_server.page.graph import Drawing
from meclear_server.page.visit import PAGE_SIZE, Visiting

router = APIRouter()


@router.get("/")
def inbox(v: Visiting, offset: Offset = 0, flagged_offset: Offset = 0) -> Response:
    proposed = v.guard.list_repairs(
        scope=v.scope, status="proposed", limit=PAGE_SIZE, offset=offset
    )
    return v.show(
        "inbox",
        proposed=proposed,
        cases=[Evidence.load(v.guard, repair, v.scope) for repair in proposed],
        flagged=views.paged(v.guard.flagged(scope=v.scope), PAGE_SIZE, flagged_offset),
        corrections=views.paged(views.proposed_corrections(v.guard, v.scope), PAGE_SIZE, 0),
        offset=offset,
        flagged_offset=flagged_offset,
    )


@router.get("/memories")
def memories(
    v: Visiting,
    state: State | Literal[""] = "",
    contains: Name | Literal[""] = "",
    offset: Offset = 0,
) -> Response:
    page = v.guard.list_memories(
        scope=v.scope, state=state or None, contains=contains, limit=PAGE_SIZE, offset=offset
    )
    return v.show(
        "memories", page=page, offset=offset, state=state, contains=contains, states=get_args(State)
    )


@router.get("/memory")
def memory(v: Visiting, id: Text) -> Response:
    status, trust = v.guard.get_memory(id, scope=v.scope), None
    if status.state not in ("deleted", "erased"):
        with suppress(BackendError):
            trust = v.guard.trust(id, scope=v.scope)
    lineage = v.guard.lineage(id, scope=v.scope)
    return v.show(
        "memory", status=status, trust=trust, known=lineage.known, graph=Drawing.of(lineage)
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
    page = views.paged([v.guard.get_correction(id, scope=v.scope)], 1, 0)
    return v.show("corrections", page=page, offset=None)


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
