"""Recorded games, which hold a real model's answer for every subset of a question's memories."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from eval import overlap
from eval.data import data_file, read_rows
from meclear_guard.errors import InvalidInputError
from meclear_guard.records import MemoryRecord

Answerer: TypeAlias = Callable[[str, Sequence[MemoryRecord]], str]

PAPER_STRUCTURES = ("direct", "redundant", "joint")
SENTENCES = (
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
    """A question with planted faults, and an answerer that never varies."""

    id: str
    conversation: str
    structure: str
    question: str
    reference: str
    correction: str
    memories: tuple[MemoryRecord, ...]
    guilty: frozenset[str]
    answerer: Answerer

    def without(self, ids: Collection[str]) -> str:
        return self.answerer(self.question, [m for m in self.memories if m.id not in ids])

    def is_right(self, answer: str) -> bool:
        return overlap.is_right(self.reference, answer)


def load_games(folder: Path | None) -> list[Game]:
    path = data_file("games.jsonl", folder)
    try:
        games = [_recorded(row) for row in read_rows(path)]
    except (KeyError, IndexError, TypeError) as error:
        raise InvalidInputError(f"{path} is not a file of recorded games: {error!r}") from None
    if not games:
        raise InvalidInputError(f"{path} holds no game.")
    return games


def _recorded(row: dict[str, Any]) -> Game:
    # Memory `m<k>` is bit `k` of an answer's place in the table.
    answers: list[str] = [row["answers"][row["table"][i]] for i in range(2 ** len(row["memories"]))]
    return Game(
        row["id"],
        row["conversation"],
        row["structure"],
        row["question"],
        str(row["reference"]),
        row["correction"],
        tuple(MemoryRecord(m["id"], m["text"], m["date"]) for m in row["memories"]),
        frozenset(row["guilty"]),
        lambda _, shown: answers[sum(1 << int(memory.id[1:]) for memory in shown)],
    )


def meaningless(game: Game) -> Game:
    """The same answers, from memories whose texts and dates say nothing."""
    generator = random.Random(game.id)
    memories = (MemoryRecord(m.id, f"{generator.getrandbits(48):x}") for m in game.memories)
    return replace(game, memories=tuple(memories))


def misleading(game: Game) -> Game:
    """The same answers, from memories that each show another one's text."""
    shift = random.Random(game.id).randrange(1, len(game.memories))
    others = game.memories[shift:] + game.memories[:shift]
    pairs = zip(game.memories, others, strict=True)
    return replace(game, memories=tuple(MemoryRecord(m.id, other.text) for m, other in pairs))


def chatty(game: Game, seed: int) -> tuple[Answerer, str]:
    """An answerer that wraps its answers in sentences, and the wrong answer in its style.

    One time in ten it strays, and gives the answer of a random subset.
    """
    generator = random.Random(f"{game.id} {seed}")

    def answerer(question: str, memories: Sequence[MemoryRecord]) -> str:
        if generator.random() < 0.1:
            memories = [memory for memory in game.memories if generator.random() < 0.5]
        return generator.choice(SENTENCES).format(game.answerer(question, memories))

    return answerer, generator.choice(SENTENCES).format(game.without([]))


def haystack(size: int, structure: str, seed: int) -> Game:
    """Two guilty memories and one that holds the right answer, among texts that say nothing."""
    generator = random.Random(f"{size} {structure} {seed}")
    memories = tuple(MemoryRecord(f"m{k}", f"{generator.getrandbits(48):x}") for k in range(size))
    witness, *guilty = (memory.id for memory in generator.sample(memories, 3))
    enough = all if structure == "joint" else any

    def answerer(question: str, shown: Sequence[MemoryRecord]) -> str:
        ids = {memory.id for memory in shown}
        if enough(id in ids for id in guilty):
            return "Paris"
        return "Oslo" if witness in ids else "I don't know."

    name, question, correction = f"{structure}-{seed}", "Where do I live?", "No, Oslo."
    return Game(
        name, name, structure, question, "Oslo", correction, memories, frozenset(guilty), answerer
    )
