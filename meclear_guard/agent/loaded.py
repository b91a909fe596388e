"""Finds memories that the app has read by a path of its own, whole or a few lines at a time."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from langchain_core.messages import BaseMessage, SystemMessage

from meclear_guard.agent.instructions import instructs
from meclear_guard.core import Core
from meclear_guard.errors import BackendError
from meclear_guard.gate import Gated, Passed, edits_of
from meclear_guard.records import MemoryRecord, trimmed
from meclear_guard.steps import Steps
from meclear_guard.text.cuts import Edit, cut
from meclear_guard.text.fields import fields

_LOOKED_AT = 50
# A line's number, bullet or indent
_MARGIN = re.compile(r"^[\W\d_]+")


def in_system_prompt(
    core: Core, scope: str, messages: Sequence[BaseMessage], question: str
) -> Steps[list[MemoryRecord]]:
    """A prompt that has none is searched for once, whatever dates and numbers it has."""
    prompt = "".join(str(m.text) for m in messages if isinstance(m, SystemMessage))
    name = "\0" + re.sub(r"\d", "", prompt)
    if not (prompt and question.strip()) or core.recent.was_heard(scope, name):
        return []
    with suppress(BackendError):  # The recall, or the app's own read, will say so.
        near = yield from core.storage.search_everywhere(question, scope, _LOOKED_AT)
        if found := [memory for memory in near if instructs(messages, memory)]:
            return found
        core.recent.note_heard(scope, name)
    return []


def bare_lines(text: str) -> set[str]:
    """The lines without their margins, also those of a text that is quoted in JSON."""
    return {_bare(line) for line in re.split(r"\n|\\n", text)} - {""}


def has_a_line_in(text: str, lines: Collection[str]) -> bool:
    return "\n" in text and any(_bare(line) in lines for line in text.split("\n"))


def with_false_lines(gated: Gated) -> list[Passed]:
    """Not what is deleted or suppressed, whose lines may have moved to another memory."""
    found = []
    for key, stored in gated.stored.items():
        held = [hold for hold in gated.holds.get(key, ()) if hold.kind in ("cut", "quarantined")]
        if "\n" in stored.text and not fields(stored.text):
            edits = [edit for hold in held for edit in edits_of(hold, stored)]
            found.append(Passed(key, stored, trimmed(stored, cut(stored.text, edits)), edits))
    return found


def cut_lines(one: Passed, among: Collection[str]) -> Iterator[Passed]:
    """Each line that the cuts change and that is `among` those, as a memory of its own.

    A tool that numbers lines, pages or greps shows no text whole. A line that is gone has `""`.
    """
    text, start = one.stored.text, 0
    still = bare_lines(one.shown.text)
    for line in text.split("\n"):
        end = start + len(line)
        if (bare := _bare(line)) in among and bare not in still and not line.startswith("#"):
            own = [
                Edit(e.start - start, e.end - start)
                for e in one.edits
                if e.start < end and start < e.end
            ]
            old, new = (
                MemoryRecord(f"{one.stored.id}:{start}", words.strip(), one.stored.created_at)
                for words in (line, cut(line, own))
            )
            yield from [Passed(one.key, old, new)] if own else []
        start = end + 1


def _bare(line: str) -> str:
    return _MARGIN.sub("", line).rstrip()
