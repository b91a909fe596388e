import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from meclear_guard import MemoryGuard
from tests.fakes import CORRECTION, QUESTION, WordEmbeddings
from tests.surfaces import FALSE, TEA, TRUE


def remember(cli, *texts):
    return [cli("remember", text, "--json")["memory"]["id"] for text in texts]


def states(cli):
    return {one["memory"]["text"]: one["state"] for one in cli("list", "--json")["items"]}


def test_the_story_on_the_command_line(cli):
    false, *_ = remember(cli, FALSE, TRUE, TEA)
    assert "You live in Paris." in cli("ask", QUESTION)
    assert "You live in Paris." in cli("answers")

    shown = cli("repair", "last", "--correction", CORRECTION)
    assert "You live in Oslo.  verified" in shown
    assert states(cli) == {FALSE: "quarantined", TRUE: "active", TEA: "active"}
    assert FALSE not in cli("search", QUESTION)

    (repair,) = cli("repairs", "--json")["items"]
    assert cli("show", repair["id"]) == shown
    assert repair["correction_id"] in cli("show", false[:8])
    assert repair["id"] in cli("show", repair["correction_id"])
    assert "recovered" in cli("show", repair["answer_id"])
    assert "undone" in cli("undo", repair["id"])
    assert FALSE in cli("search", QUESTION)

    for typed in ("n\n", ""):
        assert FALSE in cli("erase", false[:8], typed=typed, code=1)
    assert cli("erase", false, "--dry-run", "--json")["reasons"] == {false: "requested"}
    assert states(cli)[FALSE] == "active"
    cli("erase", false[:8], typed="y\n")
    (receipt,) = cli("receipts", "--json")["items"]
    assert cli("verify", receipt["id"], "--json")["complete"]
    assert states(cli) == {"": "erased", TRUE: "active", TEA: "active"}
    assert "1 erased" in cli("stats")


def test_a_proposal_is_reviewed_and_approved(cli):
    remember(cli, FALSE, TRUE)
    answer = cli("ask", QUESTION, "--json")["id"]
    repair = cli("repair", answer, "-c", CORRECTION, "--propose", "--json")["id"]
    assert repair in cli("review")
    assert states(cli)[FALSE] == "active"
    assert cli("approve", repair, "--json")["verified"]
    assert "cannot be rejected" in cli("reject", repair, code=4)


def test_last_names_the_newest_answer_and_repair(cli):
    cli("undo", "last", code=3)
    remember(cli, FALSE)
    answer = cli("ask", QUESTION, "--json")
    assert cli("show", "last", "--json") == answer
    cli("repair", "last", "-c", CORRECTION, "--propose")
    assert "I moved to Oslo." in cli("approve", "last").partition("New fact")[2]
    for _ in range(2):
        assert cli("undo", "last", "--json")["status"] == "undone"
    assert states(cli)[FALSE] == "active"


def test_an_apps_guard_without_a_model_replays_on_the_settings(cli, tmp_path, monkeypatch):
    remember(cli, FALSE, TRUE)
    cli("ask", QUESTION)
    (tmp_path / "modelless.py").write_text(
        "from meclear_guard import MemoryGuard\nfrom tests.surfaces import store\n"
        "guard = MemoryGuard(store, screening=False)\n"
    )
    monkeypatch.setenv("MECLEAR_MEMORY", "modelless:guard")
    assert cli("repair", "last", "-c", CORRECTION, "--json")["verified"]
    sys.modules.pop("modelless").guard.close()


def test_quarantine_needs_no_key(cli, monkeypatch):
    (id,) = remember(cli, FALSE)
    monkeypatch.setenv("MECLEAR_MODEL", "openai:gpt-test")
    assert "by words instead" in cli("quarantine", id)
    assert states(cli)[FALSE] == "quarantined"


def test_a_misspelt_ledger_or_scope_is_pointed_out(cli, monkeypatch):
    monkeypatch.setenv("MECLEAR_LEDGER", "sqlite:///gaurd.db")
    assert "is a new, empty ledger" in cli("list")
    assert "is a new, empty ledger" not in cli("list")
    assert "nothing to erase" in cli("erase", "--all", "-s", "anna", "--dry-run")


def test_a_code_page_without_the_letters_breaks_nothing(cli):
    remember(cli, FALSE + " \u5df4\u9ece", TRUE)
    cli("ask", QUESTION)
    repair = cli("repair", "last", "-c", CORRECTION, "--json")["id"]
    result = subprocess.run(
        [sys.executable, "-m", "meclear_cli", "show", repair],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        check=True,
    )
    assert rb"\u5df4" in result.stdout
    assert b"x memory shown" in result.stdout


def test_a_sweep_flags_and_restore_overrules(cli, monkeypatch):
    old, _ = remember(cli, FALSE, "User moved to Oslo")
    monkeypatch.setenv("MECLEAR_SCREENING", "true")
    assert not cli("sweep", "--limit", 1, "--json", code=1)["complete"]
    cli("sweep")
    assert "superseded" in cli("review")
    assert states(cli)[FALSE] == "withheld"
    cli("restore", old)
    assert cli("review", "--json")["flagged"]["total"] == 0


def test_show_draws_the_lineage(cli):
    (source,) = remember(cli, FALSE)
    cli("remember", "Likes French food", "--derived-from", source[:8])
    assert len(cli("quarantine", source, "--json")["ids"]) == 2
    assert "Likes French food  quarantined" in cli("show", source).partition("Led to")[2]
    assert len(cli("show", source, "--json")["lineage"]["links"]) == 1


def test_exit_codes_are_honest(cli):
    assert "no memory, answer, correction or repair" in cli("show", "nothing", code=3)
    cli("repair", "last", code=3)
    cli("list", "--scope", "*", code=2)
    cli("erase", "--all", "--yes", code=2)
    cli("erase", "x", "--json", code=2)
    assert "OPENAI_API_KEY" in cli("ask", QUESTION, "--model", "openai:gpt-test", code=5)
    remember(cli, TEA)
    cli("ask", QUESTION)
    assert "not_memory" in cli("repair", "last", "--reference", "Oslo", code=1)


def test_erasing_a_whole_scope_leaves_the_others(cli):
    for scope in ("ana", "bo"):
        cli("remember", TEA, "-s", scope)
    assert cli("scopes").split() == ["ana", "bo"]
    assert cli("erase", "--all", "-s", "ana", "--yes", "--json")["whole_scope"]
    assert (TEA in cli("list", "-s", "ana"), TEA in cli("list", "-s", "bo")) == (False, True)


def test_memory_text_is_shown_as_text(cli):
    (id,) = remember(cli, "Paris \x1b[2J [red]x[/] :cat: \u202e\x9b")
    cli("ask", QUESTION)
    for command in (["list"], ["show", id], ["search", "Paris"], ["erase", id, "--dry-run"]):
        assert r"Paris \x1b[2J [red]x[/] :cat: \u202e\x9b" in cli(*command)
    for command in (["repair", "last", "--propose"], ["export"]):
        assert not set(cli(*command)) & set("\x1b\u202e\x9b")


def test_help_imports_nothing_heavy():
    run = [sys.executable, "-X", "importtime", "-m", "meclear_cli", "--help"]
    result = subprocess.run(run, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"meclear_guard", "pydantic", "sqlalchemy", "langchain_core", "fastapi"}


def test_doctor_tells_checked_from_unchecked(cli, monkeypatch):
    def statuses(*more, code=0):
        return {one["name"]: one["status"] for one in cli("doctor", "--json", *more, code=code)}

    assert statuses()["model"] == "unchecked"
    assert set(statuses("--models").values()) == {"ok"}
    monkeypatch.setenv("MECLEAR_LEDGER", "sqlite:///no/such/folder/guard.db")
    assert statuses(code=1)["ledger"] == "failed"
    monkeypatch.setenv("MECLEAR_PORT", "many")
    assert statuses(code=1)["settings"] == "failed"


def test_an_agents_ledger_without_its_store_erases_nothing(cli, settings_file):
    (id,) = remember(cli, FALSE)
    settings_file.write_text('judge = "words"')
    assert FALSE in cli("list")
    assert "memory setting" in cli("search", QUESTION, code=5)
    assert "memory setting" in cli("erase", id, "--yes", code=5)


def test_the_ledger_serves_while_an_agent_holds_qdrant(cli, tmp_path, monkeypatch):
    pytest.importorskip("mem0")
    from meclear_mem0 import GuardedMemory
    from meclear_mem0.local import close_memory, local_memory

    monkeypatch.setenv("MECLEAR_MEMORY", f"mem0:{tmp_path / 'agent'}")
    with ExitStack() as stack:
        client = local_memory(tmp_path / "agent", embeddings=WordEmbeddings())
        stack.callback(close_memory, client)
        agent = stack.enter_context(MemoryGuard(GuardedMemory(client)))
        id = agent.remember(FALSE, scope="default").id

        listed = cli("list")
        assert FALSE in listed
        assert "only what the ledger has seen" in listed
        for command in (["show", id], ["stats"], ["review"], ["answers"], ["quarantine", id[:8]]):
            cli(*command)
        assert agent.recall(QUESTION, scope="default") == []
        cli("restore", id)
        assert [memory.id for memory in agent.recall(QUESTION, scope="default")] == [id]

        for command in (["search", QUESTION], ["remember", TEA], ["sweep"], ["export"]):
            assert "one client at a time" in cli(*command, code=5)
        assert "one client" in str(cli("doctor", "--json", code=1))


def test_stats_since_covers_every_scope_unless_one_is_named(cli):
    for scope in ("bo", "cy"):
        cli("remember", FALSE, "--scope", scope)
        cli("correct", CORRECTION, "--scope", scope)
    shown = cli("stats", "--since", "24h")
    assert re.search(r"Corrections made twice +0\s+Corrections +2", shown)
    assert re.findall(r"^ ?(bo|cy) +0 +1 ", shown, re.MULTILINE) == ["bo", "cy"]
    assert list(cli("stats", "--since", "7d", "-s", "cy", "--json")["scopes"]) == ["cy"]
    assert "like 24h" in cli("stats", "--since", "soon", code=2)
