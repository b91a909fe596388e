"""Reads every user's memories out of a store, and leaves it byte for byte as it was.

LangGraph's and Mem0's own classes set up their tables when they are opened, so neither is used.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from meclear_cli.files import located
from meclear_cli.memory_files import read_memories
from meclear_cli.output import note
from meclear_cli.rows import FIELDS
from meclear_cli.session import EVERY
from meclear_guard import BackendError, InvalidInputError, MemoryRecord
from meclear_guard.integration import as_utc, in_use, read_value, require
from meclear_server.settings import DEFAULT_SCOPE, Settings

Stored = dict[str, list[MemoryRecord]]

_ROWS = "SELECT prefix, key, value, updated_at FROM store"
_QDRANT = ("url", "host", "port", "api_key", "https")


def read_source(source: str | None, settings: Settings, scope: str | None) -> tuple[str, Stored]:
    """The source's name, which holds no password and no folder, and its memories by scope."""
    home, given = settings.home or Path(".meclear"), source or settings.memory
    if not source and settings.mem0 is not None:
        return "Mem0", _from_mem0(settings.mem0.get("vector_store") or {})
    default = {"sqlite": home / "memories.db", "mem0": home / "mem0"}.get(given or "sqlite")
    if default and not default.exists():
        raise InvalidInputError(
            f"There is no store at {default}. Name one: a SQLite file, a postgresql:// URL, "
            "mem0:FOLDER, an export, a MEMORY.md or module:attribute."
        )
    given = str(default or given)
    kind, _, rest = given.partition(":")
    if kind.partition("+")[0] in ("postgres", "postgresql"):
        return "PostgreSQL", _from_postgres(f"postgresql:{rest}")
    path = Path(given.removeprefix("sqlite:///").removeprefix("mem0:")).expanduser()
    if path.is_dir():
        folder = path / "qdrant" if (path / "qdrant").is_dir() else path
        return f"Mem0 in {path.name}", _from_mem0({"config": {"path": folder}})
    if path.exists():
        return path.name, _from_sqlite(path.resolve()) if _is_sqlite(path) else _from_file(path)
    if kind != "mem0" and rest.replace(".", "_").isidentifier():
        return given, _from_app(given, settings, scope)
    if "://" in given and kind != "sqlite":  # It may hold a password.
        raise InvalidInputError(f"{kind}:// is not read. Name the store as module:attribute.")
    raise InvalidInputError(f"{path} does not exist.")


def _is_sqlite(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from None


def _from_sqlite(path: Path) -> Stored:
    """From a copy: even a read-only connection makes and changes the files beside a WAL store."""

    def files() -> dict[Path, tuple[int, int]]:
        own = (Path(f"{path}{end}") for end in ("", "-wal", "-journal"))
        return {one: (one.stat().st_mtime_ns, one.stat().st_size) for one in own if one.exists()}

    with TemporaryDirectory() as folder:
        try:
            for file in (before := files()):
                shutil.copyfile(file, Path(folder, file.name))
            is_whole = files() == before
        except OSError:
            is_whole = False
        # Beside an app that is writing, only SQLite's own locks give one state.
        uri = Path(folder, path.name).as_uri() if is_whole else f"{path.as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=30)) as db:
                rows = db.execute(_ROWS).fetchall()
            return _from_rows((*row[:2], json.loads(row[2]), row[3]) for row in rows)
        except (sqlite3.Error, ValueError) as error:
            raise InvalidInputError(f"{path} is not a LangGraph store: {error}.") from None


def _from_postgres(url: str) -> Stored:
    psycopg = require("psycopg", "postgres")
    try:
        with psycopg.connect(url, connect_timeout=10) as db:
            db.read_only = True
            return _from_rows(db.execute(_ROWS).fetchall())
    except psycopg.errors.UndefinedTable:
        raise InvalidInputError("That database has no LangGraph store.") from None
    except psycopg.Error as error:  # Its message may quote the password.
        raise BackendError(f"Reading PostgreSQL raised {type(error).__name__}.") from None


def _from_rows(rows: Iterable[tuple[Any, ...]]) -> Stored:
    """Each namespace stands alone, since any of its labels may be what tells users apart."""
    found: Stored = {}
    for prefix, key, value, changed in rows:
        labels = [unquote(label) for label in prefix.split(".")]
        scope = labels[1] if len(labels) == 2 and labels[0] == "memories" else "/".join(labels)
        fields = value if isinstance(value, dict) else {"content": value}
        found.setdefault(scope, []).append(read_value(key or '""', fields, as_utc(changed), None))
    return found


def _from_mem0(store: dict[str, Any]) -> Stored:
    from meclear_mem0.rows import by_scope, of_point

    if (provider := store.get("provider", "qdrant")) != "qdrant":
        raise InvalidInputError(
            f"Mem0 may write to {provider} when it opens it. Name your app's own client, as "
            "module:attribute, or an export."
        )
    config = store.get("config") or {}
    options = {name: config[name] for name in _QDRANT if name in config}
    path = Path(config.get("path") or "/tmp/qdrant").expanduser()  # Mem0's default
    if not options and not (path / "meta.json").is_file():
        raise InvalidInputError(f"{path} is a folder, but not Mem0's. Name a file in it.")
    qdrant = require("qdrant_client", "mem0")
    with TemporaryDirectory() as folder:
        try:
            # A copy, which also works while an agent holds the folder.
            options = options or {"path": shutil.copytree(path, f"{folder}/qdrant")}
            with closing(qdrant.QdrantClient(**options)) as client:
                page = partial(client.scroll, config.get("collection_name", "mem0"), limit=10_000)
                points, offset = page()
                while offset is not None:
                    more, offset = page(offset=offset)
                    points += more
        except Exception as error:
            raise BackendError(f"Reading Mem0's Qdrant raised {type(error).__name__}.") from error
    return by_scope(list(map(of_point, points)))


def _from_file(path: Path) -> Stored:
    file, found = read_memories(path), Stored()
    for remark in file.remarks:
        note(remark)
    for place, owner, row in file.rows:
        if "correction" not in row and row.get("state") != "quarantined":
            fields = {name: row[name] for name in FIELDS if name in row}
            fields["id"] = str(row.get("id") or place.rpartition(", ")[2])
            fields["text"] = row.get("shown") or row["text"]
            with located(place):
                found.setdefault(owner or DEFAULT_SCOPE, []).append(MemoryRecord(**fields))
    return found


def _from_app(name: str, settings: Settings, scope: str | None) -> Stored:
    from langgraph.store.base import BaseStore

    from meclear_guard import MemoryGuard
    from meclear_mem0 import GuardedMemory
    from meclear_server.opening import explained, import_app

    memory = import_app(name, settings.source.parent if settings.source else Path())
    scopes = [scope] if scope else None
    if isinstance(memory, MemoryGuard):
        return in_use(memory, scopes)
    memory = getattr(memory, "__wrapped__", memory)
    if isinstance(memory, BaseStore):
        with explained(f"Reading {name}"):
            items = memory.search((), limit=EVERY, refresh_ttl=False)
        return _from_rows((".".join(i.namespace), i.key, i.value, i.updated_at) for i in items)
    is_mem0 = type(memory).__module__.startswith("mem0.")
    with MemoryGuard(GuardedMemory(memory) if is_mem0 else memory, ledger="sqlite://") as guard:
        return in_use(guard, scopes)
