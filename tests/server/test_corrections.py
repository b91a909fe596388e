"""Corrections over HTTP: their own routes, and those that hear one."""

import json

import pytest

from tests.fakes import CORRECTION, QUESTION
from tests.surfaces import FALSE, TEA

NOTE, LEFT, FACT = f"{FALSE}. {TEA}.", f"{TEA}.", "I moved to Oslo."
CHAT = [
    {"role": "user", "content": QUESTION},
    {"role": "assistant", "content": "You live in Paris."},
    {"role": "user", "content": CORRECTION},
]


def found(client):
    return {
        row["memory"] for row in client.post("/search", json={"query": QUESTION}).json()["results"]
    }


def directly(client):
    return client.post("/corrections", json={"message": CORRECTION}).json()


def by_storing(client):
    (told,) = client.post("/memories", json={"messages": CORRECTION}).json()["memory_corrections"]
    return told


def by_chat(client):
    (told,) = client.post("/v1/chat/completions", json={"messages": CHAT}).json()[
        "memory_corrections"
    ]
    return told


def by_stream(client):
    reply = client.post("/v1/chat/completions", json={"messages": CHAT, "stream": True})
    (told,) = json.loads(reply.text.split("data: ")[-2])["memory_corrections"]
    return told


every_way = pytest.mark.parametrize("tell", [directly, by_storing, by_chat, by_stream])


@every_way
def test_a_correction_is_told_listed_and_undone(client, service, tell):
    id = service.guard.remember(NOTE, scope="ana").id
    told = tell(client)
    assert (told["status"], told["facts"]) == ("applied", [FACT])
    assert told["cuts"] == [{"memory_id": id, "before": NOTE, "after": LEFT}]
    assert found(client) - {CORRECTION} == {LEFT, FACT}
    status = client.get(f"/memories/{id}").json()
    assert (status["state"], status["shown"], status["causes"]) == ("corrected", LEFT, [told["id"]])
    assert client.get("/corrections").json() == {"items": [told], "total": 1}
    assert client.get(f"/corrections/{told['id']}").json() == told

    assert client.post(f"/repairs/{told['id']}/undo").status_code == 404
    assert client.post(f"/corrections/{told['id']}/reject").status_code == 409
    assert client.post(f"/corrections/{told['id']}/undo").json()["status"] == "undone"
    assert NOTE in found(client)
    assert "Oslo" not in str(found(client))


@every_way
def test_the_policy_makes_it_wait(open_service, connect, tell):
    service = open_service(scope="ana", policy="propose")
    service.guard.remember(NOTE, scope="ana")
    told = tell(client := connect(service))
    assert told["status"] == "proposed"
    assert found(client) - {CORRECTION} == {NOTE}
    assert client.get("/review").json()["corrections"]["items"] == [told]
    assert client.post(f"/corrections/{told['id']}/approve").json()["status"] == "applied"
    assert found(client) - {CORRECTION} == {LEFT, FACT}


def test_the_rate_limit_holds_on_both_routes(open_service, connect):
    service = open_service(scope="ana", repairs_per_hour=1)
    service.guard.remember(NOTE, scope="ana")
    directly(client := connect(service))
    again = "No, I don't drink green tea."
    assert client.post("/corrections", json={"message": again}).status_code == 429
    with pytest.warns(match="to be read later"):
        (told,) = client.post("/memories", json={"messages": again}).json()["memory_corrections"]
    assert told["status"] == "pending"
    assert LEFT in found(client)
    another = connect(open_service(scope="ana", repairs_per_hour=1))
    assert another.post("/corrections", json={"message": again}).status_code == 429


def test_a_repair_without_replays_says_so(client, service):
    id = service.guard.remember(NOTE, scope="ana").id
    answer = service.answer(QUESTION, "ana")
    told = client.post("/corrections", json={"message": CORRECTION, "answer_id": answer.id}).json()
    repair = client.get(f"/repairs/{told['repair_id']}").json()
    assert (repair["diagnosis"]["method"], repair["cut"]) == ("reading", [id])
    for screen, named in (("repair", repair["id"]), ("answer", answer.id)):
        assert "no replay was needed" in client.get(f"/ui/{screen}", params={"id": named}).text
    for screen, named in (("memory", id), ("memory", repair["stored"])):
        assert f"id={told['id']}" in client.get(f"/ui/{screen}", params={"id": named}).text


def test_storing_a_request_to_forget_does_not_bring_it_back(client, service):
    service.guard.remember("User's salary is 90k", scope="ana")
    reply = client.post("/memories", json={"messages": "Forget that my salary is 90k."}).json()
    assert [told["status"] for told in reply["memory_corrections"]] == ["applied"]
    assert "90k" not in client.post("/search", json={"query": "salary"}).text


def test_a_correction_is_committed(client, service):
    id = service.guard.remember(NOTE, scope="ana").id
    url = f"/corrections/{directly(client)['id']}/commit"
    (cut,) = client.post(url, json={"dry_run": True}).json()["cuts"]
    assert client.post(url, json={"digest": "stale"}).status_code == 409
    assert client.post(url).json()["written"]
    assert service.guard.get_memory(id, scope="ana").memory.text == cut["after"] != NOTE


def test_put_edits_a_memory(client, service):
    id = service.guard.remember("User skis", scope="ana").id
    edit = client.put(f"/memories/{id}", json={"text": "User rows"}).json()
    assert (edit["by_hand"], edit["facts"]) == (True, ["User rows"])
    assert client.get(f"/memories/{id}").json()["corrected"] == "User rows"
    assert client.put("/memories/none", json={"text": "User rows"}).status_code == 404


def test_impact_is_served_and_on_the_page(client, service):
    id = service.guard.remember(NOTE, scope="ana").id
    answer = service.answer(QUESTION, "ana")
    done = directly(client)["id"]
    for route, screen, one in (("memories", "memory", id), ("corrections", "correction", done)):
        (use,) = client.get(f"/{route}/{one}/impact").json()["items"]
        assert (use["answer_id"], use["used"]) == (answer.id, True)
        assert "used it" in client.get(f"/ui/{screen}", params={"id": one, "scope": "ana"}).text
