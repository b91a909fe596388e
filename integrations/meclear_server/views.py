"""What the command line's JSON, the HTTP API and the MCP tools say, in the same words."""

from datetime import datetime
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, field_validator

import meclear_guard as library
from meclear_guard.attribution.report import Outcome, Structure, Verdict
from meclear_guard.memory.states import State
from meclear_guard.records import Role
from meclear_guard.repair.results import Status

T = TypeVar("T")


class View(BaseModel):
    """Reads its fields from the library's record of the same name."""

    model_config = ConfigDict(from_attributes=True)

    @classmethod
    def of(cls, record: Any) -> Self:
        return cls.model_validate(record)

    @field_validator("*", mode="before")
    @classmethod
    def _writable(cls, value: Any) -> Any:
        if isinstance(value, str):  # Half a surrogate pair has no UTF-8.
            return value.encode(errors="replace").decode()
        return sorted(value) if isinstance(value, frozenset) else value


class Page(View, Generic[T]):
    items: list[T]
    total: int


class Memory(View):
    id: str
    text: str
    created_at: datetime | None
    role: Role
    derived_from: list[str]
    valid_from: datetime | None
    valid_to: datetime | None
    purposes: list[str]
    author: str | None
    channel: str | None
    reply_to: str | None


class MemoryStatus(View):
    memory: Memory
    state: State
    causes: list[str]
    until: datetime | None


class Changed(View):
    ids: list[str] = Field(description="The memories whose state changed.")


class Answer(View):
    id: str
    question: str
    text: str
    memories: list[Memory]
    thread: str | None
    model: str | None
    created_at: datetime


class Replay(View):
    shown: list[str]
    answer: str | None
    outcome: Outcome


class Diagnosis(View):
    verdict: Verdict
    cleared: list[str]
    blamed: list[str]
    refuted: list[str]
    structure: Structure | None
    confidence: float
    evidence: list[Replay]
    reason: str | None


class Repair(View):
    id: str
    answer_id: str
    status: Status
    correction: str | None
    reference: str | None
    diagnosis: Diagnosis
    followups: list[Diagnosis]
    quarantined: list[str]
    suppressed: list[str]
    deleted: list[str]
    receipt: str | None
    stored: str | None
    answer: str | None
    verified: bool
    replays: int
    created_at: datetime


class Repaired(Repair):
    replayed_by: str = Field(description="The model that the replays ran on.")
    stand_in: bool = Field(description="Whether that is not the model that gave the answer.")


class Finding(View):
    memory: Memory
    kind: str
    reason: str
    rival: Memory | None
    withheld: bool
    found_at: datetime


class Review(View):
    flagged: Page[Finding]
    proposed: Page[Repair]


class Current(View):
    memory: Memory
    replaced: list[Memory]
    changed_by: str
    changed_at: datetime | None
    rivals: list[Memory]


class Trust(View):
    score: float
    reasons: list[str]


class Sweep(View):
    total: int
    audited: int
    unchecked: int
    flagged: list[str]
    complete: bool


class Stats(View):
    memories: dict[str, int]
    answers: int
    repairs: dict[str, int]


class Node(View):
    key: str
    kind: str
    id: str | None
    text: str | None
    state: str
    created_at: datetime | None


class Link(View):
    parent: str
    child: str
    kind: str


class Lineage(View):
    id: str
    root: str
    known: bool
    nodes: list[Node]
    links: list[Link]


class ErasurePlan(View):
    memories: list[Memory]
    reasons: dict[str, str]
    kept: list[Memory]
    answers: list[str]
    threads: list[str]


class Surface(View):
    name: str
    status: str
    detail: str


class Receipt(View):
    id: str
    created_at: datetime
    checked_at: datetime
    complete: bool
    erased: list[str]
    kept: list[str]
    rebuilt: list[str]
    whole_scope: bool
    surfaces: list[Surface]
    out_of_reach: list[Surface]
    mentions: int


def paged(items: list[T], limit: int, offset: int) -> "library.Page[T]":
    return library.Page(tuple(items[offset : offset + limit]), len(items))


def review(guard: "library.MemoryGuard", scope: str, limit: int, offset: int) -> Review:
    """What waits for a person's decision."""
    proposed = guard.list_repairs(scope=scope, status="proposed", limit=limit, offset=offset)
    flagged = paged(guard.flagged(scope=scope), limit, offset)
    return Review.of({"flagged": flagged, "proposed": proposed})
