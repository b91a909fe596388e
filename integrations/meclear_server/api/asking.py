"""What the routes ask of a request: the service, the caller's access and the scope."""

from typing import Annotated, TypedDict

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from meclear_guard import MemoryGuard, ScopeError
from meclear_server import access
from meclear_server.limits import Count, Name, Offset
from meclear_server.service import Service
from meclear_server.tenants import guard_for


class Body(BaseModel):
    """A misspelt field is refused, since a dropped `correction` would change what is done."""

    model_config = ConfigDict(extra="forbid")


class _Paging(TypedDict):
    limit: int
    offset: int


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


def _access(
    request: Request, service: Served, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> access.Access:
    return access.by_header(service.settings, request.headers.get("authorization"))


Access = Annotated[access.Access, Depends(_access)]
NamedScope = Annotated[
    Name | None,
    Query(alias="scope", description="Whose memories. A token for one scope may leave it out."),
]


def check_query(request: Request) -> None:
    """An owner that is named in vain would send the request to the default scope."""
    taken = {"user_id"} if request.method == "DELETE" else set()
    if names := request.query_params.keys() & ({"user_id", "agent_id", "run_id", "user"} - taken):
        raise ScopeError(f"This route does not take ?{min(names)}=. Name the scope with ?scope=.")


def _scope(allowed: Access, named: NamedScope = None) -> str:
    return allowed.scope(named)


def _guard(service: Served, allowed: Access) -> MemoryGuard:
    return guard_for(allowed, service.guard)


def _paging(limit: Count = 50, offset: Offset = 0) -> _Paging:
    return {"limit": limit, "offset": offset}


InScope = Annotated[str, Depends(_scope)]
Guard = Annotated[MemoryGuard, Depends(_guard)]
Paging = Annotated[_Paging, Depends(_paging)]
