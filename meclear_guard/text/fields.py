"""Finds where each value of a JSON text stands, so that one can be changed and no other touched."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s,:{}\[\]"]+')


@dataclass
class Field:
    """A value at `[start:end]`. With its name, if it has one, it begins at `opening`."""

    opening: int
    start: int
    end: int
    path: tuple[str | int, ...]
    children: list["Field"] = field(default_factory=list)

    @property
    def is_item(self) -> bool:
        return bool(self.path) and isinstance(self.path[-1], int)

    def leaves(self) -> Iterator["Field"]:
        for child in self.children:
            yield from child.leaves() if child.children else [child]


def fields(text: str) -> Field | None:
    """The object or list that the text spells, or `None` if it is prose."""
    try:
        if text.lstrip()[:1] not in ("{", "[") or not json.loads(text):
            return None
    except (ValueError, RecursionError):
        return None
    top = Field(0, 0, 0, ())
    opened: list[Field] = []
    name: re.Match[str] | None = None
    for token in _TOKEN.finditer(text):
        if token[0] in "}]":
            opened.pop().end = token.end()
        elif opened and text[opened[-1].start] == "{" and name is None:
            name = token
        else:
            parent = opened[-1] if opened else top
            step = json.loads(name[0]) if name else len(parent.children)
            path = (*parent.path, step) if opened else ()
            parent.children.append(Field((name or token).start(), *token.span(), path))
            opened += parent.children[-1:] if token[0] in "{[" else []
            name = None
    return top.children[0]
