"""The versions of memories that the guard has seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, select

from meclear_guard.ledger.statements import Lookup
from meclear_guard.ledger.tables.base import versions
from meclear_guard.ledger.transaction import Transaction
from meclear_guard.records import MemoryRecord, extra_fields, stored_of, utc_now

_ALL = select(versions).where(versions.c.scope == bindparam("scope"))
_BY_KEY = Lookup(versions.c.key)
_TEXTS = Lookup(versions.c.key, versions.c.key, versions.c.text)
_BY_ID = _ALL.where(versions.c.id.in_(bindparam("among"))).order_by(versions.c.noted_at)


@dataclass(frozen=True)
class Version:
    """One text of one memory. An erased version keeps its key and id, and has empty text."""

    key: str
    memory: MemoryRecord
    written: bool
    erased: bool
    noted_at: datetime


def note(
    tx: Transaction,
    memories: Iterable[MemoryRecord],
    *,
    written: bool = False,
    undated: bool = False,
) -> None:
    """Make the versions known. What was learnt at a write outranks what a later read shows."""
    now, known = utc_now(), {"created_at": None} if undated else {}
    rows = {
        tx.key(memory): {
            "id": memory.id,
            "text": memory.text,
            "fields": extra_fields(memory) | known,
        }
        for memory in map(stored_of, memories)
    }
    tx.insert(
        versions,
        ({"key": key, "written": written, "noted_at": now, **row} for key, row in rows.items()),
        replace=("fields", "written", "noted_at") if written else (),
    )


def by_key(tx: Transaction, keys: Iterable[str]) -> dict[str, Version]:
    return {row.key: _version(row) for row in tx.among(_BY_KEY, keys)}


def texts(tx: Transaction, keys: Iterable[str]) -> dict[str, str]:
    return {key: text for key, text in tx.among(_TEXTS, keys) if text}


def by_id(tx: Transaction, ids: Iterable[str]) -> list[Version]:
    """Every version of these ids, each id's oldest first."""
    return [_version(row) for row in tx.among(_BY_ID, ids)]


def ids_of(tx: Transaction, keys: Iterable[str]) -> frozenset[str]:
    return frozenset(row.id for row in tx.among(_BY_KEY, keys))


def _version(row: Row[*tuple[Any, ...]]) -> Version:
    memory = MemoryRecord(row.id, row.text or "", **row.fields)
    return Version(row.key, memory, row.written, row.text is None, row.noted_at)
