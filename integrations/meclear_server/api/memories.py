"""The routes for looking at memories, and for review."""

from datetime import datetime

from fastapi import APIRouter

from meclear_guard import (
    Activity,
    Correction,
    Current,
    Lineage,
    MemoryStatus,
    Page,
    Stats,
    Sweep,
    Trust,
    Use,
)
from meclear_guard.integration import State
from meclear_server import views
from meclear_server.api.asking import Access, Body, Guard, InScope, NamedScope, Paging
from meclear_server.limits import Count, Name, Names, Text
from meclear_server.views import Shown

router = APIRouter(tags=["memories"])


class Ids(Body):
    ids: Names


class EditRequest(Body):
    text: Text
    author: Name | None = None


class SweepRequest(Body):
    limit: Count = 100


@router.get("/memories")
def list_memories(
    scope: InScope,
    guard: Guard,
    paging: Paging,
    state: State | None = None,
    contains: Name | None = None,
) -> Shown[Page[MemoryStatus]]:
    """Every memory as stored, with its state. Of one that is cut, models get only `shown`."""
    return guard.list_memories(scope=scope, state=state, contains=contains, **paging)


@router.get("/memories/{id}")
def get_memory(id: Name, scope: InScope, guard: Guard) -> Shown[MemoryStatus]:
    return guard.get_memory(id, scope=scope)


@router.put("/memories/{id}")
def edit_memory(id: Name, body: EditRequest, scope: InScope, guard: Guard) -> Shown[Correction]:
    """Make it read as `text`. The result is a correction, which can be undone or committed."""
    return guard.edit(id, body.text, scope=scope, author=body.author)


@router.get("/memories/{id}/lineage")
def get_lineage(id: Name, scope: InScope, guard: Guard) -> Shown[Lineage]:
    """What it came from, and what came from it."""
    return guard.lineage(id, scope=scope)


@router.get("/memories/{id}/impact")
def get_impact(id: Name, scope: InScope, guard: Guard, paging: Paging) -> Shown[Page[Use]]:
    """The answers and tool calls that were shown it."""
    return guard.impact(id, scope=scope, **paging)


@router.get("/memories/{id}/trust")
def get_trust(id: Name, scope: InScope, guard: Guard) -> Shown[Trust]:
    """How far it can be relied on, from 0 to 1, with the reasons."""
    return guard.trust(id, scope=scope)


@router.get("/current")
def current(
    topic: Name,
    scope: InScope,
    guard: Guard,
    purpose: Name | None = None,
    as_of: datetime | None = None,
) -> Shown[Current | None]:
    """What holds on a topic, what it replaced, who changed it and when."""
    return guard.current(topic, scope=scope, purpose=purpose, as_of=as_of)


@router.get("/activity")
def activity(
    allowed: Access, guard: Guard, scope: NamedScope = None, since: Name = "7d"
) -> Shown[Activity]:
    """What the guard did and cost, in the scope that is named, or else in all of the token's."""
    scopes = allowed.scopes if scope is None else [allowed.scope(scope)]
    return guard.activity(since=since, scopes=scopes)


@router.get("/stats")
def stats(scope: InScope, guard: Guard) -> Shown[Stats]:
    return guard.stats(scope=scope)


@router.get("/review", tags=["review"])
def review(scope: InScope, guard: Guard, paging: Paging) -> Shown[views.Review]:
    """The flagged memories, and the proposed repairs and corrections."""
    return views.review(guard, scope, **paging)


@router.post("/quarantine", tags=["review"])
def quarantine(body: Ids, scope: InScope, guard: Guard) -> Shown[views.Changed]:
    """Take memories out of use, with all that was derived from them."""
    return views.Changed(guard.quarantine(body.ids, scope=scope))


@router.post("/restore", tags=["review"])
def restore(body: Ids, scope: InScope, guard: Guard) -> Shown[views.Changed]:
    """Put memories back in use. It overrules screening's findings on them for good."""
    return views.Changed(guard.restore(body.ids, scope=scope))


@router.post("/sweep", tags=["review"])
def sweep(scope: InScope, guard: Guard, body: SweepRequest | None = None) -> Shown[Sweep]:
    """Audit up to `limit` memories that were never audited. Repeat it until `complete`."""
    return guard.sweep(scope=scope, limit=(body or SweepRequest()).limit)
