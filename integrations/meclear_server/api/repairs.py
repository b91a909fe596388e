"""The routes for answers and their repairs."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from meclear_guard.repair.results import Status
from meclear_server import views
from meclear_server.api.asking import Access, Body, Guard, InScope, NamedScope, Paging, Served
from meclear_server.limits import Count, Name, Text

router = APIRouter(tags=["repairs"])


class Question(Body):
    question: Text
    user_id: Name | None = None
    k: Count = 5
    purpose: Name | None = None


class Complaint(Body):
    answer_id: Name = Field(description="An answer's id, or a chat completion's.")
    correction: Text | None = Field(None, description="What the user said.")
    reference: Text | None = Field(None, description="The right answer.")
    action: Literal["auto", "suppress", "quarantine"] = "auto"
    propose: bool | None = Field(None, description="Wait for approval. Default: the policy.")
    signal_id: Name | None = Field(None, description="A signal with this id counts once.")


@router.post("/answer")
def answer(
    body: Question, access: Access, service: Served, named: NamedScope = None
) -> views.Answer:
    """Answer from guarded memory with the server's model, and record the answer."""
    scope = access.scope(named, body.user_id)
    return views.Answer.of(service.answer(body.question, scope, k=body.k, purpose=body.purpose))


@router.get("/answers")
def list_answers(scope: InScope, guard: Guard, paging: Paging) -> views.Page[views.Answer]:
    return views.Page[views.Answer].of(guard.list_answers(scope=scope, **paging))


@router.get("/answers/{id}")
def get_answer(id: Name, scope: InScope, guard: Guard) -> views.Answer:
    """An answer, with the memories that its model was shown."""
    return views.Answer.of(guard.get_answer(id, scope=scope))


@router.post("/repairs")
def repair(body: Complaint, scope: InScope, service: Served) -> views.Repaired:
    """Find the memories that made an answer wrong, take them out of use, and answer again."""
    return service.repair(scope=scope, **dict(body))


@router.get("/repairs")
def list_repairs(
    scope: InScope, guard: Guard, paging: Paging, status: Status | None = None
) -> views.Page[views.Repair]:
    return views.Page[views.Repair].of(guard.list_repairs(scope=scope, status=status, **paging))


@router.get("/repairs/{id}")
def get_repair(id: Name, scope: InScope, guard: Guard) -> views.Repair:
    return views.Repair.of(guard.get_repair(id, scope=scope))


@router.post("/repairs/{id}/approve")
def approve(id: Name, scope: InScope, service: Served) -> views.Repair:
    return views.Repair.of(service.approve(id, scope))


@router.post("/repairs/{id}/reject")
def reject(id: Name, scope: InScope, guard: Guard) -> views.Repair:
    return views.Repair.of(guard.reject(id, scope=scope))


@router.post("/repairs/{id}/undo")
def undo(id: Name, scope: InScope, guard: Guard) -> views.Repair:
    """Lift this repair's holds, and no others."""
    return views.Repair.of(guard.undo(id, scope=scope))
