import subprocess

from langgraph.store.memory import InMemoryStore

from meclear_guard import MemoryGuard


def test_git_leaves_the_default_folder_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("MECLEAR_HOME")
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    with MemoryGuard(InMemoryStore()) as guard:
        guard.remember("User lives in Paris", scope="ana")
    assert (tmp_path / ".meclear" / "ledger.db").exists()
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
