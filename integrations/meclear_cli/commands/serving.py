"""The commands that run a server or a worker."""

import secrets
from typing import Annotated

import typer

from meclear_cli.options import Model, Scope, SettingsFile
from meclear_cli.output import note

Host = Annotated[str | None, typer.Option(help="Any but loopback needs a token.")]
Port = Annotated[int | None, typer.Option(help="Default: 8765.")]


def serve(
    host: Host = None,
    port: Port = None,
    model: Model = None,
    scope: Scope = None,
    settings: SettingsFile = None,
) -> None:
    """Serve the review page and the HTTP API."""
    _prepare()
    from pydantic import SecretStr

    from meclear_server import app
    from meclear_server.gate import is_loopback
    from meclear_server.service import Service
    from meclear_server.settings import load_settings

    loaded = load_settings(settings, host=host, port=port, model=model, scope=scope)
    made = None
    if not loaded.every_token and is_loopback(loaded.host):
        made = secrets.token_hex(24)
        loaded = loaded.model_copy(update={"token": SecretStr(made)})
    with Service(loaded) as service, app.listen(loaded) as listener:
        service.guard.list_scopes(limit=1)  # Bad settings fail now, not at the first request.
        if service.ledger_alone:
            note(f"Warning: serving from the ledger alone. {service.ledger_alone}", "yellow")
        url = app.address(listener)
        note(f"Review page: {url}/" + (f"ui/sign-in?token={made}" if made else ""), "")
        note(f"OpenAPI: {url}/openapi.json", "")
        if made:
            note("The API takes that token too, until you stop. MECLEAR_TOKEN sets your own.", "")
        app.serve(app.create_app(service), listener)


def mcp(
    http: Annotated[bool, typer.Option("--http", help="Streamable HTTP, not stdio.")] = False,
    allow_erase: Annotated[
        bool, typer.Option("--allow-erase", help="Offer the erase tool.")
    ] = False,
    host: Host = None,
    port: Port = None,
    model: Model = None,
    scope: Scope = None,
    settings: SettingsFile = None,
) -> None:
    """Serve the guard to an assistant, as MCP tools."""
    _prepare()
    from meclear_server import mcp_server
    from meclear_server.service import Service
    from meclear_server.settings import load_settings

    loaded = load_settings(settings, host=host, port=port, model=model, scope=scope)
    with Service(loaded) as service:
        server = mcp_server.create_server(service, allow_erase=allow_erase)
        if not http:
            server.run()
            return
        from meclear_server import app

        with app.listen(loaded) as listener:
            note(f"MCP: {app.address(listener)}/mcp", "")
            app.serve(mcp_server.http_app(server, service), listener)


def worker(
    concurrency: Annotated[int, typer.Option(min=1, help="The most jobs at once.")] = 4,
    takeover: Annotated[
        float, typer.Option(min=1, help="Seconds until a silent worker's job is taken over.")
    ] = 30,
    model: Model = None,
    settings: SettingsFile = None,
) -> None:
    """Run the repairs, sweeps and erasures that are queued in a PostgreSQL ledger."""
    from meclear_guard.integration import require

    require("procrastinate", "postgres")
    from meclear_server.logs import start_logging
    from meclear_server.opening import open_guard
    from meclear_server.settings import load_settings
    from meclear_server.worker import work

    start_logging()
    with open_guard(load_settings(settings, model=model)) as guard:
        work(guard, concurrency=concurrency, takeover=takeover)


def _prepare() -> None:
    from meclear_guard.integration import require
    from meclear_server.logs import start_logging

    for package in ("fastapi", "jinja2", "mcp", "uvicorn"):
        require(package, "server")
    start_logging()
