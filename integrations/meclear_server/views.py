"""What the command line's JSON, the HTTP API and the MCP tools say, in the same words.

Each shape is derived from the dataclass that the library returns.
"""

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeAlias, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, create_model, field_validator

from meclear_guard import (
    Correction,
    Diagnosis,
    Finding,
    Lineage,
    MemoryGuard,
    MemoryRecord,
    Page,
    Receipt,
    Repair,
    Sweep,
)
from meclear_server.limits import MAX_OFFSET

T = TypeVar("T")


@dataclass(frozen=True)
class Changed:
    ids: Annotated[frozenset[str], Field(description="The memories whose state changed.")]


@dataclass(frozen=True, kw_only=True)
class Repaired(Repair):
    replayed_by: Annotated[str, Field(description="The model that the replays ran on.")]
    stand_in: Annotated[
        bool, Field(description="Whether that is not the model that gave the answer.")
    ]


@dataclass(frozen=True)
class Review:
    flagged: Page[Finding]
    proposed: Page[Repair]
    corrections: Annotated[
        Page[Correction], Field(description="Those that are proposed, and part of no repair.")
    ]


# Where the JSON differs from the dataclass.
_NAMES = {MemoryRecord: "Memory"}
_PROPERTIES = {Receipt: {"complete": bool}, Sweep: {"complete": bool}}
_LEFT_OUT = {
    Diagnosis: {"answer", "scores", "replays", "judge_calls", "tokens", "rounds", "seed"},
    Lineage.Node: {"role", "known"},
    Receipt: {"scope"},
    Repair: {"action", "rebuilt"},
    Sweep: {"judge_calls"},
}


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @field_validator("*", mode="before")
    @classmethod
    def _writable(cls, value: Any) -> Any:
        if isinstance(value, str):  # Half a surrogate pair has no UTF-8.
            return value.encode(errors="replace").decode()
        return sorted(value) if isinstance(value, frozenset) else value


def shape(kind: Any) -> Any:
    """The type with a `View` for each dataclass in it, and a list for each tuple or set."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return Annotated[shape(parts[0]), *parts[1:]]
    if origin in (Union, UnionType):
        return Union[*map(shape, parts)]
    if origin in (list, tuple, frozenset):
        return list[shape(parts[0])]  # type: ignore[misc]
    if origin is Mapping:
        return dict[str, shape(parts[1])]  # type: ignore[misc]
    return _view(kind) if is_dataclass(origin or kind) else kind


@cache
def _view(kind: Any) -> type[View]:
    if get_origin(kind) is Page:
        item = shape(*get_args(kind))
        return create_model(f"Page[{item.__name__}]", __base__=View, items=list[item], total=int)  # type: ignore[valid-type]
    hints = get_type_hints(kind, include_extras=True) | _PROPERTIES.get(kind, {})
    left_out = {name for base in kind.__mro__ for name in _LEFT_OUT.get(base, ())}
    fields = {name: shape(hint) for name, hint in hints.items() if name not in left_out}
    return create_model(_NAMES.get(kind, kind.__name__), __base__=View, **fields)


# A route that returns `Shown[Repair]` returns a `Repair`, and its client gets the view of one.
Shown: TypeAlias = Annotated[
    T, GetPydanticSchema(lambda kind, handler: handler.generate_schema(shape(kind)))
]


def of(result: Any) -> View:
    """The view of a result."""
    kind: Any = type(result)
    if kind is Page:  # An empty one reads the same whatever its items would be.
        kind = kind[type(result.items[0]) if result.items else MemoryRecord]
    return _view(kind).model_validate(result)


def paged(items: list[T], limit: int, offset: int) -> Page[T]:
    return Page(tuple(items[offset : offset + limit]), len(items))


def review(guard: MemoryGuard, scope: str, limit: int, offset: int) -> Review:
    """What waits for a person's decision."""
    proposed = guard.list_repairs(scope=scope, status="proposed", limit=limit, offset=offset)
    corrections = paged(proposed_corrections(guard, scope), limit, offset)
    return Review(paged(guard.flagged(scope=scope), limit, offset), proposed, corrections)


def proposed_corrections(guard: MemoryGuard, scope: str) -> list[Correction]:
    """One that has a repair is decided with that."""
    proposed = guard.list_corrections(scope=scope, status="proposed", limit=MAX_OFFSET)
    return [one for one in proposed if not one.repair_id]
