"""The guard around a LangGraph checkpointer, which lets an erasure reach its threads."""

import sys
import uuid
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from meclear_guard.agent.options import thread_of
from meclear_guard.agent.turn import surviving
from meclear_guard.backends.registry import Saver
from meclear_guard.erasure.journal import on_saver
from meclear_guard.erasure.watching import Watch
from meclear_guard.steps import Steps, arun, awaitable, blocking, run

# The base class has its own version of each, so `__getattr__` would never be asked.
_PASSED_ON = (
    "copy_thread",
    "delete_for_runs",
    "get_delta_channel_history",
    "get_transcript",
    "prune",
)


class GuardedCheckpointer(BaseCheckpointSaver[Any]):
    """Stores what the checkpointer inside it stores, and stays out of the way of a rewrite."""

    def __init__(self, saver: Saver, watch: Watch, allow: Callable[[Any], None]) -> None:
        self.__wrapped__ = saver
        self._watch, self._allow = watch, allow
        self.serde = saver.serde
        for name in (*_PASSED_ON, *("a" + name for name in _PASSED_ON), "get_next_version"):
            if hasattr(saver, name):
                setattr(self, name, getattr(saver, name))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    @property
    def config_specs(self) -> Any:
        return self.__wrapped__.config_specs

    def with_allowlist(self, extra_allowlist: Collection[tuple[str, ...]]) -> Saver:
        self._allow(extra_allowlist)
        inner = self.__wrapped__.with_allowlist(extra_allowlist)
        return GuardedCheckpointer(inner, self._watch, self._allow)

    def _get_tuple(self, config: RunnableConfig) -> Steps[CheckpointTuple | None]:
        fetch = self._call("get_tuple", config)
        is_root = not config["configurable"].get("checkpoint_ns")
        return self._watch.read(thread_of(config) or "", fetch, starts_run=is_root)

    def _list(
        self, config: RunnableConfig | None, **options: Any
    ) -> Steps[Sequence[CheckpointTuple]]:
        fetch = self._call("list", config, **options)
        return self._watch.read(thread_of(config or {}) or "", fetch, starts_run=False)

    def _put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> Steps[RunnableConfig]:
        put = self._call("put", config, checkpoint, metadata, new_versions)
        values = checkpoint["channel_values"]
        return self._watch.write(self.__wrapped__, thread_of(config) or "", values, put)

    def _put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> Steps[None]:
        put = self._call("put_writes", config, writes, task_id, task_path)
        values = [value for _, value in writes]
        return self._watch.write(self.__wrapped__, thread_of(config) or "", values, put)

    def _delete_thread(self, thread_id: str) -> Steps[None]:
        delete = self._call("delete_thread", thread_id)
        yield from self._watch.read(str(thread_id), delete, starts_run=False)
        yield from self._watch.note_deleted(str(thread_id))

    def _call(self, method: str, *args: Any, **kwargs: Any) -> Callable[[], Steps[Any]]:
        return lambda: on_saver(self.__wrapped__, method, *args, **kwargs)

    def _note_end(self, config: RunnableConfig, error: BaseException | None) -> Steps[None]:
        """LangGraph saves a node's error, but no sign of a run that is cancelled or abandoned."""
        if error is None or isinstance(error, Exception):
            return
        root = {"configurable": {"thread_id": thread_of(config), "checkpoint_ns": ""}}
        with surviving("the end of a cancelled run was not saved"):
            if last := (yield from self._call("get_tuple", root)()):
                ending = [("__error__", type(error).__name__)]
                yield from self._put_writes(last.config, ending, str(uuid.uuid4()))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if isinstance(exits := _exits_of_run(config), ExitStack):
            exits.push(lambda _, error, __: run(self._note_end(config, error)))
        return run(self._get_tuple(config))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if isinstance(exits := _exits_of_run(config), AsyncExitStack):
            exits.push_async_exit(lambda _, error, __: arun(self._note_end(config, error)))
        return await arun(self._get_tuple(config))

    put, aput = blocking(_put), awaitable(_put)  # type: ignore[arg-type]
    put_writes, aput_writes = blocking(_put_writes), awaitable(_put_writes)  # type: ignore[arg-type]
    delete_thread, adelete_thread = blocking(_delete_thread), awaitable(_delete_thread)  # type: ignore[arg-type]

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        yield from blocking(self._list)(config, **options)

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for one in await awaitable(self._list)(config, **options):
            yield one


def _exits_of_run(config: RunnableConfig) -> object:
    """The exit stack of the root run that called our caller. LangGraph has no hook for its end."""
    caller: Any = sys._getframe(2).f_locals.get("self")
    is_run = type(caller).__name__.endswith("PregelLoop")
    return caller.stack if is_run and not config["configurable"].get("checkpoint_ns") else None
