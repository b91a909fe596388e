"""The command that runs queued jobs."""

from typing import Annotated

import typer

from meclear_cli.options import Model, SettingsFile


def worker(
    concurrency: Annotated[int, typer.Option(min=1, help="The most jobs at once.")] = 4,
    takeover: Annotated[
        float, typer.Option(min=1, help="Seconds until a silent worker's job is taken over.")
    ] = 30,
    model: Model = None,
    settings: SettingsFile = None,
) -> None:
    """Run the repairs, sweeps and erasures that are queued in a PostgreSQL ledger."""
    from meclear_guard.extras import require

    require("procrastinate", "postgres")
    from meclear_server.logs import start_logging
    from meclear_server.opening import open_guard
    from meclear_server.settings import load_settings
    from meclear_server.worker import work

    start_logging()
    with open_guard(load_settings(settings, model=model)) as guard:
        work(guard, concurrency=concurrency, takeover=takeover)
