import asyncio
import itertools
import threading
import time

import httpx
import pytest
from langchain_core.caches import InMemoryCache
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage

from meclear_guard.attribution import adiagnose, diagnose
from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.judges import Ruling
from meclear_guard.judges.questions import Agrees, Refutes
from meclear_guard.judges.words import WordsJudge
from meclear_guard.records import MemoryRecord


def rate_limit(seconds):
    response = httpx.Response(429, headers={"Retry-After": str(seconds)})
    return httpx.HTTPStatusError("slow down", request=None, response=response)


def failing_at(home, call, error):
    steady, calls = home.rule, itertools.count()

    def rule(ids):
        if next(calls) == call:
            raise error
        return steady(ids)

    home.rule = rule


class Metered(WordsJudge):
    """Counts a call for each question, and gives `answer` to those of one kind."""

    def __init__(self, kind=None, answer=None):
        self.kind, self.answer, self.asked = kind, answer, []

    def decide(self, questions):
        self.asked += questions
        return [
            Ruling(self.answer if type(question) is self.kind else ruling.answer, 1, 10)
            for question, ruling in zip(questions, super().decide(questions), strict=True)
        ]


@pytest.mark.parametrize(
    "bad",
    [
        {"wrong_answer": " "},
        {"wrong_answer": None},
        {"correction": ""},
        {"reference": 7},
        {"reference": "Paris"},
        {"correction": "x" * 100_001},
        {"method": "magic"},
        {"judge": "nobody"},
        {"max_replays": -1},
        {"concurrency": 0},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"seed": "x"},
        {"embeddings": "minilm"},
    ],
    ids=lambda bad: next(iter(bad)),
)
def test_bad_input_is_named_before_any_call(moved, bad):
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        moved.diagnose(**bad)
    assert not moved.shown


def test_duplicate_ids_are_refused(moved):
    moved.memories.append(MemoryRecord("old", "again"))
    with pytest.raises(InvalidInputError, match="Duplicate"):
        moved.diagnose()


def test_an_answerer_that_returns_no_text_is_refused(moved):
    moved.rule = lambda ids: {"answer": "Paris"}
    with pytest.raises(InvalidInputError, match="not dict"):
        moved.diagnose()


@pytest.mark.parametrize("method", ["adaptive", "meclear"])
@pytest.mark.parametrize("call", range(3))
def test_a_failed_call_is_inconclusive_and_its_message_stays_out(moved, method, call):
    failing_at(moved, call, RuntimeError("User lives in Paris."))
    found = moved.diagnose(method=method)
    assert (found.verdict, found.blamed) == ("inconclusive", set())
    assert found.reason == "The answerer raised RuntimeError."
    assert [replay.outcome for replay in found.evidence].count("failed") == 1


def test_the_smallest_budget_that_proves_it_is_enough(moved):
    assert moved.diagnose(max_replays=3).verdict == "recovered"
    short = moved.diagnose(max_replays=2)
    assert (short.verdict, short.blamed) == ("inconclusive", set())
    assert "max_replays=2" in short.reason


def test_retry_after_is_waited_out_and_counted(moved, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    failing_at(moved, 0, rate_limit(7))
    found = moved.diagnose()
    assert (found.verdict, found.replays, waits) == ("recovered", 4, [7])


def test_a_wait_past_the_deadline_is_not_begun(moved):
    failing_at(moved, 0, rate_limit(50))
    found = moved.diagnose(timeout=20)
    assert found.verdict == "inconclusive"
    assert "rate limited" in found.reason


def test_an_endless_timeout_is_no_deadline(moved):
    assert moved.diagnose(timeout=float("inf")).verdict == "recovered"


def test_a_hanging_model_meets_the_deadline(moved):
    release = threading.Event()
    moved.rule = lambda ids: release.wait() and "Paris"
    found = moved.diagnose(timeout=0.05)
    release.set()
    assert (found.verdict, found.reason) == ("inconclusive", "The time ran out.")


def test_the_replays_of_a_round_are_under_way_together(moved):
    steady, meeting, calls = moved.rule, threading.Barrier(2), itertools.count()

    def rule(ids):
        if next(calls) < 2:
            meeting.wait(timeout=10)
        return steady(ids)

    moved.rule = rule
    assert moved.diagnose().verdict == "recovered"


async def test_the_async_face_agrees_with_the_sync_one(moved):
    async def answerer(question, memories):
        return moved(question, memories)

    found = await adiagnose(moved.question, moved.memories, answerer, **moved.arguments())
    assert found == moved.diagnose()
    with pytest.raises(InvalidInputError, match="async"):
        diagnose(moved.question, moved.memories, answerer, **moved.arguments())


async def test_cancelling_ends_the_calls_under_way(moved):
    started, running = asyncio.Event(), []

    async def answerer(question, memories):
        running.append(asyncio.current_task())
        started.set()
        await asyncio.Event().wait()

    task = asyncio.create_task(
        adiagnose(moved.question, moved.memories, answerer, **moved.arguments())
    )
    await started.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await asyncio.wait(running, timeout=10)
    assert all(call.cancelled() for call in running)


def test_calls_and_tokens_are_reported_and_each_wording_is_judged_once(moved):
    steady, judge = moved.rule, Metered()
    usage = {"input_tokens": 90, "output_tokens": 10, "total_tokens": 100}
    moved.rule = lambda ids: AIMessage(steady(ids), usage_metadata=usage)
    found = moved.diagnose(judge=judge)
    assert found.judge_calls == len(judge.asked) == len(set(judge.asked)) == 3
    assert found.tokens == 100 * found.replays + 10 * found.judge_calls


@pytest.mark.parametrize(
    ("kind", "answer", "verdict"),
    [
        (Agrees, "failed", "inconclusive"),
        (Agrees, "unsupported", "inconclusive"),
        (Agrees, "unsure", "missing"),
        (Refutes, "failed", "inconclusive"),
        (Refutes, "unsure", "recovered"),
        (Refutes, "unsupported", "recovered"),
    ],
)
def test_what_the_judge_could_not_tell_never_passes(moved, kind, answer, verdict):
    found = moved.diagnose(judge=Metered(kind, answer))
    assert found.verdict == verdict
    assert bool(found.refuted) == (verdict == "missing")


def test_replays_from_an_llm_cache_are_pointed_out(moved):
    model = FakeListChatModel(responses=["Paris", "Oslo"], cache=InMemoryCache())
    moved.rule = lambda ids: model.invoke(" ".join(sorted(ids)))
    with pytest.warns(GuardWarning, match="cache=False"):
        moved.diagnose(concurrency=1)
