"""The messages that a write came from, as the caller reports them or the running graph has them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph.config import get_config

from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord, Moment, as_utc

_ROLES = {"human": "user", "ai": "assistant"}
_LATELY = 60  # messages


@dataclass(frozen=True)
class Source:
    """A message that memories were made from. The guard keeps only hashes of its text.

    Attributes:
        id: The message's own id.
        created_at: When it was said. With the id, it tells a user who states a removed fact
            again from an old message that is read again.
    """

    text: str
    role: str = "user"
    id: str | None = None
    created_at: Moment | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InvalidInputError(f"A source's text is {type(self.text).__name__}, not a string.")
        vars(self).update(
            role=_ROLES.get(self.role, self.role),
            id=None if self.id is None else str(self.id),
            created_at=as_utc(self.created_at),
        )


@dataclass(frozen=True)
class Setting:
    """What was at hand when a memory was written.

    Attributes:
        seen: The memories that the writer had read.
        turn: The id of the user's message that the running graph is answering.
        alone: Whether the guard wrote it itself, so that no answer played a part.
        heard: What users and tools have said lately in the thread.
        lately: The thread's last messages, tools' results among them.
    """

    sources: Sequence[Source] = ()
    seen: Sequence[MemoryRecord] = ()
    thread: str | None = None
    turn: str | None = None
    alone: bool = False
    heard: Sequence[str] = ()
    lately: Sequence[Source] = ()


def observe(sources: Iterable[Source] = (), seen: Iterable[MemoryRecord] = ()) -> Setting:
    """What the caller reports, completed from the running graph if there is one."""
    given = list(sources)
    for source in given:
        if not isinstance(source, Source):
            raise InvalidInputError(f"Expected a Source, not {type(source).__name__}.")
    thread, said = running_thread(), _messages()
    messages = [one for one in said if one.role != "tool"]
    heard = [one.text for one in said[-_LATELY:] if one.role != "assistant"]
    ids = {(one.role, one.text): one.id for one in messages}
    given = [one if one.id else replace(one, id=ids.get((one.role, one.text))) for one in given]
    start = max((i for i, one in enumerate(messages) if one.role == "user"), default=len(messages))
    turn = messages[start:]
    return Setting(
        given or turn,
        list(seen),
        thread,
        turn[0].id if turn else None,
        heard=heard,
        lately=said[-_LATELY:],
    )


def running_thread() -> str | None:
    thread = _configurable().get("thread_id")
    return None if thread is None else str(thread)


def _messages() -> list[Source]:
    # LangGraph has no public way to read the state from inside a store. Without it, lineage is
    # only poorer.
    with suppress(Exception):
        return [
            Source(str(message.text), message.type, message.id)
            for message in convert_to_messages(_configurable()["__pregel_read"]("messages", False))
            if message.type in (*_ROLES, "tool")
            and message.text
            and message.additional_kwargs.get("lc_source") != "summarization"
        ]
    return []


def _configurable() -> dict[str, Any]:
    try:
        return get_config().get("configurable") or {}
    except RuntimeError:  # Outside a graph
        return {}
