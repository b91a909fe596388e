"""`meclear-guard audit`: says what is wrong in a store, and writes nothing to it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from meclear_cli.failures import Exit
from meclear_cli.options import Json, SettingsFile
from meclear_cli.output import note, plain, print_json, say, table, working

if TYPE_CHECKING:
    from meclear_cli.auditing.report import Summary
    from meclear_guard.integration import AuditPlan, Found

_SOURCES = (
    "A LangGraph store's SQLite file or postgresql:// URL, mem0:FOLDER, an export, a MEMORY.md or "
    "module:attribute. Default: the settings' memory."
)


def audit(
    source: Annotated[str | None, typer.Argument(help=_SOURCES)] = None,
    report: Annotated[Path, typer.Option(help="The HTML report.")] = Path("meclear-audit.html"),
    judge: Annotated[
        str | None,
        typer.Option(help="words, local or openai:NAME. Default: the settings', or words."),
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Only so many users.")] = None,
    scope: Annotated[str | None, typer.Option("--scope", "-s", help="Only this user.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend without asking.")] = False,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Find what is wrong in every user's memories. It writes a report, and nothing else."""
    from meclear_cli.auditing.report import Summary, render
    from meclear_cli.auditing.sources import read_source
    from meclear_guard import InvalidInputError
    from meclear_guard.integration import AuditPlan, blocking
    from meclear_server import models
    from meclear_server.settings import load_settings

    if report.suffix.lower() not in (".html", ".htm") or report.is_dir():  # Never the store.
        raise InvalidInputError(f"--report must name an .html file, not {report}.")
    loaded = load_settings(settings, judge=judge)
    chosen, judge = models.judge(loaded.judge), (loaded.judge or "words").partition("@http")[0]
    with working("Reading the store"):
        name, stored = read_source(source, loaded, scope)
    stored = {owner: own for owner, own in stored.items() if own and scope in (None, owner)}
    if not stored:
        raise InvalidInputError(f"{name} holds no memories{f' of {scope!r}' if scope else ''}.")
    saved = report.with_suffix(".progress")
    with _resuming(saved, judge) as (done, keep):
        plan = AuditPlan(stored, chosen, sample, done)
        _estimate(plan, bool(done), yes)
        with working("Auditing") as advance:
            found = blocking(plan.carry_out)(advance, keep)
    summary = Summary(found, plan.stored, name, judge, len(stored))
    with _private(report, "w") as file:
        file.write(render(summary))
    if not found.unchecked and len(plan.stored) == len(stored):
        saved.unlink(missing_ok=True)
    if as_json:
        print_json(found)
    else:
        _print(summary, report)
    if found.unchecked:
        raise typer.Exit(Exit.NOT_PASSED)


def _estimate(plan: "AuditPlan", resumes: bool, yes: bool) -> None:
    left, total = (
        sum(len(one.batch.new) for one in plan.waiting),
        sum(map(len, plan.stored.values())),
    )
    calls = "1 call" if len(plan.waiting) == 1 else f"{len(plan.waiting):,} calls"
    cost = f"{calls} and about {round(plan.tokens, -2):,} tokens"
    note(
        (
            f"Resuming: {left:,} of {total:,} memories are left."
            if resumes
            else f"Memories to read: {total:,}."
        )
        + (
            f" This is free. A chat judge would take {cost}."
            if plan.is_free
            else f" This takes {cost}."
        )
    )
    if plan.waiting and not plan.is_free and not yes:
        with suppress(typer.Abort):
            if typer.confirm("Send these memories to the judge?", err=True):
                return
        note("Nothing was sent. --yes goes on without asking, and --sample reads fewer users.")
        raise typer.Exit(Exit.NOT_PASSED)


@contextmanager
def _resuming(
    path: Path, judge: str
) -> Iterator[tuple[dict[str, "Found"], Callable[[str, "Found"], None]]]:
    """What this judge's earlier runs found, and the way to add to it. The file holds no text."""
    from pydantic import TypeAdapter

    from meclear_guard.integration import Found

    entry, done = TypeAdapter(tuple[str, str, Found]), dict[str, Found]()
    with _private(path, "a+") as file:
        file.seek(0)
        for line in file:
            with suppress(ValueError):  # A line that a crash cut short is read again.
                by, key, found = entry.validate_json(line)
                done |= {key: found} if by == judge else {}

        def keep(key: str, found: Found) -> None:
            print(
                "\n" + entry.dump_json((judge, key, found)).decode(), end="", file=file, flush=True
            )

        try:
            yield done, keep
        finally:
            if not file.tell():
                path.unlink()


def _private(path: Path, mode: str) -> TextIO:
    from meclear_guard import InvalidInputError

    try:
        return open(  # type: ignore[return-value]
            path, mode, -1, "utf-8", "backslashreplace", opener=partial(os.open, mode=0o600)
        )
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be written: {error.strerror}.") from None


def _print(summary: "Summary", report: Path) -> None:
    say(plain(summary.headline, "bold"))
    say()
    table(
        ("found", "memories", "users"),
        ((g.title, f"{n:,}", f"{u:,}") for g, n, u in summary.counts),
    )
    say()
    for line in summary.warnings:
        say(plain(line, "yellow"))
    if summary.advice:
        say(plain(summary.advice, "dim"))
    say("The store is unchanged. Report: ", plain(report, "bold"))
