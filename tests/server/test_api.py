import httpx
import openai
import pytest

from meclear_guard import GuardWarning
from tests.fakes import CORRECTION, QUESTION, seed
from tests.surfaces import FALSE, TEA, TRUE

ASKING = [{"role": "user", "content": QUESTION}]
TOOLS = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object"}}}]


@pytest.fixture
def chat(url, service):
    seed(service.guard)
    with openai.OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0) as client:
        yield lambda **options: client.chat.completions.create(model="any", **options)


def found(client, **more):
    results = client.post("/search", json={"query": QUESTION, **more}).json()["results"]
    return {row["memory"] for row in results}


def test_the_story_over_http(url):
    with httpx.Client(base_url=url, timeout=60) as http:
        messages = [{"role": "user", "content": text} for text in (FALSE, TRUE, TEA)]
        added = http.post("/memories", json={"messages": messages, "user_id": "ana"}).json()
        false = added["results"][0]["id"]
        assert added["results"][0] == {"id": false, "memory": FALSE, "event": "ADD"}

        answer = http.post("/answer", json={"question": QUESTION}).json()
        assert answer["text"] == "You live in Paris."

        complaint = {"answer_id": answer["id"], "correction": CORRECTION}
        repair = http.post("/repairs", json=complaint).json()
        assert (repair["quarantined"], repair["answer"]) == ([false], "You live in Oslo.")
        assert (repair["verified"], repair["replayed_by"]) == (True, "gpt-test")
        assert found(http) == {"I moved to Oslo.", TRUE, TEA}

        assert http.post(f"/repairs/{repair['id']}/undo").json()["status"] == "undone"
        assert FALSE in found(http)

        plan = http.post("/erase/plan", json={"ids": [false]}).json()
        assert (plan["reasons"], plan["answers"]) == ({false: "requested"}, [answer["id"]])
        assert FALSE in found(http)
        receipt = http.post("/erase", json={"ids": [false]}).json()
        assert (receipt["complete"], receipt["erased"]) == (True, [false])
        assert http.post(f"/receipts/{receipt['id']}/verify").json()["complete"]
        assert http.get(f"/answers/{answer['id']}").status_code == 410
        for listing in (
            "/memories",
            "/answers",
            "/corrections",
            "/repairs",
            "/receipts",
            "/review",
        ):
            assert "Paris" not in http.get(listing).raise_for_status().text


def test_a_proposal_waits_for_review(client, service):
    ids = seed(service.guard)
    answer = client.post("/answer", json={"question": QUESTION}).json()
    complaint = {"answer_id": answer["id"], "correction": CORRECTION, "propose": True}
    id = client.post("/repairs", json=complaint).json()["id"]
    assert [one["id"] for one in client.get("/review").json()["proposed"]["items"]] == [id]
    assert FALSE in found(client)

    assert client.post(f"/repairs/{id}/approve").json()["quarantined"] == [ids["false"]]
    assert client.post(f"/repairs/{id}/reject").status_code == 409
    assert client.get("/review").json()["proposed"]["total"] == 0


def test_an_answer_of_an_unseen_call_says_whose_replay_it_was(client, service):
    seed(service.guard)
    shown = service.guard.recall(QUESTION, scope="ana")
    answer = service.guard.record(QUESTION, shown, "You live in Paris.", scope="ana")
    repair = client.post("/repairs", json={"answer_id": answer.id, "correction": CORRECTION}).json()
    assert (repair["stand_in"], repair["replayed_by"], repair["verified"]) == (
        True,
        "gpt-test",
        True,
    )


def test_another_models_answer_is_not_replayed(service, open_service, connect, upstream):
    seed(service.guard)
    answer = service.answer(QUESTION, "ana")
    other = open_service(scope="ana", model=upstream.spec.replace("gpt-test", "gpt-other"))
    response = connect(other).post("/repairs", json={"answer_id": answer.id})
    assert response.status_code == 502
    assert "openai:gpt-test" in response.json()["error"]["message"]


def test_mem0s_ways_to_name_the_owner(client):
    id = client.post("/memories", json={"messages": TEA, "agent_id": "bot"}).json()["results"][0][
        "id"
    ]
    assert found(client) == set()
    assert found(client, filters={"agent_id": "bot"}, limit=3) == {TEA}
    assert client.delete(f"/memories/{id}").status_code == 404
    assert client.delete(f"/memories/{id}", params={"user_id": "bot"}).status_code == 200
    assert found(client, user_id="bot") == set()


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [{"content": TEA}, {"content": "  "}]},
        {"messages": TEA, "infer": True},
        {"messages": "Tea\0"},
        {"messages": TEA, "metadata": {"created_at": "9999-12-31T23:59:59-10:00"}},
        {"messages": TEA, "metadata": {"colour": "red"}},
        {"messages": TEA, "user_id": "*"},
        {"messages": TEA, "metadata": {"valid_from": "2026-02-01", "valid_to": "2026-01-01"}},
    ],
)
def test_a_bad_addition_stores_nothing(client, body):
    assert client.post("/memories", json=body).status_code == 422
    assert client.get("/memories").json()["total"] == 0


def test_an_owner_in_the_query_is_not_taken_for_the_default_scope(client, service):
    id = service.guard.remember(TEA, scope="ana").id
    for response in (
        client.get("/memories?user_id=bo"),
        client.post("/quarantine?user_id=bo", json={"ids": [id]}),
        client.delete(f"/memories/{id}?agent_id=bot"),
    ):
        assert "?scope=" in response.json()["error"]["message"]
    assert found(client) == {TEA}


def test_a_message_that_repeats_an_erased_fact_stops_no_other(client, service):
    service.guard.erase([service.guard.remember(FALSE, scope="ana").id], scope="ana")
    echo = {"role": "assistant", "content": FALSE}
    assert client.post("/memories", json={"messages": [echo]}).status_code == 410
    added = client.post("/memories", json={"messages": [{"content": TEA}, echo]}).json()
    assert [row["memory"] for row in added["results"]] == [TEA]


def test_a_bad_request_is_explained_in_its_own_words(client):
    def said(**request):
        return client.post("/memories", **request).json()["error"]["message"]

    assert "body.messages.0.content: Field required" in said(json={"messages": [{}]})
    assert "Content-Type" in said(data={"messages": TEA})
    assert client.post("/sweep").json()["complete"]


def test_the_page_says_when_it_has_only_the_ledger(service, open_service, connect):
    service.guard.remember(TEA, scope="ana")
    with pytest.warns(GuardWarning, match="only what the ledger has seen"):
        shown = connect(open_service(memory="")).get("/ui/memories").text
    assert TEA in shown
    assert "Say where they are" in shown


def test_review_and_current_follow_screening(open_service, connect):
    client = connect(open_service(scope="ana", screening=True))
    for day, text in (("2026-01-05", FALSE), ("2026-03-05", "User moved to Oslo")):
        client.post("/memories", json={"messages": text, "metadata": {"created_at": day}})
    (finding,) = client.get("/review").json()["flagged"]["items"]
    assert (finding["memory"]["text"], finding["kind"]) == (FALSE, "superseded")
    current = client.get("/current", params={"topic": "where the user lives"}).json()
    assert (current["memory"]["text"], current["replaced"][0]["text"]) == (
        "User moved to Oslo",
        FALSE,
    )

    client.post("/restore", json={"ids": [finding["memory"]["id"]]})
    assert client.get("/stats").json()["memories"]["active"] == 2


def test_half_a_surrogate_pair_in_a_memory_breaks_no_listing(client, service):
    service.guard.remember("Cut off \ud83d", scope="ana")
    for listing in ("/memories", "/ui/memories"):
        assert "Cut off ?" in client.get(listing).text


@pytest.mark.parametrize("stream", [False, True])
def test_a_completions_id_names_its_answer(chat, url, stream):
    reply = chat(messages=ASKING, stream=stream)
    if stream:
        chunks = list(reply)
        (id,) = {chunk.id for chunk in chunks}
        pieces = [piece for chunk in chunks if (piece := chunk.choices[0].delta.content)]
        assert pieces == ["You", " live", " in", " Paris."]
        assert chunks[-1].choices[0].finish_reason == "stop"
    else:
        id = reply.id
        assert (reply.choices[0].message.content, reply.usage.total_tokens) == (
            "You live in Paris.",
            11,
        )

    complaint = {"answer_id": id, "correction": CORRECTION}
    assert httpx.post(f"{url}/repairs", json=complaint, timeout=60).json()["verified"]
    assert chat(messages=ASKING).choices[0].message.content == "You live in Oslo."


def test_a_correction_in_the_chat_is_acted_on(chat, service):
    wrong = chat(messages=ASKING).choices[0].message
    reply = chat(messages=[*ASKING, wrong, {"role": "user", "content": CORRECTION}])
    assert reply.choices[0].message.content == "You live in Oslo."
    assert service.guard.stats(scope="ana").memories["quarantined"] == 1


def test_tools_and_settings_reach_the_model(chat, upstream, service):
    asked = chat(messages=ASKING, tools=TOOLS, temperature=0.25).choices[0]
    (call,) = asked.message.tool_calls
    assert (asked.finish_reason, call.function.name) == ("tool_calls", "look_up")
    assert upstream.requests[-1]["temperature"] == 0.25

    result = {"role": "tool", "tool_call_id": call.id, "content": "nothing"}
    final = chat(messages=[*ASKING, asked.message, result], tools=TOOLS)
    assert service.guard.get_answer(final.id, scope="ana").text == "You live in Paris."

    deltas = [chunk.choices[0].delta for chunk in chat(messages=ASKING, tools=TOOLS, stream=True)]
    assert [d.tool_calls[0].function.arguments for d in deltas if d.tool_calls] == ['{"n": 1}']
