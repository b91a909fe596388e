"""One suite on every backend."""

from contextlib import closing
from pathlib import Path

import pytest
from langgraph.store.sqlite import SqliteStore

from meclear_guard.backends.implicit_stores import _Unextended
from meclear_guard.conformance import BackendConformance
from meclear_guard.conformance.adapter import AdapterTests
from meclear_guard.conformance.erasing import ErasingTests
from meclear_mem0 import GuardedMemory
from tests.fakes import DIMS, FakeModel, WordEmbeddings, word_store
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


class TestMem0OnPgvector(ErasingTests):
    @pytest.fixture
    def memory(self, postgres):
        from mem0 import Memory

        store = {"connection_string": postgres, "embedding_model_dims": DIMS, "hnsw": False}
        client = Memory.from_config(
            {
                "embedder": {"provider": "langchain", "config": {"model": WordEmbeddings()}},
                "llm": {"provider": "langchain", "config": {"model": FakeModel()}},
                "vector_store": {"provider": "pgvector", "config": store},
                "history_db_path": ":memory:",
            }
        )
        yield GuardedMemory(client)
        for opened in filter(None, (client.vector_store, vars(client).get("_entity_store"))):
            opened.connection_pool.close()


class TestTheManualsBackend(AdapterTests):
    @pytest.fixture
    def memory(self):
        page = (Path(__file__).parents[2] / "docs" / "backends.md").read_text()
        names = {}
        exec(page.split("```python")[1].split("```")[0], names)
        return names["DictBackend"]()


class Leaky:
    """Ignores scopes."""

    def __init__(self):
        self.memories = []

    def add(self, memory, *, scope):
        self.memories.append(memory)
        return memory

    def scan(self, *, scope):
        return self.memories


def test_the_suite_fails_a_leaky_backend_and_says_what_it_got():
    with pytest.raises(AssertionError, match="Left contains 9 more items"):
        BackendConformance().test_scopes_that_look_alike_are_apart(Leaky())
