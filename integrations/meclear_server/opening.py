"""Opens the guard that the settings describe."""

import os
import pkgutil
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from meclear_guard import (
    BackendError,
    GuardError,
    GuardWarning,
    InvalidInputError,
    MemoryGuard,
    ModelError,
)
from meclear_guard.integration import default_file, knows_memories, require
from meclear_server import models
from meclear_server.settings import Settings

_POOL_SIZE = 10
_CONNECT_SECONDS = 10


@contextmanager
def open_guard(
    settings: Settings,
    *,
    with_models: bool = True,
    unreachable: Callable[[str], None] | None = None,
) -> Iterator[MemoryGuard]:
    """The guard, for the length of the block.

    Args:
        with_models: Work that asks no model can do without its key and its imports.
        unreachable: Is told why, if the memories cannot be opened and only the ledger is.
    """
    if settings.home:
        os.environ["MECLEAR_HOME"] = str(settings.home)
    is_new = _is_missing(settings.ledger)
    with ExitStack() as stack:
        try:
            memory = _open_memory(settings, stack)
        except BackendError as error:
            # The app may use any ledger, and a hold in another one would only seem to work.
            if _names_an_app(settings) and not settings.ledger:
                raise BackendError(f"{error} Set ledger to work on the ledger alone.") from error
            memory = _Unreachable(str(error))
            if unreachable:
                unreachable(str(error))
        if isinstance(memory, MemoryGuard):
            # A guard that has no model of its own replays on those that it has wrapped.
            if with_models:
                with suppress(ModelError):
                    memory.wrap_model(models.chat_model(settings.model))
            yield memory
            return
        if is_new:  # A hold in a misspelt ledger would never reach the agent.
            warnings.warn(f"{settings.ledger} is a new, empty ledger.", GuardWarning, stacklevel=1)
        yield stack.enter_context(
            MemoryGuard(
                memory,
                ledger=settings.ledger,
                model=models.chat_model(settings.model) if with_models else None,
                judge=models.judge(settings.judge) if with_models else "words",
                screening=settings.screening,
                on_error="raise",
            )
        )


class _Unreachable:
    """Stands in for a backend that cannot be opened, so that the ledger can still be used."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise BackendError(self._reason)

    search = get = add = delete = scan = _refuse


def _is_missing(url: str | None) -> bool:
    _, is_sqlite, file = (url or "").partition("?")[0].partition("sqlite:///")
    return bool(is_sqlite) and file != ":memory:" and not Path(file).expanduser().exists()


def _names_an_app(settings: Settings) -> bool:
    kind, _, rest = (settings.memory or "").partition(":")
    return kind != "mem0" and rest.replace(".", "_").isidentifier()


def _open_memory(settings: Settings, stack: ExitStack) -> Any:
    kind, _, rest = (settings.memory or "").partition(":")
    if settings.mem0 is not None or kind == "mem0":
        if kind not in ("", "mem0") or (rest and settings.mem0 is not None):
            raise InvalidInputError("Set either memory or the [mem0] table, not both.")
        return _open_mem0(settings.mem0, rest, stack)
    if not kind:
        _check_default_store(settings.ledger)
    if settings.memory in (None, "", "sqlite"):
        return None
    if kind.partition("+")[0] in ("postgres", "postgresql"):
        return _open_postgres(f"postgresql:{rest}", stack)
    if not _names_an_app(settings):
        raise InvalidInputError(
            "memory must be sqlite, mem0, mem0:FOLDER, a postgresql:// URL or module:attribute."
        )
    return import_app(f"{kind}:{rest}", settings.source.parent if settings.source else Path())


def _check_default_store(url: str | None) -> None:
    """An empty store in place of the agent's would list nothing, and pass any erasure as clean."""
    if not default_file("memories.db").exists() and knows_memories(url):
        raise BackendError(
            "The ledger knows memories that are not in the default store. Say where they are "
            "with the memory setting."
        )


def _open_mem0(config: dict[str, Any] | None, folder: str, stack: ExitStack) -> Any:
    os.environ.setdefault("MEM0_TELEMETRY", "False")
    from meclear_mem0 import GuardedMemory
    from meclear_mem0.local import close_memory, local_memory

    if config is None:
        client = local_memory(folder or default_file("mem0"))
    else:
        with explained("Opening Mem0"):
            client = require("mem0", "mem0").Memory.from_config(config)
    stack.callback(close_memory, client)
    return GuardedMemory(client)


def _open_postgres(url: str, stack: ExitStack) -> Any:
    from meclear_guard import LocalEmbeddings

    stores = require("langgraph.store.postgres", "postgres")
    embedder = LocalEmbeddings()
    index = {"dims": embedder.dims, "embed": embedder}
    pool = {"max_size": _POOL_SIZE, "timeout": _CONNECT_SECONDS}
    with explained("Opening the PostgreSQL store"):
        store = stack.enter_context(
            stores.PostgresStore.from_conn_string(url, index=index, pool_config=pool)
        )
        store.setup()
    return store


def import_app(name: str, folder: Path) -> Any:
    """The app's own guard, store or wrapper, or what its function of that name returns."""
    if (place := str(folder.absolute())) not in sys.path:
        sys.path.insert(0, place)
    with explained(f"Loading {name}"):
        try:
            found = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InvalidInputError(f"memory: {name} cannot be imported: {error}") from error
        return found() if callable(found) else found


@contextmanager
def explained(what: str) -> Iterator[None]:
    try:
        yield
    except GuardError:
        raise
    except Exception as error:
        if "already accessed" in str(error):
            raise BackendError(
                "Another process, such as a running agent, holds the embedded Qdrant, which "
                "serves one client at a time."
            ) from error
        # Not the message, which may quote a key or a password.
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise BackendError(
            f"{what} raised {type(error).__name__} at {place.filename}:{place.lineno}."
        ) from error
