"""Shows a diagnosis in the terminal: numbered memories, and a grid of the replays."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from meclear_cli.output import out, plain, say

if TYPE_CHECKING:
    from meclear_guard import Diagnosis, MemoryRecord

_OUTCOMES = {"right": "green", "wrong": "red", "other": "yellow", "failed": "magenta"}


def print_memories(memories: Sequence["MemoryRecord"]) -> None:
    grid, dated = Table.grid(padding=(0, 2)), any(memory.created_at for memory in memories)
    for number, memory in enumerate(memories, 1):
        day = plain(f"{memory.created_at:%Y-%m-%d}" if memory.created_at else "", "dim")
        text = plain(memory.text)
        if memory.derived_from:
            text.append(f"  (made from {numbers(memory.derived_from, memories)})", "dim")
        grid.add_row(plain(number, "bold"), *([day] if dated else []), text)
    out.print(Padding.indent(grid, 2))


def print_replays(
    diagnosis: "Diagnosis", memories: Sequence["MemoryRecord"], title: str = "Replays"
) -> None:
    """One row for each replay, and one column for each memory that any of them was shown."""
    if not diagnosis.evidence:
        return
    shown, left_out = ("x", ".") if out.options.ascii_only else ("●", "·")
    say(plain(title, "bold"), plain(f"  {shown} memory shown, {left_out} left out", "dim"))
    columns = [(n, m.id) for n, m in enumerate(memories, 1) if m.id in diagnosis.scores]
    grid = Table.grid(padding=(0, 2))
    heads = (plain(n, "bold red" if id in diagnosis.blamed else "bold") for n, id in columns)
    grid.add_row(Text(" ").join(heads))
    for replay in diagnosis.evidence:
        marks = (
            Text((shown if id in replay.shown else left_out).rjust(len(str(n))))
            for n, id in columns
        )
        outcome = plain(replay.outcome, _OUTCOMES[replay.outcome])
        grid.add_row(Text(" ").join(marks), outcome, plain(replay.answer or ""))
    out.print(Padding.indent(grid, 2))


def print_verdict(diagnosis: "Diagnosis", memories: Sequence["MemoryRecord"]) -> None:
    from meclear_server.evidence import verdict

    say(plain("Verdict      ", "bold"), ": ".join(verdict(diagnosis)))
    if diagnosis.blamed:
        false = numbers(diagnosis.refuted, memories) or "none"
        blamed = numbers(diagnosis.blamed, memories)
        how = f" ({diagnosis.structure})" if diagnosis.structure else ""
        say(plain("Blamed       ", "bold"), f"{blamed}{how}; shown false: {false}")
    for id, parts in diagnosis.parts.items():
        say(plain("Guilty words ", "bold"), f"in {numbers([id], memories)}: {' ... '.join(parts)}")


def numbers(ids: Iterable[str], memories: Sequence["MemoryRecord"]) -> str:
    wanted = set(ids)
    return ", ".join(str(n) for n, memory in enumerate(memories, 1) if memory.id in wanted)
