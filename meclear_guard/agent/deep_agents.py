"""The memory files of `deepagents`, which it puts into the prompt after the guard has had its turn.

They are cut in the state that it formats them from. The thread's own state is not changed.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from meclear_guard.answers.slots import Slot
from meclear_guard.core import Core
from meclear_guard.corrections.results import PREFIX
from meclear_guard.errors import BackendError, LedgerError
from meclear_guard.gate import gate
from meclear_guard.ledger import Transaction, versions
from meclear_guard.memory import reads
from meclear_guard.records import MemoryRecord, stored_of
from meclear_guard.steps import Steps

STATE_KEY = "memory_contents"


def shown_files(
    core: Core, scope: str, loaded: Mapping[str, str], purpose: str | None
) -> Steps[dict[str, Slot]]:
    """By path, what may be shown of each file. `loaded` may be days older than the file."""
    if not loaded:
        return {}
    hasher, files = core.ledger.hasher(scope), dict[str, MemoryRecord]()
    for path, text in loaded.items():
        if text.strip():
            memory = yield from _version(core, scope, path, text.removeprefix("\ufeff"))
            # Two routes may each have a file of that name.
            is_taken = memory.id != path and memory.id in loaded
            files[path] = MemoryRecord(path, memory.text) if is_taken else memory
    got = yield from reads.as_got(core, list(files.values()), scope, purpose)
    shown = {hasher.key(memory): memory for memory in got if memory.text}
    keys = {path: hasher.key(memory) for path, memory in files.items()}
    return {path: Slot(key, shown[key], "text") for path, key in keys.items() if key in shown}


def is_in(files: Mapping[str, Slot], memory: MemoryRecord) -> bool:
    """Whether it is one of the files, or a correction's fact that is written into one."""
    return any(
        memory.id == one.id or (memory.id.startswith(PREFIX) and memory.text in one.text)
        for one in (slot.memory for slot in files.values())
    )


def with_files(state: Mapping[str, Any], shown: Mapping[str, Slot]) -> Any:
    return {**state, STATE_KEY: {path: slot.memory.text for path, slot in shown.items()}}


def edit_as_stored(
    core: Core, scope: str, arguments: Mapping[str, Any], purpose: str | None
) -> Steps[dict[str, Any] | None]:
    """The arguments of `edit_file` for an edit that quotes the file as it was shown, with its cuts.

    They replace the whole stored text, so the tool refuses them if the file has changed since.
    """
    old, new = arguments.get("old_string"), arguments.get("new_string")
    if not (old and isinstance(old, str) and isinstance(new, str)):
        return None
    for id in _ids(str(arguments.get("file_path"))):
        if stored := (yield from core.storage.get(id, scope)):
            with_facts = yield from reads.as_got(core, [stored], scope, purpose)
            without = (yield from core.ledger.glance(scope, gate, [stored])).shown
            for view in (one.text for one in (*without, *with_facts) if one.text != stored.text):
                view = view.replace("\r\n", "\n")
                if view.count(old) == 1 or (old in view and arguments.get("replace_all")):
                    whole = {"old_string": stored.text, "new_string": view.replace(old, new)}
                    return {**arguments, **whole}
    return None


def _version(core: Core, scope: str, path: str, text: str) -> Steps[MemoryRecord]:
    """The memory that a loaded text is. One that no backend has is a memory under its path."""
    ids = _ids(path)
    for memory in core.recent.in_scope(scope):  # A wrapped store has served it with its cuts.
        if memory.id in ids and memory.text == text:
            return stored_of(memory)
    with suppress(BackendError, LedgerError):  # The gate is asked all the same.
        known = yield from core.ledger.glance(scope, _known, [MemoryRecord(id, text) for id in ids])
        if known:
            return known
        for id in ids:
            if (stored := (yield from core.storage.get(id, scope))) and stored.text == text:
                return stored
    return MemoryRecord(path, text)


def _known(tx: Transaction, candidates: Sequence[MemoryRecord]) -> MemoryRecord | None:
    by_key = {tx.key(one): one for one in candidates}
    for key, version in versions.by_key(tx, by_key).items():
        return by_key[key] if version.erased else version.memory
    return None


def _ids(path: str) -> list[str]:
    """A backend knows the file without its route: `/memories/AGENTS.md` as `/AGENTS.md`."""
    names = path.split("/")
    return list(
        dict.fromkeys(
            [path, *("/" + "/".join(names[at:]) for at in range(len(names)) if names[at])]
        )
    )
