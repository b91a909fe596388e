"""The routes for answers and their repairs."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from meclear_guard import (
    Answer,
    Page,
    Repair,
)
from meclear_guard.integration import Status
from meclear_server import views
from meclear_server.api.asking import Access, Body, Guard, InScope, NamedScope, Paging, Served
from meclear_server.limits import Count, Name, Text
from meclear_server.views import Shown

router = APIRouter(tags=["repairs"])


class AnswerRequest(Body):
    question: Text
    user_id: Name | None = None
    k: Count = 5
    purpose: Name | None = None


class RepairRequest(Body):
    answer_id: Name = Field(description="An answer's id, or a chat completion's.")
    correction: Text | None = Field(None, description="What the user said.")
    reference: Text | None = Field(None, description="The right answer.")
    action: Literal["auto", "suppress", "quarantine"] = "auto"
    propose: bool | None = Field(None, description="Wait for approval. Default: the policy.")
    signal_id: Name | None = Field(None, description="A signal with this id counts once.")


@router.post("/answer")
def answer(
    body: AnswerRequest, access: Access, service: Served, named: NamedScope = None
) -> Shown[Answer]:
    """Answer from guarded memory with the server's model, and record the answer."""
    scope = access.scope(named, body.user_id)
    return service.answer(body.question, scope, k=body.k, purpose=body.purpose)


@router.get("/answers")
def list_answers(scope: InScope, guard: Guard, paging: Paging) -> Shown[Page[Answer]]:
    return guard.list_answers(scope=scope, **paging)


@router.get("/answers/{id}")
def get_answer(id: Name, scope: InScope, guard: Guard) -> Shown[Answer]:
    """An answer, with the memories that its model was shown."""
    return guard.get_answer(id, scope=scope)


@router.post("/repairs")
def repair(body: RepairRequest, scope: InScope, service: Served) -> Shown[views.Repaired]:
    """Find the memories that made an answer wrong, take them out of use, and answer again."""
    return service.repair(scope=scope, **dict(body))


@router.get("/repairs")
def list_repairs(
    scope: InScope, guard: Guard, paging: Paging, status: Status | None = None
) -> Shown[Page[Repair]]:
    return guard.list_repairs(scope=scope, status=status, **paging)


@router.get("/repairs/{id}")
def get_repair(id: Name, scope: InScope, guard: Guard) -> Shown[Repair]:
    return guard.get_repair(id, scope=scope)


@router.post("/repairs/{id}/approve")
def approve(id: Name, scope: InScope, service: Served) -> Shown[Repair]:
    repair: Repair = service.approve(id, scope)
    return repair


@router.post("/repairs/{id}/reject")
def reject(id: Name, scope: InScope, guard: Guard) -> Shown[Repair]:
    repair: Repair = guard.reject(guard.get_repair(id, scope=scope), scope=scope)
    return repair


@router.post("/repairs/{id}/undo")
def undo(id: Name, scope: InScope, guard: Guard) -> Shown[Repair]:
    """Lift this repair's holds, and no others."""
    repair: Repair = guard.undo(guard.get_repair(id, scope=scope), scope=scope)
    return repair
