import signal
import time

import psycopg
import pytest

from eval.crew import finished, workers, wrong_answer
from eval.standins import CORRECTION, FALSE, QUESTION, TRUE, CityModel
from meclear_guard import InvalidInputError, LedgerError, MemoryGuard, UnknownIdError
from meclear_guard.guard.operations import attempt_job
from meclear_guard.ledger import queue
from meclear_server.worker import work


@pytest.fixture
def model():
    return CityModel()


@pytest.fixture
def guard(postgres, postgres_store, model):
    options = {"model": model, "judge": "words", "screening": False}
    with MemoryGuard(postgres_store, ledger=postgres, **options) as guard:
        yield guard


@pytest.fixture
def sql(postgres):
    with psycopg.connect(postgres, autocommit=True) as db:
        yield db.execute


def queue_repair(guard, scope="ana", answer=None):
    answer = answer or wrong_answer(guard, scope)
    return guard.queue_repair(answer, scope=scope, correction=CORRECTION)


def attempt(guard, job):
    return attempt_job(guard, job.id, "ana")


def texts(guard, scope="ana"):
    return {memory.text for memory in guard.recall(QUESTION, scope=scope)}


def test_a_killed_worker_s_job_is_taken_over_and_order_is_kept(guard, postgres, sql):
    first = queue_repair(guard)
    second = guard.queue_erase_scope("ana")
    with workers(postgres, "--takeover", "3", seconds=600) as [hanging]:
        while not guard.get_job(first, scope="ana").attempts:
            time.sleep(0.05)
        # Its free slots take another scope's job, and not this scope's next.
        assert finished(guard, {guard.queue_sweep(scope="ben"): "ben"})[0].status == "done"
        assert guard.get_job(second, scope="ana").attempts == 0
        hanging.kill()

    with workers(postgres, "--takeover", "3") as [worker]:
        first, second = finished(guard, {first: "ana", second: "ana"})
        assert (first.status, first.attempts, second.status) == ("done", 2, "done")
        assert guard.get_receipt(second.result, scope="ana").complete

        # It outlives the loss of all its connections, as at a restart of the server.
        answer = wrong_answer(guard, "ben")
        sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        (job,) = finished(guard, {queue_repair(guard, "ben", answer): "ben"})
        # Not `verified`: the store's own pool may give the fresh recall a dead connection.
        assert guard.get_repair(job.result, scope="ben").status == "applied"

        worker.send_signal(signal.SIGTERM)
        assert worker.wait(60) == 0
        assert "Oslo" not in worker.stderr.read()
    assert sql(f"SELECT * FROM {queue.SCHEMA}.procrastinate_jobs").fetchall() == []


def test_the_queue_holds_no_text_and_a_finished_job_none_either(guard, sql):
    job = queue_repair(guard)
    assert "Oslo" not in str(sql(f"SELECT * FROM {queue.SCHEMA}.procrastinate_jobs").fetchall())
    assert (job.status, texts(guard)) == ("queued", {FALSE, TRUE})
    assert attempt(guard, job).status == "done"
    assert texts(guard) == {TRUE, "I moved to Oslo."}
    assert sql("SELECT arguments FROM meclear_jobs").fetchall() == [(None,)]


def test_a_repair_queued_twice_is_made_once_even_after_an_undo(guard):
    answer = wrong_answer(guard, "ana")
    first, second = (queue_repair(guard, answer=answer) for _ in range(2))
    guard.undo(repair := attempt(guard, first).result, scope="ana")
    assert attempt(guard, second).result == repair
    assert attempt(guard, first).attempts == 1
    assert FALSE in texts(guard)


def test_a_job_whose_model_fails_is_tried_again_five_times_at_most(guard, monkeypatch):
    answer = wrong_answer(guard, "ana")
    lost, lucky = (queue_repair(guard, answer=answer) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr(CityModel, "reply", lambda *_: 1 / 0)
        assert [attempt(guard, lost).status for _ in range(5)] == ["queued"] * 4 + ["failed"]
        assert "inconclusive" in attempt(guard, lucky).error
    assert FALSE in texts(guard)
    assert (attempt(guard, lucky).status, texts(guard)) == ("done", {TRUE, "I moved to Oslo."})


def test_a_queued_erasure_takes_the_memory_out_of_use_at_once(guard):
    job = guard.queue_erase([guard.remember(FALSE, scope="ana").id], scope="ana")
    assert texts(guard) == set()
    assert guard.get_receipt(attempt(guard, job).result, scope="ana").complete


def test_a_scope_s_erasure_that_is_taken_over_spares_what_came_since(guard, sql):
    guard.remember(FALSE, scope="ana")
    job = guard.queue_erase_scope("ana")
    receipt = attempt(guard, job).result
    sql("""UPDATE meclear_jobs SET status = 'queued', arguments = '{"ids": null}'""")
    guard.remember(TRUE, scope="ana")
    assert (attempt(guard, job).result, texts(guard)) == (receipt, {TRUE})


def test_an_erasure_reaches_the_correction_in_a_waiting_job(guard, sql):
    job = queue_repair(guard)
    home = next(m.id for m in guard.recall(QUESTION, scope="ana") if m.text == TRUE)
    assert guard.erase([home], scope="ana").complete
    assert "Oslo" not in str(sql("SELECT * FROM meclear_jobs").fetchall())
    assert "erased" in attempt(guard, job).error


def test_a_job_that_cannot_be_queued_leaves_nothing(guard, sql):
    guard.queue_sweep(scope="ana")
    sql(f"DROP SCHEMA {queue.SCHEMA} CASCADE")
    with pytest.raises(LedgerError, match="cannot be queued"):
        guard.queue_sweep(scope="ana")
    assert sql("SELECT count(*) FROM meclear_jobs").fetchone() == (1,)


def test_bad_input_is_refused_when_it_is_queued(guard, sql):
    job, answer = guard.queue_sweep(scope="ana"), wrong_answer(guard, "ana")
    for error, call in [
        (UnknownIdError, lambda: guard.get_job(job, scope="ben")),
        (UnknownIdError, lambda: guard.queue_repair(answer, scope="ben")),
        (UnknownIdError, lambda: guard.queue_erase(["nothing"], scope="ana")),
        (InvalidInputError, lambda: guard.queue_erase([], scope="ana")),
        (InvalidInputError, lambda: guard.queue_erase_scope("*")),
        (InvalidInputError, lambda: guard.queue_repair(answer, scope="ana", timeout=0)),
        (InvalidInputError, lambda: guard.queue_repair(answer, scope="ana", correction=" ")),
    ]:
        with pytest.raises(error):
            call()
    assert sql("SELECT count(*) FROM meclear_jobs").fetchone() == (1,)


async def test_on_sqlite_a_job_is_done_at_once_and_a_worker_is_refused(store, ledger, model):
    with MemoryGuard(store, ledger=ledger, model=model, judge="words", screening=False) as guard:
        answer = wrong_answer(guard, "ana")
        job = await guard.aqueue_repair(answer, scope="ana", correction=CORRECTION)
        assert (job.status, texts(guard)) == ("done", {TRUE, "I moved to Oslo."})
        assert await guard.aget_job(job.id, scope="ana") == job
        with pytest.raises(InvalidInputError, match="needs no worker"):
            work(guard)
