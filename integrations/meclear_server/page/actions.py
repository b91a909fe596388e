"""What the page's buttons do. A change ends in a redirect, so that a reload repeats nothing."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from meclear_guard import ConflictError, Page
from meclear_server import access
from meclear_server.api.asking import Served
from meclear_server.limits import MAX_TEXT_LENGTH, Text
from meclear_server.page.visit import COOKIE, ROOT, Visit, Visiting

router = APIRouter()

Typed = Annotated[str, Form(max_length=MAX_TEXT_LENGTH)]
# Where the button was: a list to go back to, or else the thing's own screen.
Back = Literal["inbox", "memories", "repairs", "corrections"] | None


@router.get("/sign-in")
def follow_printed_link(request: Request, service: Served, token: str = "") -> Response:
    return sign_in(request, service, token)


@router.post("/sign-in")
def sign_in(request: Request, service: Served, token: Typed, then: str = "") -> Response:
    """`then` is the link that was opened. It can lead to no other site."""
    response = RedirectResponse(then if then.startswith(ROOT + "/") else ROOT + "/", 303)
    response.set_cookie(
        COOKIE,
        request.app.state.sessions.start(service.settings, token.strip()),
        max_age=access.SESSION_SECONDS,
        path=ROOT,
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    request.app.state.sessions.end(request.cookies.get(COOKIE, ""))
    response = RedirectResponse(ROOT + "/", 303)
    response.delete_cookie(COOKIE, ROOT)
    return response


@router.post("/remember")
def remember(v: Visiting, text: Typed) -> Response:
    v.guard.remember(text, scope=v.scope, created_at=datetime.now(UTC))
    return v.go("memories", done="remember")


@router.post("/ask")
def ask(v: Visiting, question: Typed) -> Response:
    return v.go("answer", id=v.service.answer(question, v.scope).id)


@router.post("/answer/repair")
def repair(v: Visiting, id: Text, correction: Typed = "") -> Response:
    done = v.service.repair(id, v.scope, propose=True, correction=correction.strip() or None)
    return v.go("repair", id=done.id)


@router.post("/repair/{verb}")
def decide(
    v: Visiting, verb: Literal["approve", "reject", "undo"], id: Text, back: Back = None
) -> Response:
    if verb == "approve":
        v.service.approve(id, v.scope)
    else:
        (v.guard.reject if verb == "reject" else v.guard.undo)(id, scope=v.scope)
    return _back(v, back, "repair", id, verb)


@router.post("/correction/{verb}")
def decide_correction(
    v: Visiting, verb: Literal["approve", "reject", "undo"], id: Text, back: Back = None
) -> Response:
    getattr(v.guard, verb)(v.guard.get_correction(id, scope=v.scope), scope=v.scope)
    return _back(v, back, "correction", id, f"{verb}-correction")


@router.post("/commit")
def commit(v: Visiting, id: Text, digest: Text) -> Response:
    v.guard.commit(id, scope=v.scope, digest=digest)
    return v.go("correction", id=id, done="commit")


@router.post("/memory/{verb}")
def hold(
    v: Visiting, verb: Literal["quarantine", "restore"], id: Text, back: Back = None
) -> Response:
    (v.guard.quarantine if verb == "quarantine" else v.guard.restore)([id], scope=v.scope)
    return _back(v, back, "memory", id, verb)


@router.post("/erase")
def erase(v: Visiting, id: Text, plan: str = "") -> Response:
    try:
        v.guard.erase([id], scope=v.scope, plan=plan or None)
    except ConflictError:
        return v.show("erase", id=id, plan=v.guard.plan_erasure([id], scope=v.scope), changed=True)
    return v.go("receipts")


@router.post("/verify")
def verify(v: Visiting, id: Text) -> Response:
    """Only a receipt that closes is stored, so the result is shown at once."""
    return v.show("receipts", page=Page((v.guard.verify(id, scope=v.scope),), 1), offset=0)


def _back(v: Visit, back: Back, screen: str, id: str, done: str) -> Response:
    if back is None:
        return v.go(screen, id=id, done=done)
    return v.go("" if back == "inbox" else back, done=done)
