"""A token for one scope learns nothing of another, and changes nothing in it, on any route."""

import json
import re

import pytest

from meclear_server import api, page
from tests.fakes import CORRECTION, QUESTION, seed
from tests.surfaces import ANA, BO, EVERYONE, TOKENS

# A request that works in the owner's scope, for each route. `{name}` stands for an id.
REQUESTS = {
    "POST /memories": {"json": {"messages": "A note", "metadata": {"derived_from": ["{memory}"]}}},
    "GET /memories": {},
    "POST /search": {"json": {"query": QUESTION}},
    "GET /memories/{memory}": {},
    "GET /memories/{memory}/lineage": {},
    "GET /memories/{memory}/trust": {},
    "GET /memories/{memory}/impact": {},
    "GET /current": {"params": {"topic": QUESTION}},
    "GET /stats": {},
    "GET /activity": {},
    "GET /review": {},
    "PUT /memories/{memory}": {"json": {"text": "User lives in Paris"}},
    "POST /quarantine": {"json": {"ids": ["{memory}"]}},
    "POST /restore": {"json": {"ids": ["{memory}"]}},
    "POST /sweep": {"json": {}},
    "POST /answer": {"json": {"question": QUESTION}},
    "GET /answers": {},
    "GET /answers/{answer}": {},
    "POST /repairs": {"json": {"answer_id": "{answer}", "propose": True}},
    "GET /repairs": {},
    "GET /repairs/{repair}": {},
    "POST /repairs/{rejected}/reject": {},
    "POST /repairs/{repair}/approve": {},
    "POST /repairs/{repair}/undo": {},
    "POST /corrections": {"json": {"message": "I left Acme.", "answer_id": "{answer}"}},
    "GET /corrections": {},
    "GET /corrections/{correction}": {},
    "GET /corrections/{correction}/impact": {},
    "POST /corrections/{declined}/reject": {},
    "POST /corrections/{correction}/approve": {},
    "POST /corrections/{correction}/commit": {},
    "GET /ui/commit": {"params": {"id": "{correction}"}},
    "POST /ui/commit": {"params": {"id": "{correction}"}},
    "POST /corrections/{correction}/undo": {},
    "GET /ui/corrections": {},
    "GET /ui/correction": {"params": {"id": "{correction}"}},
    "POST /ui/correction/undo": {"params": {"id": "{correction}"}},
    "GET /v1/models": {},
    "POST /v1/chat/completions": {"json": {"messages": [{"role": "user", "content": QUESTION}]}},
    "GET /receipts": {},
    "GET /receipts/{receipt}": {},
    "POST /receipts/{receipt}/verify": {},
    "POST /erase/plan": {"json": {"ids": ["{memory}"]}},
    "GET /ui/": {},
    "GET /ui/activity": {},
    "GET /ui/memories": {},
    "GET /ui/answers": {},
    "GET /ui/repairs": {},
    "GET /ui/receipts": {},
    "GET /ui/memory": {"params": {"id": "{memory}"}},
    "GET /ui/answer": {"params": {"id": "{answer}"}},
    "GET /ui/repair": {"params": {"id": "{repair}"}},
    "GET /ui/erase": {"params": {"id": "{memory}"}},
    "POST /ui/remember": {"data": {"text": "A note"}},
    "POST /ui/correct": {"data": {"message": "I left Acme."}},
    "POST /ui/edit": {"params": {"id": "{memory}"}, "data": {"text": "A note"}},
    "POST /ui/ask": {"data": {"question": QUESTION}},
    "POST /ui/answer/repair": {"params": {"id": "{answer}"}},
    "POST /ui/repair/reject": {"params": {"id": "{rejected}"}},
    "POST /ui/memory/quarantine": {"params": {"id": "{memory}"}},
    "POST /ui/verify": {"params": {"id": "{receipt}"}},
    "DELETE /memories/{memory}": {},
    "POST /erase": {"json": {"ids": ["{memory}"]}},
    "POST /ui/erase": {"params": {"id": "{memory}"}},
}
OPEN = {"GET /health", "GET /ui/sign-in", "POST /ui/sign-in", "POST /ui/sign-out"}
SCOPELESS = {"GET /v1/models"}


@pytest.fixture
def service(open_service):
    return open_service(**TOKENS)


@pytest.fixture
def ids(service):
    guard, memories = service.guard, seed(service.guard)
    answer = service.answer(QUESTION, "ana")
    return {
        "memory": memories["false"],
        "answer": answer.id,
        "repair": guard.propose(answer, scope="ana", correction=CORRECTION).id,
        "rejected": guard.propose(answer, scope="ana", reference="Oslo").id,
        "correction": guard.correct(CORRECTION, scope="ana", policy="propose").id,
        "declined": guard.correct("I do not live in Paris.", scope="ana", policy="propose").id,
        "receipt": guard.erase([guard.remember("Pin 4821", scope="ana").id], scope="ana").id,
    }


def send(client, route, ids, token, **scope):
    filled = re.sub(r"\{(\w+)\}", lambda m: ids[m[1]], json.dumps([route, REQUESTS[route]]))
    line, options = json.loads(filled)
    options["params"] = options.get("params", {}) | scope
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return client.request(*line.split(), headers=headers, follow_redirects=False, **options)


def everything(guard):
    return [
        guard.export_memories(scope="ana"),
        guard.list_answers(scope="ana"),
        guard.list_repairs(scope="ana"),
        guard.list_corrections(scope="ana"),
        guard.list_receipts(scope="ana"),
    ]


def test_the_table_names_every_route(service, app_for):
    paths = app_for(service).openapi()["paths"]
    routes = [(method.upper(), path) for path in paths for method in paths[path]]
    for router in (page.activity.router, page.screens.router, page.actions.router):
        routes += [(*route.methods, page.ROOT + route.path) for route in router.routes]
    assert len(routes) > len(api.memories.router.routes)
    for method, path in routes:
        pattern = re.sub(r"\{\w+\}", "[^/]+", f"{method} {path}")
        assert any(re.fullmatch(pattern, route) for route in {*REQUESTS, *OPEN}), path


@pytest.mark.parametrize(
    ("token", "named", "seen"),
    [
        (ANA, {}, ["ana"]),
        (BO, {}, ["bo"]),
        (EVERYONE, {}, ["ana", "bo"]),
        (EVERYONE, {"scope": "bo"}, ["bo"]),
    ],
)
def test_activity_is_of_the_tokens_scopes(client, service, token, named, seen):
    for scope in ("ana", "bo"):
        seed(service.guard, scope)
        service.guard.correct(CORRECTION, scope=scope)
    found = client.get(
        "/activity", params=named, headers={"authorization": f"Bearer {token}"}
    ).json()
    assert list(found["scopes"]) == seen
    assert found["total"]["corrections"] == len(seen)
    assert sum(one["counts"]["corrections"] for one in found["periods"]) == len(seen)
    if not named:
        shown = client.get("/ui/activity", headers={"authorization": f"Bearer {token}"}).text
        assert re.findall(r'<th scope="row"><a [^>]*>(\w+)', shown) == seen
        assert f"<dt>Corrections</dt><dd>{len(seen)}</dd>" in shown


def test_no_route_crosses_the_wall(client, service, ids):
    made_up = {name: f"{name}-0000" for name in ids}
    before = everything(service.guard)
    for route in REQUESTS:
        for token in (None, "x" * 20):
            assert send(client, route, ids, token, scope="ana").status_code == 401, route

        # Naming her scope is refused in the same words as naming nobody's.
        hers, nobodys = (send(client, route, ids, BO, scope=name) for name in ("ana", "zed"))
        assert hers.text == nobodys.text, route
        assert hers.status_code == 403 or route in SCOPELESS, route

        # In his own scope, her ids get the same reply as ids that nobody has.
        real, unreal = (send(client, route, which, BO) for which in (ids, made_up))
        assert real.status_code == unreal.status_code, route
        if re.search(r"\{\w+\}", route + str(REQUESTS[route])):
            assert real.status_code == 404, route
            said = real.text
            for name, id in ids.items():
                said = said.replace(id, made_up[name])
            assert said == unreal.text, route
        else:
            assert real.status_code < 400, route
            assert not any(id in real.text for id in ids.values()), route
        assert not re.search(r"Paris|Oslo|Miso|\bana\b", real.text), route
    assert everything(service.guard) == before

    # The same requests work for the owner, so the refusals above were the wall's doing.
    for route in REQUESTS:
        assert send(client, route, ids, ANA).status_code < 400, route


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/memories", {"messages": "A note", "user_id": "ana"}),
        ("/search", {"query": QUESTION, "run_id": "ana"}),
        ("/search", {"query": QUESTION, "filters": {"user_id": "ana"}}),
        ("/answer", {"question": QUESTION, "user_id": "ana"}),
        ("/v1/chat/completions", {"messages": [{"role": "user", "content": "Hi"}], "user": "ana"}),
    ],
)
def test_a_body_cannot_name_another_scope(client, path, body):
    headers = {"authorization": f"Bearer {BO}"}
    assert client.post(path, json=body, headers=headers).status_code == 403
    assert client.post(path, json=body, headers=headers, params={"scope": "bo"}).status_code == 422


def test_a_token_for_every_scope_must_name_one(client):
    headers = {"authorization": f"Bearer {EVERYONE}"}
    assert client.get("/stats", headers=headers).status_code == 422
    assert client.get("/stats?scope=bo", headers=headers).status_code == 200


def test_a_session_is_as_narrow_as_its_token_and_only_for_the_page(client, monkeypatch):
    assert client.post("/ui/sign-in", data={"token": "wrong"}).status_code == 401
    assert client.post("/ui/sign-in", data={"token": BO}).status_code == 200
    cookie = client.cookies["meclear_session"]
    assert BO not in cookie
    assert client.get("/ui/?scope=ana").status_code == 403
    assert client.get("/stats", headers={"cookie": f"meclear_session={cookie}"}).status_code == 401
    prolonged = {"cookie": f"meclear_session=9{cookie}"}
    assert client.get("/ui/", headers=prolonged).status_code == 401

    monkeypatch.setattr("meclear_server.access.SESSION_SECONDS", -1)
    ended = client.post("/ui/sign-in", data={"token": BO}, follow_redirects=False)
    headers = {"cookie": ended.headers["set-cookie"].partition(";")[0]}
    assert client.get("/ui/", headers=headers).status_code == 401


def test_signing_out_ends_that_sign_in(client):
    cookies = []
    for _ in range(2):
        client.post("/ui/sign-in", data={"token": BO})
        cookies.append({"cookie": f"meclear_session={client.cookies['meclear_session']}"})
    client.post("/ui/sign-out")
    assert [client.get("/ui/", headers=one).status_code for one in cookies] == [200, 401]


def test_signing_in_leads_to_the_link_that_was_opened_and_to_no_other_site(client):
    page = client.get("/ui/memories?scope=bo&offset=0")
    for token in ("wrong", BO):
        action = re.search(r'action="(/ui/sign-in[^"]*)"', page.text)[1]
        page = client.post(action, data={"token": token})
    assert (page.status_code, page.url.raw_path) == (200, b"/ui/memories?scope=bo&offset=0")

    away = client.post("/ui/sign-in?then=//a.example", data={"token": BO}, follow_redirects=False)
    assert away.headers["location"] == "/ui/activity"
