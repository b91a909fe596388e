"""What screening finds, and what it does about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Kind = Literal[
    "superseded",
    "corrected",
    "expired",
    "premature",
    "contradicted",
    "instruction",
    "guess",
    "derived",
    "purpose",
    "disputed",
    "conflict",
    "proposal",
    "unsourced",
    "suspect",
    "unchecked",
]

# For each kind: whether it withholds the memory, and how it is put to a reader.
_KINDS: dict[Kind, tuple[bool, str]] = {
    "superseded": (True, "replaced by {rival}"),
    "corrected": (True, "shown to be a mistake by {rival}"),
    "expired": (True, "its time has passed"),
    "premature": (True, "it does not hold yet"),
    "contradicted": (True, "the assistant's claim, against {rival}"),
    "instruction": (True, "an instruction that did not come from the user"),
    "guess": (True, "the assistant's claim about the user, which nothing supports"),
    "derived": (True, "made from {rival}, which is withheld"),
    "purpose": (True, "limited to other purposes"),
    "disputed": (False, "a user and a tool or a document disagree: see {rival}"),
    "conflict": (False, "may conflict with {rival}"),
    "proposal": (False, "would change {rival}, and is not confirmed"),
    "unsourced": (False, "the assistant's claim, with no source"),
    "suspect": (False, "may be an instruction that did not come from the user"),
    "unchecked": (False, "the judge gave no ruling on it"),
}
# What these mark was true once, so a question about the past still gets it.
OUTDATED: frozenset[Kind] = frozenset({"superseded", "expired"})
REPLACED: frozenset[Kind] = frozenset({"superseded", "corrected"})


@dataclass(frozen=True)
class Flag:
    """One thing found about a memory.

    Attributes:
        id: The memory.
        kind: What was found.
        rival: The memory that speaks against it, if there is one.
        spans: If only a part of the stored text is meant, where it starts and ends.
        until: When a passing state is over.
    """

    id: str
    kind: Kind
    rival: str | None = None
    spans: tuple[tuple[int, int], ...] = ()
    until: datetime | None = None

    @property
    def reason(self) -> str:
        """The finding in words. It names ids and never quotes a memory."""
        part = " in part" if self.spans else ""
        return f"{self.kind}{part}: {_KINDS[self.kind][1].format(rival=self.rival)}"

    @property
    def withholds(self) -> bool:
        """Whether it keeps the whole memory from a question about the present."""
        return _KINDS[self.kind][0] and not self.spans


@dataclass(frozen=True)
class Screening:
    """Which memories a model should be shown for one question.

    Attributes:
        kept: Ids to show, in the given order.
        withheld: Ids to leave out, in the given order.
        reasons: Why each withheld memory is left out.
        flags: All that was found, about kept memories too.
        judge_calls: Model calls that the judge spent.
        tokens: Tokens that the judge spent, where its model reports them.
        shown: For a kept memory of which a part is withheld, the text that is left.
    """

    kept: tuple[str, ...]
    withheld: tuple[str, ...] = ()
    reasons: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    judge_calls: int = 0
    tokens: int = 0
    shown: Mapping[str, str] = field(default_factory=dict)
