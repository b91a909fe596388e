"""Prints the screening benchmark as Markdown tables. Answers come from flan-t5-base."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from eval.screening import tables
from eval.screening.cases import Case, own_cases, shared_cases
from eval.screening.locomo import clean_cases, planted_cases
from eval.screening.memora import memora_cases
from eval.screening.seeded import thread_cases, timeline_cases
from meclear_guard.errors import GuardError
from meclear_guard.judges import resolve_judge

_SUITES: dict[str, Callable[[Path | None], Iterable[Case]]] = {
    "shared": shared_cases,
    "own": lambda _: own_cases("faults", "sound"),
    "fresh": lambda _: own_cases("fresh"),
    "heldout": lambda _: own_cases("heldout"),
    "memora": memora_cases,
    "planted": planted_cases,
    "clean": clean_cases,
    "threads": lambda _: thread_cases(),
    "timeline": lambda _: timeline_cases(),
}
_ANSWERS = {
    "planted": tables.changed_answers,
    "clean": tables.changed_answers,
    "timeline": tables.against_baselines,
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.screening", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(_SUITES)}; else all")
    parser.add_argument("--judge", choices=["words", "local"], default="local")
    parser.add_argument("--data", type=Path, help="the data folder, else MECLEAR_DATA")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth read")
    parser.add_argument("--no-answers", action="store_true", help="do without the reader")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.suites if name not in _SUITES]:
        parser.error(f"no suite is called {unknown[0]!r}: choose from {', '.join(_SUITES)}")
    if options.every < 1:
        parser.error("--every must be 1 or more")
    try:
        judge = resolve_judge(options.judge)
        for name in options.suites or _SUITES:
            cases = list(_SUITES[name](options.data))[:: options.every]
            screened = tables.screen_all(cases, judge)
            _print(f"{name}, judge {options.judge}", tables.by_kind(screened))
            if name in _ANSWERS and not options.no_answers:
                _print(f"{name}: answers", _ANSWERS[name](screened))
    except (GuardError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _print(title: str, rows: tables.Rows) -> None:
    header = next(rows)
    print(f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


if __name__ == "__main__":
    sys.exit(main())
