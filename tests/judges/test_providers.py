"""The judge and the reader on each provider's real client, against a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from meclear_guard.judges import Ruling, rate_limits
from meclear_guard.judges.chat import ChatJudge
from meclear_guard.judges.chat_reader import ChatReader
from meclear_guard.judges.questions import Restates
from meclear_guard.judges.reading import Change
from meclear_guard.steps import run

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

QUESTION = Restates("Ana lives in Oslo.", "Ana's home is Oslo.")
# It reads as a ruling, and as a page with no echo.
REPLY = '{"reason": "Same city.", "answer": "yes", "cut": []}'


class OpenAI:
    endings = ("stop", "length", "content_filter")
    busy = (429, 503)

    def model(self, url, **options):
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(model="gpt-5", api_key="k", base_url=url, max_retries=0, **options)

    def reply(self, text, ending):
        message = {"role": "assistant", "content": text}
        return {"choices": [{"index": 0, "message": message, "finish_reason": ending}]}


class Responses(OpenAI):
    endings = ("completed", "incomplete")

    def model(self, url):
        return super().model(url, use_responses_api=True)

    def reply(self, text, ending):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        message = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
        return {"id": "resp_1", "object": "response", "status": ending, "output": [message]}


class Anthropic:
    endings = ("end_turn", "max_tokens", "refusal")
    busy = (429, 529)

    def model(self, url):
        return pytest.importorskip("langchain_anthropic").ChatAnthropic(
            model="claude-sonnet-4-5",
            api_key="k",
            base_url=url,
            max_retries=0,
            max_tokens=2048,
            thinking={"type": "enabled", "budget_tokens": 1024},
        )

    def reply(self, text, ending):
        thought = {"type": "thinking", "thinking": '{"answer": "no"}?', "signature": "s"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5",
            "content": [thought, {"type": "text", "text": text}],
            "stop_reason": ending,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }


class Gemini:
    endings = ("STOP", "MAX_TOKENS", "SAFETY")
    busy = (429, 503)

    def model(self, url):
        chat = pytest.importorskip("langchain_google_genai").ChatGoogleGenerativeAI
        return chat(model="gemini-3-pro", api_key="k", base_url=url, max_retries=1, vertexai=False)

    def reply(self, text, ending):
        content = {"role": "model", "parts": [{"text": text}]}
        return {"candidates": [{"content": content, "finishReason": ending}]}


class Bedrock:
    endings = ("end_turn", "max_tokens", "guardrail_intervened")
    busy = (429, 503)

    def model(self, url):
        chat = pytest.importorskip("langchain_aws").ChatBedrockConverse
        from botocore.config import Config

        return chat(
            model="anthropic.claude-sonnet-4-5-20250929-v1:0",
            region_name="us-east-1",
            aws_access_key_id="k",
            aws_secret_access_key="k",
            endpoint_url=url,
            config=Config(retries={"total_max_attempts": 1}),
        )

    def reply(self, text, ending):
        return {
            "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
            "stopReason": ending,
            "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
            "metrics": {"latencyMs": 1},
        }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        is_forced = request.keys() & {"tool_choice", "toolConfig", "response_format"}
        status, body = failure(400) if is_forced else self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


def failure(status, code=None):
    return status, {"error": {"code": code or status, "message": "No."}}


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module", params=[OpenAI, Responses, Anthropic, Gemini, Bedrock])
def provider(request):
    return request.param()


@pytest.fixture(scope="module")
def model(provider, server):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield provider.model(server.url)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(rate_limits, "pause", lambda wait: waits.append(wait) or ())
    return waits


def outcomes(model, server, *replies):
    """The judge's answer and calls, and whether the reader failed, on the same replies."""
    server.replies = list(replies)
    (ruling,) = ChatJudge(model).decide([QUESTION])
    server.replies = list(replies)
    reading = run(ChatReader(model).locate([Change("Ana lives in Paris.", "")], []))
    assert reading.calls == ruling.calls
    return ruling.answer, ruling.calls, reading.failed


def test_only_a_finished_reply_counts(provider, model, server):
    finished, *unfinished = provider.endings
    assert outcomes(model, server, (200, provider.reply(REPLY, finished))) == ("yes", 1, False)
    for text, ending in [("", finished), *((REPLY, ending) for ending in unfinished)]:
        assert outcomes(model, server, (200, provider.reply(text, ending))) == ("failed", 1, True)


def test_a_rate_limit_and_an_overload_are_waited_out(provider, model, server, waits):
    good = 200, provider.reply(REPLY, provider.endings[0])
    assert outcomes(model, server, *map(failure, provider.busy), good) == ("yes", 3, False)
    assert waits == [1, 2, 1, 2]


def test_a_refused_request_is_not_made_again(model, server):
    assert outcomes(model, server, failure(400)) == ("failed", 1, True)


def test_a_spent_quota_is_not_waited_for(server, waits):
    server.replies = [failure(429, "insufficient_quota")]
    assert ChatJudge(OpenAI().model(server.url)).decide([QUESTION]) == [Ruling("failed", 1)]
    assert waits == []
