"""The routes for erasure and its receipts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from meclear_guard import (
    ErasurePlan,
    Page,
    Receipt,
)
from meclear_server.api.asking import Body, Guard, InScope, Paging
from meclear_server.limits import Name, Names
from meclear_server.views import Shown

router = APIRouter(tags=["erasure"])


class Erasure(Body):
    ids: Annotated[Names, Field(min_length=1)]


class PlannedErasure(Erasure):
    plan: Annotated[Name | None, Field(description="A plan's id. If it is outdated, 409.")] = None


@router.post("/erase/plan")
def plan_erasure(body: Erasure, scope: InScope, guard: Guard) -> Shown[ErasurePlan]:
    """What `/erase` would remove. Nothing is changed."""
    return guard.plan_erasure(body.ids, scope=scope)


@router.post("/erase")
def erase(body: PlannedErasure, scope: InScope, guard: Guard) -> Shown[Receipt]:
    """Remove memories, and what grew from them, from every surface. It cannot be undone."""
    return guard.erase(body.ids, scope=scope, plan=body.plan)


@router.get("/receipts")
def list_receipts(scope: InScope, guard: Guard, paging: Paging) -> Shown[Page[Receipt]]:
    return guard.list_receipts(scope=scope, **paging)


@router.get("/receipts/{id}")
def get_receipt(id: Name, scope: InScope, guard: Guard) -> Shown[Receipt]:
    return guard.get_receipt(id, scope=scope)


@router.post("/receipts/{id}/verify")
def verify(id: Name, scope: InScope, guard: Guard) -> Shown[Receipt]:
    """Look at every surface again. It erases nothing."""
    return guard.verify(id, scope=scope)
