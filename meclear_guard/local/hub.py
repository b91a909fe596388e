"""Downloads a model once, converts it, and keeps the result for every project of this user."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.runnables.config import var_child_runnable_config

from meclear_guard.errors import GuardError, ModelError
from meclear_guard.extras import require
from meclear_guard.log import carry_on

T = TypeVar("T")

_FORMAT = "v1"  # A change to any conversion needs a new one.
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_loaded: dict[tuple[Path, str, Callable[[Path], Any]], Any] = {}
_locks: dict[str, threading.Lock] = {}
# The models that no turn waits for, each with whether its download has been tried.
_not_in_turns: dict[Path, bool] = {}


def cache_folder() -> Path:
    """`MECLEAR_MODELS`, else `meclear-guard/models` in the user's cache folder."""
    if chosen := os.environ.get("MECLEAR_MODELS"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "meclear-guard/models")


def threads() -> int:
    """The number that `OMP_NUM_THREADS` asks for. With 0, a runtime chooses for itself."""
    number = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(number) if number.isdecimal() else 0


def fetch_ahead(*names: str) -> None:
    """Download these now. If that fails, turns do not try again."""
    for name in names:
        _not_in_turns[_folder(name)] = True
        try:
            prepare(name)
        except GuardError as error:
            carry_on(f"turns will have to do without {name}", error)


def fetch_beside(*names: str) -> None:
    """The first turn that needs one of these starts its download, and goes on without it."""
    for name in names:
        _not_in_turns.setdefault(_folder(name), False)


def load(name: str, open: Callable[[Path], T]) -> T:
    """This process's one copy of the model `name`, which `open` reads from its converted folder."""
    key = (cache_folder(), name, open)
    if key not in _loaded and "langgraph_node" in (var_child_runnable_config.get() or {}).get(
        "metadata", ()
    ):
        _refuse_to_wait(name)
    with _locks.setdefault(name, threading.Lock()):
        if key not in _loaded:
            folder = prepare(name)
            with failing_as(f"{name} cannot be loaded. Delete {folder} to fetch it again"):
                _loaded[key] = open(folder)
    model: T = _loaded[key]
    return model


def read_tokenizer(folder: Path) -> Any:
    tokenizer = require("tokenizers", "local").Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A "</s>" in a user's text is text.
    return tokenizer


def encodable(text: str) -> str:
    """`text` without lone surrogates, which tokenizers refuse."""
    return text.encode(errors="replace").decode()


@contextmanager
def failing_as(problem: str) -> Iterator[None]:
    try:
        yield
    except GuardError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"{problem}: {type(error).__name__}: {cause}") from error


def prepare(name: str) -> Path:
    """The converted model's folder. It appears by one rename, so if it exists it is whole."""
    if not _NAME.fullmatch(name):
        raise ModelError(f"{name!r} is not a Hugging Face model name, as 'google/flan-t5-base' is.")
    folder = _folder(name)
    with failing_as(f"{name} cannot be stored in {folder.parent} (MECLEAR_MODELS moves it)"):
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with require("filelock", "local").FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _build(name, folder)
    return folder


def _folder(name: str) -> Path:
    return cache_folder() / _FORMAT / name.replace("/", "--")


def _refuse_to_wait(name: str) -> None:
    if (folder := _folder(name)) in _not_in_turns and not folder.is_dir():
        if not _not_in_turns[folder]:
            _not_in_turns[folder] = True
            threading.Thread(target=fetch_ahead, args=(name,), daemon=True).start()
        raise ModelError(
            f"{name} is not downloaded yet, and a turn does not wait for that. "
            "`python -m meclear_guard.local` fetches models ahead."
        )


def _build(name: str, folder: Path) -> None:
    from meclear_guard.local.convert import convert, family  # It imports the runtime.

    source, draft = Path(f"{folder}.download"), Path(f"{folder}.draft")
    download = require("huggingface_hub", "local").hf_hub_download
    print(f"Fetching {name} into {cache_folder()}. This happens once.", file=sys.stderr)
    with failing_as(f"{name} cannot be downloaded from Hugging Face"):
        download(name, "config.json", local_dir=source)
        family(source)  # Refuses a model before its gigabytes are fetched.
        for file in ("tokenizer.json", "model.safetensors"):
            download(name, file, local_dir=source)
    try:
        with failing_as(f"{name} cannot be converted"):
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            convert(source, draft)
            shutil.copy(source / "tokenizer.json", draft)
            for path in draft.iterdir():
                with path.open("rb+") as written:
                    os.fsync(written.fileno())
            draft.rename(folder)
    finally:  # Also after a failure, so that a damaged download is not met again.
        shutil.rmtree(source, ignore_errors=True)
        shutil.rmtree(draft, ignore_errors=True)
