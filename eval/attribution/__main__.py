"""Prints the attribution benchmark as Markdown tables, with 95% intervals in brackets."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from eval.attribution import tables, tools
from eval.attribution.games import load_games
from eval.attribution.live import Reader, load_repairs
from meclear_guard.errors import GuardError

_DEFAULT = ("targets", "methods", "growth", "tools")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.attribution", description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help=f"{', '.join(_DEFAULT)} (the default), or live and repairs"
    )
    parser.add_argument("--data", type=Path, help="the data folder, else MECLEAR_DATA")
    parser.add_argument(
        "--no-local", action="store_true", help="do without the local judge and embeddings"
    )
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--games", type=int, default=40, help="how many to play live")
    parser.add_argument("--cache", type=Path, default=Path("runs/attribution-answers.jsonl"))
    options = parser.parse_args(arguments)

    def reader() -> Reader:
        return Reader(options.model, options.cache)

    local = not options.no_local
    known: dict[str, Callable[[], tables.Rows]] = {
        "targets": lambda: tables.targets(load_games(options.data), local=local),
        "methods": lambda: tables.methods(load_games(options.data)),
        "growth": tables.growth,
        "tools": tools.table,
        "live": lambda: tables.live(load_games(options.data), reader(), options.games),
        "repairs": lambda: tables.repairs(load_repairs(options.data), reader(), local=local),
    }
    if unknown := [name for name in options.tables if name not in known]:
        parser.error(f"no table is called {unknown[0]!r}: choose from {', '.join(known)}")
    if options.games < 1:
        parser.error("--games must be 1 or more")
    try:
        for name in options.tables or _DEFAULT:
            _print(name, known[name]())
    except (GuardError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _print(name: str, rows: tables.Rows) -> None:
    header = next(rows)
    print(f"## {name}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


if __name__ == "__main__":
    sys.exit(main())
