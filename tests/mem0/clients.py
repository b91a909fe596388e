"""Real Mem0 clients. Only the extractor, the embedder and the hosted service are stand-ins."""

import asyncio
import inspect
import json
import ssl
from contextlib import contextmanager
from functools import cache
from unittest import mock

import respx

from meclear_mem0.local import close_memory, local_memory
from tests.fakes import FakeModel, WordEmbeddings
from tests.mem0.service import HOST

OPEN_SOURCE = ["Memory", "AsyncMemory"]
HOSTED = ["MemoryClient", "AsyncMemoryClient"]
ANA = {"user_id": "ana"}


def extractor_of(facts):
    """Each call extracts what the list `facts` holds then."""
    return FakeModel(respond=lambda _: json.dumps({"memory": [{"text": text} for text in facts]}))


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
    """Lets one test drive sync and async clients alike."""

    def __init__(self, client):
        self._client = client

    def __getattr__(self, name):
        found = getattr(self._client, name)
        if inspect.iscoroutinefunction(found):
            return lambda *args, **kwargs: asyncio.run(found(*args, **kwargs))
        return found


def add(memory, text, **ids):
    """Store a text as it is, and return its id."""
    return memory.add(text, infer=False, **(ids or ANA))["results"][0]["id"]


def texts(reply):
    return sorted(row["memory"] for row in reply["results"])
