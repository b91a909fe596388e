"""A thread with no known user may be anyone's, so it is the operator's alone to see and settle."""

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from meclear_server.mcp_server import create_server, http_app
from tests.server.test_mcp import over_http, use
from tests.surfaces import ANA, EVERYONE, FALSE, TOKENS, running

HERS, THREAD = {"authorization": f"Bearer {ANA}"}, {"ids": ["thread:nobodys"]}


@pytest.fixture
def service(open_service):
    return open_service(**TOKENS)


@pytest.fixture
def saver(service, model):
    saver = InMemorySaver()
    old = create_agent(model, checkpointer=saver)
    old.invoke({"messages": ["I live in Paris."]}, {"configurable": {"thread_id": "nobodys"}})
    return service.guard.wrap_checkpointer(saver)


def erased(client, service, text):
    id = service.guard.remember(text, scope="ana").id
    return client.post("/erase", json={"ids": [id]}, headers=HERS).json()


def test_a_tenant_cannot_tell_whether_it_holds_the_fact(client, service, saver):
    miss, hit = (erased(client, service, text) for text in ("User plays the oboe", FALSE))

    for name in ("complete", "surfaces", "out_of_reach", "mentions"):
        assert hit[name] == miss[name]
    id = hit["id"]
    for route in ("/receipts", f"/receipts/{id}", "/ui/receipts"):
        assert id in (page := client.get(route, headers=HERS).text)
        assert "nobodys" not in page
    for route in (f"/receipts/{id}/verify", f"/ui/verify?id={id}"):
        assert id in (page := client.post(route, headers=HERS).text)
        assert "nobodys" not in page


def test_only_an_operator_settles_it(client, service, saver):
    id = erased(client, service, FALSE)["id"]
    for route in ("/erase", "/restore", "/ui/erase", "/ui/memory/restore"):
        refused = client.post(f"{route}?id=thread:nobodys", json=THREAD, headers=HERS)
        assert refused.status_code == 403

    operator = {"params": {"scope": "ana"}, "headers": {"authorization": f"Bearer {EVERYONE}"}}
    assert "thread:nobodys" in client.get(f"/receipts/{id}", **operator).text
    assert "I live in Paris" in str(list(saver.list(None)))
    assert client.post("/erase", json=THREAD, **operator).json()["complete"]
    assert "I live in Paris" not in str(list(saver.list(None)))


async def test_nor_does_a_tenant_reach_it_over_mcp(service, saver):
    id = service.guard.remember(FALSE, scope="ana").id
    with running(http_app(create_server(service, allow_erase=True), service), service) as url:
        async with over_http(url, ANA) as client:
            assert "nobodys" not in str(await use(client, "erase", ids=[id], confirm=True))
            assert (await client.call_tool("erase", THREAD | {"confirm": True})).is_error
            assert (await client.call_tool("restore", THREAD)).is_error
    assert "thread:nobodys" in str(service.guard.list_receipts(scope="ana").items[0])
