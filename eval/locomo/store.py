"""Opens Mem0, and fills it with a conversation so that no rerun adds anything twice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eval.locomo.dataset import Conversation, Entry
from eval.locomo.files import read_json, write_json
from eval.locomo.hosted_mem0 import wait_for
from eval.locomo.models.calls import CallFailed, Calls
from eval.locomo.models.clients import chat, drawing, embeddings, json_object
from eval.locomo.profile import Profile
from meclear_guard.errors import GuardError
from meclear_mem0.local import close_memory, local_memory

_EVERY_ROW = 100_000
_PAGE = 100


@contextmanager
def open_source(profile: Profile, folder: Path, calls: Calls) -> Iterator[Any]:
    """Mem0 on embedded Qdrant, with the profile's models."""
    hosted = profile.roles["memory"].hosted
    extractor = chat(profile, "memory", calls, read_facts) if hosted else None
    client = local_memory(folder, embeddings=embeddings(profile, calls), extractor=extractor)
    if not profile.without_hybrid_search:
        client.vector_store._bm25_encoder = None  # Mem0's own default, which loads it on use.
    try:
        yield client
    finally:
        close_memory(client)


def read_facts(text: str) -> list[str]:
    """Mem0 takes a malformed reply for "nothing to remember", so it is checked first."""
    facts = json_object(text)["memory"]
    if not isinstance(facts, list):
        raise ValueError("memory is not a list")
    return [fact["text"].strip() for fact in facts]


def entries_of(conversation: Conversation, *, infer: bool) -> Sequence[Entry]:
    return conversation.turns if infer else conversation.observations


def ingest(
    client: Any,
    user_id: str,
    entries: Sequence[Entry],
    journal: Path,
    *,
    infer: bool,
    advance: Callable[[], None],
) -> None:
    """Add each entry that Mem0 has not had. With `infer`, Mem0 extracts facts from it.

    The journal lists the entries done, since a turn may leave no memory, and names the one under
    way, whose memories a kill may have left half written.
    """
    state = read_json(journal) if journal.is_file() else {}
    done = dict.fromkeys(state.get("done", ()))
    for row in rows_of(client, user_id):
        source = (row.get("metadata") or {}).get("entry")
        if source and source == state.get("adding"):
            client.delete(row["id"])
        elif source:
            done[source] = None
    for entry in entries:
        if entry.id not in done:
            write_json(journal, {"done": list(done), "adding": entry.id}, flush=False)
            _add(client, user_id, entry, infer)
            done[entry.id] = None
        advance()
    write_json(journal, {"done": list(done)})


def rows_of(client: Any, user_id: str) -> list[dict[str, Any]]:
    filters = {"user_id": user_id}
    if _is_open_source(client):
        return list(client.get_all(filters=filters, top_k=_EVERY_ROW)["results"])
    rows: list[dict[str, Any]] = []
    for page in range(1, _EVERY_ROW // _PAGE):
        reply = client.get_all(filters=filters, page=page, page_size=_PAGE)
        rows += reply["results"]
        if not reply.get("next"):
            break
    return rows


def _is_open_source(client: Any) -> bool:
    return hasattr(client, "vector_store")


def _add(client: Any, user_id: str, entry: Entry, infer: bool) -> None:
    # Mem0's extractor is told today's date, so a turn carries its own.
    text = f"[{entry.said_at:%d %B %Y}] {entry.speaker}: {entry.text}" if infer else entry.text
    options: dict[str, Any] = {"metadata": {"entry": entry.id}}
    if _is_open_source(client):
        options["metadata"]["created_at"] = entry.said_at.isoformat()
    else:
        options["timestamp"] = int(entry.said_at.timestamp())
    try:
        with drawing(f"{user_id} {entry.id} {text}"):
            messages = [{"role": "user", "content": text}]
            wait_for(client, client.add(messages, user_id=user_id, infer=infer, **options))
    except Exception as error:
        cause = error if isinstance(error, GuardError) else error.__cause__
        reason = cause if isinstance(cause, GuardError) else f"Mem0 raised {type(error).__name__}."
        raise CallFailed(
            f"{entry.id} was not added to {user_id}. {reason} The same command goes on from there."
        ) from error
