"""Turns the name of a model, as a user types it, into a chat model or a judge."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from meclear_guard import GuardError, InvalidInputError, ModelError
from meclear_guard.integration import require

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from meclear_guard.integration import JudgeChoice

# Where a message keeps what LangChain has no place for. See `relay.py`.
RELAYED, RELAYED_CALLS = "relayed", "relayed_calls"

_SPEC = re.compile(r"local(?::(?P<local>\S+))?|openai:(?P<name>\S+?)(?:@(?P<url>https?://\S+))?")


def chat_model(spec: str) -> "BaseChatModel":
    """`local`, `local:NAME`, `openai:NAME` or `openai:NAME@BASE_URL`. Nothing is loaded yet."""
    match = _SPEC.fullmatch(spec.strip())
    if not match:
        raise InvalidInputError(
            f"{spec!r} names no model. Use local, local:NAME, openai:NAME or openai:NAME@BASE_URL."
        )
    if not match["name"]:
        from meclear_guard import LocalChatModel

        return LocalChatModel(match["local"]) if match["local"] else LocalChatModel()

    require("langchain_openai", "openai")
    from pydantic import SecretStr

    from meclear_server.relay import RelayChatModel

    url = match["url"] or os.environ.get("OPENAI_BASE_URL")
    key = os.environ.get("OPENAI_API_KEY")
    if not key and not url:
        raise ModelError(f"{spec} needs a key: set OPENAI_API_KEY.")
    # Ollama and vLLM want no key, but the client insists on one.
    return RelayChatModel(model=match["name"], base_url=url, api_key=SecretStr(key or "none"))


def judge(spec: str | None) -> "JudgeChoice":
    """`words`, `local`, or a model as for `chat_model`. `None` leaves the choice to the guard."""
    if spec is None:
        return None
    if spec == "words":
        return "words"
    if not _SPEC.fullmatch(spec.strip()):
        raise InvalidInputError(f"{spec!r} names no judge. Use words, local or openai:NAME.")
    return "local" if spec.strip() == "local" else chat_model(spec)


@contextmanager
def failing(name: str) -> Iterator[None]:
    """Report a provider's failure by its type alone: its message may quote a prompt or a key."""
    try:
        yield
    except GuardError:
        raise
    except Exception as error:
        raise ModelError(f"The model {name!r} failed with {type(error).__name__}.") from error


class Refusal(NamedTuple):
    body: Any
    status: int
    headers: dict[str, str]


def refusal(failure: GuardError) -> Refusal | None:
    """What the model's server said, for a caller who speaks its API.

    Not a 401: that is about this server's key, which it quotes, and not about the caller's.
    """
    error = failure.__cause__
    status, said = getattr(error, "status_code", 502), getattr(error, "body", None)
    if said is None or status == 401 or status < 400:
        return None
    text = json.dumps({"error": {"message": said} if isinstance(said, str) else said})
    if len(key := os.environ.get("OPENAI_API_KEY", "")) >= 8:  # A shorter one is a placeholder.
        text = text.replace(key, "[key]")
    headers = getattr(getattr(error, "response", None), "headers", {})
    waits = {name: headers[name] for name in ("retry-after", "retry-after-ms") if name in headers}
    return Refusal(json.loads(text), status, waits)
