"""Finds, checks and reads LoCoMo (Maharana et al., CC BY-NC 4.0)."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from eval.data import data_file
from eval.locomo.files import write_whole
from meclear_guard.errors import InvalidInputError
from meclear_guard.home import default_file

NAME = "locomo10.json"
URL = (
    "https://raw.githubusercontent.com/snap-research/LoCoMo/"
    "3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376/data/locomo10.json"
)
SHA256 = "79fa87e90f04081343b8c8debecb80a9a6842b76a7aa537dc9fdf651ea698ff4"
# Named by their content. Some published harnesses attach other names to these numbers.
CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}
ADVERSARIAL = 5
NOT_MENTIONED = "Not mentioned in the conversation"

_MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Entry:
    """A turn, or an observation: a sentence that sums up turns."""

    id: str
    session: int
    speaker: str
    text: str
    said_at: datetime


@dataclass(frozen=True)
class Question:
    """`evidence` holds ids of turns. It only selects questions, and no model sees it."""

    index: int
    text: str
    answer: str
    category: int
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversation:
    id: str
    speakers: tuple[str, ...]
    turns: tuple[Entry, ...]
    observations: tuple[Entry, ...]
    questions: tuple[Question, ...]

    def within(self, first: int, last: int) -> "Conversation":
        """Only these chat sessions, and the questions whose evidence lies in them."""
        turns = tuple(turn for turn in self.turns if first <= turn.session <= last)
        if len(turns) == len(self.turns):
            return self
        if not turns:
            raise InvalidInputError(f"{self.id} has no chat session from {first} to {last}.")
        known = {turn.id for turn in turns}
        return replace(
            self,
            turns=turns,
            observations=tuple(o for o in self.observations if first <= o.session <= last),
            questions=tuple(q for q in self.questions if q.evidence and known >= set(q.evidence)),
        )


def locate(place: Path | None) -> Path:
    """The file itself or its folder, else `MECLEAR_DATA`, else a download that is kept."""
    given = place or os.environ.get("MECLEAR_DATA")
    if given:
        return Path(given) if Path(given).is_file() else data_file(NAME, Path(given))
    if not (path := default_file(NAME)).is_file():
        _download(path)
    return path


def load(path: Path) -> list[Conversation]:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InvalidInputError(f"{path} is over 256 MB. LoCoMo has under 3.")
        samples = json.loads(path.read_bytes())
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{path} is cut off, or is not JSON: {error}") from None
    if not isinstance(samples, list) or not samples:
        raise InvalidInputError(f"{path} is not LoCoMo, which is a list of conversations.")
    conversations: dict[str, Conversation] = {}
    for number, sample in enumerate(samples, 1):
        try:
            conversation = _conversation(sample)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            cause = f"has no {error}" if isinstance(error, KeyError) else f"is unreadable: {error}"
            raise InvalidInputError(f"{path} is not LoCoMo: entry {number} {cause}.") from None
        if conversations.setdefault(conversation.id, conversation) is not conversation:
            raise InvalidInputError(f"{path} holds {conversation.id} twice.")
    return list(conversations.values())


def choose(conversations: Sequence[Conversation], names: Sequence[str]) -> list[Conversation]:
    """Those named, as `conv-26` or `26`, in the file's order. No names means all."""
    known = [conversation.id for conversation in conversations]
    wanted = {name if name in known else f"conv-{name}": name for name in names}
    if unknown := [name for id, name in wanted.items() if id not in known]:
        raise InvalidInputError(
            f"Unknown conversation: {', '.join(unknown)}. The file has {', '.join(known)}."
        )
    return [c for c in conversations if c.id in wanted or not wanted]


def _download(path: Path) -> None:
    print(f"Fetching LoCoMo (CC BY-NC 4.0) into {path}. This happens once.", file=sys.stderr)
    advice = f"Save {URL} as {path}, or pass --data."
    try:
        with urlopen(URL, timeout=20) as response:
            content = response.read(_MAX_BYTES)
    except OSError as error:
        raise InvalidInputError(f"LoCoMo cannot be downloaded ({error}). {advice}") from None
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise InvalidInputError(f"The download does not have LoCoMo's SHA-256. {advice}")
    write_whole(path, content)


def _conversation(sample: dict[str, Any]) -> Conversation:
    id, chat = sample["sample_id"], sample["conversation"]
    if not re.fullmatch(r"\w[\w-]{0,63}", id):  # It becomes a folder's name.
        raise ValueError("its sample_id is not a plain name")
    turns: list[Entry] = []
    observations: list[Entry] = []
    # Some dates have no dialogue, so the dialogues say which sessions there are.
    for session in sorted(int(m[1]) for key in chat if (m := re.fullmatch(r"session_(\d+)", key))):
        when = chat[f"session_{session}_date_time"].strip()
        said_at = datetime.strptime(when, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in chat[f"session_{session}"]:
            photo = f" [shares {caption}]" if (caption := turn.get("blip_caption")) else ""
            text = turn["text"].strip() + photo
            turns.append(Entry(turn["dia_id"], session, turn["speaker"], text, said_at))
        notes = sample.get("observation", {}).get(f"session_{session}_observation", {})
        for speaker, entries in notes.items():
            for text, *_ in entries:
                name = f"O{len(observations) + 1}"
                observations.append(Entry(name, session, speaker, text.strip(), said_at))
    if not turns:
        raise ValueError("it has no dialogue")
    speakers = chat["speaker_a"], chat["speaker_b"]
    questions = tuple(_questions(sample["qa"]))
    return Conversation(id, speakers, tuple(turns), tuple(observations), questions)


def _questions(rows: list[dict[str, Any]]) -> Iterator[Question]:
    for index, row in enumerate(rows):
        if (category := int(row["category"])) not in CATEGORIES:
            raise ValueError(f"question {index} has the category {category}")
        # `adversarial_answer` is the trap, so it is never the gold answer.
        answer = row.get("answer", NOT_MENTIONED) if category == ADVERSARIAL else row["answer"]
        text, gold = row["question"].strip(), "" if answer is None else str(answer).strip()
        if not text or not gold:
            raise ValueError(f"question {index} or its answer is empty")
        cited = re.findall(r"D:?(\d+):(\d+)", str(row.get("evidence")))
        evidence = tuple(f"D{int(session)}:{int(turn)}" for session, turn in cited)
        yield Question(index, text, gold, category, evidence)
