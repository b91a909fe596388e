"""Sets the processes to work, breaks something, lets them go on, and checks the outcome."""

import multiprocessing
import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from eval.faults import checks
from eval.faults.actor import act
from eval.faults.journal import Journal
from eval.faults.server import Server
from eval.stacks import Database, beside
from meclear_guard import MemoryGuard

Fault = Literal["none", "kill", "restart", "full-disk", "model"]

_PATIENCE = 300
_OUTAGE_SECONDS = 1.0


@dataclass(frozen=True)
class Outcome:
    acknowledged: dict[str, int]
    failed: int
    killed: int
    violations: list[str]


def trial(
    database: Database, fault: Fault, *, processes: int, calls: int, disk: Path | None = None
) -> Outcome:
    """`calls` end before the fault, as many during it and as many after. `disk` gets filled."""
    with ExitStack() as opened:
        notes, data = (Path(opened.enter_context(TemporaryDirectory(dir=d))) for d in (None, disk))
        server = opened.enter_context(Server(data)) if database == "PostgreSQL" else None
        ledger = server.url if server else f"sqlite:///{data}/ledger.db"
        with beside(ledger):  # The store's own set-up cannot be run by several at once.
            pass
        journal = Journal(notes / "journal")
        with _Crowd(ledger, journal, 0.15 if fault == "model" else 0).of(processes) as crowd:
            crowd.wait(calls)
            if fault == "full-disk":
                with _filled(data):
                    crowd.wait(calls, failing=True)
                if server:  # It may have stopped, or be trying to recover.
                    server.crash()
                    server.start()
            else:
                for _ in range(rounds := {"kill": 10, "restart": 3}.get(fault, 1)):
                    _strike(fault, crowd, server)
                    crowd.wait(max(1, calls // rounds))
            crowd.wait(calls)
        made = journal.calls()
        with beside(ledger) as stack, MemoryGuard(stack.store, ledger=ledger) as guard:
            found = checks.violations(guard, made)
    return Outcome(
        Counter(call.kind for call in made if call.acknowledged),
        sum(bool(call.error) or call.facts.get("status") == "unchanged" for call in made),
        sum(call.ended is None for call in made),
        found,
    )


class _Crowd:
    def __init__(self, ledger: str, journal: Journal, unsound: float) -> None:
        # Forked from a process that has done the imports, a successor is at work at once.
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload([act.__module__, "meclear_guard.agent.middleware"])
        self._ledger, self._journal, self._unsound = ledger, journal, unsound
        self._seeds = count()
        self.members: list[BaseProcess] = []

    @contextmanager
    def of(self, size: int) -> Iterator["_Crowd"]:
        try:
            self.members += (self._start() for _ in range(size))
            yield self
            self._journal.close()
            for member in self.members:
                member.join(_PATIENCE)
                if member.exitcode != 0:
                    raise RuntimeError(f"A process hung or crashed: {member}.")
        finally:
            for member in self.members:
                member.kill()

    def replace(self, victims: list[BaseProcess]) -> None:
        for victim in victims:
            victim.kill()
        for victim in victims:
            victim.join()
            self.members[self.members.index(victim)] = self._start()

    def wait(self, calls: int, *, failing: bool = False) -> None:
        """Until so many more calls have succeeded or, with `failing`, have failed."""

        def tally() -> int:
            ended = (call for call in self._journal.calls() if call.ended and call.scope)
            return sum(bool(call.error) == failing for call in ended)

        goal, deadline = tally() + calls, time.monotonic() + _PATIENCE
        while tally() < goal:
            if time.monotonic() > deadline:
                raise TimeoutError("The processes have stopped getting on.")
            time.sleep(random.uniform(0.05, 0.25))

    def _start(self) -> BaseProcess:
        arguments = (self._ledger, self._journal, next(self._seeds), self._unsound)
        process = self._context.Process(target=act, args=arguments, daemon=True)
        process.start()
        return process


def _strike(fault: Fault, crowd: _Crowd, server: Server | None) -> None:
    if fault == "kill":
        crowd.replace(random.sample(crowd.members, max(1, len(crowd.members) // 4)))
    elif fault == "restart" and server:
        server.crash()
        time.sleep(_OUTAGE_SECONDS)
        server.start()
    elif fault == "restart":  # SQLite's server is every process that has the file open.
        crowd.replace(list(crowd.members))


@contextmanager
def _filled(folder: Path) -> Iterator[None]:
    """Take all the space that there is."""
    space = os.statvfs(folder)
    if space.f_blocks * space.f_frsize > 2**30:
        raise RuntimeError(f"{folder} is not on a small disk of its own, and will not be filled.")
    ballast = folder / "ballast"
    with ballast.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**16))
    try:
        yield
    finally:
        ballast.unlink()
