"""Brings a ledger's schema up to date, and refuses one from a newer version."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from meclear_guard.errors import LedgerVersionError

REVISION_TABLE = "meclear_revision"
_MIGRATIONS = Path(__file__).parent / "migrations"
# Read off the file names, so that opening a current ledger need not import Alembic.
REVISIONS = sorted(path.name[1:5] for path in _MIGRATIONS.glob("versions/r*.py"))
# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def is_current(db: Connection) -> bool:
    """Whether the schema is this version's. It only reads."""
    if not inspect(db).has_table(REVISION_TABLE):
        return False
    found = db.scalar(text(f"SELECT version_num FROM {REVISION_TABLE}"))
    if found is not None and found not in REVISIONS:
        raise LedgerVersionError(
            f"The ledger has schema revision {found!r}, and this version of meclear-guard knows "
            f"them up to {REVISIONS[-1]!r}. Upgrade meclear-guard. The ledger was not touched."
        )
    return bool(found == REVISIONS[-1])


def upgrade(db: Connection) -> None:
    """Run the missing migrations. The caller holds the lock that keeps other processes out."""
    from alembic import command
    from alembic.config import Config

    if not is_current(db):
        config = Config(attributes={"connection": db, "version_table": REVISION_TABLE})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        with _one_at_a_time:
            command.upgrade(config, "head")
