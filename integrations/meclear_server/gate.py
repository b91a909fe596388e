"""The checks that every HTTP request passes before any route sees it."""

import ipaddress
import re
import time
from itertools import accumulate

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from meclear_server.failures import Failure
from meclear_server.limits import MAX_BODY_BYTES, MAX_DEPTH
from meclear_server.logs import log, log_crash
from meclear_server.settings import Settings

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_BRACKET = re.compile(rb"[][{}]")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._exposed = not is_loopback(settings.host)
        self._hosts = {name.lower() for name in (settings.host, *settings.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.monotonic(), 0

        async def reply(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            request = Request(scope, receive)
            self._check_host(request.headers.get("host", ""))
            _check_site(request.method, request.headers)
            await self._app(scope, _replaying(await _body(request), receive), reply)
        except ClientDisconnect:
            return
        except Exception as error:
            failure = Failure.of(error)
            if failure.status == 500:
                log_crash(error)
            if not status:
                await failure.response()(scope, receive, reply)
        # The route's pattern, not the address: a query string can hold a user's words.
        route = getattr(scope.get("route"), "path", scope.get("root_path") or "-")
        log.info(
            "%s %s %d %.0f ms", scope["method"], route, status, 1e3 * (time.monotonic() - began)
        )

    def _check_host(self, header: str) -> None:
        """A page that points its own name at this machine still sends that name."""
        match = _HOST.fullmatch(header.lower())
        host = (match["v6"] or match["name"]) if match else ""
        if not (is_loopback(host) or host in self._hosts or (self._exposed and _address(host))):
            raise HTTPException(421, "This host name is not in the allowed_hosts setting.")


def _check_site(method: str, headers: Headers) -> None:
    """Another site may link here, and nothing else. Programs send neither header."""
    if site := headers.get("sec-fetch-site"):
        followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        allowed = site in ("same-origin", "none") or followed_link
    else:
        origin = headers.get("origin")
        allowed = origin is None or origin.partition("://")[2].lower() == headers["host"].lower()
    if not allowed:
        raise HTTPException(403, "Requests from other sites are refused.")


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    if "json" in request.headers.get("content-type", "").lower() and _depth(body) > MAX_DEPTH:
        raise HTTPException(422, f"The JSON is nested deeper than {MAX_DEPTH} levels.")
    return bytes(body)


def _depth(json: bytearray) -> int:
    """Measured before parsing, which is what deep nesting would exhaust."""
    outside_strings = b"".join(_ESCAPE.sub(b"", json).split(b'"')[::2])
    steps = (1 if bracket in b"[{" else -1 for bracket in _BRACKET.findall(outside_strings))
    return max(accumulate(steps), default=0)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
