import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from meclear_server.mcp_server import create_server, http_app
from tests.fakes import CORRECTION, QUESTION, seed
from tests.surfaces import ANA, BO, EVERYONE, FALSE, TEA, TOKENS, TRUE, running

REPORT = {"question": QUESTION, "wrong_answer": "You live in Paris.", "correction": CORRECTION}


def command(*arguments, env=(), **options):
    options["env"] = {"PYTHONPATH": os.pathsep.join(sys.path), **dict(env)}
    arguments = ["-m", "meclear_cli", "mcp", *arguments]
    return StdioServerParameters(command=sys.executable, args=arguments, **options)


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def recalled(client):
    return {one["text"] for one in (await use(client, "recall", query=QUESTION))["memories"]}


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"}) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        yield client


async def test_the_story_over_stdio(settings_file):
    server = command("--allow-erase", "--settings", str(settings_file), cwd="/")
    async with Client(server) as client:
        stored = [await use(client, "remember", text=text) for text in (FALSE, TRUE, TEA)]
        false = stored[0]["memory"]["id"]

        repair = await use(client, "report_wrong_answer", **REPORT)
        assert (repair["quarantined"], repair["verified"]) == ([false], True)
        assert "server's model, gpt-test, not on yours" in repair["note"]
        assert await recalled(client) == {TRUE, TEA, "I moved to Oslo."}

        await use(client, "undo", repair_id=repair["id"])
        assert (await use(client, "erase", ids=[false]))["plan"]["reasons"] == {false: "requested"}
        assert FALSE in await recalled(client)
        assert (await use(client, "erase", ids=[false], confirm=True))["receipt"]["complete"]
        assert await recalled(client) == {TRUE, TEA}
    assert (settings_file.parent / ".meclear" / "ledger.db").exists()


async def test_it_starts_with_no_settings_no_key_and_no_model(tmp_path):
    no_models = {"HF_HOME": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1", "HOME": str(tmp_path)}
    async with Client(command(cwd=tmp_path, env=no_models), mode="legacy") as client:
        tools = (await client.list_tools()).tools
        assert not (tmp_path / ".meclear").exists()
        assert (await use(client, "memory_stats"))["answers"] == 0
    assert {tool.name for tool in tools} == {
        *("remember", "recall", "review_flagged", "restore", "quarantine", "audit_sweep"),
        *("reliability", "memory_stats", "current", "report_wrong_answer", "undo"),
        *("correct", "list_corrections", "undo_correction"),
    }
    arguments = {name for tool in tools for name in tool.input_schema["properties"]}
    assert not arguments & {"scope", "user_id", "ctx"}


async def test_review_through_the_tools(open_service):
    service = open_service(scope="ana", screening=True)
    old = service.guard.remember(FALSE, scope="ana", created_at="2026-01-05").id
    async with Client(create_server(service)) as client:
        new = (await use(client, "remember", text="User moved to Oslo"))["memory"]["id"]
        assert (await use(client, "audit_sweep"))["complete"]
        (finding,) = (await use(client, "review_flagged"))["flagged"]["items"]
        assert (finding["memory"]["id"], finding["rival"]["id"]) == (old, new)
        assert (await use(client, "current", topic="lives"))["current"]["memory"]["id"] == new
        scores = [(await use(client, "reliability", id=id))["score"] for id in (old, new)]
        assert scores[0] < scores[1]
        assert await use(client, "quarantine", ids=[new]) == {"ids": [new]}
        assert await recalled(client) == {FALSE}
        assert await use(client, "restore", ids=[new]) == {"ids": [new]}


async def test_a_mistake_that_the_stand_in_does_not_make_loses_only_what_is_denied(service):
    false = seed(service.guard)["false"]
    async with Client(create_server(service)) as client:
        rome = REPORT | {"wrong_answer": "In Rome."}
        report = await use(client, "report_wrong_answer", **rome | {"correction": None})
        assert (report["diagnosis"]["verdict"], report["quarantined"]) == ("not_reproduced", [])
        assert "did not make your mistake" in report["note"]
        report = await use(client, "report_wrong_answer", **rome)
        verdict = report["diagnosis"]["verdict"]
        assert (verdict, report["quarantined"]) == ("not_reproduced", [false])


async def test_correct_list_and_undo(open_service):
    service = open_service(scope="ana", repairs_per_hour=1)
    service.guard.remember(f"{FALSE}. {TEA}.", scope="ana")
    async with Client(create_server(service)) as client:
        done = await use(client, "correct", message=CORRECTION)
        assert await recalled(client) == {f"{TEA}.", "I moved to Oslo."}
        now = (await use(client, "current", topic=QUESTION))["current"]
        assert now["memory"]["text"].endswith(f"the user said: I moved to Oslo. {TEA}.")
        assert (await use(client, "list_corrections"))["items"] == [done]
        refused = await client.call_tool("correct", {"message": "I hate tea now."})
        assert "within an hour" in refused.content[0].text
        assert (await use(client, "undo_correction", correction_id=done["id"]))[
            "status"
        ] == "undone"
        assert await recalled(client) == {f"{FALSE}. {TEA}."}


async def test_no_tool_repeats_what_was_forgotten(service):
    service.guard.remember("User's salary is 90k", scope="ana")
    async with Client(create_server(service)) as client:
        done = await use(client, "correct", message="Forget my salary.")
        assert done["status"] == "applied"
        assert "90k" not in str(
            [done, await use(client, "list_corrections"), await recalled(client)]
        )


async def test_over_http_the_token_fixes_the_scope(open_service):
    service = open_service(**TOKENS)
    hers = seed(service.guard)["false"]
    repair = service.repair(service.answer(QUESTION, "ana").id, "ana", reference="Oslo").id
    correction = service.correct(CORRECTION, "ana").id
    before = service.guard.export_memories(scope="ana")
    by_id = {
        "remember": {"text": "A note", "derived_from": [hers]},
        "reliability": {"id": hers},
        "report_wrong_answer": REPORT | {"memory_ids": [hers]},
        "undo": {"repair_id": repair},
        "undo_correction": {"correction_id": correction},
        "erase": {"ids": [hers], "confirm": True},
        "quarantine": {"ids": [hers]},
        "restore": {"ids": [hers]},
    }
    by_scope = {"recall": {"query": QUESTION, "scope": "ana"}, "current": {"topic": QUESTION}}
    by_scope["correct"] = {"message": "I never drink green tea.", "scope": "ana"}
    with running(http_app(create_server(service, allow_erase=True), service), service) as url:
        async with over_http(url, BO) as client:
            for tool in (await client.list_tools()).tools:
                result = await client.call_tool(tool.name, (by_id | by_scope).get(tool.name, {}))
                said = result.content[0].text
                assert ("This scope has no" in said) == (tool.name in by_id), said
                assert "Paris" not in said and "Oslo" not in said  # noqa: PT018
        async with over_http(url, ANA) as client:
            assert TRUE in await recalled(client)
        async with httpx2.AsyncClient(base_url=url) as http:
            for headers, status in (
                ({}, 401),
                ({"authorization": f"Bearer {EVERYONE}"}, 422),
                ({"authorization": f"Bearer {ANA}", "host": "evil.example"}, 421),
                ({"authorization": f"Bearer {ANA}", "origin": "http://evil.example"}, 403),
            ):
                assert (await http.post("/mcp", json={}, headers=headers)).status_code == status
    assert service.guard.export_memories(scope="ana") == before


@pytest.mark.parametrize("arguments", [{"text": ""}, {"text": "x" * 20_001}, {"text": " "}])
async def test_bad_text_is_a_tool_error(service, arguments):
    async with Client(create_server(service)) as client:
        assert (await client.call_tool("remember", arguments)).is_error
    assert service.guard.list_memories(scope="ana").total == 0
