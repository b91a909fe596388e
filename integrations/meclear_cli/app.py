"""Lists the commands. Each imports the library only when it runs, so `--help` is instant."""

import io
import sys
from collections.abc import Callable

import typer

from meclear_cli.commands import (
    audit,
    checkup,
    demo,
    diagnose,
    erasing,
    looking,
    serving,
    steering,
    transfer,
)
from meclear_cli.failures import reporting

app = typer.Typer(
    name="meclear-guard",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables would show keys and memory text.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _root() -> None:
    """See why an agent said what it said, what the guard did, and take it back."""


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(reporting(command))


_add("Try it", demo.demo, audit.audit, diagnose.diagnose, steering.remember, steering.ask)
_add("Look", looking.list_, looking.search, looking.show, looking.answers, looking.repairs)
_add("Look", looking.impact, looking.stats, looking.scopes, checkup.doctor)
_add("Correct", steering.correct, steering.edit, steering.commit, looking.corrections)
_add("Correct", steering.repair, steering.approve, steering.reject, steering.undo)
_add("Review", looking.review, steering.quarantine, steering.restore, steering.sweep)
_add("Erase", erasing.erase, erasing.receipts, erasing.verify)
_add("Move", transfer.export, transfer.import_)
_add("Serve", serving.serve, serving.mcp, serving.worker)


def main() -> None:
    # A pipe on Windows has a code page, which lacks most of what a memory may hold.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app()
