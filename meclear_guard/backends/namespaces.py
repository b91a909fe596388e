"""Whose memories a namespace holds, and the ids of the rows below a scope's own namespace."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias
from urllib.parse import unquote

Labels: TypeAlias = tuple[str, ...]
Namespace: TypeAlias = Callable[[str], Labels]

_BELOW = re.compile(r"@([^/]*)/(.*)", re.DOTALL)


def default_namespace(scope: str) -> Labels:
    """A label cannot hold a full stop. Scopes without one, or its escape, are left as they are."""
    return ("memories", re.sub(r"%(?=2E|25)", "%25", scope).replace(".", "%2E"))


def decode_label(label: str) -> str:
    return re.sub("%2E|%25", lambda escape: unquote(escape.group()), label)


def owner(layout: Namespace, labels: Labels, likely: str | None) -> str | None:
    """The scope with the longest namespace that these labels begin with.

    A namespace need not spell its scope, so `likely` is tried before its labels.
    """
    for depth in range(len(labels), 0, -1):
        for scope in (likely or "", *_spelt(labels[:depth])):
            with suppress(Exception):  # The app's function need not take every string.
                if scope.strip() not in ("", "*") and tuple(layout(scope)) == labels[:depth]:
                    return scope
    return None


def id_of(below: Labels, key: str) -> str:
    """The key, or in a child namespace `@child.grandchild/key`. No two rows get the same."""
    if not below and not _BELOW.fullmatch(key):
        return key
    return f"@{'.'.join(below).replace('%', '%25').replace('/', '%2F')}/{key}"


def place_of(id: str) -> tuple[Labels, str]:
    """The reverse of `id_of`."""
    if found := _BELOW.fullmatch(id):
        place = tuple(unquote(found[1]).split(".")) if found[1] else (), found[2]
        if id_of(*place) == id:
            return place
    return (), id


def _spelt(labels: Labels) -> Iterator[str]:
    """Each label, and several as one: a scope such as "acme/ana" may lie below that of "acme"."""
    for label in reversed(labels):
        yield from (label, decode_label(label))
    for start in range(len(labels) - 1):
        yield from (mark.join(labels[start:]) for mark in "/:.|")
