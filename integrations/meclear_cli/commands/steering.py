"""The commands that write, correct, repair and take back."""

import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from meclear_cli import printing
from meclear_cli.failures import Exit
from meclear_cli.options import ChangeId, Json, MemoryIds, Model, Scope, SettingsFile
from meclear_cli.output import note, say, table, working
from meclear_cli.printing import clipped, short, tinted
from meclear_cli.session import CORRECTION, Session, opened

if TYPE_CHECKING:
    from meclear_guard import Correction, Repair

Role = Literal["user", "assistant", "tool", "document", "system"]

Propose = Annotated[bool, typer.Option("--propose", help="Change nothing until approved.")]


def remember(
    text: str,
    role: Annotated[
        Role, typer.Option(metavar="ROLE", help="user, assistant, tool, document or system.")
    ] = "user",
    derived_from: Annotated[list[str] | None, typer.Option(help="The id of a source.")] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Store a memory."""
    with opened(settings, scope, as_json, with_models=True) as s:
        with working("Storing"):
            sources = s.whole_ids(derived_from or ())
            memory = s.guard.remember(
                text, scope=s.scope, role=role, derived_from=sources, created_at=datetime.now(UTC)
            )
        status = s.guard.get_memory(memory.id, scope=s.scope)
    if not s.printed(status):
        say(short(memory.id), "  ", tinted(status.state), "  ", ", ".join(status.causes))


def ask(
    question: str,
    model: Model = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Answer from guarded memory, and record the answer."""
    with opened(settings, scope, as_json, with_models=True, model=model) as s, working("Answering"):
        answer = s.service.answer(question, s.scope)
    if not s.printed(answer):
        printing.print_answer(answer)


def correct(
    message: Annotated[str, typer.Argument(help="The user's own words.")],
    answer: Annotated[
        str | None, typer.Option(help='The id of the answer that it replies to, or "last".')
    ] = None,
    author: Annotated[str | None, typer.Option(help="Who said it, in a shared scope.")] = None,
    propose: Propose = False,
    model: Model = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Cut what the user denies from every memory, and serve what holds now."""
    with opened(settings, scope, as_json, with_models=True, model=model) as s:
        with working("Reading the correction"):
            done = s.service.correct(
                message,
                s.scope,
                propose=propose or None,
                answer_id=answer and s.answer_id(answer),
                author=author,
            )
        _print_correction(s, done)
    if done.status not in ("applied", "proposed"):
        raise typer.Exit(Exit.NOT_PASSED)


def edit(
    memory_id: str,
    text: Annotated[str, typer.Argument(help="All that the memory is to say.")],
    author: Annotated[str | None, typer.Option(help="Who makes the edit.")] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Change one memory's text, as a correction that can be undone."""
    with opened(settings, scope, as_json) as s:
        (id,) = s.whole_ids([memory_id])
        _print_correction(s, done := s.guard.edit(id, text, scope=s.scope, author=author))
    if done.status != "applied":
        raise typer.Exit(Exit.NOT_PASSED)


def commit(
    correction_id: str,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the diff.")] = False,
    digest: Annotated[
        str | None, typer.Option(help="Of a dry run. Refuse if the diff is no longer the same.")
    ] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Write a correction into the store, for readers that do not pass the guard."""
    with opened(settings, scope, as_json, with_models=True) as s:
        id = s.change_id(correction_id)
        done = s.guard.commit(id, scope=s.scope, dry_run=dry_run, digest=digest)
    if s.printed(done):
        return
    printing.facts(*printing.diffs(done.cuts))
    if not done.cuts:
        say("Nothing to write.")
    elif dry_run:
        command = shlex.join(["commit", id, "--digest", done.digest, "--scope", s.scope])
        note(f"To write it: meclear-guard {command}")
    else:
        say("Written to the store.")


def repair(
    answer_id: Annotated[str, typer.Argument(help='An answer\'s id, or "last".')],
    correction: Annotated[
        str | None, typer.Option("--correction", "-c", help="What the user said.")
    ] = None,
    reference: Annotated[str | None, typer.Option(help="The right answer.")] = None,
    action: Annotated[
        Literal["auto", "suppress", "quarantine"], typer.Option(help="For the blamed memories.")
    ] = "auto",
    propose: Propose = False,
    model: Model = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Find the memories that made an answer wrong, take them out of use, and answer again."""
    with opened(settings, scope, as_json, with_models=True, model=model) as s:
        with working("Replaying the answer"):
            done = s.service.repair(
                s.answer_id(answer_id),
                s.scope,
                propose=propose,
                correction=correction,
                reference=reference,
                action=action,
            )
        if not s.printed(done):
            _print(s, done)
    if done.stand_in:
        note(f"The app made this model call itself, so the replays ran on {done.replayed_by}.")
    _exit_unless_mended(done)


def approve(
    repair_id: ChangeId,
    model: Model = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Apply a proposed correction or repair."""
    with opened(settings, scope, as_json, with_models=True, model=model) as s:
        if (id := s.change_id(repair_id)).startswith(CORRECTION):
            correction = s.guard.get_correction(id, scope=s.scope)
            return _print_correction(s, s.guard.approve(correction, scope=s.scope))
        with working("Applying the repair"):
            result = s.service.approve(id, s.scope)
        if not s.printed(result):
            _print(s, result)
    return _exit_unless_mended(result)


def reject(
    repair_id: ChangeId, scope: Scope = None, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """Close a proposed correction or repair without applying it."""
    with opened(settings, scope, as_json) as s:
        result = s.guard.reject(s.change_id(repair_id), scope=s.scope)
    if not s.printed(result):
        say(short(result.id), "  ", tinted(result.status))


def undo(
    repair_id: ChangeId, scope: Scope = None, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """Take back a correction or a repair."""

    def take_back(s: Session) -> None:
        from meclear_guard import Correction

        result = s.guard.undo(s.change_id(repair_id), scope=s.scope)
        if s.printed(result):
            return
        say(short(result.id), "  ", tinted(result.status))
        if isinstance(result, Correction):
            _print_states(s, frozenset(cut.memory_id for cut in result.cuts))
        else:
            _print_states(s, result.quarantined | result.cut | result.suppressed)

    _with_any_judge(take_back, settings, scope, as_json)


def quarantine(
    ids: MemoryIds, scope: Scope = None, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """Take memories out of use, with all that was derived from them."""
    from meclear_server.views import Changed

    def take(s: Session) -> None:
        taken = s.guard.quarantine(s.whole_ids(ids), scope=s.scope)
        if not s.printed(Changed(taken)):
            _print_states(s, taken)

    _with_any_judge(take, settings, scope, as_json)


def restore(
    ids: MemoryIds, scope: Scope = None, as_json: Json = False, settings: SettingsFile = None
) -> None:
    """Put memories back in use, and overrule what screening found."""
    from meclear_server.views import Changed

    with opened(settings, scope, as_json) as s:
        freed = s.guard.restore(s.whole_ids(ids), scope=s.scope)
        if not s.printed(Changed(freed)):
            _print_states(s, freed)
            if not freed:
                note("Nothing was held.")


def sweep(
    limit: Annotated[int | None, typer.Option(min=1, help="The most to audit now.")] = None,
    scope: Scope = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Audit the memories that were never audited. It goes on where it was stopped."""
    with opened(settings, scope, as_json, with_models=True) as s, working("Auditing") as advance:
        result = s.guard.sweep(
            scope=s.scope,
            limit=limit,
            progress=lambda so_far: advance(so_far.audited, so_far.total),
        )
    if not s.printed(result):
        say(f"Audited {result.audited} of {result.total}, and flagged {len(result.flagged)}.")
    if result.unchecked:
        note(f"The judge failed on {result.unchecked}. The next sweep tries them again.", "yellow")
    if not result.complete:
        raise typer.Exit(Exit.NOT_PASSED)


def _with_any_judge(
    work: Callable[[Session], None], settings: Path | None, scope: str | None, as_json: bool
) -> None:
    """A bad memory must not stay in use for want of a key."""
    from meclear_guard import ModelError

    try:
        with opened(settings, scope, as_json, with_models=True) as s:
            work(s)
    except ModelError as error:
        note(f"Warning: {error} Judging what repeats it by words instead.", "yellow")
        with opened(settings, scope, as_json) as s:
            work(s)


def _print_correction(s: Session, correction: "Correction") -> None:
    if s.printed(correction):
        return
    printing.print_correction(correction)
    if correction.status == "applied" and correction.forgotten:
        command = shlex.join(["erase", correction.id, "--scope", s.scope])
        note(f"To remove it for good: meclear-guard {command}")


def _print(s: Session, result: "Repair") -> None:
    from meclear_server.evidence import Evidence

    printing.print_repair(Evidence.load(s.guard, result, s.scope))


def _print_states(s: Session, ids: frozenset[str]) -> None:
    found = (s.guard.get_memory(id, scope=s.scope) for id in sorted(ids))
    rows = (
        (short(one.memory.id), tinted(one.state), clipped(one.shown or one.memory.text))
        for one in found
    )
    table(("id", "state", "memory"), rows)


def _exit_unless_mended(result: "Repair") -> None:
    """After a bare "wrong" there is no right answer to verify against."""
    bare = result.status == "applied" and result.diagnosis.verdict == "unverified"
    if not (result.verified or result.status == "proposed" or bare):
        raise typer.Exit(Exit.NOT_PASSED)
