"""The ledger of each released revision opens whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from meclear_guard import ErasedError, MemoryGuard
from meclear_guard.ledger.upgrade import REVISIONS
from tests.fakes import CORRECTION, QUESTION, FakeModel, recalled, search_first, served

DUMPS = sorted(Path(__file__).parent.glob("ledger-*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def old(request, tmp_path, store):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(request.param.read_text("utf-8"))
    kept = json.loads(request.param.with_suffix(".json").read_text("utf-8"))
    for namespace, key, value in kept["store"]:
        store.put(tuple(namespace), key, value, index=["content"])
    model = FakeModel(respond=search_first("weather"))
    with MemoryGuard(
        store, ledger=f"sqlite:///{tmp_path}/old.db", model=model, judge="words"
    ) as guard:
        yield guard, kept["ids"]


def test_the_present_revision_has_its_ledger():
    assert DUMPS[-1].stem == f"ledger-{REVISIONS[-1]}"


def test_holds_and_lineage_hold_and_can_be_undone(old):
    guard, ids = old
    taken = {ids["false"], ids["child"]}
    assert guard.get_repair(ids["repair"], scope="ana").quarantined == taken
    assert guard.lineage(ids["child"], scope="ana").ancestors == {ids["false"]}
    assert not taken & recalled(guard)
    assert ids["suppressed"] not in recalled(guard, scope="bo")
    assert ids["suppressed"] in recalled(guard, "Have I been to France?", "bo")
    guard.undo(ids["repair"], scope="ana")
    assert taken <= recalled(guard)


def test_an_old_answer_is_replayed_and_an_old_proposal_approved(old):
    guard, ids = old
    assert guard.diagnose(ids["answer"], scope="ana", correction=CORRECTION).blamed == {
        ids["false"]
    }
    assert guard.repair(ids["answer"], scope="ana", correction=CORRECTION).id == ids["repair"]
    assert guard.approve(ids["proposal"], scope="ana").verified


def test_a_correction_stands_and_can_be_undone(old):
    guard, ids = old
    if "correction" not in ids:
        ids["correction"] = guard.correct("I moved to Rome.", scope="bo").id
    scope = "di" if guard.list_corrections(scope="di").total else "bo"
    assert "lives in Paris" not in " ".join(served(guard, "Have I been to France?", scope))
    guard.undo(ids["correction"], scope=scope)
    assert "lives in Paris" in " ".join(served(guard, "Have I been to France?", scope))


def test_findings_purposes_receipts_and_tombstones_stand(old):
    guard, ids = old
    assert [finding.memory.id for finding in guard.flagged(scope="cy")] == [ids["stale"]]
    assert [memory.text for memory in guard.recall("Where do I live?", scope="cy")] == [
        "Moved to Oslo."
    ]
    assert guard.get_receipt(ids["receipt"], scope="cy").complete
    with pytest.raises(ErasedError):
        guard.remember("The door code is XK-4471.", scope="cy", role="assistant")


@pytest.mark.parametrize(
    "old", [Path(__file__).parent / "stored-correction-0004.sql"], indirect=True
)
class TestACorrectionThatWasStoredAsAMemory:
    """In "ana" the repair is applied, and in "bo" it is proposed."""

    SAID = f'Asked "{QUESTION}", the user said: No, I live in Oslo.'

    def test_it_is_served_until_its_repair_is_undone(self, old):
        guard, ids = old
        assert served(guard) == [self.SAID]
        guard.undo(ids["ana"], scope="ana")
        assert served(guard) == ["User lives in Paris"]

    def test_a_new_correction_supersedes_it(self, old):
        guard, _ = old
        guard.correct("No, I live in Rome.", scope="ana")
        now = " ".join(served(guard))
        assert ("Rome" in now, "Oslo" in now, "Paris" in now) == (True, False, False)

    def test_an_approved_proposal_keeps_the_users_words(self, old):
        guard, ids = old
        guard.approve(ids["bo"], scope="bo")
        assert served(guard, scope="bo") == [self.SAID]
        guard.undo(ids["bo"], scope="bo")
        assert served(guard, scope="bo") == ["User lives in Paris"]
