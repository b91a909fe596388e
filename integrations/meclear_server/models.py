"""Turns the name of a model, as a user types it, into a chat model or a judge."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from meclear_guard import GuardError, InvalidInputError, ModelError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from meclear_guard.integration import JudgeChoice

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

    from langchain_openai import ChatOpenAI
    from pydantic import SecretStr

    url = match["url"] or os.environ.get("OPENAI_BASE_URL")
    key = os.environ.get("OPENAI_API_KEY")
    if not key and not url:
        raise ModelError(f"{spec} needs a key: set OPENAI_API_KEY.")
    # Ollama and vLLM want no key, but the client insists on one.
    return ChatOpenAI(model=match["name"], base_url=url, api_key=SecretStr(key or "none"))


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
