"""Works out who said the words that a model has written down as a memory, and when."""

from dataclasses import replace

from meclear_guard.judges.reading import OUTSIDE
from meclear_guard.judges.signs import Signs
from meclear_guard.lineage.setting import Setting, Source
from meclear_guard.records import MemoryRecord
from meclear_guard.text.sentences import sentences
from meclear_guard.text.words import content_words

_PASSAGE = 1000  # characters


def as_said(memory: MemoryRecord, setting: Setting) -> MemoryRecord:
    """With the role and the time of its message. An extractor says only whom a fact is about."""
    source = _source(memory, setting)
    said = source or next((one for one in setting.sources[::-1] if one.role == "user"), None)
    is_declared = memory.role in (*OUTSIDE, "system")
    return replace(
        memory,
        role=source.role if source and not is_declared else memory.role,  # type: ignore[arg-type]
        created_at=(said and said.created_at) or memory.created_at,  # type: ignore[arg-type]
    )


def as_first_said(memory: MemoryRecord, before: MemoryRecord, setting: Setting) -> MemoryRecord:
    """For a text that is written over itself, which is no new statement unless the user made it."""
    source = _source(memory, replace(setting, lately=()))
    if source and source.role == "user":
        return memory
    times = [one.created_at for one in (memory, before) if one.created_at]
    role = before.role if memory.role == "unknown" else memory.role
    return replace(
        memory, role=role, created_at=min(times) if before.created_at and times else None
    )


def is_of_the_speaker(memory: MemoryRecord, setting: Setting) -> bool:
    """Whether all of it is what the user has just said of themselves."""
    source = _source(memory, replace(setting, lately=()))
    return bool(source and source.role == "user") and all(
        Signs(one.text).personal for one in sentences(memory.text)
    )


def passage_from_a_tool(memory: MemoryRecord, setting: Setting) -> str:
    """What a tool's result says where the memory came from, which may be an order reworded."""
    source = _source(memory, setting)
    if not source or source.role != "tool" or memory.role != "tool":
        return ""
    words = content_words(memory.text)
    best = max(sentences(source.text), key=lambda one: len(words & content_words(one.text)))
    return source.text[best.start : min(best.end + 1, best.start + _PASSAGE)]


def _source(memory: MemoryRecord, setting: Setting) -> Source | None:
    """The message that has most of its words. In doubt there is none, and the role stays."""
    messages = [*setting.sources, *setting.lately]
    if exact := [one for one in messages if one.text.strip() == memory.text.strip()]:
        return min(exact, key=lambda one: (one.role != "user", one.role != "tool"))
    words = content_words(memory.text) - {"user"}

    def share(source: Source | None) -> float:
        return len(words & content_words(source.text)) / len(words) if source and words else 0

    user, tool, assistant = (
        max((one for one in messages if one.role == role), key=share, default=None)
        for role in ("user", "tool", "assistant")
    )
    if share(user) >= 0.5 and (memory.role != "assistant" or share(user) >= share(assistant)):
        return user
    if any(share(Source(one.text)) > 0.5 for one in setting.seen):
        return None  # A search's result or an answer repeats what was remembered.
    if share(tool) > 0.5:
        return tool
    return (
        assistant
        if assistant and share(assistant) > 0.5 and _is_alone(assistant, setting)
        else None
    )


def _is_alone(said: Source, setting: Setting) -> bool:
    """Whether the user cannot have said the same in other words, or agreed to it."""
    if said not in setting.sources:
        return False
    place = setting.sources.index(said)
    told = [
        index
        for index, one in enumerate(setting.sources)
        if one.role == "user" and not all(sentence.asks for sentence in sentences(one.text))
    ]
    return not told or (Signs(said.text).hedged and told[-1] < place)
