"""What the page says after an action, once. A cookie names the action and its id, never a text."""

from contextlib import suppress
from typing import NamedTuple

from meclear_guard import GuardError, MemoryGuard, MemoryStatus

COOKIE = "meclear_notice"

_ON_MEMORY = {
    "remember": "Stored:",
    "restore": "Restored:",
    "quarantine": "Quarantined, with all that was derived from it:",
    "unedited": "The text is the same, so nothing was changed:",
}
_ON_CHANGE = {
    "approve": "The {} is applied.",
    "reject": "The {} is rejected. Nothing was changed.",
    "undo": "The {} is undone.",
    "commit": "The {} is written to the store.",
    "edit": "The memory is edited.",
}


class Notice(NamedTuple):
    text: str
    memories: list[MemoryStatus]
    is_warning: bool = False


def read(guard: MemoryGuard, scope: str, cookie: str) -> Notice | None:
    done, _, id = cookie.partition(":")
    with suppress(GuardError):
        if done in _ON_MEMORY:
            status = guard.get_memory(id, scope=scope)
            if done == "restore" and status.state != "active":
                return Notice("That is lifted, but another cause still holds it:", [status], True)
            return Notice(_ON_MEMORY[done], [status])
        if done in _ON_CHANGE:
            return _on_change(guard, scope, done, id)
    return None


def _on_change(guard: MemoryGuard, scope: str, done: str, id: str) -> Notice:
    if id.startswith("cor_"):
        text = _ON_CHANGE[done].format("correction")
        ids = {cut.memory_id for cut in guard.get_correction(id, scope=scope).cuts}
    else:
        text, repair = _ON_CHANGE[done].format("repair"), guard.get_repair(id, scope=scope)
        ids = {*repair.quarantined, *repair.cut, *repair.suppressed}
        if done == "approve" and repair.answer is None:
            return Notice(f"{text} The model failed, so no new answer was checked.", [], True)
    now = [guard.get_memory(one, scope=scope) for one in sorted(ids) if done == "undo"]
    if held := [one for one in now if one.state not in ("active", "flagged")]:
        return Notice(f"{text} Another cause still holds:", held, True)
    return Notice(text, [])
