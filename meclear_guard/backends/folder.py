"""The backend for a folder of Markdown notes."""

import json
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from meclear_guard.errors import BackendError, ScopeError
from meclear_guard.records import MemoryRecord, check_scope
from meclear_guard.text.words import content_words

_NOTE = re.compile(r"(/[^./\\:\0][^/\\:\0]*)+\.(md|markdown)", re.IGNORECASE)


class MarkdownFolder:
    """Each Markdown file is one memory, and its id is its path, such as `"/AGENTS.md"`.

    Hidden files and folders, and links, are left alone.

    Args:
        root: Holds a folder for each scope, named after it.
        scope: The one scope whose notes lie in `root` itself. Then no other has any.
    """

    capabilities = ("update",)

    def __init__(self, root: str | os.PathLike[str], *, scope: str | None = None) -> None:
        self._root = Path(root).expanduser().resolve()
        self._owner = scope if scope is None else check_scope(scope)

    def search(self, query: str, *, scope: str, limit: int) -> list[MemoryRecord]:
        asked = content_words(query)

        def rank(note: MemoryRecord) -> tuple[int, int]:
            return -len(asked & content_words(note.text)), len(note.text)

        return sorted(self.scan(scope=scope), key=rank)[:limit]

    def get(self, id: str, *, scope: str) -> MemoryRecord | None:
        if not (path := self._path(id, scope)):
            return None
        try:
            data, changed = path.read_bytes(), path.stat().st_mtime
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            return None
        text = data.decode(json.detect_encoding(data), errors="replace")
        return MemoryRecord(id, text, datetime.fromtimestamp(changed, UTC))

    def add(self, memory: MemoryRecord, *, scope: str) -> MemoryRecord:
        id = memory.id if self._path(memory.id, scope) else f"/{uuid.uuid4()}.md"
        if not (path := self._path(id, scope)):
            raise ScopeError(f"The scope {scope!r} has no folder of its own in {self._root}.")
        _write(path, memory.text.encode())
        return replace(memory, id=id)

    def update(self, id: str, text: str, *, scope: str) -> None:
        """Keeps the file's encoding and permissions."""
        if not (path := self._path(id, scope)):
            return
        encoding = json.detect_encoding(data := path.read_bytes())
        try:
            old = data.decode(encoding)
        except UnicodeDecodeError:
            raise BackendError(
                f"{id} is not UTF-8, so it is not changed. Save it as UTF-8."
            ) from None
        if old.count("\r\n") == old.count("\n") > 0:
            text = re.sub(r"\r?\n", "\r\n", text)
        _write(path, text.encode(encoding))

    def delete(self, id: str, *, scope: str) -> None:
        if (path := self._path(id, scope)) and path.is_file():
            path.unlink(missing_ok=True)

    def scan(self, *, scope: str) -> Iterator[MemoryRecord]:
        home = self._home(scope)
        for folder, below, names in os.walk(home) if home else ():
            below[:] = sorted(name for name in below if not name.startswith("."))
            for name in sorted(names):
                id = "/" + Path(folder, name).relative_to(home or "").as_posix()
                if (note := self.get(id, scope=scope)) and note.text.strip():
                    yield note

    def _home(self, scope: str) -> Path | None:
        if self._owner is not None:
            return self._root if scope == self._owner else None
        name = re.sub(r"^\.|\.$", "%2E", quote(check_scope(scope), safe="@+"))
        home, twin = self._root / name, self._root / name.swapcase()
        # Where the file system ignores case, "Ana" would open the folder of "ana".
        is_shared = home != twin and home.exists() and twin.exists() and home.samefile(twin)
        return None if is_shared and name not in (p.name for p in self._root.iterdir()) else home

    def _path(self, id: str, scope: str) -> Path | None:
        if not (_NOTE.fullmatch(id) and (home := self._home(scope))):
            return None
        path = home / id[1:]
        return path if path.resolve() == path else None


def _write(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, also after a crash."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(handle, "wb") as draft:
            draft.write(data)
            draft.flush()
            os.fsync(handle)
        if path.exists():
            shutil.copymode(path, name)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
