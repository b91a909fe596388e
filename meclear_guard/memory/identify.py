"""Turns the ids that callers give into the versions that they mean."""

from collections.abc import Iterable

from meclear_guard.core import Core
from meclear_guard.errors import BackendError, InvalidInputError, UnknownIdError
from meclear_guard.ledger import versions
from meclear_guard.log import carry_on
from meclear_guard.records import MemoryRecord, as_names
from meclear_guard.steps import Steps


def check_ids(ids: Iterable[str]) -> tuple[str, ...]:
    try:
        names = as_names(ids)
    except TypeError:
        raise InvalidInputError(f"Expected a list of ids, not {type(ids).__name__}.") from None
    for id in names:
        if not isinstance(id, str):
            raise InvalidInputError(f"An id must be a string, not {type(id).__name__}.")
    return names


def identify(core: Core, ids: Iterable[str], scope: str) -> Steps[dict[str, MemoryRecord]]:
    """By key, each id's text in the backend, or else the last one that the guard saw."""
    names = check_ids(ids)
    seen = {v.memory.id: v for v in (yield from core.ledger.read(scope, versions.by_id, names))}
    found = {}
    for id in names:
        try:
            stored = yield from core.storage.get(id, scope)
        except BackendError as error:
            if id not in seen:
                raise
            carry_on(f"using the last text seen of {id!r}", error)
            stored = None
        if stored:
            found[core.ledger.hasher(scope).key(stored)] = stored
        elif id in seen:
            found[seen[id].key] = seen[id].memory
        else:
            raise UnknownIdError("memory", id)
    return found
