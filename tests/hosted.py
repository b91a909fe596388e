"""A mock of OpenAI's chat API."""

import json
from contextlib import contextmanager

import httpx
import respx
from langchain_core.messages import AIMessage, convert_to_messages, convert_to_openai_messages
from respx.mocks import HTTPCoreMocker

BASE_URL = "http://127.0.0.1:9/v1"


class OpenAIMocker(HTTPCoreMocker):
    """The openai package sends through httpcore2, which respx does not know."""

    name = "openai"
    targets = [t.replace("httpcore.", "httpcore2.") for t in HTTPCoreMocker.targets]  # noqa: RUF012


def completion(reply):
    """`reply` is a text, or a message that calls tools."""
    is_message = isinstance(reply, AIMessage)
    message = (
        convert_to_openai_messages(reply) if is_message else {"role": "assistant", "content": reply}
    )
    body = {
        "id": "c1",
        "object": "chat.completion",
        "created": 0,
        "model": "gpt-test",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12},
    }
    return httpx.Response(200, json=body)


@contextmanager
def openai_api(respond):
    """Answers with `respond(messages)`. Yields the bodies of the requests."""
    bodies = []

    def handle(request):
        bodies.append(json.loads(request.content))
        return completion(respond(convert_to_messages(bodies[-1]["messages"])))

    with respx.mock(using=OpenAIMocker.name, assert_all_called=False) as router:
        router.post(f"{BASE_URL}/chat/completions").mock(side_effect=handle)
        yield bodies
