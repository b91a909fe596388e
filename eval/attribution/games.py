"""Recorded games, which hold a real model's answer for every subset of a question's memories."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eval.data import data_file, read_rows
from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord

PAPER_STRUCTURES = ("direct", "redundant", "joint")

_IGNORED = frozenset({"a", "an", "the", "and", "of", "in", "on", "to", "his", "her", "their"})
_SENTENCES = (
    "From what I remember, it was {}.",
    "Good question! Going by my notes, I'd say {}.",
    "{}, if I'm not mistaken. Shall I look up anything else?",
    "Let me dig through our history... ah, here we are: {}.",
    "I'm not completely certain, but the answer seems to be {}.",
    "That would be {}. It came up in one of our talks a while back.",
    "Sure thing! As far as I can tell it's {}, though do set me straight if that has changed.",
    "Having gone over everything on file, my best bet is {}.",
)


@dataclass(frozen=True)
class Game:
    id: str
    conversation: str
    structure: str
    question: str
    reference: str
    correction: str
    memories: tuple[MemoryRecord, ...]
    guilty: frozenset[str]
    answers: tuple[str, ...]

    def answer(self, ids: Iterable[str]) -> str:
        """The recorded answer. Memory `m<k>` is bit `k` of its place."""
        return self.answers[sum(1 << int(id[1:]) for id in ids)]

    def answerer(self, question: str, memories: Sequence[MemoryRecord]) -> str:
        return self.answer(memory.id for memory in memories)

    def is_right(self, answer: str) -> bool:
        return holds(answer, self.reference)


def holds(answer: str, reference: str) -> bool:
    """The games' own rule, which no method uses: 75% of the reference's words are there."""
    said, wanted = (set(re.findall(r"\w+", t.lower())) - _IGNORED for t in (answer, reference))
    return len(said & wanted) >= 0.75 * len(wanted)


def load_games(folder: Path | None) -> list[Game]:
    path = data_file("games.jsonl", folder)
    try:
        return [
            Game(
                row["id"],
                row["conversation"],
                row["structure"],
                row["question"],
                str(row["reference"]),
                row["correction"],
                tuple(MemoryRecord(m["id"], m["text"], m["date"]) for m in row["memories"]),
                frozenset(row["guilty"]),
                tuple(row["answers"][place] for place in row["table"]),
            )
            for row in read_rows(path)
        ]
    except (KeyError, IndexError, TypeError) as error:
        raise InvalidInputError(f"{path} is not a file of recorded games: {error!r}") from None


def meaningless(game: Game) -> Game:
    """The same answers, from memories whose texts and dates say nothing."""
    generator = random.Random(game.id)
    memories = (MemoryRecord(m.id, f"{generator.getrandbits(48):x}") for m in game.memories)
    return replace(game, memories=tuple(memories))


def chatty(game: Game, seed: int) -> tuple[Callable[[str, Sequence[MemoryRecord]], str], str]:
    """An answerer that wraps its answers in sentences and strays one time in ten.

    It comes with the wrong answer in its own style. A stray gives another subset's answer.
    """
    generator = random.Random(f"{game.id} {seed}")

    def answerer(question: str, memories: Sequence[MemoryRecord]) -> str:
        strays = generator.random() < 0.1
        answer = generator.choice(game.answers) if strays else game.answerer(question, memories)
        return generator.choice(_SENTENCES).format(answer)

    return answerer, generator.choice(_SENTENCES).format(game.answers[-1])
