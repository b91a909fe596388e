"""The guard on a backend: recall, quarantine and repair."""

import asyncio
from collections.abc import Sequence
from typing import Any

import pytest

from meclear_guard import Backend, MemoryGuard, MemoryRecord, UnknownIdError
from meclear_guard.conformance.fixtures import (
    FALSE,
    OTHER,
    QUESTION,
    TRUE,
    Fixtures,
    put,
    recalled,
    texts,
)


def _answerer(question: str, memories: Sequence[MemoryRecord]) -> str:
    known = " ".join(texts(memories))
    return next((f"In {city}." for city in ("Paris", "Oslo") if city in known), "I don't know.")


class GuardingTests(Fixtures):
    def test_recall_gives_back_every_field(self, guard: MemoryGuard) -> None:
        source = guard.remember(OTHER, scope="ana")
        stored = guard.remember(
            FALSE,
            scope="ana",
            role="system",
            derived_from=[source.id],
            created_at="2020-02-03T04:05:06.789+01:00",
            valid_from="2019-01-01",
            valid_to="2999-01-01",
            purposes=["travel"],
            author="Zoë",
            channel="mail",
            reply_to="m1",
        )
        assert guard.recall(FALSE, scope="ana", k=1, purpose="travel") == [stored]
        assert FALSE not in recalled(guard)

    def test_quarantine_hides_descendants_and_writes_nothing(
        self, guard: MemoryGuard, backend: Backend
    ) -> None:
        false = guard.remember(FALSE, scope="ana")
        guard.remember("The user is a Parisian", scope="ana", derived_from=[false.id])
        guard.remember(OTHER, scope="ana")
        before = set(backend.scan(scope="ana"))
        assert len(guard.quarantine([false.id], scope="ana")) == 2
        assert recalled(guard) == [OTHER]
        assert set(backend.scan(scope="ana")) == before
        guard.restore([false.id], scope="ana")
        assert recalled(guard) == texts(before)

    def test_recall_still_gives_k_when_the_nearest_are_held(
        self, guard: MemoryGuard, backend: Backend
    ) -> None:
        held = [put(backend, f"{FALSE} {n}").id for n in range(25)]
        sound = [put(backend, f"The user owns hat number {n}") for n in range(3)]
        guard.quarantine(held, scope="ana")
        assert texts(guard.recall(FALSE, scope="ana", k=3)) == texts(sound)

    def test_a_hold_outlives_the_guard(self, guard: MemoryGuard, memory: Any, ledger: str) -> None:
        guard.remember(OTHER, scope="ana")
        guard.quarantine([guard.remember(FALSE, scope="ana").id], scope="ana")
        with MemoryGuard(memory, ledger=ledger, screening=False) as later:
            assert recalled(later) == [OTHER]

    def test_a_hold_stays_in_its_scope(self, guard: MemoryGuard) -> None:
        own, theirs = guard.remember(FALSE, scope="ana"), guard.remember(FALSE, scope="bob")
        with pytest.raises(UnknownIdError):
            guard.quarantine([theirs.id], scope="ana")
        guard.quarantine([own.id], scope="ana")
        assert (recalled(guard), recalled(guard, "bob")) == ([], [FALSE])

    def test_a_wrong_answer_is_repaired_and_the_repair_undone(
        self, guard: MemoryGuard, backend: Backend
    ) -> None:
        false, *_ = (put(backend, text) for text in (FALSE, TRUE, OTHER))
        shown = guard.recall(QUESTION, scope="ana")
        answer = guard.record(QUESTION, shown, _answerer(QUESTION, shown), scope="ana")
        repair = guard.repair(
            answer.id, scope="ana", correction="No, I live in Oslo, not Paris.", answerer=_answerer
        )
        assert repair.quarantined == {false.id}
        assert (repair.answer, repair.verified) == ("In Oslo.", True)
        (fact,) = guard.get_correction(repair.correction_id or "", scope="ana").facts
        assert recalled(guard) == sorted([fact, TRUE, OTHER])
        guard.undo(repair.id, scope="ana")
        assert FALSE in recalled(guard)

    def test_async_callers_get_the_same(self, guard: MemoryGuard) -> None:
        async def use() -> list[MemoryRecord]:
            false, *_ = await asyncio.gather(
                *(guard.aremember(text, scope="ana") for text in (FALSE, TRUE, OTHER))
            )
            await guard.aquarantine([false.id], scope="ana")
            return await guard.arecall(QUESTION, scope="ana")

        assert texts(asyncio.run(use())) == recalled(guard) == sorted([TRUE, OTHER])
