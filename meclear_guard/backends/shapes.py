"""Makes cuts in a store's value so that the app can still load it."""

import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from typing import Any

from pydantic import BaseModel, PydanticUndefinedAnnotation, PydanticUserError, TypeAdapter

from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.text.merging import closest

_ABSENT: Any = object()


def check_schemas(schemas: Sequence[type]) -> Sequence[type]:
    try:
        return [schema for schema in schemas if _adapter(schema)]
    except (TypeError, PydanticUserError, PydanticUndefinedAnnotation) as error:
        raise InvalidInputError(
            "schemas must be a list of types that Pydantic can check."
        ) from error


def fitted(
    value: dict[str, Any], wanted: dict[str, Any], schemas: Sequence[type]
) -> dict[str, Any]:
    """A copy of `value`, changed towards `wanted`. A field that is gone is empty, in its own type.

    If a schema accepts `value`, it accepts the result.
    """
    found = deepcopy(value)
    named = (
        [one for one in _models(BaseModel) if one.__name__ == value["kind"]]
        if "kind" in value
        else []
    )
    checks = [
        (schema, name)
        for schema in schemas or named  # LangMem's manager writes its schema's name as `kind`.
        for name in (None, "content")
        if _accepts(schema, found, name)
    ]

    def is_valid() -> bool:
        return all(_accepts(schema, found, name) for schema, name in checks)

    _change(found, plain(wanted), is_valid, bool(checks))
    return found


def plain(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _change(
    value: dict[str, Any], wanted: dict[str, Any], is_valid: Callable[[], bool], typed: bool
) -> None:
    known = set(map(str, value))
    for name, old in list(value.items()):
        new = wanted.get(str(name), _ABSENT)
        if new is not _ABSENT and json.dumps(new) == json.dumps(plain(old)):
            continue
        if isinstance(old, dict) and (new is _ABSENT or isinstance(new, dict)):
            _change(old, {} if new is _ABSENT else new, is_valid, typed)
            continue
        pairs = _paired(old, new) if isinstance(old, list) and isinstance(new, list) else []
        for choice in _choices(old, [item for item, _ in pairs] if pairs else new, typed):
            value[name] = choice
            if choice is _ABSENT:
                del value[name]
            if is_valid():
                break
        else:
            value[name] = old
            message = f"Its schema leaves the field {name!r} no other value. Make it optional."
            warnings.warn(f"A denied value is still served. {message}", GuardWarning, stacklevel=2)
        for item, goal in pairs:
            if item is not goal:
                _change(item, goal, is_valid, typed)
    value |= {name: part for name, part in wanted.items() if name not in known}


def _paired(old: list[Any], new: list[Any]) -> list[tuple[Any, Any]]:
    """Each item of `new`, after the object of `old` that it was made from, or else after itself."""
    changed = [item for item in old if plain(item) not in new]
    pairs = []
    for index, item in enumerate(new):
        source = old[index] if len(old) == len(new) else closest(item, changed)
        is_changed = isinstance(item, dict) and isinstance(source, dict) and source in changed
        is_changed = is_changed and item not in old
        pairs.append((deepcopy(source) if is_changed else item, item))
    return pairs


def _choices(old: Any, new: Any, typed: bool) -> Iterator[Any]:
    """What a field may hold, the best first. Only a schema can say that null will do."""
    if new is not _ABSENT:
        yield new
    if typed:
        yield from [new.lower()] if isinstance(new, str) else []
        yield from [[item for item in new if item in old]] if type(new) is type(old) is list else []
        yield from (None, _ABSENT)
    yield type(plain(old))()


def _accepts(schema: type, value: dict[str, Any], name: str | None) -> bool:
    try:
        _adapter(schema).validate_python(deepcopy(value[name] if name else value))
    except Exception:  # The app's own validators may raise anything.
        return False
    return True


@cache
def _adapter(schema: type) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


def _models(base: type[BaseModel]) -> Iterator[type]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)
