"""What the page's buttons do. A change ends in a redirect, so that a reload repeats nothing."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from meclear_guard import ConflictError, InvalidInputError, Page
from meclear_server import access
from meclear_server.api.asking import Served
from meclear_server.limits import MAX_TEXT_LENGTH, Text
from meclear_server.page import screens
from meclear_server.page.visit import COOKIE, ROOT, START, Visiting

router = APIRouter()

Typed = Annotated[str, Form(max_length=MAX_TEXT_LENGTH)]


@router.get("/sign-in")
def follow_printed_link(request: Request, service: Served, token: str = "") -> Response:
    return sign_in(request, service, token)


@router.post("/sign-in")
def sign_in(request: Request, service: Served, token: Typed, then: str = "") -> Response:
    """`then` is the link that was opened. It can lead to no other site."""
    response = RedirectResponse(then if then.startswith(ROOT + "/") else START, 303)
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
    response = RedirectResponse(START, 303)
    response.delete_cookie(COOKIE, ROOT)
    return response


@router.post("/remember")
def remember(v: Visiting, text: Typed = "") -> Response:
    memory = v.guard.remember(_filled(text, "memory"), scope=v.scope, created_at=datetime.now(UTC))
    return v.done("remember", memory.id, "memory", v.link("memories"))


@router.post("/ask")
def ask(v: Visiting, question: Typed = "") -> Response:
    return v.go("answer", id=v.service.answer(_filled(question, "question"), v.scope).id)


@router.post("/correct")
def correct(v: Visiting, message: Typed = "") -> Response:
    proposed = v.service.correct(_filled(message, "correction"), v.scope, propose=True)
    return v.go("correction", id=proposed.id)


@router.post("/edit")
def edit(v: Visiting, id: Text, seen: str = "", text: Typed = "") -> Response:
    """An edit of a text that has changed since would cut what its maker never saw."""
    try:
        if seen != screens.editable(v.guard.get_memory(id, scope=v.scope)).digest:
            raise ConflictError("The memory has changed since you opened it. Nothing was saved.")
        done = v.guard.edit(id, _filled(text.replace("\r\n", "\n"), "memory"), scope=v.scope)
    except (ConflictError, InvalidInputError) as error:
        return screens.show_memory(v, id, draft=text, problem=str(error))
    if done.status == "unchanged":
        return v.done("unedited", id, "memory")
    return v.done("edit", done.id, "correction")


@router.post("/answer/repair")
def repair(v: Visiting, id: Text, correction: Typed = "") -> Response:
    done = v.service.repair(id, v.scope, propose=True, correction=correction.strip() or None)
    return v.go("repair", id=done.id)


@router.post("/repair/{verb}")
def decide(
    v: Visiting, verb: Literal["approve", "reject", "undo"], id: Text, back: str = ""
) -> Response:
    if verb == "approve":
        v.service.approve(id, v.scope)
    else:
        (v.guard.reject if verb == "reject" else v.guard.undo)(id, scope=v.scope)
    return v.done(verb, id, "repair", back)


@router.post("/correction/{verb}")
def decide_correction(
    v: Visiting, verb: Literal["approve", "reject", "undo"], id: Text, back: str = ""
) -> Response:
    getattr(v.guard, verb)(v.guard.get_correction(id, scope=v.scope), scope=v.scope)
    return v.done(verb, id, "correction", back)


@router.post("/commit")
def commit(v: Visiting, id: Text, digest: Text | None = None) -> Response:
    v.guard.commit(id, scope=v.scope, digest=digest)
    return v.done("commit", id, "correction")


@router.post("/memory/{verb}")
def hold(v: Visiting, verb: Literal["quarantine", "restore"], id: Text, back: str = "") -> Response:
    (v.guard.quarantine if verb == "quarantine" else v.guard.restore)([id], scope=v.scope)
    return v.done(verb, id, "memory", back)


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


def _filled(text: str, what: str) -> str:
    if not text.strip():
        raise InvalidInputError(f"The {what} is empty. Go back and type one.")
    return text
