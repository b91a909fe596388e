import asyncio

import pytest
from anyio.from_thread import start_blocking_portal
from langgraph.store.postgres import AsyncPostgresStore

from eval.standins import word_index
from meclear_guard.conformance import BackendConformance


class TestPostgresStore(BackendConformance):
    @pytest.fixture
    def ledger(self, postgres):
        return postgres

    @pytest.fixture
    def memory(self, postgres_store):
        return postgres_store


class TestAsyncPostgresStore(TestPostgresStore):
    @pytest.fixture
    def memory(self, postgres, monkeypatch):
        """The store belongs to one event loop, so the suite's async calls are made on that."""
        opening = AsyncPostgresStore.from_conn_string(postgres, index=word_index())
        with start_blocking_portal() as loop, loop.wrap_async_context_manager(opening) as store:
            loop.call(store.setup)
            monkeypatch.setattr(asyncio, "run", lambda work: loop.call(lambda: work))
            yield store
