"""Prints for people and for programs. Whatever a memory holds is shown as text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control characters, the marks that reorder a line, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(value: object, style: str = "") -> Text:
    """`value` on one line, with escapes spelt out and markup left as it is."""
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(value)), style)


def say(*parts: object) -> None:
    """Print one line. It is not broken, so that an id or a command in it can be copied."""
    out.print(Text.assemble(*map(_cell, parts)), soft_wrap=True)


def note(message: object, style: str = "dim") -> None:
    """Print one line that is no part of the result, on standard error."""
    err.print(plain(message, style), soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, unless it is empty. A column named `id` is never cut."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for header in headers:
        grid.add_column(header, no_wrap=header == "id", overflow="fold")
    for row in rows:
        grid.add_row(*map(_cell, row))
    if grid.row_count:
        out.print(grid)


def print_json(value: object) -> None:
    """Print `value` as JSON in ASCII, which is safe in any terminal and any code page."""
    print(json.dumps(value, default=_jsonable, indent=2))


@contextmanager
def working(what: str) -> Iterator[Callable[[int, int], None]]:
    """Show a spinner and the time spent, if a person is watching. Yields `advance(done, total)`."""
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    progress = Progress(*columns, console=err, transient=True)
    with progress if err.is_terminal else nullcontext():
        task = progress.add_task(what, total=None)
        yield lambda done, total: progress.update(task, description=f"{what} {done} of {total}")


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else plain("" if value is None else value)


def _jsonable(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if is_dataclass(value):
        return {one.name: getattr(value, one.name) for one in fields(value)}
    return value.isoformat() if isinstance(value, datetime) else sorted(value)
