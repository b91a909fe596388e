"""The routes for corrections."""

from fastapi import APIRouter
from pydantic import Field

from meclear_guard import Commit, Correction, Page, Use
from meclear_guard.integration import CorrectionStatus
from meclear_server.api.asking import Body, Guard, InScope, Paging, Served
from meclear_server.limits import Name, Text
from meclear_server.views import Shown

router = APIRouter(prefix="/corrections", tags=["corrections"])


class CorrectionRequest(Body):
    message: Text = Field(description="The user's own words.")
    answer_id: Name | None = Field(None, description="The answer that it replies to.")
    author: Name | None = Field(None, description="Who said it, if people share the scope.")
    purpose: Name | None = None
    propose: bool | None = Field(None, description="Wait for approval. Default: the policy.")


class CommitRequest(Body):
    dry_run: bool = Field(False, description="Only return what would change.")
    digest: Name | None = Field(None, description="Of a dry run. Refuse if the changes differ.")


@router.post("")
def correct(body: CorrectionRequest, scope: InScope, service: Served) -> Shown[Correction]:
    """Cut what the user denies from every memory, and serve what holds now."""
    return service.correct(scope=scope, **dict(body))


@router.get("")
def list_corrections(
    scope: InScope, guard: Guard, paging: Paging, status: CorrectionStatus | None = None
) -> Shown[Page[Correction]]:
    return guard.list_corrections(scope=scope, status=status, **paging)


@router.get("/{id}")
def get_correction(id: Name, scope: InScope, guard: Guard) -> Shown[Correction]:
    return guard.get_correction(id, scope=scope)


@router.get("/{id}/impact")
def correction_impact(id: Name, scope: InScope, guard: Guard, paging: Paging) -> Shown[Page[Use]]:
    """The answers and tool calls that were shown what it cut."""
    return guard.impact(id, scope=scope, **paging)


@router.post("/{id}/approve")
def approve_correction(id: Name, scope: InScope, guard: Guard) -> Shown[Correction]:
    approved: Correction = guard.approve(guard.get_correction(id, scope=scope), scope=scope)
    return approved


@router.post("/{id}/reject")
def reject_correction(id: Name, scope: InScope, guard: Guard) -> Shown[Correction]:
    rejected: Correction = guard.reject(guard.get_correction(id, scope=scope), scope=scope)
    return rejected


@router.post("/{id}/undo")
def undo_correction(id: Name, scope: InScope, guard: Guard) -> Shown[Correction]:
    """Put back what it cut, and stop serving its facts."""
    undone: Correction = guard.undo(guard.get_correction(id, scope=scope), scope=scope)
    return undone


@router.post("/{id}/commit")
def commit_correction(
    id: Name, scope: InScope, guard: Guard, body: CommitRequest | None = None
) -> Shown[Commit]:
    """Write it into the store, for readers that do not pass the guard."""
    return guard.commit(id, scope=scope, **dict(body or {}))
