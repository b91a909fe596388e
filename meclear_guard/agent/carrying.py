"""Decides which memories of a thread's earlier blocks may still be shown."""

from collections.abc import Sequence
from dataclasses import replace

from meclear_guard.answers.slots import Slot
from meclear_guard.core import Core
from meclear_guard.corrections.results import PREFIX
from meclear_guard.errors import BackendError
from meclear_guard.ledger.findings import PLAIN
from meclear_guard.ledger.overview import Overview
from meclear_guard.memory import reads
from meclear_guard.memory.screened import sift
from meclear_guard.records import MemoryRecord, stored_of
from meclear_guard.steps import Steps
from meclear_guard.text.words import content_words

_MOST_LOOKED_UP = 3


def still_shown(
    core: Core,
    scope: str,
    slots: Sequence[Slot],
    questions: Sequence[str],
    purpose: str | None,
    overview: Overview,
    offered: Sequence[MemoryRecord],
    passed_over: Sequence[MemoryRecord],
) -> Steps[list[Slot]]:
    """The slots that stay, each with what is left of its memory. A healthy one costs no query.

    Args:
        overview: It covers the slots' keys.
        offered: What this turn's recall has let through.
        passed_over: What ranked as high, and was not let through.
    """
    marked = overview.held | {row.subject for row in overview.findings if row.kind != PLAIN}
    fresh = {(one.id, stored_of(one).text): one for one in offered}
    refused = {memory.id for memory in passed_over}
    shown, doubtful = dict[str, MemoryRecord](), []
    for slot in slots:
        memory = stored_of(slot.memory)
        is_limited = memory.valid_to or not memory.serves(purpose) or memory.id.startswith(PREFIX)
        if again := fresh.get((memory.id, memory.text)):
            shown[slot.key] = again
        elif is_limited or slot.key in marked or memory.id in refused:
            doubtful.append(memory)
        else:
            shown[slot.key] = memory
    if doubtful:
        gated, stands = yield from reads.look(core, scope, doubtful, questions, near="")
        facts = {k: one for k, one in gated.passed.items() if one.shown.id.startswith(PREFIX)}
        others = replace(gated, passed={k: v for k, v in gated.passed.items() if k not in facts})
        kept = yield from sift(core, scope, questions[0], others, len(doubtful), purpose=purpose)
        standing = (one.shown for one in facts.values() if one.shown.id in stands.amendments)
        hasher = core.ledger.hasher(scope)
        shown |= {hasher.key(one): one for one in (*kept, *standing) if one.serves(purpose)}
    return [
        slot if shown[slot.key] is slot.memory else replace(slot, memory=shown[slot.key])
        for slot in slots
        if slot.key in shown
    ]


def still_stored(
    core: Core,
    scope: str,
    slots: Sequence[Slot],
    question: str,
    fetched: Sequence[MemoryRecord],
    found: Sequence[Slot],
    k: int,
) -> Steps[list[Slot]]:
    """Without those that the app has rewritten or deleted behind the guard's back.

    The backend is asked about one that the search should have given, or that a tool gave otherwise.
    """
    texts = {memory.id: memory.text for memory in fetched}
    slots = [s for s in slots if texts.get(s.memory.id) in (None, stored_of(s.memory).text)]
    unseen = [s for s in slots if s.memory.id not in texts and not s.memory.id.startswith(PREFIX)]
    words = content_words(question) - {"user"} if unseen and k else frozenset()

    def nearness(memory: MemoryRecord) -> int:
        return len(words & content_words(memory.text)) if words else 0

    least = max(map(nearness, fetched[k:]), default=0)
    rivals = {(slot.memory.id, slot.key) for slot in found}
    suspects = [s for s in unseen if any(id == s.memory.id and key != s.key for id, key in rivals)]
    suspects += [slot for slot in unseen if nearness(slot.memory) > least][:_MOST_LOOKED_UP]
    gone = set()
    for slot in suspects:
        try:
            stored = yield from core.storage.get(slot.memory.id, scope)
        except BackendError:  # In doubt, show.
            break
        if not (stored and stored.text == stored_of(slot.memory).text):
            gone.add(slot.key)
    return [slot for slot in slots if slot.key not in gone]
