"""Plays the games and the repair cases with a small chat model that writes whole sentences."""

import hashlib
import json
import random
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eval.attribution.games import PAPER_STRUCTURES, Game
from eval.data import data_file, read_rows
from meclear_guard.errors import InvalidInputError
from meclear_guard.local.chat_model import LocalChatModel
from meclear_guard.records import MemoryRecord

_SYSTEM = "You are a helpful assistant. Answer in one short sentence."


class Reader:
    """An answerer on a local model. It decodes greedily, so a file can keep its answers."""

    def __init__(self, model_name: str, cache: Path) -> None:
        self._model = LocalChatModel(model_name, max_tokens=40)
        self._cache = cache
        self._lock = threading.Lock()
        rows = read_rows(cache) if cache.is_file() else []
        self._known: dict[str, str] = {row["key"]: row["answer"] for row in rows}
        cache.parent.mkdir(parents=True, exist_ok=True)

    def __call__(self, question: str, memories: Sequence[MemoryRecord]) -> str:
        notes = "".join(f"- {memory.text}\n" for memory in memories)
        prompt = f"Notes from earlier conversations:\n{notes}\nQuestion: {question}"
        key = hashlib.sha256(f"{self._model.model_name}\n{_SYSTEM}\n{prompt}".encode()).hexdigest()
        if key not in self._known:
            answer = str(self._model.invoke([("system", _SYSTEM), ("user", prompt)]).text)
            with self._lock, self._cache.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"key": key, "answer": answer}) + "\n")
                self._known[key] = answer
        return self._known[key]


def live_games(games: Sequence[Game], reader: Reader) -> Iterator[Game]:
    """In a fixed random order, the games whose planted memories mislead this model too.

    Where only one of a planted pair does, that one alone is guilty.
    """
    faulty = [game for game in games if game.structure in PAPER_STRUCTURES]
    for recorded in random.Random(0).sample(faulty, len(faulty)):
        game = replace(recorded, answerer=reader)
        if not game.is_right(game.without([])) and game.is_right(game.without(game.guilty)):
            needed = frozenset(
                id for id in sorted(game.guilty) if game.is_right(game.without([id]))
            )
            yield replace(game, guilty=needed or game.guilty)


@dataclass(frozen=True)
class RepairCase:
    """A written complaint. Its wrong answer was not produced, so a model may not repeat it."""

    kind: str
    question: str
    memories: tuple[MemoryRecord, ...]
    wrong_answer: str
    correction: str
    guilty: frozenset[str]


def load_repairs(folder: Path | None) -> list[RepairCase]:
    path = data_file("repair.jsonl", folder)
    try:
        return [
            RepairCase(
                row["kind"],
                row["query"],
                tuple(
                    MemoryRecord(m["id"], m["text"], m.get("created_at"), m.get("role"))
                    for m in row["memories"]
                ),
                row["wrong_answer"],
                row["correction"],
                frozenset(row["guilty"]),
            )
            for row in read_rows(path)
        ]
    except (KeyError, TypeError) as error:
        raise InvalidInputError(f"{path} is not a file of repair cases: {error!r}") from None
