"""A stand-in for LangSmith on loopback, which keeps what it is sent."""

import json
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

PROJECT_ID = str(uuid.UUID(int=1))


@contextmanager
def collector():
    got = SimpleNamespace(runs={}, feedback=[], requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/sessions"):
                self.reply(
                    [{"id": PROJECT_ID, "tenant_id": PROJECT_ID, "reference_dataset_id": None}]
                )
            else:
                self.reply(got.feedback if self.path.startswith("/feedback") else {})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path == "/feedback":
                got.feedback.append(body)
            else:
                run = got.runs.setdefault(body.get("id") or self.path.rpartition("/")[2], {})
                run.update({name: value for name, value in body.items() if value is not None})
            self.reply({})

        do_PATCH = do_POST

        def reply(self, value):
            got.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        got.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield got
        finally:
            server.shutdown()
