"""The memory record, and the checks that every way in shares."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Literal, get_args

from meclear_guard.errors import InvalidInputError, ScopeError

Role = Literal["user", "assistant", "tool", "document", "system", "unknown"]
Moment = datetime | date | str

MAX_SCOPE_LENGTH = 256
MAX_TEXT_LENGTH = 100_000
_ROLES: dict[str, Role] = {"human": "user", "ai": "assistant", **{r: r for r in get_args(Role)}}


@dataclass(frozen=True, init=False)
class MemoryRecord:
    """One memory, as a model would be shown it.

    Attributes:
        id: The backend's id. Apps overwrite text under one id, so it does not fix the text.
        text: What is remembered.
        created_at: When it was learnt. Times may be given as ISO strings; no zone means UTC.
        role: Who said it. A role that the library does not know becomes `"unknown"`.
        derived_from: Ids of the memories that it was made from.
        valid_from: When the fact began to hold, if that is not when it was learnt.
        valid_to: When the fact stopped, or will stop, holding.
        purposes: If not empty, only a recall for one of these purposes gets the memory.
        author: Which person said it, where several share a scope.
        channel: Where it was said.
        reply_to: The id of the memory or message that it answers.
    """

    id: str
    text: str
    created_at: datetime | None
    role: Role
    derived_from: tuple[str, ...]
    valid_from: datetime | None
    valid_to: datetime | None
    purposes: tuple[str, ...]
    author: str | None
    channel: str | None
    reply_to: str | None

    def __init__(
        self,
        id: str,
        text: str,
        created_at: Moment | None = None,
        role: str | None = "unknown",
        *,
        derived_from: Iterable[str] = (),
        valid_from: Moment | None = None,
        valid_to: Moment | None = None,
        purposes: Iterable[str] = (),
        author: str | None = None,
        channel: str | None = None,
        reply_to: str | None = None,
    ) -> None:
        if not isinstance(id, str) or not id:
            raise InvalidInputError(f"A memory's id must be a non-empty string, not {id!r}.")
        if not isinstance(text, str):
            raise InvalidInputError(f"The text of {id!r} is {type(text).__name__}, not a string.")
        start, end = as_utc(valid_from), as_utc(valid_to)
        if start and end and end < start:
            raise InvalidInputError(f"valid_to ({end}) is before valid_from ({start}).")
        vars(self).update(
            id=id,
            text=text,
            created_at=as_utc(created_at),
            role=_ROLES.get(str(role).lower(), "unknown"),
            derived_from=as_names(derived_from),
            valid_from=start,
            valid_to=end,
            purposes=as_names(purposes),
            author=author,
            channel=channel,
            reply_to=reply_to,
        )

    def serves(self, purpose: str | None) -> bool:
        """Whether a read for this purpose may have it."""
        return not self.purposes or purpose in self.purposes


class Trimmed(MemoryRecord):
    """A memory whose text is not the stored one, as after a cut. It is still that version."""

    # A slot, so that what was cut is in no `vars`, `repr` or checkpoint.
    __slots__ = ("_stored",)
    _stored: MemoryRecord


def trimmed(memory: MemoryRecord, text: str, **changes: Any) -> MemoryRecord:
    shown = Trimmed(**vars(memory) | {"text": text} | changes)
    shown._stored = stored_of(memory)
    return shown


def stored_of(memory: MemoryRecord) -> MemoryRecord:
    return getattr(memory, "_stored", memory)


def extra_fields(memory: MemoryRecord) -> dict[str, Any]:
    """What the record says beyond its id and text, as JSON that its constructor reads back."""
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in vars(memory).items()
        if value and name not in ("id", "text") and (name, value) != ("role", "unknown")
    }


def utc_now() -> datetime:
    return datetime.now(UTC)


def as_utc(moment: Moment | None) -> datetime | None:
    """Read a time. A date means its midnight, and no zone means UTC."""
    if moment is None:
        return None
    if not isinstance(moment, datetime):
        try:
            moment = datetime.fromisoformat(str(moment).strip())
        except ValueError:
            raise InvalidInputError(f"{moment!r} is not an ISO date, such as 2026-03-02.") from None
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise InvalidInputError(f"{moment} is outside the years 1 to 9999 in UTC.") from None


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    """Drop repeats and keep the order. A lone string is one name, not a list of letters."""
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))


def check_scope(scope: object) -> str:
    """Return `scope` if it names exactly one owner of memories."""
    if not isinstance(scope, str) or not scope.strip():
        raise ScopeError(f"The scope must be a non-empty string such as a user id, not {scope!r}.")
    if scope.strip() == "*":
        raise ScopeError("The scope '*' is a wildcard, which would match every user.")
    if len(scope) > MAX_SCOPE_LENGTH:
        raise ScopeError(f"The scope is longer than {MAX_SCOPE_LENGTH} characters.")
    if any(c < " " or "\ud800" <= c <= "\udfff" for c in scope):
        raise ScopeError(f"The scope {scope!r} holds a control character.")
    return scope


def check_text(text: object, name: str) -> str:
    """Return `text` if it is a string that says something and is not too long."""
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError(f"{name} must be a non-empty string.")
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidInputError(f"{name} is longer than {MAX_TEXT_LENGTH:,} characters.")
    return text


def check_choice(value: object, name: str, choices: Any) -> None:
    """Refuse a value that the `Literal` type `choices` does not list."""
    if value not in get_args(choices):
        allowed = ", ".join(map(repr, get_args(choices)))
        raise InvalidInputError(f"{name} must be one of {allowed}, not {value!r}.")


def check_count(value: object, name: str, *, least: int = 1) -> None:
    if not isinstance(value, int) or value < least:
        raise InvalidInputError(f"{name} must be a whole number from {least} up, not {value!r}.")


def check_memories(memories: Iterable[MemoryRecord]) -> tuple[MemoryRecord, ...]:
    """Return the memories if each is a record with an id of its own."""
    records = tuple(memories)
    for record in records:
        if not isinstance(record, MemoryRecord):
            raise InvalidInputError(f"Expected a MemoryRecord, not {type(record).__name__}.")
    if repeated := [id for id, n in Counter(r.id for r in records).items() if n > 1]:
        raise InvalidInputError(f"Duplicate memory ids: {', '.join(map(repr, repeated))}.")
    return records
