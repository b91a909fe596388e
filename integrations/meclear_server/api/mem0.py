"""The routes that have the shape of Mem0's REST server."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import AliasChoices, Field

from meclear_guard import Correction, ErasedError, Source
from meclear_guard.integration import Role, check_text
from meclear_server import views
from meclear_server.api.asking import Access, Body, Guard, NamedScope, Served
from meclear_server.limits import MAX_ITEMS, Count, Name, Names, Text

router = APIRouter(tags=["memories"])


class Owner(Body):
    user_id: Name | None = None
    agent_id: Name | None = None
    run_id: Name | None = None

    @property
    def owner(self) -> str | None:
        return self.user_id or self.agent_id or self.run_id


class Said(Body):
    role: Role = "user"
    content: Text
    name: Name | None = None


class Metadata(Body):
    """The fields of a memory that the guard keeps."""

    created_at: datetime | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    derived_from: Names = Field(default_factory=list)
    purposes: Names = Field(default_factory=list)
    channel: Name | None = None
    reply_to: Name | None = None


class Addition(Owner):
    messages: Text | Annotated[list[Said], Field(min_length=1, max_length=MAX_ITEMS)]
    metadata: Metadata | None = None
    infer: Literal[False] = Field(False, description="Each message is stored as it is.")


class SearchRequest(Owner):
    query: Text
    filters: Owner | None = None
    top_k: Count = Field(5, validation_alias=AliasChoices("top_k", "limit"))
    purpose: Name | None = None
    as_of: datetime | None = None


class Added(views.View):
    id: str
    memory: str
    event: Literal["ADD"] = "ADD"


class Found(views.View):
    id: str
    memory: str
    user_id: str
    role: Role
    created_at: datetime | None


class Additions(views.View):
    results: list[Added]
    memory_corrections: list[views.Shown[Correction]]


class Results(views.View):
    results: list[Found]


class Deleted(views.View):
    message: str = "Memory deleted successfully"


@router.post("/memories")
def add_memories(
    body: Addition, access: Access, service: Served, named: NamedScope = None
) -> Additions:
    """Remember each message, and act on a correction in the user's last."""
    guard, settings = service.guard, service.settings
    scope = access.scope(named, body.owner)
    said = [Said(content=body.messages)] if isinstance(body.messages, str) else body.messages
    for message in said:  # before any is stored
        check_text(message.content, "content")
    fields = dict(body.metadata or ())
    sources = [Source(one.content, one.role, created_at=fields.get("created_at")) for one in said]
    last = next((one for one in reversed(said) if one.role == "user"), None)
    heard = guard.note_messages(
        sources,
        scope=scope,
        author=last.name if last else None,
        purpose=next(iter(fields.get("purposes", ())), None),
        policy=settings.policy,
        repairs_per_hour=settings.repairs_per_hour,
    )
    added: list[Added] = []
    fields["created_at"] = fields.get("created_at") or datetime.now(UTC)  # A message is said now.
    for one, source in zip(said, sources, strict=True):
        # So that an undo finds it, and it does not bring back what it asks to forget.
        fields["sources"] = [source] if heard else []
        try:
            memory = guard.remember(
                one.content, scope=scope, role=one.role, author=one.name, **fields
            )
        except ErasedError:
            # The others are stored, and an error would make the client send them again.
            if one is said[-1] and not (added or heard):
                raise
        else:
            added.append(Added(id=memory.id, memory=memory.text))
    return Additions(results=added, memory_corrections=[heard] if heard else [])


@router.post("/search")
def search(body: SearchRequest, access: Access, guard: Guard, named: NamedScope = None) -> Results:
    """The nearest memories that a model may be shown, best first."""
    scope = access.scope(named, body.owner, (body.filters or Owner()).owner)
    found = guard.recall(
        body.query, scope=scope, k=body.top_k, purpose=body.purpose, as_of=body.as_of
    )
    rows = (vars(memory) | {"memory": memory.text, "user_id": scope} for memory in found)
    return Results.model_validate({"results": list(rows)})


@router.delete("/memories/{id}")
def delete_memory(
    id: Name,
    access: Access,
    guard: Guard,
    named: NamedScope = None,
    user_id: Annotated[Name | None, Query()] = None,
) -> Deleted:
    """Remove it from the backend, and quarantine what grew from it. `/erase` removes its traces."""
    guard.delete([id], scope=access.scope(named, user_id))
    return Deleted()
