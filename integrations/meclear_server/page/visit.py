"""One request to the page: its scope, its links and its rendering."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from meclear_guard import MemoryGuard
from meclear_server import access, views
from meclear_server.api.asking import Served
from meclear_server.evidence import MENTIONS, OUTCOMES, changes, shorten, verdict
from meclear_server.limits import MAX_TEXT_LENGTH, Name
from meclear_server.service import Service
from meclear_server.settings import DEFAULT_SCOPE

ROOT = "/ui"
COOKIE = "meclear_session"
PAGE_SIZE = 20

_SCOPES_SUGGESTED = 50
# A link says only which notice to show, so that nobody can put words on the page.
_NOTICES = {
    "approve": "The repair is applied.",
    "reject": "The repair is rejected. Nothing was changed.",
    "undo": "The repair is undone.",
    "approve-correction": "The correction is applied.",
    "reject-correction": "The correction is rejected. Nothing was changed.",
    "undo-correction": "The correction is undone.",
    "commit": "The correction is written to the store.",
    "restore": "The memory is back in use.",
    "quarantine": "The memory is quarantined, with all that was derived from it.",
    "remember": "The memory is stored.",
}


def _time(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC" if moment else "undated"


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(time=_time, short=shorten)
_templates.globals.update(
    ROOT=ROOT,
    OUTCOMES=OUTCOMES,
    changes=changes,
    verdict=verdict,
    MENTIONS=MENTIONS,
    PAGE_SIZE=PAGE_SIZE,
    MAX_TEXT_LENGTH=MAX_TEXT_LENGTH,
)


def render(template: str, **context: Any) -> Response:
    html = _templates.get_template(f"{template}.html").render({"visit": None, **context})
    return HTMLResponse(html.encode(errors="replace"))


@dataclass(frozen=True)
class Visit:
    service: Service
    access: access.Access
    scope: str
    notice: str | None

    @property
    def guard(self) -> MemoryGuard:
        return self.service.guard

    def link(self, screen: str, **query: object) -> str:
        """Ids go in the query, where a slash or a dot in one means nothing."""
        given = {"scope": self.scope} | {k: v for k, v in query.items() if v not in (None, "")}
        return f"{ROOT}/{screen}?{urlencode(given, errors='replace')}"

    def go(self, screen: str, **query: object) -> Response:
        return RedirectResponse(self.link(screen, **query), 303)

    def show(self, template: str, **context: Any) -> Response:
        guard = self.guard
        proposed = guard.list_repairs(scope=self.scope, status="proposed", limit=1).total
        proposed += len(views.proposed_corrections(guard, self.scope))
        return render(
            template,
            visit=self,
            link=self.link,
            waiting=proposed + len(guard.flagged(scope=self.scope)),
            scopes=self.access.scopes or guard.list_scopes(limit=_SCOPES_SUGGESTED),
            **context,
        )


def _visit(
    request: Request,
    service: Served,
    scope: Name | None = None,
    done: Annotated[str, Query(max_length=20)] = "",
) -> Visit:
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
    return Visit(service, allowed, allowed.scope(scope), _NOTICES.get(done))


Visiting = Annotated[Visit, Depends(_visit)]
