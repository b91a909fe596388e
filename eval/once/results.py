"""What came of a story, and the file that keeps it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError


class Turn(BaseModel):
    """`calls` and `tokens` are the guard's own."""

    thread: str
    said: str
    reply: str
    calls: int
    tokens: int
    extracted: list[str] = []


class Verdict(BaseModel):
    reason: str = ""
    passes: bool


class Result(BaseModel):
    """`setup` is a digest of the story, the models and the prompts."""

    id: str
    kind: str
    arm: str
    setup: str
    error: str | None = None
    turns: list[Turn] = []
    changes: list[dict[str, Any]] = []
    false_served: list[str] = []
    true_lost: list[str] = []
    later: list[Turn] = []
    shown: list[str] = []  # The last user message of each later request, with its memories
    verdicts: list[Verdict] = []


def read_results(path: Path) -> dict[tuple[str, str], Result]:
    """The latest result for each arm and setup. A line that a kill cut short is left out."""
    found: dict[tuple[str, str], Result] = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValidationError):
            result = Result.model_validate_json(line)
            found.pop((result.arm, result.setup), None)  # So that the latest also comes last
            found[result.arm, result.setup] = result
    return found


def append_result(path: Path, result: Result) -> None:
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + result.model_dump_json().encode() + b"\n")
