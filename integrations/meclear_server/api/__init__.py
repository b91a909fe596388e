"""The HTTP API. Each module holds the routes of one subject."""

from typing import Literal

from fastapi import FastAPI
from pydantic import BaseModel

from meclear_server.api import chat, erasure, mem0, memories, repairs
from meclear_server.api.asking import Served
from meclear_server.failures import ErrorBody


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def add_to(app: FastAPI) -> None:
    failures = {status: {"model": ErrorBody} for status in ("4XX", "5XX")}
    app.get("/health", responses=failures)(health)  # type: ignore[arg-type]
    for module in (mem0, memories, repairs, erasure, chat):
        app.include_router(module.router, responses=failures)  # type: ignore[arg-type]


def health(service: Served) -> Health:
    """Whether the ledger can be read. It needs no token."""
    service.guard.list_repairs(scope="health", limit=1)
    return Health()
