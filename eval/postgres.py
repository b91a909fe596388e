"""Throwaway databases on the server that `MECLEAR_TEST_POSTGRES` names."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import make_url

NO_SERVER = "MECLEAR_TEST_POSTGRES names no PostgreSQL server; `. .ci/postgres` starts one"


def server_url() -> str | None:
    return os.environ.get("MECLEAR_TEST_POSTGRES") or None


@contextmanager
def fresh_database(server: str) -> Iterator[str]:
    """The URL of a new, empty database, which is dropped afterwards."""
    import psycopg

    name = f"meclear_{uuid.uuid4().hex[:12]}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
