import json
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meclear_guard import InvalidInputError
from meclear_server.app import listen
from meclear_server.gate import _depth
from meclear_server.limits import MAX_BODY_BYTES, MAX_TEXT_LENGTH
from meclear_server.settings import Settings
from tests.fakes import CORRECTION, QUESTION, seed
from tests.surfaces import ANA, TOKENS

JSON = {"content-type": "application/json"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_only_loopback_is_served_without_a_token(host):
    with pytest.raises(InvalidInputError, match="MECLEAR_TOKEN"):
        listen(Settings(host=host))


def test_a_port_in_use_is_named():
    with listen(Settings(port=0)) as first, pytest.raises(InvalidInputError, match="in use"):
        listen(Settings(port=first.getsockname()[1]))


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8765", 200),
        ("127.0.0.1", 200),
        ("[::1]:80", 200),
        ("Guard.Example:443", 200),
        ("evil.example", 421),
        ("localhost.evil.example", 421),
        ("localhost:80@evil.example", 421),
        ("192.0.2.1", 421),
        ("", 421),
    ],
)
def test_foreign_host_headers_are_refused(open_service, connect, host, status):
    client = connect(open_service(allowed_hosts=["guard.example"]))
    assert client.get("/health", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
        {"sec-fetch-site": "same-site"},
        {"origin": "http://evil.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
    ],
)
def test_another_site_cannot_post(client, headers):
    assert client.post("/ui/remember", data={"text": "Planted"}, headers=headers).status_code == 403
    assert (
        client.post("/memories", json={"messages": "Planted"}, headers=headers).status_code == 403
    )
    assert client.get("/memories").json()["total"] == 0


def test_another_site_can_link_but_not_embed(client):
    site = {"sec-fetch-site": "cross-site"}
    page = client.get("/ui/", headers=site | {"sec-fetch-dest": "document"})
    assert "frame-ancestors 'none'" in page.raise_for_status().headers["content-security-policy"]
    assert client.get("/stats", headers=site | {"sec-fetch-dest": "script"}).status_code == 403


def test_limits_on_a_request(client):
    large = b" " * (MAX_BODY_BYTES + 1)
    assert client.post("/search", content=large, headers=JSON).status_code == 413
    assert client.post("/search", content=iter([large]), headers=JSON).status_code == 413
    deep = client.post("/search", content="[" * 100_000, headers=JSON)
    assert (deep.status_code, "nested" in deep.text) == (422, True)
    assert client.post("/search", json={"query": "[" * MAX_TEXT_LENGTH}).status_code == 200
    long = client.post("/search", json={"query": "x" * (MAX_TEXT_LENGTH + 1)})
    assert (long.status_code, "xxx" in long.text) == (422, False)


def depth_of(value):
    parts = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth_of, parts), default=0) if isinstance(value, dict | list) else 0


_TRICKY = st.text('[]{}"\\a', max_size=6)


@given(
    st.recursive(
        _TRICKY, lambda inner: st.lists(inner) | st.dictionaries(_TRICKY, inner), max_leaves=8
    )
)
def test_depth_is_not_fooled_by_strings(value):
    assert _depth(bytearray(json.dumps(value).encode())) == depth_of(value)


def test_repairs_are_limited_for_each_scope(open_service, connect):
    service = open_service(repairs_per_hour=2)
    client, answers = connect(service), {}
    for scope in ("ana", "bo"):
        seed(service.guard, scope)
        answers[scope] = service.answer(QUESTION, scope).id

    def repair(scope, id=None):
        return client.post(
            "/repairs", params={"scope": scope}, json={"answer_id": id or answers[scope]}
        )

    assert repair("ana", "unknown").status_code == 404
    assert [repair("ana").status_code for _ in range(3)] == [200, 200, 429]
    assert 0 < int(repair("ana").headers["retry-after"]) <= 3600
    assert repair("bo").status_code == 200


def test_logs_hold_no_key_and_no_text(open_service, connect, caplog, monkeypatch):
    for name in ("meclear_server", "meclear_guard"):
        caplog.set_level(logging.DEBUG, name)
    service = open_service(**TOKENS)
    client = connect(service)
    client.headers["authorization"] = f"Bearer {ANA}"
    client.post("/memories", json={"messages": "User lives in Paris"})
    answer = client.post("/answer", json={"question": QUESTION}).json()
    client.post("/repairs", json={"answer_id": answer["id"], "correction": CORRECTION})
    client.get("/current", params={"topic": "Paris"})

    def crash(query, **_):
        raise KeyError(query)

    monkeypatch.setattr(service.guard, "recall", crash)
    crashed = client.post("/search", json={"query": "Paris"})
    assert (crashed.status_code, "Paris" in crashed.text) == (500, False)
    assert "GET /current 200" in caplog.text
    assert "KeyError" in caplog.text
    assert not [word for word in ("Paris", "Oslo", ANA) if word in caplog.text]
