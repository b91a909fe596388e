"""Procrastinate's queue, in the ledger's database.

It has a schema of its own, so that an app which uses Procrastinate keeps its jobs apart.
"""

from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from meclear_guard.errors import LedgerError
from meclear_guard.extras import require
from meclear_guard.ledger.database import Ledger
from meclear_guard.ledger.statements import execute
from meclear_guard.ledger.tables.base import settings
from meclear_guard.ledger.transaction import Transaction

SCHEMA = "meclear_queue"
TASK = "meclear.job"

_INSTALLED = select(settings.c.value).filter_by(name=SCHEMA)


def install(ledger: Ledger) -> None:
    """Create the queue's tables, or run the migrations that a newer Procrastinate has brought."""
    schema = require("procrastinate.schema", "postgres").SchemaManager
    migrations = sorted(Path(schema.get_migrations_path()).glob("*.sql"))
    with ledger.reading() as db:
        if (db.scalar(_INSTALLED) or "") >= migrations[-1].name:
            return
    with ledger.writing("") as db:
        found = db.scalar(_INSTALLED)
        db.execute(delete(settings).filter_by(name=SCHEMA))
        db.execute(
            insert(settings).values(name=SCHEMA, value=max(found or "", migrations[-1].name))
        )
        if found is None:
            scripts = [f"CREATE SCHEMA {SCHEMA}", schema.get_schema()]
        else:
            scripts = [path.read_text("utf-8") for path in migrations if path.name > found]
        _enter(db)
        for script in scripts:
            execute(db, script)


def defer(tx: Transaction, id: str) -> None:
    """Queue the job behind its scope's others. Call it last, since it hides our own tables."""
    from procrastinate.exceptions import ConnectorException

    _enter(tx.db)
    task = _app().configure_task(TASK, lock=tx.scope, connection=tx.db.connection.dbapi_connection)
    try:
        task.defer(scope=tx.scope, id=id)
    except ConnectorException as error:
        raise LedgerError(f"The job cannot be queued: {type(error.__cause__).__name__}.") from error


def _enter(db: Connection) -> None:
    execute(db, f"SET LOCAL search_path = {SCHEMA}")


@cache
def _app() -> Any:
    """It opens no connection: each job is queued in its caller's transaction."""
    procrastinate = require("procrastinate", "postgres")
    return procrastinate.App(connector=procrastinate.SyncPsycopgConnector())
