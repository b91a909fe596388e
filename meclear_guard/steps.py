"""Lets an algorithm be written once and run from both sync and async code.

An algorithm is a generator. It yields batches of calls and is sent their outcomes, so it does
no I/O itself. `run` and `arun` are the only places that wait.
"""

import asyncio
import contextvars
import functools
import inspect
import os
import queue
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar

from meclear_guard.errors import InvalidInputError

T = TypeVar("T")
P = ParamSpec("P")

# A lock cannot be told to wait for ever in seconds, as `timeout=math.inf` would ask.
_LONGEST_WAIT = threading.TIMEOUT_MAX / 2
# The loop keeps only a weak reference to a task.
_under_way: set[asyncio.Task[Any]] = set()
# Takes the cost of a model call. The ledger sets it to the scope that an algorithm is reading, so
# no judge needs to know of scopes, and it ends with that algorithm.
account = contextvars.ContextVar[Callable[..., None] | None]("meclear_account", default=None)


@dataclass(frozen=True)
class Call(Generic[T]):
    """One piece of I/O. Without `arun`, async callers get `run` in a thread."""

    run: Callable[[], T]
    arun: Callable[[], Awaitable[T]] | None = None


@dataclass(frozen=True)
class _Batch:
    calls: Sequence[Call[Any]]
    limit: int
    deadline: float | None


Steps: TypeAlias = Generator[_Batch, list[Any], T]


def gather(
    calls: Sequence[Call[T]], *, limit: int = 4, deadline: float | None = None
) -> Steps[list[T | Exception]]:
    """Make the calls, `limit` at a time. A call that fails gives its exception as its outcome.

    A call unfinished at `deadline`, a `time.monotonic()` value, gives a `TimeoutError`.
    """
    return (yield _Batch(calls, limit, deadline)) if calls else []


def call(run: Callable[[], T], arun: Callable[[], Awaitable[T]] | None = None) -> Steps[T]:
    """Make one call and raise what it raises."""
    (outcome,) = yield from gather([Call(run, arun)])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def pause(seconds: float) -> Steps[None]:
    yield from call(lambda: time.sleep(seconds), lambda: asyncio.sleep(seconds))


def within(steps: Steps[T], seconds: float | None) -> Steps[T]:
    """Drive `steps`, and raise `TimeoutError` if they take longer."""
    deadline = None if seconds is None else time.monotonic() + seconds
    (outcome,) = yield from gather(
        [Call(lambda: run(steps), lambda: arun(steps))], deadline=deadline
    )
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def by(deadline: float, steps: Steps[T]) -> Steps[T]:
    """`steps`, of which a call that is unfinished at `deadline` fails with `TimeoutError`."""
    try:
        batch = next(steps)
        while True:
            batch = steps.send((yield replace(batch, deadline=deadline)))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    finally:
        steps.close()


def start(steps: Steps[T]) -> Steps[Callable[[], Steps[T]]]:
    """Set `steps` going beside the caller, and give the way to wait for them.

    They go on if the caller fails or is cancelled.
    """
    done: Future[T] = Future()

    def work() -> None:
        try:
            done.set_result(run(steps))
        except BaseException as error:
            done.set_exception(error)

    def in_a_thread() -> Callable[[], Steps[T]]:
        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        return lambda: call(done.result)

    async def on_the_loop() -> Callable[[], Steps[T]]:
        _under_way.add(task := asyncio.create_task(arun(steps)))
        task.add_done_callback(_under_way.discard)
        return lambda: call(task.result, lambda: asyncio.shield(task))

    return call(in_a_thread, on_the_loop)


def run(steps: Steps[T]) -> T:
    """Drive `steps` to its end, blocking."""
    outer = account.get()
    try:
        batch = next(steps)
        while True:
            batch = steps.send(_perform(batch))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    finally:
        steps.close()
        account.set(outer)


async def arun(steps: Steps[T]) -> T:
    """Drive `steps` to its end on the event loop. Cancelling it cancels the calls under way."""
    outer = account.get()
    try:
        batch = next(steps)
        while True:
            batch = steps.send(await _aperform(batch))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    finally:
        steps.close()
        account.set(outer)


def in_thread(work: Callable[[], T]) -> Awaitable[T]:
    """`asyncio.to_thread`, but not on the loop's few threads, which a hung store would fill."""
    loop, context = asyncio.get_running_loop(), contextvars.copy_context()
    return loop.run_in_executor(_threads(os.getpid()), context.run, work)


def blocking(algorithm: Callable[P, Steps[T]]) -> Callable[P, T]:
    """The sync face of a generator function. `_name` is published as `name`."""

    def face(*args: P.args, **kwargs: P.kwargs) -> T:
        return run(algorithm(*args, **kwargs))

    _publish(face, algorithm, "")
    return face


def awaitable(algorithm: Callable[P, Steps[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """The async face of a generator function. `_name` is published as `aname`."""

    async def face(*args: P.args, **kwargs: P.kwargs) -> T:
        return await arun(algorithm(*args, **kwargs))

    _publish(face, algorithm, "a")
    return face


def _publish(face: Callable[..., Any], algorithm: Callable[..., Any], prefix: str) -> None:
    """Make `help()` show the face's own name and result, with the algorithm's arguments."""
    functools.update_wrapper(face, algorithm)
    face.__name__ = prefix + algorithm.__name__.lstrip("_")
    face.__qualname__ = algorithm.__qualname__.removesuffix(algorithm.__name__) + face.__name__
    signature = inspect.signature(algorithm)
    result = getattr(signature.return_annotation, "__args__", [signature.empty])[-1]
    vars(face)["__signature__"] = signature.replace(return_annotation=result)


def _attempt(one: Call[Any]) -> Any:
    try:
        outcome = one.run()
    except Exception as error:
        return error
    if inspect.iscoroutine(outcome):
        outcome.close()
        return InvalidInputError("A sync call was given an async function: use its async twin.")
    return outcome


def _perform(batch: _Batch) -> list[Any]:
    if batch.deadline is None and min(len(batch.calls), batch.limit) == 1:
        return [_attempt(one) for one in batch.calls]
    done: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()

    def work(index: int) -> None:
        try:
            done.put((index, _attempt(batch.calls[index])))
        except BaseException as stop:
            done.put((index, stop))

    outcomes: list[Any] = [_late() for _ in batch.calls]
    started = 0
    for finished in range(len(outcomes)):
        while started < min(len(outcomes), finished + batch.limit) and _left(batch) != 0:
            # Daemon threads, not a pool: a call that hangs must not keep the process alive.
            context = contextvars.copy_context()
            threading.Thread(target=context.run, args=(work, started), daemon=True).start()
            started += 1
        try:
            index, outcome = done.get(timeout=_left(batch))
        except queue.Empty:
            break
        if isinstance(outcome, BaseException) and not isinstance(outcome, Exception):
            raise outcome
        outcomes[index] = outcome
    return outcomes


@functools.cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(128, "meclear")


async def _aattempt(one: Call[Any]) -> Any:
    try:
        if one.arun:
            return await one.arun()
        outcome = await in_thread(one.run)
        return await outcome if inspect.isawaitable(outcome) else outcome
    except Exception as error:
        return error


async def _aperform(batch: _Batch) -> list[Any]:
    if batch.deadline is None and len(batch.calls) == 1:
        return [await _aattempt(batch.calls[0])]
    room = asyncio.Semaphore(batch.limit)

    async def work(one: Call[Any]) -> Any:
        try:
            async with asyncio.timeout(_left(batch)), room:
                return _late() if _left(batch) == 0 else await _aattempt(one)
        except TimeoutError:
            return _late()

    return list(await asyncio.gather(*map(work, batch.calls)))


def _left(batch: _Batch) -> float | None:
    if batch.deadline is None:
        return None
    return min(max(0.0, batch.deadline - time.monotonic()), _LONGEST_WAIT)


def _late() -> TimeoutError:
    return TimeoutError("The deadline passed.")
