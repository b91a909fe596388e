"""One request to the page: its scope, its links and its rendering."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from meclear_guard import MemoryGuard
from meclear_server import access, views
from meclear_server.api.asking import Served
from meclear_server.diffs import folded, laid_out
from meclear_server.evidence import MENTIONS, OUTCOMES, shorten, verdict, with_ids
from meclear_server.limits import MAX_TEXT_LENGTH, Name
from meclear_server.page import notices
from meclear_server.service import Service
from meclear_server.settings import DEFAULT_SCOPE
from meclear_server.tenants import guard_for

ROOT = "/ui"
START = f"{ROOT}/activity"
COOKIE = "meclear_session"
PAGE_SIZE = 20

_SCOPES_SUGGESTED = 50


def _time(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC" if moment else "undated"


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(time=_time, short=shorten, laid_out=laid_out)
_templates.globals.update(
    ROOT=ROOT,
    OUTCOMES=OUTCOMES,
    folded=folded,
    with_ids=with_ids,
    verdict=verdict,
    MENTIONS=MENTIONS,
    PAGE_SIZE=PAGE_SIZE,
    MAX_TEXT_LENGTH=MAX_TEXT_LENGTH,
)


def render(template: str, **context: Any) -> Response:
    html = _templates.get_template(f"{template}.html").render(
        {"visit": None, "notice": None, **context}
    )
    return HTMLResponse(html.encode(errors="replace"))


@dataclass(frozen=True)
class Visit:
    service: Service
    access: access.Access
    scope: str
    request: Request

    @property
    def guard(self) -> MemoryGuard:
        return guard_for(self.access, self.service.guard)

    def link(self, screen: str, **query: object) -> str:
        """Ids go in the query, where a slash or a dot in one means nothing."""
        given = {"scope": self.scope} | {k: v for k, v in query.items() if v not in (None, "")}
        return f"{ROOT}/{screen}?{urlencode(given, errors='replace')}"

    def go(self, screen: str, **query: object) -> Response:
        return RedirectResponse(self.link(screen, **query), 303)

    def done(self, action: str, id: str, screen: str, back: str = "") -> Response:
        """Go `back` to the list that the button was in, or else to the thing's own screen."""
        place = back if back.startswith(ROOT + "/") else self.link(screen, id=id)
        response = RedirectResponse(place, 303)
        value = quote(f"{action}:{id}", safe="", errors="replace")
        response.set_cookie(notices.COOKIE, value, max_age=60, path=ROOT, httponly=True)
        return response

    def show(self, template: str, **context: Any) -> Response:
        guard, url = self.guard, self.request.url
        proposed = guard.list_repairs(scope=self.scope, status="proposed", limit=1).total
        proposed += len(views.proposed_corrections(guard, self.scope))
        flagged = {finding.memory.id for finding in guard.flagged(scope=self.scope)}
        done = unquote(self.request.cookies.get(notices.COOKIE, ""))
        query = urlencode({**self.request.query_params, "scope": self.scope}, errors="replace")
        response = render(
            template,
            visit=self,
            link=self.link,
            here=f"{url.path}?{query}",
            notice=notices.read(guard, self.scope, done),
            waiting=proposed + len(flagged),
            scopes=self.access.scopes or guard.list_scopes(limit=_SCOPES_SUGGESTED),
            **context,
        )
        if done:
            response.delete_cookie(notices.COOKIE, ROOT)
        return response


def _visit(request: Request, service: Served, scope: Name | None = None) -> Visit:
    if header := request.headers.get("authorization"):
        allowed = access.by_header(service.settings, header)
    else:
        allowed = request.app.state.sessions.access(
            service.settings, request.cookies.get(COOKIE, "")
        )
    if scope is None and not service.settings.scope:
        # A person who names no scope wants to see one that has something in it.
        first = allowed.scopes or service.guard.list_scopes(limit=1)
        scope = next(iter(first), DEFAULT_SCOPE)
    elif scope is None and allowed.default is None:
        scope = next(iter(allowed.scopes or ()), None)
    # Kept so that a failure's page has the navigation too.
    request.state.visit = visit = Visit(service, allowed, allowed.scope(scope), request)
    return visit


Visiting = Annotated[Visit, Depends(_visit)]
