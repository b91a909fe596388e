"""The review page: plain forms and links, rendered on the server."""

from contextlib import suppress
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.staticfiles import StaticFiles

from meclear_guard import GuardError
from meclear_server.access import Sessions
from meclear_server.failures import Failure
from meclear_server.page import actions, activity, screens
from meclear_server.page.visit import ROOT, START, render


def add_to(app: FastAPI) -> None:
    app.state.sessions = Sessions()
    app.get("/", include_in_schema=False)(_start)
    app.mount(f"{ROOT}/static", StaticFiles(packages=[(__name__, "static")]))
    for module in (activity, screens, actions):
        app.include_router(module.router, prefix=ROOT, include_in_schema=False)


def owns(request: Request) -> bool:
    return request.url.path.startswith(ROOT + "/")


def explain(request: Request, failure: Failure) -> Response:
    template = "sign_in" if failure.status == 401 else "failure"
    scope = request.query_params.get("scope") if failure.status not in (403, 422) else None
    inbox = f"{ROOT}/?{urlencode({'scope': scope} if scope else {})}"
    tried, then = request.url.path == f"{ROOT}/sign-in", inbox
    if tried:
        then = request.query_params.get("then", inbox)
    elif request.method == "GET":
        then = f"{request.url.path}?{request.url.query}"
    response = render(template, failure=failure, inbox=inbox, tried=tried, then=then)
    if visit := getattr(request.state, "visit", None):
        with suppress(GuardError):  # The ledger itself may be what failed.
            response = visit.show("failure", failure=failure, inbox=inbox)
    response.status_code = failure.status
    response.headers.update(failure.headers or {})
    return response


def _start() -> Response:
    return RedirectResponse(START)
