"""Erasure on a backend."""

import asyncio

import pytest

from meclear_guard import Backend, MemoryGuard, UnknownIdError
from meclear_guard.conformance.fixtures import FALSE, OTHER, Fixtures, put, recalled, texts


class ErasingTests(Fixtures):
    def test_erasure_takes_a_memory_and_its_descendants_and_no_more(
        self, guard: MemoryGuard, backend: Backend
    ) -> None:
        false = guard.remember(FALSE, scope="ana")
        child = guard.remember("The user is a Parisian", scope="ana", derived_from=[false.id])
        guard.remember(OTHER, scope="ana")
        guard.remember(FALSE, scope="bob")
        receipt = guard.erase([false.id], scope="ana")
        assert receipt.complete, str(receipt)
        assert receipt.erased == {false.id, child.id}
        assert texts(backend.scan(scope="ana")) == [OTHER]
        assert recalled(guard, "bob") == [FALSE]
        assert guard.verify(receipt, scope="ana").complete

    def test_erasing_twice_is_harmless(self, guard: MemoryGuard, backend: Backend) -> None:
        false, _ = put(backend, FALSE), put(backend, OTHER)
        assert guard.erase([false.id], scope="ana").complete
        assert asyncio.run(guard.aerase([false.id], scope="ana")).complete
        assert texts(backend.scan(scope="ana")) == [OTHER]

    def test_erasing_an_id_of_another_scope_touches_nothing(self, guard: MemoryGuard) -> None:
        own, theirs = guard.remember(OTHER, scope="ana"), guard.remember(FALSE, scope="bob")
        with pytest.raises(UnknownIdError):
            guard.erase([own.id, theirs.id], scope="ana")
        assert (recalled(guard), recalled(guard, "bob")) == ([OTHER], [FALSE])

    def test_erasing_a_scope_takes_what_the_guard_never_saw(
        self, guard: MemoryGuard, backend: Backend
    ) -> None:
        for text in (FALSE, OTHER):
            put(backend, text)
        put(backend, FALSE, "anabel")
        receipt = asyncio.run(guard.aerase_scope("ana"))
        assert receipt.complete, str(receipt)
        assert list(backend.scan(scope="ana")) == []
        assert texts(backend.scan(scope="anabel")) == [FALSE]
