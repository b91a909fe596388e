"""Gives each failure its HTTP status, and one JSON shape that the `openai` client reads too."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

import meclear_guard as library
from meclear_server.access import ForbiddenError, UnauthorizedError
from meclear_server.service import TooManyRepairsError
from meclear_server.views import View

_STATUSES = {
    UnauthorizedError: 401,
    ForbiddenError: 403,
    library.UnknownIdError: 404,
    library.ErasedError: 410,
    library.ExpiredError: 410,
    library.ConflictError: 409,
    library.InvalidInputError: 422,
    library.BudgetError: 429,
    library.ModelError: 502,
    library.GuardError: 503,
}
# The standard library's names for these two change with Python's version.
_TYPES = {413: "too_large", 422: "invalid_input"}


class Problem(View):
    type: str
    message: str


class ErrorBody(BaseModel):
    error: Problem


class Failure(NamedTuple):
    status: int
    message: str
    headers: Mapping[str, str] | None = None

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, HTTPException):
            return cls(error.status_code, error.detail, error.headers)
        if isinstance(error, RequestValidationError):
            # Without the rejected input, which FastAPI would send back.
            if isinstance(error.body, bytes):
                return cls(422, "Send the body as JSON, with Content-Type: application/json.")
            return cls(422, "; ".join(dict.fromkeys(map(_said, error.errors()[:5]))))
        if isinstance(error, TooManyRepairsError):
            return cls(429, str(error), {"Retry-After": str(error.wait)})
        for kind, status in _STATUSES.items():
            if isinstance(error, kind):
                challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
                return cls(status, str(error), challenge)
        return cls(500, "The server failed. Its log says where.")

    def json(self) -> str:
        kind = _TYPES.get(self.status) or HTTPStatus(self.status).name.lower()
        return ErrorBody(error=Problem(type=kind, message=self.message)).model_dump_json()

    def response(self) -> Response:
        return Response(self.json(), self.status, self.headers, "application/json")


def _said(problem: Mapping[str, Any]) -> str:
    # Pydantic puts the branches of a union, such as `list[Said]`, among the names of fields.
    place = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
    unknown = problem["type"] == "extra_forbidden"
    return f"{place}: {'there is no such field' if unknown else problem['msg']}"
