"""Runs the jobs that guards have queued in a PostgreSQL ledger. Any number may run at once."""

import asyncio
import signal
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException
from procrastinate.worker import Worker

from meclear_guard import GuardError, MemoryGuard, UnknownIdError
from meclear_guard.integration import JobQueue
from meclear_server.logs import log

_RESUME_SECONDS = 300
_OUTAGE = (ConnectorException, psycopg.Error, OSError)
# One statement, so that of two workers which find the same job only one puts it back.
_TAKE_OVER = """
SELECT id, procrastinate_retry_job_v2(id, now(), NULL, NULL, NULL) FROM (
    SELECT id FROM procrastinate_jobs AS job
    WHERE status = 'doing' AND (
        worker_id = %(worker)s AND id = ANY(%(dropped)s::bigint[]) OR NOT EXISTS (
            SELECT FROM procrastinate_workers
            WHERE id = job.worker_id AND last_heartbeat > now() - make_interval(secs => %(silence)s)
        )
    )
    FOR UPDATE SKIP LOCKED
) AS stalled
"""
_CLAIMED = "SELECT id FROM procrastinate_jobs WHERE status = 'doing' AND worker_id = %(worker)s"


def work(guard: MemoryGuard, *, concurrency: int = 4, takeover: float = 30) -> None:
    """Work until SIGINT or SIGTERM, then finish the jobs in hand.

    Args:
        concurrency: The most jobs at once. Those of one scope never run together.
        takeover: The seconds of silence after which another worker's job is taken over.
    """
    shift = _Shift(guard, concurrency, takeover)
    # psycopg cannot use Windows' default loop.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(shift.serve())


class _NotYet(Exception):
    """The job is to be tried again."""


class _Backoff(procrastinate.BaseRetryStrategy):
    """It never gives up: the ledger counts a job's attempts, and an outage is not one."""

    def __init__(self, first: float) -> None:
        self._first = first

    def get_retry_decision(self, *, exception: BaseException, job: Any) -> Any:
        wait = timedelta(seconds=self._first * 3 ** min(job.attempts, 3))
        return procrastinate.RetryDecision(retry_at=datetime.now(UTC) + wait)


class _Shift:
    def __init__(self, guard: MemoryGuard, concurrency: int, takeover: float) -> None:
        self._guard, self._takeover = guard, takeover
        self._running: set[int | None] = set()
        self._stopping = False
        self._jobs = jobs = JobQueue(guard)
        connector = procrastinate.PsycopgConnector(
            conninfo=jobs.url,
            kwargs={"options": f"-c search_path={jobs.schema}"},
            min_size=1,
            max_size=4,
        )
        self._app = procrastinate.App(connector=connector)
        self._app.task(name=jobs.task, pass_context=True, retry=_Backoff(takeover / 10))(self._do)
        self._worker: Any = Worker(
            self._app,
            concurrency=concurrency,
            delete_jobs="always",
            install_signal_handlers=False,
            # No notice comes when a job is retried or its scope comes free.
            fetch_job_polling_interval=min(1.0, takeover / 6),
            update_heartbeat_interval=takeover / 6,
            stalled_worker_timeout=takeover,
        )

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stop))
        async with self._app.open_async():
            chores = [asyncio.create_task(chore()) for chore in (self._watch, self._resume)]
            log.info("worker ready")
            # Procrastinate's worker ends at the first query that fails.
            while not self._stopping:
                try:
                    await self._worker.run()
                except _OUTAGE as error:
                    log.warning("the queue cannot be reached: %s", type(error).__name__)
                    await asyncio.sleep(1)
            for chore in chores:
                chore.cancel()

    def _stop(self) -> None:
        log.info("finishing %d jobs; a second signal ends them now", len(self._running))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        self._stopping = True
        self._worker.stop()

    def _do(self, context: procrastinate.JobContext, /, scope: str, id: str) -> None:
        self._running.add(context.job.id)
        try:
            with suppress(UnknownIdError):  # as after the ledger was restored from a backup
                if self._jobs.attempt(id, scope).status == "queued":
                    raise _NotYet
        finally:
            self._running.discard(context.job.id)

    async def _resume(self) -> None:
        """Go on with erasures that had to wait, as for a live run or a backend that was down."""
        while True:
            await asyncio.sleep(_RESUME_SECONDS)
            with suppress(GuardError):
                await asyncio.to_thread(self._guard.resume_erasures)

    async def _watch(self) -> None:
        """Put back the jobs of dead workers, and those whose end this one could not report."""
        ask, idle = self._app.connector.execute_query_all_async, set[int]()
        while True:
            await asyncio.sleep(self._takeover / 3)
            with suppress(*_OUTAGE):
                worker, before = self._worker.worker_id, idle
                idle = {row["id"] for row in await ask(_CLAIMED, worker=worker)} - self._running
                dropped = list(idle & before)
                for row in await ask(
                    _TAKE_OVER, worker=worker, dropped=dropped, silence=self._takeover
                ):
                    log.warning("took over the queue's job %d", row["id"])
