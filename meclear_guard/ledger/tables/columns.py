"""Column types that behave alike on SQLite and PostgreSQL."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, DateTime, Dialect, MetaData, Table, Text, TypeDecorator
from sqlalchemy.schema import SchemaItem

metadata = MetaData()

_UNSTORABLE = re.compile("^\x01|[\x00\ud800-\udfff]")
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class AnyText(TypeDecorator[str]):
    """Text that may hold NUL or half a surrogate pair, which the databases refuse."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return "\x01" + json.dumps(value) if value and _UNSTORABLE.search(value) else value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return str(json.loads(value[1:])) if value and value[0] == "\x01" else value


class Json(TypeDecorator[Any]):
    """JSON kept as text, since PostgreSQL's own type refuses an escaped NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        text = _compact(value)
        return text if text.isascii() or not _UNSTORABLE.search(text) else json.dumps(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(value)


class Time(TypeDecorator[datetime]):
    """A time in UTC. It is stored without a zone, since SQLite keeps none."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def scoped(name: str, *items: SchemaItem) -> Table:
    """A table keyed first by scope. The prefix lets it share an app's database."""
    return Table(f"meclear_{name}", metadata, Column("scope", Text, primary_key=True), *items)
