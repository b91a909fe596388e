"""The two shapes of statement that every turn runs, sent straight to the driver.

SQLAlchemy spends several times longer on such a statement than the database does. The tables and
their column types are still its own, and every query but these and `overview`'s goes through it.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from sqlalchemy import Column, Connection, Dialect, Table

Statement: TypeAlias = tuple[str, list[Any]]
_Convert: TypeAlias = Callable[[Any], Any]

_MOST_TOGETHER = 8


class Lookup:
    """A scope's rows whose column `by` has one of some values: these `columns`, or all."""

    def __init__(self, by: Column[Any], *columns: Column[Any]) -> None:
        self._table: Table = by.table
        self._by: str = by.name
        self._names = tuple(column.name for column in columns or self._table.columns)
        self._row: Any = namedtuple("Row", self._names)  # type: ignore[misc]

    def rows(self, db: Connection, scope: str, values: Sequence[str]) -> list[Any]:
        for _, write in _writers(db.dialect, self._table, (self._by,)):
            values = list(map(write, values))
        sql = _select(db.dialect.name, self._table, self._names, self._by, len(values))
        found = execute(db, sql, [scope, *values]).fetchall()
        if found and (readers := _readers(db.dialect, self._table, self._names)):
            found = [_converted(list(row), readers) for row in found]
        return list(map(self._row._make, found))


def insertion(
    db: Connection,
    table: Table,
    scope: str,
    rows: Sequence[Mapping[str, Any]],
    replace: tuple[str, ...],
) -> Statement:
    """All rows name the same columns. One that is there keeps all but its `replace` columns."""
    if replace and len(rows) > 1:  # PostgreSQL refuses to update a row twice in one statement.
        key = [column.name for column in table.primary_key if column.name != "scope"]
        rows = list({tuple(row[name] for name in key): row for row in rows}.values())
    names = tuple(rows[0])
    writers = _writers(db.dialect, table, names)
    values: list[Any] = []
    for row in rows:
        values += (scope, *_converted([row[name] for name in names], writers))
    return _insert(db.dialect.name, table, names, replace, len(rows)), values


def execute_together(db: Connection, statements: Sequence[Statement]) -> None:
    """Make insertions that do not touch the same rows. PostgreSQL gets them in one round trip."""
    if db.dialect.name != "sqlite" and 1 < len(statements) <= _MOST_TOGETHER:
        named = ", ".join(f"i{number} AS ({sql})" for number, (sql, _) in enumerate(statements))
        statements = [(f"WITH {named} SELECT", [one for _, some in statements for one in some])]
    for sql, values in statements:
        execute(db, sql, values)


def execute(db: Connection, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> Any:
    driver: Any = db.connection.dbapi_connection
    return driver.execute(sql, values) if values else driver.execute(sql)


@lru_cache(maxsize=512)
def _select(dialect: str, table: Table, names: tuple[str, ...], by: str, count: int) -> str:
    scope, values = _marks(dialect, 1), _marks(dialect, count)
    return f'SELECT {_listed(names)} FROM {table.name} WHERE scope = {scope} AND "{by}" IN {values}'


@lru_cache(maxsize=512)
def _insert(
    dialect: str, table: Table, names: tuple[str, ...], replace: tuple[str, ...], count: int
) -> str:
    rows = ", ".join([_marks(dialect, 1 + len(names))] * count)
    sql = f"INSERT INTO {table.name} (scope, {_listed(names)}) VALUES {rows} ON CONFLICT"
    if not replace:
        return f"{sql} DO NOTHING"
    key = _listed([column.name for column in table.primary_key])
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in replace)
    return f"{sql} ({key}) DO UPDATE SET {changes}"


def _marks(dialect: str, count: int) -> str:
    return f"({', '.join(['?' if dialect == 'sqlite' else '%s'] * count)})"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _converted(row: list[Any], converters: Sequence[tuple[int, _Convert]]) -> list[Any]:
    for place, convert in converters:
        row[place] = convert(row[place])
    return row


@lru_cache(maxsize=512)
def _writers(dialect: Dialect, table: Table, names: tuple[str, ...]) -> list[tuple[int, _Convert]]:
    found = (table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names)
    return [(place, convert) for place, convert in enumerate(found) if convert]


@lru_cache(maxsize=512)
def _readers(dialect: Dialect, table: Table, names: tuple[str, ...]) -> list[tuple[int, _Convert]]:
    types = (table.c[name].type.dialect_impl(dialect) for name in names)
    found = (one.result_processor(dialect, None) for one in types)
    return [(place, convert) for place, convert in enumerate(found) if convert]
