"""The commands that move memories in and out as JSON Lines."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from meclear_cli.options import Json, Scope, SettingsFile
from meclear_cli.output import note, print_json, say, working
from meclear_cli.session import opened

_OWNERS = ("scope", "user_id", "agent_id", "run_id", "app_id")
_STATE_FIELDS = ("state", "holds", "findings", "links", "shown", "correction")


class _FileRow(NamedTuple):
    place: str
    owner: str | None
    fields: dict[str, Any]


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
    from meclear_guard.integration import RowError

    rows = _read(file)
    owners = sorted({row.owner for row in rows if row.owner})
    if len(owners) > 1:
        if scope not in owners:
            named = ", ".join(map(repr, owners[:5]))
            raise InvalidInputError(
                f"{file} holds {len(owners)} scopes. Pick one with --scope: {named}"
            )
        everyone, rows = len(rows), [row for row in rows if row.owner == scope]
        note(f"Leaving out {everyone - len(rows)} rows of other scopes.")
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
    if result.refused:
        say(f"{len(result.refused)} were left out, since they had been deleted or erased.")
    return note("`meclear-guard sweep` audits them.") if result.added else None


def _read(file: Path) -> list[_FileRow]:
    """Each row in the library's words. What is left out of them is said."""
    from meclear_cli.files import located
    from meclear_cli.rows import FIELDS, is_mem0, read_row
    from meclear_guard import InvalidInputError

    rows, from_mem0, dropped = [], [], set()
    for place, given in _values(file):
        with located(place):
            if not isinstance(given, dict):
                raise InvalidInputError("a row must be a JSON object.")
            owners = (str(given[name]) for name in _OWNERS if given.get(name) not in (None, ""))
            rows.append(_FileRow(place, next(owners, None), read_row(given)))
        if not is_mem0(given):
            dropped |= given.keys() - {*FIELDS, *_STATE_FIELDS, *_OWNERS}
            continue
        from_mem0.append(rows[-1].fields)
        if isinstance(metadata := given.get("metadata"), dict):
            dropped |= {f"metadata.{name}" for name in metadata if name != "meclear"}
    # Mem0's row still names a source that has since been deleted.
    ids = {str(row.fields.get("id")) for row in rows}
    for fields in from_mem0:
        fields["derived_from"] = [id for id in fields["derived_from"] if id in ids]
    if dropped:
        note(f"Leaving out fields that a memory lacks: {', '.join(sorted(dropped)[:10])}", "yellow")
    return rows


def _values(file: Path) -> list[tuple[str, Any]]:
    """What stands for a row, with its place in the file."""
    from meclear_cli.files import read_json_values

    found: list[tuple[str, Any]] = []
    more = False
    for line, value in read_json_values(file):
        inner = value.get("results", value) if isinstance(value, dict) else value
        if isinstance(inner, list):
            found += [(f"{file}, row {len(found) + n}", row) for n, row in enumerate(inner, 1)]
            more = isinstance(value, dict) and bool(value.get("next"))
        else:
            found.append((f"{file}, line {line}", value))
    if more:
        note(f"{file} ends before the last page of Mem0's list: its `next` is set.", "yellow")
    return found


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
