import multiprocessing
import os
import pkgutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from meclear_guard import InvalidInputError, LedgerError, LedgerVersionError, MemoryRecord
from meclear_guard.ledger import Ledger, engines, holds, locks, tables, versions
from meclear_guard.ledger.holds import Hold
from meclear_guard.ledger.tables.columns import metadata
from meclear_guard.ledger.upgrade import REVISION_TABLE, REVISIONS
from meclear_guard.steps import run


def hold(ledger, subject, scope="ana"):
    run(ledger.write(scope, holds.add, [Hold(subject, "test", subject, "quarantined")]))


def held(ledger, scope="ana"):
    return {one.subject for one in run(ledger.read(scope, holds.of_kind, "quarantined"))}


def test_the_migrations_make_exactly_the_tables(opened):
    for module in pkgutil.iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{module.name}")
    with opened.reading() as db:
        context = MigrationContext.configure(db, opts={"version_table": REVISION_TABLE})
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISIONS[-1]
        for table in metadata.tables.values():
            key = inspect(db).get_pk_constraint(table.name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_a_file_is_in_wal_mode_even_after_a_restore(tmp_path):
    path = tmp_path / "ledger.db"
    for _ in range(2):
        Ledger(f"sqlite:///{path}").close()
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
            db.execute("PRAGMA journal_mode=DELETE")


def test_a_newer_ledger_is_refused_untouched(opened, ledger, tmp_path):
    with opened.writing("") as db:
        db.execute(text(f"UPDATE {REVISION_TABLE} SET version_num = '9999'"))
    opened.close()
    files = {path: path.read_bytes() for path in tmp_path.glob("ledger*")}

    with pytest.raises(LedgerVersionError, match=r"'9999'.*Upgrade"):
        Ledger(ledger)
    assert files == {path: path.read_bytes() for path in tmp_path.glob("ledger*")}
    with opened.reading() as db:
        assert db.scalar(text(f"SELECT version_num FROM {REVISION_TABLE}")) == "9999"


def test_first_starts_at_once_migrate_once(ledger):
    # They import first and then wait for a line, so that all start in the same instant.
    program = (
        "import sys, alembic.command; from meclear_guard.ledger import Ledger; print(flush=True);"
        "input(); print(Ledger(sys.argv[1]).hasher('ana').digest())"
    )
    command = [sys.executable, "-c", program, ledger]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    digests = {process.communicate()[0].decode().strip() for process in processes}
    assert digests == {Ledger(ledger).hasher("ana").digest()}


def test_a_migration_that_fails_leaves_nothing(ledger):
    engine = engines.make_engine(engines.parse(ledger))
    with engine.connect() as db:
        db.execute(text("CREATE TABLE meclear_jobs (taken text)"))
    with pytest.raises(LedgerError, match="meclear_jobs"):
        Ledger(ledger)
    assert inspect(engine).get_table_names() == ["meclear_jobs"]
    engine.dispose()


def test_a_change_that_raises_is_rolled_back(opened):
    def change(tx):
        holds.add(tx, [Hold("a", "test", "a", "quarantined")])
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        run(opened.write("ana", change))
    hold(opened, "b")
    assert (held(opened), held(opened, "ben")) == ({"b"}, set())


def test_a_read_is_a_snapshot_and_does_not_keep_a_writer_waiting(opened):
    def query(tx):
        before = holds.of_kind(tx, "quarantined")
        hold(opened, "a")
        return before, holds.of_kind(tx, "quarantined")

    assert run(opened.read("ana", query)) == ([], [])
    assert held(opened) == {"a"}


def test_writers_of_one_scope_take_turns(opened, ledger):
    def count(tx):
        number = str(len(holds.of_kind(tx, "quarantined")))
        holds.add(tx, [Hold(number, "test", number, "quarantined")])

    with closing(Ledger(ledger)) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda one: run(one.write("ana", count)), [opened, other] * 15))
    assert len(held(opened)) == 30


def test_a_writer_gives_up_on_a_lock_that_is_never_released(opened, ledger, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_SECONDS", 0.05)
    with closing(Ledger(ledger)) as other:
        with opened.writing("ana"), pytest.raises(LedgerError, match="lock"):
            hold(other, "a")
        hold(other, "b")
    assert held(opened) == {"b"}


def test_waiting_writers_share_one_deadline_and_the_next_waits_little(opened, ledger, monkeypatch):
    waits, begin = [], engines.begin_writing

    def noted(db, scope, deadline, **options):
        waits.append(max(0, deadline - time.monotonic()))
        begin(db, scope, deadline, **options)

    def refused(index):
        with pytest.raises(LedgerError, match="lock"):
            run(steps[index])

    monkeypatch.setattr(engines, "LOCK_SECONDS", 0.6)
    with closing(Ledger(ledger)) as other, other.writing("ana"), ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(engines, "begin_writing", noted)
        steps = [opened.write("ana", holds.add, []) for _ in range(5)]
        list(pool.map(refused, range(4)))
        # On PostgreSQL they wait side by side.
        assert (sum if opened.is_sqlite else max)(waits) < 1.2
        refused(4)
        assert waits[-1] <= 0.02
    hold(opened, "a")


def test_a_ledger_that_cannot_be_written_can_still_be_read(opened, ledger):
    hold(opened, "a")
    if opened.is_sqlite:
        url = f"sqlite:///file:{opened.url.database}?mode=ro&uri=true"
    else:
        url = f"{ledger}?options=-c default_transaction_read_only%3Don"
    with closing(Ledger(url)) as readonly:
        with pytest.raises(LedgerError, match=r"cannot be written.*read-?only"):
            hold(readonly, "b")
        assert held(readonly) == {"a"}


@pytest.mark.parametrize("name", ["missing/ledger.db", ".", "notes.txt"])
def test_a_place_that_is_no_ledger_is_named_and_left_alone(tmp_path, name):
    (notes := tmp_path / "notes.txt").write_text("Not a database. " * 100)
    with pytest.raises(LedgerError, match=str(tmp_path)):
        Ledger(f"sqlite:///{tmp_path / name}")
    assert notes.read_text() == "Not a database. " * 100


@pytest.mark.parametrize("url", ["", "guard.db", "mysql://db/app", 7])
def test_a_bad_url_is_refused(url):
    with pytest.raises(InvalidInputError):
        Ledger(url)


def test_any_text_comes_back_as_it_went_in(opened):
    texts = ["", "nul \0", "half \ud83d", "\x01marked", "100% 'of' $1 ?", "家 🏠", "x" * 50_000]
    memories = [MemoryRecord(f"{one[:9]}id", one, author=one or None) for one in texts]
    memories += [MemoryRecord(str(number), "more than one statement") for number in range(600)]
    run(opened.write("o'neil %s", versions.note, memories, written=True))

    keys = list(map(opened.hasher("o'neil %s").key, memories))
    known = run(opened.read("o'neil %s", versions.by_key, keys))
    assert [known[key].memory for key in keys] == memories
    assert run(opened.read("ben", versions.by_key, keys)) == {}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork")
def test_a_forked_process_opens_connections_of_its_own(postgres):
    def backend(tx):
        return tx.db.scalar(text("SELECT pg_backend_pid()"))

    with closing(Ledger(postgres)) as opened:
        ours = run(opened.read("ana", backend))
        child = multiprocessing.get_context("fork").Process(
            target=lambda: sys.exit(run(opened.read("ana", backend)) == ours)
        )
        child.start()
        child.join()
        assert child.exitcode == 0
        assert run(opened.read("ana", backend)) == ours


def drop_other_connections(admin):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    end = f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}"
    with admin.reading() as db:
        return db.scalars(text(end)).all().count(True)


@pytest.mark.parametrize("use", ["read", "glance", "write"])
def test_connections_that_the_server_has_dropped_are_opened_again(postgres, use):
    with closing(Ledger(postgres)) as opened, closing(Ledger(postgres)) as admin:
        with opened.reading(), opened.reading():
            hold(opened, "a")
        assert drop_other_connections(admin) >= 3
        assert run(getattr(opened, use)("ana", holds.of_kind, "quarantined"))


def test_the_erasure_lock_outlives_a_restart_of_the_server(postgres):
    with closing(Ledger(postgres)) as opened, closing(Ledger(postgres)) as admin:
        release = locks.try_lock(opened)
        assert locks.try_lock(opened) is None
        assert drop_other_connections(admin) >= 2
        release()

        hold(opened, "a")
        assert drop_other_connections(admin) >= 1
        locks.try_lock(opened)()


def test_an_error_names_the_database_and_not_its_password(postgres):
    url = engines.parse(postgres).set(password="hunter2", database="no_such_database")
    with pytest.raises(LedgerError, match="no_such_database") as raised:
        Ledger(url.render_as_string(hide_password=False))
    assert "hunter2" not in str(raised.value)
