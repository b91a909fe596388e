"""The app's registered caches, and the library's own in RAM."""

import sys
from collections.abc import Iterable
from typing import Any

from meclear_guard.core import Core
from meclear_guard.erasure.receipts import Surface
from meclear_guard.errors import InvalidInputError
from meclear_guard.ledger import erasures
from meclear_guard.ledger.erasures import EVERYONE
from meclear_guard.records import check_scope, check_text
from meclear_guard.steps import Steps, call


def register(core: Core, cache: Any, name: str | None) -> Steps[None]:
    known = core.places.caches
    if name is not None or cache is None:
        name = check_scope(check_text(name, "name"))
    else:
        name = kind = getattr(cache, "__name__", type(cache).__name__)
        while known.get(name, cache) is not cache:
            name = f"{kind} {int(name.removeprefix(kind) or 1) + 1}"
    if cache is None:
        known.pop(name, None)
    else:
        _check(cache)
        known[name] = cache
    yield from core.ledger.write(EVERYONE, erasures.note_cache, name, exists=cache is not None)


def _check(cache: object) -> None:
    if not callable(getattr(cache, "clear", cache)):
        raise InvalidInputError(
            f"A cache must have clear() or be a function of the scope, and {type(cache).__name__} "
            "is neither."
        )


def surface_name(name: str) -> str:
    return f"cache {name}"


def clear(
    core: Core, scope: str, earlier: Iterable[Surface], *, again: bool
) -> Steps[list[Surface]]:
    """A cache's keys are hashes, so it is emptied whole. One of another process is left to that."""
    done = {one.name: one for one in earlier if one.status == "erased"}
    found = []
    for name in (yield from core.ledger.read(scope, erasures.caches)):
        label, cache = surface_name(name), core.places.caches.get(name)
        if label in done and (cache is None or not again):
            found.append(done[label])
        elif cache is None:
            detail = "It is cleared when a process next passes it to register_cache."
            found.append(Surface(label, "unchecked", detail))
        else:
            try:
                yield from _clear(cache, scope)
                found.append(Surface(label, "erased", "Emptied."))
            except Exception as error:
                found.append(Surface(label, "unchecked", f"It raised {type(error).__name__}."))
    return found


def clear_own(core: Core, scope: str) -> None:
    """Drop the texts that the library's functions have memoised."""
    core.recent.clear(scope)
    core.aside.drop(scope)
    for name, module in list(sys.modules.items()):
        if name.startswith("meclear_guard."):
            for member in list(vars(module).values()):
                # Those without a bound hold models and prompts, and no user's text.
                if hasattr(type(member), "cache_clear") and member.cache_info().maxsize:
                    member.cache_clear()


def _clear(cache: Any, scope: str) -> Steps[None]:
    if hasattr(cache, "clear"):
        return call(cache.clear, getattr(cache, "aclear", None))
    return call(lambda: cache(scope))
