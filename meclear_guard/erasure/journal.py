"""Rewrites one thread so that a crash loses none of it.

No checkpointer can change a stored write in place. So the redacted thread goes into the ledger,
the stored one is deleted, and the ledger's copy is written back: again, if need be. The caller
holds the erasure lock.
"""

import asyncio
import base64
import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from langgraph.checkpoint.base import WRITES_IDX_MAP, CheckpointTuple

from meclear_guard.backends.registry import Saver
from meclear_guard.core import Core
from meclear_guard.erasure.traces import Traces
from meclear_guard.errors import ConflictError
from meclear_guard.ledger import Transaction, threads
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.steps import Steps, call

_BOOKKEEPING = ("source", "step", "parents")


def on_saver(saver: Saver, method: str, *args: Any, **kwargs: Any) -> Steps[Any]:
    """Call a checkpointer's method. For async callers, one that is only sync runs in a thread."""

    def run() -> Any:
        result = getattr(saver, method)(*args, **kwargs)
        return list(result) if method == "list" else result

    async def arun() -> Any:
        with suppress(NotImplementedError):
            result = getattr(saver, "a" + method)(*args, **kwargs)
            return [one async for one in result] if method == "list" else await result
        return await asyncio.to_thread(run)

    return call(run, arun)


def history(saver: Saver, thread: str) -> Steps[list[CheckpointTuple]]:
    """Every checkpoint of the thread, in every namespace."""
    return on_saver(saver, "list", {"configurable": {"thread_id": thread}})


def content(one: CheckpointTuple) -> tuple[dict[str, Any], dict[str, Any], list[dict[str, Any]]]:
    """The parts of a checkpoint that can hold text, each value under its channel's name."""
    written = [{channel: value} for _, channel, value in one.pending_writes or ()]
    metadata = {name: value for name, value in one.metadata.items() if name not in _BOOKKEEPING}
    return one.checkpoint["channel_values"], metadata, written


def rewrite(core: Core, name: str, thread: str, traces: Traces) -> Steps[None]:
    saver = core.places.savers[name]
    yield from _mark(core, thread, "rewriting", saver=name, journal=None)
    try:
        stored = yield from history(saver, thread)
        journal = yield from call(lambda: _pack(saver, stored, traces))
    except Exception:
        yield from _mark(core, thread, "settled")
        raise
    yield from _mark(core, thread, "rewriting", journal=journal)
    yield from finish(core, thread)


def finish(core: Core, thread: str) -> Steps[None]:
    """Write the journal back, if there is one. It may be done any number of times."""

    def read(tx: Transaction) -> tuple[threads.ThreadMark, str | None]:
        return threads.standing(tx, thread), threads.journal(tx, thread)

    standing, journal = yield from core.ledger.read(EVERYONE, read)
    if standing.state != "rewriting":
        return
    if journal is not None:
        if (saver := core.places.savers.get(standing.saver or "")) is None:
            raise ConflictError(
                f"An erasure was rewriting the thread {thread!r} in {standing.saver}. "
                "Pass that checkpointer to wrap_checkpointer, and the thread is written back."
            )
        entries = yield from call(lambda: [_unpack(saver, line) for line in json.loads(journal)])
        yield from on_saver(saver, "delete_thread", thread)
        for entry in entries:
            yield from _put(saver, *entry)
    yield from _mark(core, thread, "settled", journal=None)


def _mark(core: Core, thread: str, state: threads.State, **columns: Any) -> Steps[None]:
    return core.ledger.write(EVERYONE, threads.mark, [thread], state, **columns)


def _pack(saver: Saver, stored: Sequence[CheckpointTuple], traces: Traces) -> str:
    """With the checkpointer's own serializer, so that what it encrypts stays encrypted."""

    def packed(value: Any) -> list[str]:
        kind, data = saver.serde.dumps_typed(value)
        return [kind, base64.b64encode(data).decode()]

    lines, walk = [], traces._walk()
    for one in sorted(stored, key=lambda one: one.checkpoint["id"]):
        values, metadata, writes = walk.through(content(one), typed=True)
        written = [value for write in writes for value in write.values()]
        metadata |= {name: value for name, value in one.metadata.items() if name in _BOOKKEEPING}
        if any(type(value).__name__.startswith("_Transcript") for value in values.values()):
            raise NotImplementedError("A transcript channel's entries cannot be written back.")
        place = dict(one.config["configurable"])
        place["checkpoint_id"] = (
            one.parent_config and one.parent_config["configurable"]["checkpoint_id"]
        )
        tasks = [(task, channel) for task, channel, _ in one.pending_writes or ()]
        checkpoint = {**one.checkpoint, "channel_values": values}
        lines.append([place, tasks, *map(packed, [checkpoint, metadata, *written])])
    return json.dumps(lines)


def _unpack(saver: Saver, line: list[Any]) -> list[Any]:
    place, tasks, *rest = line
    return [
        place,
        tasks,
        *(saver.serde.loads_typed((k, base64.b64decode(data))) for k, data in rest),
    ]


def _put(
    saver: Saver, place: Any, tasks: list[list[str]], checkpoint: Any, metadata: Any, *written: Any
) -> Steps[None]:
    versions = checkpoint["channel_versions"]
    config = yield from on_saver(
        saver, "put", {"configurable": place}, checkpoint, metadata, versions
    )
    by_task = groupby(zip(tasks, written, strict=True), key=lambda pair: pair[0][0])
    for order, (task, pairs) in enumerate(by_task):
        writes = [(channel, value) for (_, channel), value in pairs]
        # Ordinary writes are numbered by their place, so the special ones go last. A task's path
        # cannot be read back, and it only orders the tasks.
        writes.sort(key=lambda write: write[0] in WRITES_IDX_MAP)
        yield from on_saver(saver, "put_writes", config, writes, task, f"{order:08}")
