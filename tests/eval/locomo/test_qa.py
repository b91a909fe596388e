import csv

import pytest
import respx

from eval.locomo.qa.rows import COLUMNS
from tests.eval.locomo.world import HOME, PET
from tests.mem0.service import HOST, Service


def rows(out, mode="screening-words"):
    with (out / f"qa-{mode}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_it_ingests_answers_and_judges_once(command, endpoint, out):
    code, printed = command("qa")
    assert code == 0
    assert "66.7" in printed
    found = rows(out)
    assert tuple(found[0]) == COLUMNS
    assert [row["result"] for row in found] == ["CORRECT", "CORRECT", "WRONG"]
    assert [found[0][name] for name in ("category_name", "total_tokens")] == ["single-hop", "12"]
    assert found[1]["question"] == f"'{PET}"

    # Without the guard, the same memories make the same requests, which are on record.
    before = len(endpoint.served)
    assert command("qa", "--guard", "off")[0] == 0
    assert len(endpoint.served) == before
    assert [row["response"] for row in rows(out, "guard-off")] == [row["response"] for row in found]

    assert "adversarial" in command("qa", "--adversarial")[1]
    assert "Deleted 2 memories" in command("qa", "cleanup")[1]
    assert "Deleted 0 memories" in command("qa", "cleanup")[1]
    assert len(rows(out)) == 4


def test_judging_can_wait_and_failed_rows_are_retried(command, endpoint, out):
    assert "no answers to judge" in command("qa", "judge")[1]
    endpoint.trouble = lambda role, number, text: 500 if role == "answer" and HOME in text else None
    assert command("qa", "answer")[0] == 1
    assert [row["result"] for row in rows(out)] == ["FAILED", "", ""]
    assert not endpoint.counts["judge"]

    endpoint.trouble = lambda *_: None
    assert command("qa", "answer")[0] == 0
    assert command("qa", "judge")[0] == 0
    assert [row["result"] for row in rows(out)] == ["CORRECT", "CORRECT", "WRONG"]


def test_sessions_limit_the_turns_and_the_questions(command, endpoint, out):
    assert command("qa", "--sessions", "1")[0] == 0
    assert [row["question"] for row in rows(out)] == [HOME]
    assert endpoint.counts["memory"] == 2
    assert "--sessions" in command("qa", "--sessions", "1-2")[1]


def test_a_failed_ingest_goes_on_from_its_turn(command, endpoint):
    endpoint.trouble = lambda role, number, text: "cut" if role == "memory" and number > 2 else None
    code, printed = command("qa", "ingest")
    assert code == 1
    assert "D2:1 was not added" in printed
    endpoint.trouble = lambda *_: None
    assert command("qa", "ingest")[0] == 0
    assert sum(role == "memory" for role, _ in endpoint.served) == 3
    assert "Deleted 2 memories" in command("qa", "cleanup")[1]


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("MEM0_API_KEY", "key")
    monkeypatch.setenv("MEM0_HOST", HOST)
    service = Service()
    service.queue_raw_adds = True  # Each queued add finishes once it has been polled.
    with respx.mock(assert_all_called=False) as router:
        router.route(url__startswith=HOST).mock(side_effect=service)
        yield service


def test_hosted_mem0_gets_nothing_twice_even_from_another_folder(command, endpoint, service, out):
    assert command("qa", "--mem0", "hosted", "--conversations", "1,2")[0] == 0
    assert [row["result"] for row in rows(out)] == ["CORRECT", "CORRECT", "WRONG"] * 2
    assert command("qa", "ingest", "--mem0", "hosted", "--out", out / "other")[0] == 0
    assert len(service.events) == 6
    assert "Deleted 3 memories" in command("qa", "cleanup", "--mem0", "hosted")[1]
    assert {row["user_id"] for row in service.rows.values()} == {"locomo-conv-2"}
