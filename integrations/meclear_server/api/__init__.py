"""The HTTP API. Each module holds the routes of one subject."""

from typing import Any, Literal

from fastapi import Depends, FastAPI
from pydantic import BaseModel

from meclear_server.api import chat, corrections, erasure, mem0, memories, repairs
from meclear_server.api.asking import Served, check_query
from meclear_server.failures import ErrorBody


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def add_to(app: FastAPI) -> None:
    checks = [Depends(check_query)]
    failures: Any = {status: {"model": ErrorBody} for status in ("4XX", "5XX")}
    app.get("/health", responses=failures)(health)
    for module in (mem0, memories, corrections, repairs, erasure, chat):
        app.include_router(module.router, dependencies=checks, responses=failures)


def health(service: Served) -> Health:
    """Whether the ledger can be read. It needs no token."""
    service.guard.list_repairs(scope="health", limit=1)
    return Health()
