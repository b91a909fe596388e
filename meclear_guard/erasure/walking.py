"""Changes the texts in any value that a checkpoint may hold, and keeps the value's types."""

import copy
import dataclasses
import re
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import PurePath
from typing import Any, TypeVar

from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from meclear_guard.text.fingerprints import ERASED, SHORTEST_CODE

T = TypeVar("T")

# What these fields hold ties a thread together, and is not what anyone said.
_IDS = frozenset({"id", "tool_call_id", "call_id", "tool_use_id", "thread_id", "user_id"})
_KINDS = frozenset({"type", "role", "node", "model_name", "model_provider"})
_OF_A_TOOL = frozenset({"args", "arguments", "input", "parameters", "tool_call_id"})
_THOUGHTS = ("thinking", "reasoning", "reasoning_content")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_SMALLEST_FILE = 1000  # bytes


class Walk:
    """A value in which nothing changes comes back as the same object.

    Args:
        text: Gives a text as it should be. It is told whether the text is part of typed state,
            and not of a message.
        field: Whether the named field of an object goes.
        thought: Whether a text of a model's thinking may hold the fact.
    """

    def __init__(
        self,
        text: Callable[[str, bool], str],
        field: Callable[[str, Mapping[Any, Any]], bool],
        thought: Callable[[str], bool] = lambda text: False,
    ) -> None:
        self._text, self._field, self._thought = text, field, thought
        self._messages: dict[str | None, tuple[BaseMessage, Any]] = {}

    def through(self, value: T, *, typed: bool) -> T:
        result: T = self._value(value, typed)
        return result

    def _value(self, value: Any, typed: bool) -> Any:
        if isinstance(value, BaseMessage):  # First, since a long thread is little else.
            return self._message(value)
        if isinstance(value, Enum | PurePath) or type(value) is int:
            # No other value would be of its type, so it is only looked at.
            text = str(value.value if isinstance(value, Enum) else value)
            if type(value) is not int or len(text) >= SHORTEST_CODE:
                self._text(text, True)
            return value
        if isinstance(value, str):
            return self._text(value, typed)
        if isinstance(value, bytes):
            text = value.decode(errors="surrogateescape")
            is_compressed = 4 * len(_UNDECODED.findall(text)) > len(text) > _SMALLEST_FILE
            new = text if is_compressed else self._text(text, typed)
            return value if new is text else new.encode(errors="surrogateescape")
        if isinstance(value, Mapping):
            changed = self._fields(value, typed)
            names = {n: self._text(n, True) for n in value if isinstance(n, str) and " " in n}
            if not changed and all(new is old for old, new in names.items()):
                return value
            return {names.get(name, name): part for name, part in {**value, **changed}.items()}
        if isinstance(value, list | tuple | set | frozenset | deque):
            items = [self._value(item, typed) for item in value if not self._goes_whole(item)]
            if len(items) == len(value) and all(a is b for a, b in zip(items, value, strict=True)):
                return value
            return getattr(type(value), "_make", type(value))(items)
        return self._object(value, typed)

    def _message(self, message: BaseMessage) -> Any:
        """Each checkpoint of a thread has all its messages again."""
        old, new = self._messages.get(message.id, (None, None))
        if old is None or vars(old) != vars(message):
            old, new = message, self._object(message, False)
            if new is not old and new.content == []:
                new.content = ERASED
            self._messages[message.id] = old, new
        return message if new is old else new

    def _object(self, value: Any, typed: bool) -> Any:
        if not (changed := self._fields(_attributes(value), typed)):
            return value
        if isinstance(value, BaseModel):
            return value.model_copy(update=changed)
        clone = copy.copy(value)
        for name, part in changed.items():
            object.__setattr__(clone, name, part)
        return clone

    def _fields(self, fields: Mapping[Any, Any], typed: bool) -> dict[Any, Any]:
        changed = {}
        for name, old in fields.items():
            if not typed and isinstance(old, str | int | float) and self._field(name, fields):
                changed[name] = ERASED if isinstance(old, str) else type(old)()
            elif not _is_structural(name, fields):
                changed[name] = self._value(old, typed and name != "messages")
        return {name: new for name, new in changed.items() if new is not fields[name]}

    def _goes_whole(self, block: Any) -> bool:
        """A model's thinking cannot be edited: its signature holds all of it, encrypted."""
        if not isinstance(block, dict) or block.get("type") not in _THOUGHTS:
            return False
        hinted = Walk(lambda text, _: ERASED if self._thought(text) else text, self._field)
        return hinted.through(block, typed=False) is not block


def _is_structural(name: Any, fields: Mapping[Any, Any]) -> bool:
    value = fields[name]
    if not isinstance(value, str) or " " in value:
        return False
    if name == "name":  # A provider refuses a call to a tool named "[erased]".
        return not _OF_A_TOOL.isdisjoint(fields)
    return name in _IDS or name in _KINDS


def _attributes(value: Any) -> Mapping[str, Any]:
    """The fields of the objects that a checkpoint may hold, such as messages and interrupts."""
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
    if type(value).__module__.startswith("langgraph."):
        slots = (name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ()))
        return {name: getattr(value, name, None) for name in slots}
    return {} if callable(value) else getattr(value, "__dict__", {})
