"""What an erasure reports, before and after."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from meclear_guard.records import MemoryRecord

Status = Literal["erased", "remains", "unchecked", "out_of_reach"]
Reason = Literal["requested", "derived", "repeats"]

Place = Literal["memory", "thread"]

_SETS = ("erased", "trimmed", "kept", "rebuilt")


@dataclass(frozen=True)
class Surface:
    """One place in which erased text may lie.

    Attributes:
        status: `"erased"` if it was looked at and is clean, `"remains"` if something was found,
            `"unchecked"` if it could not be looked at, `"out_of_reach"` if no program can.
        detail: Why, or what to do. It never holds a memory's text.
    """

    name: str
    status: Status
    detail: str = ""


@dataclass(frozen=True)
class Passage:
    """A text that loses a part, in the memory or thread whose id is `where`."""

    place: Place
    where: str
    before: str
    after: str


@dataclass(frozen=True)
class Mention:
    """A sentence that has a word of the fact, and stays.

    Attributes:
        id: Pass it to `erase` to cut the sentence, or to `restore` to settle a doubt.
        doubtful: Whether it may state the fact, and so keeps the receipt open.
    """

    id: str
    place: Place
    where: str
    text: str
    doubtful: bool


@dataclass(frozen=True)
class ErasurePlan:
    """What an erasure would take.

    Attributes:
        memories: The memories that would go, those asked for first.
        reasons: By id, whether it was `"requested"`, is `"derived"`, or `"repeats"` the fact.
        kept: Memories that may repeat the fact and would not be erased. Add their ids to do so.
        answers: Ids of the answer records that would go.
        threads: Ids of the threads that are known to hold the text.
        id: Pass it to `erase` as `plan`, and nothing more is taken than is shown here.
    """

    memories: tuple[MemoryRecord, ...]
    reasons: Mapping[str, Reason]
    kept: tuple[MemoryRecord, ...]
    answers: tuple[str, ...]
    threads: tuple[str, ...]
    passages: tuple[Passage, ...] = ()
    mentions: tuple[Mention, ...] = ()
    id: str = ""


@dataclass(frozen=True)
class Receipt:
    """What an erasure took, and how each surface was found. It holds no erased text.

    Attributes:
        id: Names it for `verify`.
        erased: Ids of the memories that are gone, descendants included.
        trimmed: Ids of the memories that lost the fact and keep the rest.
        kept: Ids of the memories that look like the fact and stayed. See `ErasurePlan.kept`.
        rebuilt: Ids of the summaries that were written anew from their other sources.
        whole_scope: Whether everything of the scope was erased.
        surfaces: Each place that the guard can or should reach.
        out_of_reach: Each place that no program can clean, with the reason.
        mentions: How many memories and sentences that stay have a name, a code or another
            distinctive word of the fact.
        checked_at: When the surfaces were last looked at.
    """

    id: str
    scope: str
    created_at: datetime
    checked_at: datetime
    erased: frozenset[str]
    kept: frozenset[str] = frozenset()
    rebuilt: frozenset[str] = frozenset()
    whole_scope: bool = False
    surfaces: tuple[Surface, ...] = ()
    out_of_reach: tuple[Surface, ...] = ()
    mentions: int = 0
    trimmed: frozenset[str] = frozenset()

    @property
    def complete(self) -> bool:
        """Whether every one of `surfaces` was looked at and is clean."""
        return bool(self.surfaces) and all(one.status == "erased" for one in self.surfaces)

    def to_dict(self) -> dict[str, Any]:
        """The receipt as JSON."""
        return {
            **vars(self),
            "complete": self.complete,
            "created_at": self.created_at.isoformat(),
            "checked_at": self.checked_at.isoformat(),
            **{name: sorted(getattr(self, name)) for name in _SETS},
            "surfaces": [asdict(one) for one in self.surfaces],
            "out_of_reach": [asdict(one) for one in self.out_of_reach],
        }

    def __str__(self) -> str:
        state = "complete" if self.complete else "NOT complete"
        counts = ", ".join(f"{len(ids)} {name}" for name in _SETS if (ids := getattr(self, name)))
        lines = [f"Erasure {self.id} is {state}. Memories: {counts or 'none'}."]
        if self.mentions:
            lines[0] += f" Other memories and passages with a word of it: {self.mentions}."
        lines += [
            f"  {one.status.replace('_', ' '):<13}{one.name}{one.detail and ': '}{one.detail}"
            for one in (*self.surfaces, *self.out_of_reach)
        ]
        return "\n".join(lines)
