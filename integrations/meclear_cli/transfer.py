"""The commands that move memories in and out as JSON Lines."""

import json
import os
import unicodedata
from pathlib import Path
from typing import Annotated, Any

import typer

from meclear_cli.options import Json, Scope, SettingsFile
from meclear_cli.output import note, print_json, say, working
from meclear_cli.session import opened

_OWNERS = ("scope", "user_id", "agent_id", "run_id")
_DATES = ("created_at", "valid_from", "valid_to")
_MEM0_NAMES = {
    "memory": "text",
    "attributed_to": "role",
    "actor_id": "author",
    "expiration_date": "valid_to",
}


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
    file: Annotated[Path, typer.Argument(help="JSON Lines, or the output of Mem0's get_all.")],
    scope: Annotated[
        str | None, typer.Option("--scope", "-s", help="Default: the one that the file names.")
    ] = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Read memories from a file: all of them, or none."""
    from meclear_guard import InvalidInputError
    from meclear_guard.memory.transfer import RowError

    rows = _read(file)
    owners = sorted({owner for _, row in rows if (owner := _owner(row))})
    if len(owners) > 1:
        if scope not in owners:
            named = ", ".join(map(repr, owners[:5]))
            raise InvalidInputError(
                f"{file} holds {len(owners)} scopes. Pick one with --scope: {named}"
            )
        everyone, rows = len(rows), [(place, row) for place, row in rows if _owner(row) == scope]
        note(f"Leaving out {everyone - len(rows)} rows of other scopes.")
    with (
        opened(settings, scope or next(iter(owners), None), as_json) as s,
        working("Storing") as advance,
    ):
        try:
            result = s.guard.import_memories(
                [row for _, row in rows], scope=s.scope, progress=advance
            )
        except RowError as error:
            raise InvalidInputError(
                f"{rows[error.index][0]}: {error.problem} Nothing was imported."
            ) from None
    if as_json:
        return print_json({"scope": s.scope, **vars(result)})
    say(f"Imported {len(result.added)} memories into the scope {s.scope!r}.")
    if result.present:
        say(f"{len(result.present)} were there already.")
    if result.refused:
        say(f"{len(result.refused)} were left out, since they had been deleted or erased.")
    return note("`meclear-guard sweep` audits them.") if result.added else None


def _read(file: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each row in the library's words, with its place in the file."""
    from meclear_cli.files import located, read_date, read_json_values
    from meclear_guard import InvalidInputError

    rows: list[tuple[str, Any]] = []
    for line, value in read_json_values(file):
        inner = value.get("results", value) if isinstance(value, dict) else value
        if isinstance(inner, list):
            rows += [(f"{file}, row {len(rows) + n}", row) for n, row in enumerate(inner, 1)]
        else:
            rows.append((f"{file}, line {line}", value))
    for place, row in rows:
        with located(place):
            if not isinstance(row, dict):
                raise InvalidInputError("a row must be a JSON object.")
            for theirs, ours in _MEM0_NAMES.items():
                if row.get(ours) is None and theirs in row:
                    row[ours] = row[theirs]
            if isinstance(role := row.get("role"), str):  # " Tool" would else pass as unknown.
                row["role"] = unicodedata.normalize("NFKC", role).strip(" .\t")
            row.update({name: read_date(row.get(name)) for name in _DATES})
    return rows


def _owner(row: dict[str, Any]) -> str | None:
    return next((str(row[name]) for name in _OWNERS if row.get(name) not in (None, "")), None)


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
