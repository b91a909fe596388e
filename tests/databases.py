"""Fixtures for PostgreSQL. Without a server, the tests that use them skip."""

import pytest

from eval.postgres import NO_SERVER, fresh_database, server_url
from eval.standins import word_index


@pytest.fixture
def postgres():
    """The URL of an empty database, in a form that the ledger, psycopg and LangGraph all read."""
    if not (server := server_url()):
        pytest.skip(NO_SERVER)
    with fresh_database(server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def any_ledger(request, tmp_path):
    """A ledger's URL on each database in turn."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return f"sqlite:///{tmp_path / 'ledger.db'}"


@pytest.fixture
def postgres_store(postgres):
    from langgraph.store.postgres import PostgresStore

    with PostgresStore.from_conn_string(postgres, index=word_index()) as store:
        store.setup()
        yield store


@pytest.fixture
async def async_postgres_store(postgres):
    from langgraph.store.postgres import AsyncPostgresStore

    async with AsyncPostgresStore.from_conn_string(postgres, index=word_index()) as store:
        await store.setup()
        yield store


@pytest.fixture
def postgres_saver(postgres):
    from langgraph.checkpoint.postgres import PostgresSaver

    with PostgresSaver.from_conn_string(postgres) as saver:
        saver.setup()
        yield saver


@pytest.fixture
async def async_postgres_saver(postgres):
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

    async with AsyncPostgresSaver.from_conn_string(postgres) as saver:
        await saver.setup()
        yield saver
