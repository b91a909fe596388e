import shutil
import subprocess

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from meclear_guard import GuardWarning, MemoryGuard
from tests.fakes import served


def test_git_leaves_the_default_folder_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("MECLEAR_HOME")
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    with MemoryGuard(InMemoryStore()) as guard:
        guard.remember("User lives in Paris", scope="ana")
    assert (tmp_path / ".meclear" / "ledger.db").exists()
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts the app, which is this file, in a folder and on one lasting store."""
    monkeypatch.delenv("MECLEAR_HOME")

    def start(folder, **options):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        return MemoryGuard(store, **options)

    with SqliteStore.from_conn_string(str(tmp_path / "store.db")) as store:
        store.setup()
        yield start


def quarantine_one(guard):
    with guard:
        guard.quarantine([guard.remember("User lives in Paris", scope="ana").id], scope="ana")


@pytest.mark.parametrize("ledger", [None, "sqlite:///guard.db"])
def test_a_start_in_another_folder_keeps_the_quarantines(start, tmp_path, ledger):
    quarantine_one(start("first", ledger=ledger))
    shutil.rmtree(tmp_path / "state")  # as 0.1.0 left it
    for folder in ("first", "second"):
        with start(folder, ledger=ledger) as guard:
            assert served(guard) == []
    assert list((tmp_path / "second").iterdir()) == []


def test_of_two_ledgers_the_working_folders_is_used_with_a_warning(start, tmp_path):
    (tmp_path / "second").mkdir()
    quarantine_one(start("second", ledger=f"sqlite:///{tmp_path}/second/guard.db"))
    start("first", ledger="sqlite:///guard.db").close()

    with pytest.warns(GuardWarning, match="do not count"):
        guard = start("second", ledger="sqlite:///guard.db")
    with guard:
        assert served(guard) == []


def test_an_app_that_cannot_note_its_ledger_is_told(start, tmp_path):
    (tmp_path / "state").write_text("not a folder")
    with pytest.warns(GuardWarning, match="another folder will miss"):
        start("first").close()


@pytest.mark.parametrize(("before", "after"), [(None, 0o600), (0o644, 0o600), (0o660, 0o660)])
def test_the_ledgers_files_are_not_for_everybody(tmp_path, monkeypatch, before, after):
    monkeypatch.setenv("PLACE", str(tmp_path))
    if before:
        (tmp_path / "guard.db").touch()
        (tmp_path / "guard.db").chmod(before)
    with MemoryGuard(InMemoryStore(), ledger="sqlite:///$PLACE/guard.db") as guard:
        guard.erase([guard.remember("User lives in Paris", scope="ana").id], scope="ana")
        modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("guard.db*")}
    assert modes == {f"guard.db{ending}": after for ending in ("", "-wal", "-shm", "-lock")}
