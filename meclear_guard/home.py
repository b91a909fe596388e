"""Where files go when the caller names no place, or a relative one."""

import hashlib
import inspect
import os
import re
import warnings
from pathlib import Path

from meclear_guard.errors import GuardWarning, InvalidInputError
from meclear_guard.log import logger

_VARIABLE = re.compile(r"\$\{([^}]*)\}|\$([A-Za-z_]\w*)")


def with_variables(text: str, *, bare: bool = True) -> str:
    """Fill in each `${NAME}`, and each `$NAME` if `bare`. An unset one is an error."""

    def value(found: re.Match[str]) -> str:
        if found[2] and not bare:
            return found[0]
        if not (filled := os.environ.get(found[1] or found[2] or "")):
            raise InvalidInputError(f"The variable {found[0]} is not set.")
        return filled

    return _VARIABLE.sub(value, text)


def expanded(path: str) -> Path:
    return Path(with_variables(path)).expanduser()


def app_file() -> Path | None:
    """The source file that has called into the library. A prompt or a command has none."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(
        ("meclear_guard", "meclear_mem0")
    ):
        frame = frame.f_back
    if not frame or frame.f_globals.get("__name__", "").startswith("meclear_server"):
        return None
    file = Path(frame.f_code.co_filename)
    return file.resolve() if file.is_file() else None


def anchored(path: Path, app: Path | None) -> Path:
    """A relative path counts from where the app was first started, while its file is there."""
    here = path.absolute()
    if app is None or path.is_absolute():
        return here
    state = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    name = hashlib.blake2b(bytes(app) + b"\0" + bytes(path), digest_size=16).hexdigest()
    try:
        note = Path(state, "meclear-guard", name).expanduser()
        earlier = Path(os.fsdecode(note.read_bytes())) if note.exists() else None
        if not (earlier and earlier.is_file()):
            note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            note.write_bytes(bytes(here))
        elif not here.is_file():
            logger().info("ledger of an earlier start", path=str(earlier))
            return earlier
        elif not here.samefile(earlier):
            _warn(f"{app} uses {here}, where the holds in {earlier} do not count.")
    except (OSError, RuntimeError):  # No home folder, or one that is read-only
        _warn(f"{state} cannot be written, so a start in another folder will miss {here}.")
    return here


def _warn(problem: str) -> None:
    advice = "Give ledger= or MECLEAR_HOME an absolute path."
    warnings.warn(f"meclear-guard: {problem} {advice}", GuardWarning, stacklevel=2)


def default_file(name: str, app: Path | None = None) -> Path:
    """The path of `name` under `MECLEAR_HOME`, else under `.meclear/`. Makes the folder."""
    folder = anchored(expanded(os.environ.get("MECLEAR_HOME") or ".meclear") / name, app).parent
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
