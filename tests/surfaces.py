"""What the tests of the command line and the servers share. Only the hosted model is fake."""

import json
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import uvicorn

from meclear_guard import MemoryGuard
from meclear_server.app import address, listen
from meclear_server.service import Service
from meclear_server.settings import Settings, load_settings
from tests.fakes import CITIES, word_store

FALSE, TRUE, TEA = "User lives in Paris", "User's home is a flat in Oslo", "User drinks green tea"
ANA, BO, EVERYONE = "ana-" + "a" * 16, "bo-" + "b" * 16, "all-" + "c" * 16
TOKENS = {
    "token": EVERYONE,
    "tokens": [{"secret": ANA, "scopes": ["ana"]}, {"secret": BO, "scopes": ["bo"]}],
}

# The settings name this store, as they would an app's own.
store = word_store()


class Upstream(BaseHTTPRequestHandler):
    """OpenAI's endpoint. Like `name_a_city`, it says Paris if Paris is anywhere in the prompt."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        if self.server.replies:
            return self.reply(*self.server.replies.pop(0))
        prompt = json.dumps(request["messages"])
        if "overload" in prompt:
            return self.reply(400, "application/json", json.dumps({"error": {"message": prompt}}))
        city = next((city for city in CITIES if city in prompt), None)
        text = f"You live in {city}." if city else "I don't know."
        message, finish = {"role": "assistant", "content": text}, "stop"
        deltas = [{"role": "assistant", "content": w} for w in text.replace(" ", "\0 ").split("\0")]
        if request.get("tools") and request["messages"][-1]["role"] != "tool":
            function = {"name": "look_up", "arguments": '{"n": 1}'}
            call = {"index": 0, "id": "call_1", "type": "function", "function": function}
            message, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
            deltas = [message]
        head = {"id": f"up-{len(self.server.requests)}", "model": request["model"]}
        if not request.get("stream"):
            choices = [{"index": 0, "message": message, "finish_reason": finish}]
            usage = {"prompt_tokens": 7, "completion_tokens": 4, "total_tokens": 11}
            body = head | {"choices": choices, "usage": usage}
            return self.reply(200, "application/json", json.dumps(body))
        chunks = (json.dumps(head | {"choices": [{"index": 0, "delta": d}]}) for d in deltas)
        events = "".join(f"data: {chunk}\n\n" for chunk in (*chunks, "[DONE]"))
        return self.reply(200, "text/event-stream", events)

    def reply(self, status, kind, body, headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.requests, server.replies = [], []
        server.spec = f"openai:gpt-test@http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    """Copying it is quicker than migrating a new one."""
    path = tmp_path_factory.mktemp("ledger") / "ledger.db"
    MemoryGuard(store, ledger=f"sqlite:///{path}").close()
    return path


@pytest.fixture
def settings_file(tmp_path, monkeypatch, home, upstream, empty_ledger):
    """`meclear.toml` in the working folder. Screening is off, so the false memory gets through."""
    for name in ("SETTINGS", *(set(map(str.upper, Settings.model_fields)) - {"HOME"})):
        monkeypatch.delenv(f"MECLEAR_{name}", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr(f"{__name__}.store", word_store())
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(empty_ledger.parent, home)
    path = tmp_path / "meclear.toml"
    path.write_text(
        f'memory = "{__name__}:store"\nmodel = "{upstream.spec}"\n'
        'judge = "words"\nscreening = false\nport = 0\n'
    )
    return path


@pytest.fixture
def open_service(settings_file):
    """Opens a service with these settings beside the file's."""
    services = []

    def open_one(**settings):
        services.append(Service(load_settings(**settings)))
        return services[-1]

    yield open_one
    for service in services:
        service.__exit__()


@contextmanager
def running(app, service):
    """The address of the app on a real port."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with listen(service.settings) as listener:
        url = address(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
