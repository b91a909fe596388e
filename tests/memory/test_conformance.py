"""One suite on every backend."""

import subprocess
import sys
from contextlib import closing

import pytest
from langgraph.store.sqlite import SqliteStore

from meclear_guard.conformance import BackendConformance
from meclear_guard.memory.implicit_stores import _Unextended
from meclear_mem0 import GuardedMemory
from tests.fakes import DIMS, WordEmbeddings, word_store
from tests.mem0.clients import HOSTED, OPEN_SOURCE, hosted, open_source
from tests.mem0.service import Service


class TestInMemoryStore(BackendConformance):
    @pytest.fixture
    def memory(self):
        return word_store()


class TestSqliteStore(BackendConformance):
    @pytest.fixture
    def memory(self, tmp_path):
        index = {"dims": DIMS, "embed": WordEmbeddings()}
        # Not every Python can load the extension that the store's index needs.
        with closing(
            _Unextended(tmp_path / "db", check_same_thread=False, isolation_level=None)
        ) as db:
            store = SqliteStore(db, index=index)
            store.setup()
            yield store


class TestOpenSourceMem0(BackendConformance):
    @pytest.fixture(params=OPEN_SOURCE)
    def memory(self, request, tmp_path):
        with open_source(request.param, tmp_path / "mem0") as client:
            yield GuardedMemory(client)


class TestHostedMem0(BackendConformance):
    @pytest.fixture(params=HOSTED)
    def memory(self, request):
        with hosted(request.param, Service()) as client:
            yield GuardedMemory(client)


LEAKY = """
import pytest
from meclear_guard.conformance import BackendConformance

class Leaky(dict):
    def search(self, query, *, scope, limit): return list(self.values())[:limit]
    def get(self, id, *, scope): return super().get(id)
    def add(self, memory, *, scope): return self.setdefault(memory.id, memory)
    def delete(self, id, *, scope): self.pop(id, None)
    def scan(self, *, scope): return list(self.values())

class TestLeaky(BackendConformance):
    @pytest.fixture
    def memory(self): return Leaky()
"""


def test_the_suite_runs_elsewhere_and_fails_a_backend_that_ignores_scopes(tmp_path, monkeypatch):
    (tmp_path / "test_leaky.py").write_text(LEAKY)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-q", "-k", "look_alike or stored_unchanged"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert "Left contains 9 more items" in output
