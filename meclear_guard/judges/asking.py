"""One call to the chat model that judges.

The reply is JSON in plain text. Every provider gives that, while a schema or a forced tool call is
refused by many servers, and by models that think.
"""

import json
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig

from meclear_guard.judges.rate_limits import wait_out
from meclear_guard.log import logger
from meclear_guard.steps import Steps, call
from meclear_guard.telemetry import count_call

# LangChain leaves how a reply ended in each provider's own words.
_ENDINGS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_UNFINISHED = {
    *("length", "max_tokens", "incomplete", "model_context_window_exceeded"),
    *("refusal", "content_filter", "content_filtered", "guardrail_intervened"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
}


class Asked(NamedTuple):
    """`text` is `None` if the call failed, or its reply was empty, refused or cut off."""

    text: str | None
    calls: int
    tokens: int = 0


def ask(model: BaseChatModel, prompt: str, case: dict[str, Any], run_name: str) -> Steps[Asked]:
    """Put the case to the model as JSON, and wait out rate limits."""
    data = json.dumps(case, ensure_ascii=False, default=str).encode(errors="replace").decode()
    messages = [SystemMessage(prompt), HumanMessage(data)]
    config: RunnableConfig = {"tags": ["nostream"], "run_name": run_name}
    for calls in count(1):
        try:
            reply = yield from call(
                partial(model.invoke, messages, config), partial(model.ainvoke, messages, config)
            )
            count_call("judge", reply)
            break
        except Exception as error:
            count_call("judge", None)
            if (yield from wait_out([error], calls - 1)) is not None:
                # The error's own text can quote the request.
                note_failure(run_name, type(error).__name__)
                return Asked(None, calls)
    tokens = reply.usage_metadata["total_tokens"] if reply.usage_metadata else 0
    text = str(reply.text).rpartition("</think>")[2].strip()
    if not text or text.startswith("<think>") or is_unfinished(reply):
        note_failure(run_name, "empty, refused or cut-off reply")
        return Asked(None, calls, tokens)
    return Asked(text, calls, tokens)


def is_unfinished(reply: AIMessage) -> bool:
    """Whether the provider says that it refused the reply or cut it off."""
    endings = {str(reply.response_metadata.get(name)).lower() for name in _ENDINGS}
    return bool(endings & _UNFINISHED or reply.additional_kwargs.get("refusal"))


def note_failure(run_name: str, cause: str) -> None:
    logger().warning("judge_failed", call=run_name, cause=cause)
