"""What the providers' mocks share: a loopback server, and one scripted mind."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

from tests.corrections import scripted
from tests.fakes import CITIES

_SEAL = re.compile(r"c2VhbGVk[\w+/=-]+")  # "sealed", in base64


class RefusedError(Exception):
    """The provider's docs say that this request is a 400."""


class Reply(NamedTuple):
    """With no text, it calls the tool `weather`. The thought quotes the memory that was used."""

    id: str
    thought: str
    text: str


def require(condition, message):
    if not condition:
        raise RefusedError(message)


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def seal(thought, prefix=None):
    """A signature. Like a real one, it holds the thought, and the model can read it."""
    return base64.b64encode(f"sealed{json.dumps([thought, digest(prefix)])}".encode()).decode()


def unseal(signature):
    return json.loads(base64.urlsafe_b64decode(signature)[len("sealed") :])


def events(items, named=True):
    lines = (f"event: {one['type']}\n" if named else "" for one in items)
    return "text/event-stream", "".join(
        f"{name}data: {json.dumps(one)}\n\n" for name, one in zip(lines, items, strict=True)
    ).encode()


class Mock:
    """A provider. `seen` has all that its model could read in each call, `bodies` the requests."""

    history = "messages"

    def __init__(self):
        self.bodies, self.seen, self._ids = [], [], count(1)

    def think(self, context, last_text):
        """`last_text` is `None` after a tool's result. Paris wins wherever it stands."""
        id, seen = str(next(self._ids)), json.dumps(context)
        if last_text and last_text.startswith("{"):
            case = json.loads(last_text)
            ruling = scripted.read(case) if "today" in case else scripted.locate(case)
            return Reply(id, "Reading.", json.dumps(ruling))
        seen = re.sub("cut .*? ->", "", seen)  # A correction has to name what it denies.
        seen += " ".join(unseal(one)[0] for one in _SEAL.findall(seen))
        self.seen.append(seen)
        city = next((city for city in CITIES if city in seen), None)
        thought = f"The notes say: User lives in {city}" if city else "Nothing is known."
        if last_text and last_text.endswith("weather?"):
            return Reply(id, thought, "")
        return Reply(id, thought, f"You live in {city}." if city else "I don't know.")

    @contextmanager
    def serving(self):
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.bodies.append(body)
                try:
                    status, reply = 200, mock.answer(body, self.path)
                except RefusedError as error:
                    detail = {"code": 400, "type": "invalid_request_error", "message": str(error)}
                    status, reply = 400, {"error": detail, "message": str(error)}
                if isinstance(reply, dict):
                    reply = "application/json", json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Type", reply[0])
                self.send_header("Content-Length", str(len(reply[1])))
                self.end_headers()
                self.wfile.write(reply[1])

            def log_message(self, *args):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            self.url = f"http://127.0.0.1:{server.server_port}"
            try:
                yield self
            finally:
                server.shutdown()
