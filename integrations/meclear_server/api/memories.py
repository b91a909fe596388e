"""The routes for looking at memories, and for review."""

from datetime import datetime

from fastapi import APIRouter

from meclear_guard.memory.states import State
from meclear_server import views
from meclear_server.api.asking import Body, Guard, InScope, Paging
from meclear_server.limits import Count, Name, Names

router = APIRouter(tags=["memories"])


class Ids(Body):
    ids: Names


class Batch(Body):
    limit: Count = 100


@router.get("/memories")
def list_memories(
    scope: InScope,
    guard: Guard,
    paging: Paging,
    state: State | None = None,
    contains: Name | None = None,
) -> views.Page[views.MemoryStatus]:
    """Every memory with its state, the newest first."""
    found = guard.list_memories(scope=scope, state=state, contains=contains, **paging)
    return views.Page[views.MemoryStatus].of(found)


@router.get("/memories/{id}")
def get_memory(id: Name, scope: InScope, guard: Guard) -> views.MemoryStatus:
    return views.MemoryStatus.of(guard.get_memory(id, scope=scope))


@router.get("/memories/{id}/lineage")
def get_lineage(id: Name, scope: InScope, guard: Guard) -> views.Lineage:
    """What it came from, and what came from it."""
    return views.Lineage.of(guard.lineage(id, scope=scope))


@router.get("/memories/{id}/trust")
def get_trust(id: Name, scope: InScope, guard: Guard) -> views.Trust:
    """How far it can be relied on, from 0 to 1, with the reasons."""
    return views.Trust.of(guard.trust(id, scope=scope))


@router.get("/current")
def current(
    topic: Name,
    scope: InScope,
    guard: Guard,
    purpose: Name | None = None,
    as_of: datetime | None = None,
) -> views.Current | None:
    """What holds on a topic, what it replaced, who changed it and when."""
    found = guard.current(topic, scope=scope, purpose=purpose, as_of=as_of)
    return views.Current.of(found) if found else None


@router.get("/stats")
def stats(scope: InScope, guard: Guard) -> views.Stats:
    return views.Stats.of(guard.stats(scope=scope))


@router.get("/review", tags=["review"])
def review(scope: InScope, guard: Guard, paging: Paging) -> views.Review:
    """The flagged memories and the proposed repairs."""
    return views.review(guard, scope, **paging)


@router.post("/quarantine", tags=["review"])
def quarantine(body: Ids, scope: InScope, guard: Guard) -> views.Changed:
    """Take memories out of use, with all that was derived from them."""
    return views.Changed.of({"ids": guard.quarantine(body.ids, scope=scope)})


@router.post("/restore", tags=["review"])
def restore(body: Ids, scope: InScope, guard: Guard) -> views.Changed:
    """Put memories back in use. It overrules screening's findings on them for good."""
    return views.Changed.of({"ids": guard.restore(body.ids, scope=scope)})


@router.post("/sweep", tags=["review"])
def sweep(scope: InScope, guard: Guard, body: Batch | None = None) -> views.Sweep:
    """Audit up to `limit` memories that were never audited. Repeat it until `complete`."""
    return views.Sweep.of(guard.sweep(scope=scope, limit=(body or Batch()).limit))
