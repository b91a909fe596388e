"""Real `meclear-guard worker` processes, with a model that only waits."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage

from eval.stacks import beside
from eval.standins import FALSE, QUESTION, TRUE, CityModel
from meclear_guard import Job, MemoryGuard

_for_good = ExitStack()


def app_guard() -> MemoryGuard:
    """What a worker's `memory` setting names."""
    stack = _for_good.enter_context(beside(os.environ["MECLEAR_LEDGER"]))
    model = CityModel(seconds=float(os.environ["MODEL_SECONDS"]))
    return MemoryGuard(
        stack.store, ledger=stack.ledger, model=model, judge="words", screening=False
    )


@contextmanager
def workers(
    ledger: str, *flags: str, count: int = 1, seconds: float = 0
) -> Iterator[list[subprocess.Popen[str]]]:
    """Workers that are ready for jobs. Those still running at the end are killed."""
    settings = {"MECLEAR_LEDGER": ledger, "MECLEAR_MEMORY": f"{__name__}:app_guard"}
    started = [
        subprocess.Popen(
            [sys.executable, "-m", "meclear_cli", "worker", *flags],
            cwd=Path(__file__).parents[1],
            env={**os.environ, **settings, "MODEL_SECONDS": str(seconds)},
            stderr=subprocess.PIPE,
            text=True,
        )
        for _ in range(count)
    ]
    try:
        for process in started:
            said = ""
            for line in process.stderr or ():
                if "worker ready" in line:
                    break
                said += line
            else:
                raise RuntimeError(f"A worker did not start:\n{said}")
        yield started
    finally:
        for process in started:
            process.kill()
            process.communicate()


def wrong_answer(guard: MemoryGuard, scope: str) -> str:
    """The id of an answer that a false memory has made wrong."""
    for text in (FALSE, TRUE):
        guard.remember(text, scope=scope)
    agent = create_agent(CityModel(), middleware=[guard.middleware(scope=scope)])
    return str(agent.invoke({"messages": [HumanMessage(QUESTION)]})["messages"][-1].id)


def finished(guard: MemoryGuard, jobs: Mapping[Job, str], patience: float = 300) -> list[Job]:
    """Wait for the jobs, each given with its scope."""
    deadline, over = time.monotonic() + patience, []
    for job, scope in jobs.items():
        while (job := guard.get_job(job, scope=scope)).status == "queued":
            if time.monotonic() > deadline:
                raise TimeoutError(f"No worker finished {job}.")
            time.sleep(0.05)
        over.append(job)
    return over
