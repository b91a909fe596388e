"""Tells whose memories a call means, and whose a row is."""

from collections.abc import Mapping
from itertools import product
from typing import Any, TypeAlias

from meclear_guard import ScopeError
from meclear_guard.integration import check_scope
from meclear_mem0.versions import is_v1

Ids: TypeAlias = dict[str, str]

# In order of rank. Only hosted Mem0 has apps.
KEYS = ("user_id", "agent_id", "run_id", "app_id")
_MAX_OWNERS = 1000


def ids_in(row: Mapping[str, Any]) -> Ids:
    ids = {key: row.get(key) for key in KEYS}
    if ids["run_id"] is None:  # Hosted Mem0 has two names for it.
        ids["run_id"] = row.get("session_id")
    return {key: str(name) for key, name in ids.items() if name not in (None, "")}


def owner_of(row: Mapping[str, Any]) -> tuple[str, str] | None:
    """The first in rank of the row's ids, with its key."""
    return next(iter(ids_in(row).items()), None)


def scope_of(row: Mapping[str, Any]) -> str | None:
    return next(iter(ids_in(row).values()), None)


def owners(filters: Any) -> list[Ids]:
    """The ids of each owner that the filters name. Only an `OR` or an `in` names several.

    Raises:
        ScopeError: Some of what the filters match has no owner, or any owner.
    """
    found = [ids_in(ids) for ids in _choices(filters)]
    if not found or not all(found):
        raise ScopeError(
            "Name the owner: a user_id, an agent_id or a run_id. Mem0 2 reads it from `filters`."
        )
    for ids in found:
        check_scope(scope_of(ids))
    return found


def belongs(row: Mapping[str, Any], ids: Ids) -> bool:
    """Whether the row is this owner's. A hosted row may come without any of its ids."""
    key, own = next(iter(ids)), ids_in(row)
    return not own or own.get(key) == ids[key]


def _choices(filters: Any) -> list[Ids]:
    found: list[Ids] = [{}]
    for key, value in filters.items() if isinstance(filters, Mapping) else ():
        if key in KEYS and value is not None:
            found = _both(found, [{key: name} for name in _names(key, value)])
        elif key == "AND" and isinstance(value, list):
            for part in value:
                found = _both(found, _choices(part))
        elif key == "OR" and isinstance(value, list) and value:
            found = _both(found, [ids for part in value for ids in _choices(part)])
    return found


def _names(key: str, value: Any) -> list[str]:
    match value:
        case {"eq": name}:
            return _names(key, name)
        case {"in": list(names)} | list(names):
            return [name for one in names for name in _names(key, one)]
        case Mapping():  # `ne` and its like match without end.
            return ["*"]
    if not (name := str(value).strip()):
        raise ScopeError(f"{key} is empty.")
    return [str(value) if is_v1() and name != "*" else name]  # Only Mem0 2 trims an id.


def _both(left: list[Ids], right: list[Ids]) -> list[Ids]:
    if len(left) * len(right) > _MAX_OWNERS:
        raise ScopeError(f"The filters name more than {_MAX_OWNERS:,} owners.")
    joined = {}
    for one, other in product(left, right):
        both = {key: _same(one.get(key, "*"), other.get(key, "*")) for key in one | other}
        if all(both.values()):
            joined[frozenset(both.items())] = both
    if left and right and not joined:  # Open-source Mem0 would let the inner one win.
        raise ScopeError("The filters give two different values for one id.")
    return list(joined.values())


def _same(one: str, other: str) -> str:
    """The id that satisfies both, or an empty string."""
    return other if one == "*" else one if other in ("*", one) else ""
