"""Remembers the rows that the app has read only in part, until it writes them."""

import threading
from collections import OrderedDict
from copy import deepcopy
from typing import Any, NamedTuple, TypeAlias

from langgraph.store.base import Item

Place: TypeAlias = tuple[tuple[str, ...], str]

_MOST = 1000


class PartialRead(NamedTuple):
    """`served` is the value that the app got, if it got any."""

    stored: Item
    served: dict[str, Any] | None


class PartialReads:
    def __init__(self) -> None:
        self._reads: OrderedDict[Place, PartialRead] = OrderedDict()
        self._lock = threading.Lock()

    def note(self, stored: Item, served: Item | None) -> None:
        with self._lock:
            self._reads.pop(place(stored), None)
            if served is not stored:
                read = PartialRead(stored, served.value if served else None)
                self._reads[place(stored)] = deepcopy(read)
            if len(self._reads) > _MOST:
                self._reads.popitem(last=False)

    def take(self, namespace: tuple[str, ...], key: str) -> PartialRead | None:
        with self._lock:
            return self._reads.pop((tuple(namespace), key), None)


def place(item: Item) -> Place:
    return tuple(item.namespace), item.key
