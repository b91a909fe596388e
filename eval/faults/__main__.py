"""Breaks things under processes that share a ledger, and prints what did not hold."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from eval.faults.server import NO_PROGRAMS, programs
from eval.faults.trial import Fault, trial
from eval.judges.report import print_heading, print_row
from eval.stacks import Database

_KINDS = ("write", "turn", "quarantine", "repair", "undo", "erase")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.faults", description=__doc__)
    parser.add_argument("--database", action="append", choices=get_args(Database))
    parser.add_argument("--fault", action="append", choices=get_args(Fault))
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--calls", type=int, default=200, help="before, during and after a fault")
    parser.add_argument("--disk", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    if min(options.processes, options.calls) < 1:
        parser.error("--processes and --calls must be at least 1")

    if not options.disk:
        acknowledged = f"Acknowledged: {', '.join(_KINDS)}"
        print_heading("Database", "Fault", acknowledged, "Failed", "Killed in", "Violations")
    status = 0
    for database in options.database or get_args(Database):
        for fault in options.fault or get_args(Fault):
            status |= _run(database, fault, options.processes, options.calls, options.disk)
    return status


def _run(database: Database, fault: Fault, processes: int, calls: int, disk: Path | None) -> int:
    if database == "PostgreSQL" and not programs():
        print_row(database, fault, f"not run: {NO_PROGRAMS}", "", "", "")
        return 0
    if fault == "full-disk" and not disk:
        size = ["--processes", str(processes), "--calls", str(calls)]
        command = [sys.executable, "-m", "eval.faults", "--database", database, "--fault", fault]
        with TemporaryDirectory() as folder:
            if _on_small_disk(folder, "true"):
                print_row(
                    database, fault, "not run: `unshare` cannot mount a disk here", "", "", ""
                )
                return 0
            return _on_small_disk(folder, *command, *size, "--disk", folder)
    outcome = trial(database, fault, processes=processes, calls=calls, disk=disk)
    counts = ", ".join(str(outcome.acknowledged[kind]) for kind in _KINDS)
    print_row(database, fault, counts, outcome.failed, outcome.killed, len(outcome.violations))
    for violation in outcome.violations:
        print(violation, file=sys.stderr)
    return int(bool(outcome.violations))


def _on_small_disk(folder: str, *command: str) -> int:
    """Run the command with a tmpfs at `folder`, which no other process can see."""
    if not shutil.which("unshare"):
        return 1
    user = os.geteuid() or 1000  # PostgreSQL refuses to run as root.
    private = ["unshare", "--mount", f"--map-user={user}", f"--map-group={user}", "--keep-caps"]
    script = 'mount -t tmpfs -o size=200m tmpfs "$0" && exec "$@"'
    return subprocess.call([*private, "sh", "-c", script, folder, *command])


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers are stopped
    sys.exit(main())
