"""The commands that move memories in and out as JSON Lines."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from meclear_cli.options import Json, Scope, SettingsFile
from meclear_cli.output import note, print_json, say, working
from meclear_cli.session import opened


def export(
    file: Annotated[Path | None, typer.Argument(help="Default: standard output.")] = None,
    scope: Scope = None,
    settings: SettingsFile = None,
) -> None:
    """Write a scope's memories, with states and lineage, as JSON Lines."""
    with opened(settings, scope, as_json=False) as s, working("Reading"):
        rows = [{"scope": s.scope, **row} for row in s.guard.export_memories(scope=s.scope)]
    # Standard output may be a terminal, for which all but ASCII is spelt out.
    lines = "".join(json.dumps(row, ensure_ascii=file is None) + "\n" for row in rows)
    if file is None:
        print(lines, end="")
    else:
        _write(file, lines)
    note(f"Exported {len(rows)} memories of the scope {s.scope!r}.")


def import_(
    file: Annotated[Path, typer.Argument(help="JSON, JSON Lines, Markdown or a list of lines.")],
    scope: Annotated[
        str | None, typer.Option("--scope", "-s", help="Default: the one that the file names.")
    ] = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Read memories from a file: all of them, or none."""
    from meclear_cli.memory_files import read_memories
    from meclear_guard import InvalidInputError
    from meclear_guard.integration import RowError

    found = read_memories(file, scope)
    for remark in found.remarks:
        note(remark, "yellow")
    rows = found.rows
    owners = sorted({row.owner for row in rows if row.owner})
    if len(owners) > 1:
        if scope not in owners:
            named = ", ".join(map(repr, owners[:5]))
            raise InvalidInputError(
                f"{file} holds {len(owners)} scopes. Pick one with --scope: {named}"
            )
        everyone, rows = len(rows), [row for row in rows if row.owner == scope]
        note(f"Leaving out {everyone - len(rows)} rows of other scopes.")
    elif owners and not scope and (stray := next((row for row in rows if not row.owner), None)):
        raise InvalidInputError(
            f"{stray.place}: it names no scope, and others name {owners[0]!r}. Pass --scope."
        )
    with (
        opened(settings, scope or next(iter(owners), None), as_json) as s,
        working("Storing") as advance,
    ):
        try:
            result = s.guard.import_memories(
                [row.fields for row in rows], scope=s.scope, progress=advance
            )
        except RowError as error:
            raise InvalidInputError(
                f"{rows[error.index].place}: {error.problem} Nothing was imported."
            ) from None
    if as_json:
        return print_json({"scope": s.scope, **vars(result)})
    say(f"Imported {len(result.added)} memories into the scope {s.scope!r}.")
    if result.present:
        say(f"{len(result.present)} were there already.")
    if result.quarantined:
        say(f"{len(result.quarantined)} were out of use with no cause given, and are quarantined.")
    if result.refused:
        say(f"{len(result.refused)} were left out, since they had been deleted or erased.")
    return note("`meclear-guard sweep` audits them.") if result.added else None


def _write(file: Path, text: str) -> None:
    """Readable by its owner alone, and never half written over an earlier export."""
    from meclear_guard import InvalidInputError

    direct = file.exists() and not file.is_file()  # a pipe or a device
    draft = file if direct else file.parent / f".{file.name}.{os.getpid()}"
    try:
        if not direct:
            draft.touch(mode=0o600)
        # Half a surrogate pair comes out as the escape that JSON has for it.
        draft.write_bytes(text.encode(errors="backslashreplace"))
        if not direct:
            draft.replace(file)
    except OSError as error:
        if not direct:
            draft.unlink(missing_ok=True)
        raise InvalidInputError(f"Cannot write {file}: {error.strerror}.") from None
