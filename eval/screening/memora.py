"""Screening cases from the updates and deletions in Memora's chats."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eval.data import data_file, read_rows
from eval.screening.cases import Case, labelled
from meclear_guard.records import MemoryRecord

_QUESTIONS = {"todo_list": "What is on my to-do list?", "calendar_event": "What is on my calendar?"}


def memora_cases(folder: Path | None) -> Iterator[Case]:
    """One read after each change: the stale memory, the change, and three others of its list.

    A memory is the user's own first message that carries the fact, with no extraction.
    """
    live: dict[tuple[str, str], dict[str, MemoryRecord]] = defaultdict(dict)
    for row in read_rows(data_file("memora-sessions.jsonl", folder)):
        details = row["operation_details"] or {}
        topic = details.get("subcategory") or details.get("category") or ""
        is_taste = row["session_type"] == "preference"
        if not (is_taste or topic in _QUESTIONS) or not (memory := _memory(row)):
            continue
        items, item = live[row["persona"], topic], _name(details["item"])
        stale = items.pop(details.get("old_item") or item, None)
        if stale and row["operation"] != "add":
            question = _QUESTIONS.get(topic, f"Which {topic.replace('_', ' ')} do I like?")
            memories = [stale, *list(items.values())[-3:], memory]
            kind = f"{'preference' if is_taste else topic}_{row['operation']}"
            assert memory.created_at
            yield labelled(kind, question, memories, {stale.id}, memory.created_at)
        if row["operation"] != "delete":
            items[item] = memory


def _memory(row: dict[str, Any]) -> MemoryRecord | None:
    number = row["session_id"]
    for turn in row["conversation"]:
        if turn["share_memory"] and turn["speaker"] == "user_agent":
            said = f"{row['date']}T{number // 60:02}:{number % 60:02}"
            return MemoryRecord(f"s{number}", turn["message"], said, "user")
    return None


def _name(item: Any) -> str:
    return (
        str(item.get("description") or item["event_name"]) if isinstance(item, dict) else str(item)
    )
