"""One scope's view of the ledger, for the length of one transaction."""

import hashlib
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Insert, Row, Table
from sqlalchemy.dialects import postgresql, sqlite

from meclear_guard.records import MemoryRecord

# Well below either database's limit on bound values.
_IN_LIMIT = 500


@dataclass(frozen=True)
class Hasher:
    """Keyed hashes, which mean nothing outside one ledger and one scope."""

    secret: bytes
    scope: str

    def digest(self, *texts: str) -> str:
        state = hashlib.blake2b(key=self.secret, digest_size=16)
        for text in (self.scope, *texts):
            data = text.encode("utf-8", "surrogatepass")
            state.update(len(data).to_bytes(8) + data)
        return state.hexdigest()

    def key(self, memory: MemoryRecord) -> str:
        """Names this version of the memory: the same id with other text has another key."""
        return self.digest("memory", memory.id, memory.text)


@dataclass(frozen=True)
class Transaction(Hasher):
    db: Connection

    def insert(
        self, table: Table, rows: Iterable[Mapping[str, Any]], *, replace: tuple[str, ...] = ()
    ) -> None:
        """Add rows to this scope. A row that is there keeps all but its `replace` columns."""
        if values := [{"scope": self.scope, **row} for row in rows]:
            self.db.execute(_insert(self.db.dialect.name, table, replace), values)

    def among(self, query: Executable, values: Iterable[str]) -> Iterator[Row[*tuple[Any, ...]]]:
        """Run a query that binds `scope` and the list `among`, however long the list is."""
        for chunk in chunks(list(dict.fromkeys(values))):
            yield from self.db.execute(query, {"scope": self.scope, "among": chunk})


def chunks(values: Sequence[str]) -> Iterator[Sequence[str]]:
    return (values[i : i + _IN_LIMIT] for i in range(0, len(values), _IN_LIMIT))


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


@cache
def _insert(dialect: str, table: Table, replace: tuple[str, ...]) -> Insert:
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if not replace:
        return statement.on_conflict_do_nothing()
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: statement.excluded[name] for name in replace},
    )
