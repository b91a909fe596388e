"""One scope's view of the ledger, for the length of one transaction."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Row, Table

from meclear_guard.ledger import statements
from meclear_guard.ledger.statements import Lookup, Statement
from meclear_guard.text.hashing import Hasher

T = TypeVar("T")

# Well below either database's limit on bound values.
_IN_LIMIT = 500
_ROW_LIMIT = 100


@dataclass(frozen=True)
class Transaction(Hasher):
    db: Connection
    retention: timedelta | None = None  # of the answer records that are added
    _waiting: list[Statement] | None = None

    def insert(
        self, table: Table, rows: Iterable[Mapping[str, Any]], *, replace: tuple[str, ...] = ()
    ) -> None:
        """Add rows to this scope. A row that is there keeps all but its `replace` columns."""
        for chunk in chunks(list(rows), _ROW_LIMIT):
            statement = statements.insertion(self.db, table, self.scope, chunk, replace)
            if self._waiting is None:
                statements.execute(self.db, *statement)
            else:
                self._waiting.append(statement)

    @contextmanager
    def batch(self) -> Iterator["Transaction"]:
        """A view whose inserts are made at the end, all at once. Its reads do not see them."""
        waiting: list[Statement] = []
        yield Transaction(self.secret, self.scope, self.db, self.retention, waiting)
        statements.execute_together(self.db, waiting)

    def among(
        self, query: Lookup | Executable, values: Iterable[str]
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        """Run a lookup, or a query that binds `scope` and the list `among`, on any number."""
        for chunk in chunks(list(dict.fromkeys(values))):
            if isinstance(query, Lookup):
                yield from query.rows(self.db, self.scope, chunk)
            else:
                yield from self.db.execute(query, {"scope": self.scope, "among": chunk})


def chunks(values: Sequence[T], size: int = _IN_LIMIT) -> Iterator[Sequence[T]]:
    return (values[i : i + size] for i in range(0, len(values), size))


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:20]}"
