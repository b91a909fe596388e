"""The guard around a LangGraph checkpointer, which lets an erasure reach its threads."""

from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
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
from meclear_guard.backends.registry import Saver
from meclear_guard.erasure.journal import on_saver
from meclear_guard.erasure.watching import Watch
from meclear_guard.steps import Steps, awaitable, blocking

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

    get_tuple, aget_tuple = blocking(_get_tuple), awaitable(_get_tuple)  # type: ignore[arg-type]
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
