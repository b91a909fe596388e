"""The most that a request may hold. docs/server.md states each limit."""

from typing import Annotated

from pydantic import AfterValidator, Field

MAX_BODY_BYTES = 2**20
MAX_DEPTH = 32
MAX_TEXT_LENGTH = 20_000
MAX_ITEMS = 100
MAX_OFFSET = 10**9


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character, which PostgreSQL cannot store")
    return text


Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_LENGTH), AfterValidator(_storable)]
Name = Annotated[str, Field(min_length=1, max_length=256), AfterValidator(_storable)]
Names = Annotated[list[Name], Field(max_length=MAX_ITEMS)]
Count = Annotated[int, Field(ge=1, le=MAX_ITEMS)]
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET)]
