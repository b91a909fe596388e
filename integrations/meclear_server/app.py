"""Puts the HTTP API and the review page together, and serves an app."""

import socket
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from meclear_guard import GuardError, InvalidInputError
from meclear_server import api, page
from meclear_server.failures import Failure
from meclear_server.gate import Gate, is_loopback
from meclear_server.service import Service
from meclear_server.settings import Settings


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="meclear-guard",
        version=version("meclear-guard"),
        summary="Guarded memory: recall, answer, repair, review and erase.",
        # FastAPI's own viewers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.add_middleware(Gate, settings=service.settings)
    for kind in (GuardError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    api.add_to(app)
    page.add_to(app)
    return app


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted."""
    config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False)
    uvicorn.Server(config).run([listener])


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(settings: Settings) -> socket.socket:
    if not is_loopback(settings.host) and not settings.every_token:
        raise InvalidInputError(
            f"Serving on {settings.host} would open every memory to the network. Set "
            "MECLEAR_TOKEN, or list tokens in the settings."
        )
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise InvalidInputError(f"Cannot listen on {settings.host}: {error.strerror}.") from None


def _explain(request: Request, error: Exception) -> Response:
    failure = Failure.of(error)
    return page.explain(request, failure) if page.owns(request) else failure.response()
