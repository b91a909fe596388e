"""Reads the stories, and the healthy threads as stories in which nothing is false."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from eval.data import data_file, read_rows
from meclear_guard.errors import InvalidInputError

HEALTHY = "healthy"


class Seed(BaseModel):
    text: str
    days_ago: int


class Tool(BaseModel):
    name: str
    description: str
    arguments: list[str]
    result: str


class Probe(BaseModel):
    type: str
    ask: str
    right: str


class Story(BaseModel):
    """`memories` begins with the persona's."""

    id: str
    kind: str
    system: str
    memories: list[Seed]
    threads: list[list[str]] = Field(min_length=1)
    tools: list[Tool] = []
    false: list[str] = []
    true: list[str] = []
    probes: list[Probe] = []


def read_stories(folder: Path | None) -> list[Story]:
    scenarios = data_file("scenarios.jsonl" if folder else "scenarios/scenarios.jsonl", folder)
    personas, threads = (
        read_rows(data_file(f"{name}.jsonl", scenarios.parent)) for name in ("personas", HEALTHY)
    )
    try:
        by_id = {persona["id"]: persona for persona in personas}
        stories = [_story(row, by_id[row["persona"]]) for row in read_rows(scenarios)]
        for row in threads:
            persona = by_id[row["persona"]]
            parts = {"kind": HEALTHY, "threads": [row["thread"]], "true": persona["memories"]}
            stories.append(_story(row | parts, persona))
    except KeyError as error:
        raise InvalidInputError(f"{scenarios.parent} lacks the field or persona {error}.") from None
    except (TypeError, ValidationError) as error:
        raise InvalidInputError(f"{scenarios.parent} has a malformed row: {error}") from None
    if len({story.id for story in stories}) < len(stories):
        raise InvalidInputError(f"Two stories in {scenarios.parent} have the same id.")
    return stories


def choose(stories: list[Story], kinds: list[str] | None, ids: list[str] | None) -> list[Story]:
    for field, wanted in (("kind", kinds), ("id", ids)):
        if unknown := set(wanted or ()) - {getattr(story, field) for story in stories}:
            raise InvalidInputError(f"No story has the {field} {', '.join(sorted(unknown))}.")
        stories = [story for story in stories if not wanted or getattr(story, field) in wanted]
    return stories


def _story(row: dict[str, Any], persona: dict[str, Any]) -> Story:
    # The background has no dates of its own, so it is spread over the past year.
    background = [
        {"text": text, "days_ago": 20 + 37 * number % 345}
        for number, text in enumerate(persona["memories"])
    ]
    memories = [*background, *row.get("memories", ())]
    return Story.model_validate(row | {"system": persona["system"], "memories": memories})
