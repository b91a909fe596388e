"""A model hub on loopback, with one tiny embedding model."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from tokenizers import Tokenizer, models, pre_tokenizers

WORDS = ["[UNK]", "oslo", "paris", "lives", "in"]


def tiny_bert(width=8):
    linear = ["attention.self.query", "attention.self.key", "attention.self.value"]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["encoder.layer.0.attention.output", "encoder.layer.0.output", "embeddings"]
    shapes = {f"encoder.layer.0.{name}.weight": (width, width) for name in linear}
    shapes |= {f"{at}.LayerNorm.{part}": (width,) for at in norms for part in ("weight", "bias")}
    for name, rows in (("word", len(WORDS)), ("position", 256), ("token_type", 1)):
        shapes[f"embeddings.{name}_embeddings.weight"] = (rows, width)

    generator, index, body = np.random.default_rng(0), {}, b""
    for name, shape in shapes.items():
        values = generator.standard_normal(shape, dtype=np.float32).tobytes()
        place = [len(body), len(body) + len(values)]
        index[name] = {"dtype": "F32", "shape": shape, "data_offsets": place}
        body += values
    header = json.dumps(index).encode()
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    config = {"model_type": "bert", "vocab_size": len(WORDS), "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + body,
    }


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.announce()

    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.fetched.append(name)
        body = self.announce()
        if name == "model.safetensors" and self.server.stalls:
            self.wfile.write(body[: len(body) // 2])
            self.wfile.flush()
            self.server.halfway.set()
            self.server.over.wait(60)
        else:
            self.wfile.write(body)

    def announce(self):
        known = self.path.startswith("/tiny/bert/")
        body = self.server.files.get(self.path.rpartition("/")[2], b"") if known else b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(404 if not body else 206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return body[start:]

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves `tiny/bert` to this process and its children, whose model cache is empty."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.fetched, server.stalls = tiny_bert(), [], False
    server.halfway, server.over = threading.Event(), threading.Event()
    server.cache = tmp_path / "models"
    url = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.setenv("MECLEAR_MODELS", str(server.cache))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()
