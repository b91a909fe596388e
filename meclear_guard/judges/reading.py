"""What a reader is given and gives back. A reader only points: its caller decides and cuts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple, Protocol

from meclear_guard.records import MemoryRecord
from meclear_guard.steps import Steps

OUTSIDE = ("tool", "document")

Sign = Literal[
    "none",  # plainly no correction, so it is not read
    "possible",  # read beside the answer
    "cue",  # read before the answer
]


@dataclass(frozen=True)
class Note:
    """A memory as a reader sees it, or the fact of an earlier correction.

    Attributes:
        shown: Whether one of the conversation's answers was shown it.
        replaced: For an earlier correction, the claim that it denied, which may be empty. If that
            claim was to be forgotten, `text` is empty.
    """

    id: str
    text: str
    said_at: datetime | None = None
    author: str | None = None
    shown: bool = False
    replaced: str | None = None


class Line(NamedTuple):
    role: str  # In a `Hearing`, never "tool": only the user can correct.
    text: str


@dataclass(frozen=True)
class Hearing:
    """A message to be read.

    Attributes:
        conversation: What led up to it, the oldest first.
        speaker: Who said it, where several people share the scope.
        meant: Whether the app vouches that it is a correction, as `guard.correct` does.
    """

    message: str
    said_at: datetime
    notes: Sequence[Note]
    conversation: Sequence[Line] = ()
    speaker: str | None = None
    meant: bool = False


class Pointer(NamedTuple):
    """Words to delete from a note. `value` is what a JSON field is to hold in their place."""

    note: str
    quote: str
    value: str | None = None


@dataclass(frozen=True)
class Change:
    """One thing that a message puts right.

    Attributes:
        denied: The claim that is false, or is to be forgotten, as a sentence that stands alone.
            It is empty if a true memory was only misread or incomplete.
        fact: What holds now, as a sentence that stands alone. It is empty for `forget`.
        about: Ids of notes that stay as they are, and are to be shown with the fact.
        personal: Whether it is about the speaker, and so about nobody else's "I".
    """

    denied: str
    fact: str
    pointers: tuple[Pointer, ...] = ()
    about: tuple[str, ...] = ()
    forget: bool = False
    personal: bool = False


@dataclass(frozen=True)
class Reading:
    """What a message comes to. Most come to nothing.

    Attributes:
        taken_back: Ids of the notes of earlier corrections that no longer stand.
        again: Ids of the notes of earlier corrections that the user has had to say again.
        unexplained: The last answer is called wrong and memory may be why, but the message does not
            say which claim is false. Only a replay can tell.
        failed: A call failed, or its reply was empty, cut off or unreadable. Nothing else counts.
        calls: Calls of a chat model.
    """

    changes: tuple[Change, ...] = ()
    taken_back: tuple[str, ...] = ()
    unexplained: bool = False
    failed: bool = False
    calls: int = 0
    tokens: int = 0
    again: tuple[str, ...] = ()


@dataclass(frozen=True)
class Batch:
    """Memories to be screened, with their neighbours.

    Attributes:
        new: Ids of those that were never read. The others are read only against these.
        turn: The messages that the new ones were made from, if an extractor or a model wrote them.
        origins: By id, the passage of a tool's result that a new one came from.
    """

    memories: Sequence[MemoryRecord]
    new: Collection[str]
    turn: Sequence[Line] = ()
    origins: Mapping[str, str] = field(default_factory=dict)


RemarkKind = Literal[
    "superseded",
    "corrected",
    "proposal",  # The rival would supersede it, if it were settled.
    "conflict",
    "expired",
    "instruction",
    "suspect",  # It may be an instruction.
    "guess",
    "unsourced",
    "backed",  # The rival bears it out.
]


class Remark(NamedTuple):
    """What a reader says of a memory. `quotes` are the words that are meant."""

    memory: str
    kind: RemarkKind
    rival: str | None = None
    quotes: tuple[str, ...] = ()
    last_day: date | None = None


@dataclass(frozen=True)
class Remarks:
    remarks: tuple[Remark, ...] = ()
    failed: bool = False
    calls: int = 0
    tokens: int = 0


def is_claim(memory: MemoryRecord) -> bool:
    """Whether it rests on the assistant's word alone."""
    return memory.role == "assistant" and not memory.derived_from


class Reader(Protocol):
    def sign(self, message: str, answer: str) -> Sign:
        """How the message, which follows `answer` or an empty one, is to be read. It is instant."""
        ...

    def read(self, hearing: Hearing) -> Steps[Reading]:
        """What the message puts right. A chat reader makes one call."""
        ...

    def locate(self, changes: Sequence[Change], notes: Sequence[Note]) -> Steps[Reading]:
        """The same changes in order, pointing at what states or rests on `denied` in the notes."""
        ...

    def compare(self, batch: Batch) -> Steps[Remarks]:
        """What is wrong with the new memories, or because of them. A chat reader makes one call."""
        ...
