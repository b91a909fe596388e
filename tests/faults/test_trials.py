"""A quick form of `python -m eval.faults`, and proof that its checks can fail."""

import re

import pytest

from eval.faults import checks
from eval.faults.__main__ import main
from eval.faults.actor import Actor, Mute, Reader
from eval.faults.journal import Journal
from eval.faults.server import NO_PROGRAMS, programs
from eval.faults.trial import trial
from meclear_guard import MemoryGuard

needs_postgres = pytest.mark.skipif(not programs(), reason=NO_PROGRAMS)


@pytest.mark.parametrize(
    ("database", "fault"),
    [
        ("SQLite", "kill"),
        ("SQLite", "model"),
        pytest.param("PostgreSQL", "restart", marks=needs_postgres),
    ],
)
def test_nothing_is_lost_leaked_or_half_applied(database, fault):
    outcome = trial(database, fault, processes=3, calls=20)
    assert outcome.violations == []
    assert min(outcome.acknowledged[kind] for kind in ("write", "turn")) > 0
    assert fault == "model" or outcome.failed + outcome.killed > 0


def test_a_full_disk(capfd):
    status = main(["--database=SQLite", "--fault=full-disk", "--processes=2", "--calls=10"])
    report = capfd.readouterr().out
    if "not run" in report:
        pytest.skip("`unshare` cannot mount a small disk here")
    assert status == 0
    assert report.endswith("| 0 |\n")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("UPDATE meclear_versions SET id = key", "The memory .* is lost"),
        ("DELETE FROM meclear_aliases", "The turn .* is lost"),
        ("DELETE FROM meclear_holds WHERE cause = 'manual'", "The quarantine .* is lost"),
        ("DELETE FROM meclear_holds WHERE subject <> origin", "repair .* is applied, and holds"),
        ("DELETE FROM meclear_holds WHERE subject <> origin", "correction .* applied, and holds"),
        ("DELETE FROM meclear_amendments", "is applied, with 0 claims"),
        ("DELETE FROM meclear_corrections WHERE status = 'pending'", "The correct .* is lost"),
        ("UPDATE meclear_corrections SET status = 'applied'", "is applied, and holds"),
        ("DELETE FROM meclear_holds", "reached a model"),
        ("UPDATE meclear_versions SET text = 'back' WHERE text IS NULL", "is half done"),
    ],
)
def test_the_checks_notice_damage(store, ledger, tmp_path, damage, complaint):
    journal = Journal(tmp_path / "journal")
    with (
        MemoryGuard(store, ledger=ledger, model=Reader(), judge="words") as guard,
        MemoryGuard(store, ledger=ledger, judge=Mute()) as deaf,
    ):
        actor = Actor(guard, deaf, journal, None)
        for story in (actor.erase, actor.undo, actor.leave_pending, actor.correct, actor.repair):
            story("north")
        actor.quarantine("north")
        assert checks.violations(guard, journal.calls()) == []

        with guard._core.ledger.writing("") as db:
            db.exec_driver_sql(damage)
        actor.ask_about_anyone()
        assert re.search(complaint, "\n".join(checks.violations(guard, journal.calls())))
