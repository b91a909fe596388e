"""Prints what the guard costs, each figure beside its target. It needs no model and no key."""

import argparse
import math

from eval.judges.report import print_heading, print_row
from eval.overhead import (
    caching,
    diagnosis,
    files,
    growth,
    ledger_size,
    proportion,
    search,
    turns,
    waiting,
    workers,
)
from eval.postgres import NO_SERVER, server_url

MEASURES = {
    "turn": turns.measure,
    "cache": caching.measure,
    "wait": waiting.measure,
    "search": search.measure,
    "file": files.measure,
    "ledger": ledger_size.measure,
    "thread": growth.thread_bytes,
    "proportion": proportion.measure,
    "diagnosis": diagnosis.measure,
    "workers": workers.measure,
    "memory": growth.footprint,
}
_MET = {True: "yes", False: "NO", None: ""}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.overhead", description=__doc__)
    parser.add_argument("--only", action="append", choices=MEASURES, help="repeat it for several")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size; try 0.05")
    options = parser.parse_args(arguments)
    if not 0.01 <= options.scale < math.inf:
        parser.error("--scale must be at least 0.01")
    if not server_url():
        print(f"PostgreSQL is left out: {NO_SERVER}.\n")
    print_heading("Measure", "Target", "Figure [95% interval]", "Met")
    for name in options.only or MEASURES:
        for row in MEASURES[name](options.scale):
            print_row(row.measure, row.target, row.figure, _MET[row.met])


if __name__ == "__main__":
    main()
