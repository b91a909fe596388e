"""The commands for erasure and its receipts."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from meclear_cli import printing
from meclear_cli.failures import Exit
from meclear_cli.options import Json, Limit, Offset, Scope, SettingsFile
from meclear_cli.output import note, say, table, working
from meclear_cli.printing import clipped, day, short
from meclear_cli.session import Session, opened

if TYPE_CHECKING:
    from meclear_guard import ErasurePlan, Receipt


def erase(
    ids: Annotated[list[str] | None, typer.Argument(help="Memory ids, whole or as listed.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="The whole of --scope.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Erase memories and what grew from them, for good. It shows its plan and asks first."""
    from meclear_guard import InvalidInputError

    if bool(ids) == everything or (everything and scope is None):
        raise InvalidInputError("Give the ids to erase, or else --all with --scope.")
    if as_json and not (yes or dry_run):
        raise InvalidInputError("--json cannot ask, so it needs --dry-run or --yes.")
    with opened(settings, scope, as_json, with_models=True) as s:
        chosen = s.whole_ids(ids) if ids else None
        with working("Planning"):
            plan = s.guard.plan_erasure(chosen, scope=s.scope)
        if not as_json:
            _print_plan(plan)
        if not (plan.memories or plan.answers or plan.threads or plan.passages):
            note(f"The scope {s.scope!r} has nothing to erase. Is it spelt right?", "yellow")
        if dry_run:
            s.printed(plan)
            return
        if not (yes or _confirmed(s.scope)):
            note("Nothing was erased.")
            raise typer.Exit(Exit.NOT_PASSED)
        with working("Erasing"):
            receipt = (
                s.guard.erase(chosen, scope=s.scope, plan=plan)
                if chosen
                else s.guard.erase_scope(s.scope, plan=plan)
            )
    _report(s, receipt)


def receipts(
    limit: Limit = 20,
    offset: Offset = 0,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """List the receipts of erasures, the newest first."""
    with opened(settings, scope, as_json) as s:
        page = s.guard.list_receipts(scope=s.scope, limit=limit, offset=offset)
    if not s.printed(page):
        rows = (
            (short(r.id), day(r.created_at), len(r.erased), "yes" if r.complete else "NO")
            for r in page
        )
        table(("id", "erased on", "memories", "complete"), rows)
        s.note_rest(page, offset, "receipts")


def verify(
    receipt_id: str, scope: Scope = None, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """Look again at every surface that a receipt names."""
    with opened(settings, scope, as_json) as s, working("Verifying"):
        receipt = s.guard.verify(receipt_id, scope=s.scope)
    _report(s, receipt)


def _print_plan(plan: "ErasurePlan") -> None:
    rows = [(short(m.id), str(plan.reasons[m.id]), clipped(m.text)) for m in plan.memories]
    rows += [(short(m.id), "alike, stays", clipped(m.text)) for m in plan.kept]
    table(("id", "why", "memory"), rows)
    for one in plan.passages:
        say()
        say(f"In the {one.place} {one.where}:")
        say(f"  - {one.before}")
        say(f"  + {one.after}")
    if plan.mentions:
        say()
        found = (
            (m.id, m.where, "maybe" if m.doubtful else "no", clipped(m.text)) for m in plan.mentions
        )
        table(("mention", "in", "states it", "stays"), found)
    say()
    say(
        f"To erase: memories {len(plan.memories)}, answer records {len(plan.answers)}, "
        f"threads to rewrite {len(plan.threads)}."
    )


def _confirmed(scope: str) -> bool:
    print(f"Erase from {scope!a}? It cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _report(s: Session, receipt: "Receipt") -> None:
    if not s.printed(receipt):
        printing.print_receipt(receipt)
    if not receipt.complete:
        raise typer.Exit(Exit.NOT_PASSED)
