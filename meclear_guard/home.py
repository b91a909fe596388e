"""Where files go when the caller names no place."""

import os
from pathlib import Path

from meclear_guard.errors import InvalidInputError


def default_file(name: str) -> Path:
    """The path of `name` under `MECLEAR_HOME`, else under `.meclear/`. Makes the folder."""
    folder = Path(os.environ.get("MECLEAR_HOME") or ".meclear").expanduser().absolute()
    try:
        if not folder.is_dir():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # It will hold users' conversations, and often lies in the app's repository.
            (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        raise InvalidInputError(
            f"Cannot make {folder}: {error.strerror}. Set MECLEAR_HOME to a writable folder."
        ) from error
    return folder / name
