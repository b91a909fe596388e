"""Real Mem0 clients. Only the extractor, the embedder and the hosted service are stand-ins."""

import asyncio
import inspect
import json
import ssl
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from unittest import mock

import pytest
import respx

from meclear_mem0.local import close_memory, local_memory
from tests.fakes import FakeModel, WordEmbeddings
from tests.mem0.service import HOST, IDS

OPEN_SOURCE = ["Memory", "AsyncMemory"]
HOSTED = ["MemoryClient", "AsyncMemoryClient"]
ANA = {"user_id": "ana"}
IS_V1 = version("mem0ai").startswith("1.")
since_v2 = pytest.mark.skipif(IS_V1, reason="Mem0 1.x has no such thing")


def extractor_of(facts):
    """Each call extracts what the list `facts` holds then."""

    def respond(_):  # Mem0 1.x asks for the facts, and then what to do with them.
        return json.dumps({"facts": facts, "memory": [{"text": t, "event": "ADD"} for t in facts]})

    return FakeModel(respond=respond)


@contextmanager
def open_source(kind, folder, extractor=None):
    options = {"extractor": extractor, "asynchronous": kind == "AsyncMemory"}
    client = local_memory(folder, embeddings=WordEmbeddings(), **options)
    try:
        yield client
    finally:
        close_memory(client)


@cache
def _tls():
    """One for all: loading the certificates takes longer than most tests."""
    return ssl.create_default_context()


@contextmanager
def hosted(kind, service):
    import mem0

    def ping(client):  # The async client's own goes through `requests`, which respx misses.
        client.org_id, client.project_id = "org", "project"
        return "dev@example.org"

    with (
        respx.mock(assert_all_called=False) as router,
        mock.patch.object(mem0.AsyncMemoryClient, "_validate_api_key", ping),
        mock.patch("httpx._transports.default.create_ssl_context", return_value=_tls()),
    ):
        router.route(url__startswith=HOST).mock(side_effect=service)
        yield getattr(mem0, kind)(api_key="test", host=HOST)


class Blocking:
    """Lets one test drive sync and async clients alike, and open-source Mem0 1.x as it does 2.x."""

    def __init__(self, client):
        self._client = client

    def __getattr__(self, name):
        found = getattr(self._client, name)
        if not callable(found):
            return found

        def run(*args, **kwargs):
            reply = found(*args, **spelled_for(found, kwargs))
            return asyncio.run(reply) if inspect.iscoroutine(reply) else reply

        return run


def spelled_for(method, options):
    names = inspect.signature(method).parameters
    if "data" in names and IS_V1:
        return {"data" if name == "text" else name: value for name, value in options.items()}
    if "limit" not in names:
        return options
    options = {"limit" if name == "top_k" else name: value for name, value in options.items()}
    filters = dict(options.pop("filters", {}))
    return options | {key: filters.pop(key) for key in IDS if key in filters} | {"filters": filters}


def add(memory, text, **ids):
    """Store a text as it is, and return its id."""
    return memory.add(text, infer=False, **(ids or ANA))["results"][0]["id"]


def texts(reply):
    return sorted(row["memory"] for row in reply["results"])
