"""The guard as a token sees it that is limited to scopes.

A thread with no known user may be anyone's, so only an operator learns of it or settles it.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, cast

from meclear_guard import MemoryGuard, Page, Receipt, Surface
from meclear_server.access import Access, ForbiddenError

# It stands on every receipt, or a tenant could test guesses about what those threads hold.
_OTHERS = Surface("other threads", "out_of_reach", "An operator settles any with no known user.")


def guard_for(allowed: Access, guard: MemoryGuard) -> MemoryGuard:
    return guard if allowed.scopes is None else cast("MemoryGuard", _Walled(guard))


class _Walled:
    def __init__(self, guard: MemoryGuard) -> None:
        self._guard = guard

    def __getattr__(self, name: str) -> Any:
        return getattr(self._guard, name)

    def erase(self, ids: Collection[str], **options: Any) -> Receipt:
        return _shown(self._guard.erase(_own(ids), **options))

    def restore(self, ids: Collection[str], *, scope: str) -> frozenset[str]:
        return self._guard.restore(_own(ids), scope=scope)

    def verify(self, id: str, *, scope: str) -> Receipt:
        return _shown(self._guard.verify(id, scope=scope))

    def get_receipt(self, id: str, *, scope: str) -> Receipt:
        return _shown(self._guard.get_receipt(id, scope=scope))

    def list_receipts(self, **options: Any) -> Page[Receipt]:
        page = self._guard.list_receipts(**options)
        return Page(tuple(map(_shown, page)), page.total)


def _own(ids: Collection[str]) -> Collection[str]:
    if any(id.startswith("thread:") for id in ids):
        raise ForbiddenError("Only a token for every scope can settle a thread.")
    return ids


def _shown(receipt: Receipt) -> Receipt:
    surfaces, beyond = (
        tuple(one for one in group if one.name != _OTHERS.name)
        for group in (receipt.surfaces, receipt.out_of_reach)
    )
    return replace(receipt, surfaces=surfaces, out_of_reach=(*beyond, _OTHERS))
