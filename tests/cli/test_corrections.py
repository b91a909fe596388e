from tests.fakes import CORRECTION, QUESTION
from tests.surfaces import FALSE, TEA

NOTE = f"{FALSE}. {TEA}."


def test_correct_look_and_undo(cli):
    id = cli("remember", NOTE, "--json")["memory"]["id"]
    printed = cli("correct", CORRECTION)
    assert f"- {NOTE}" in printed
    assert f"+ {TEA}." in printed
    (done,) = cli("corrections", "--json")["items"]
    assert cli("corrections", done["id"]) == cli("show", done["id"]) == printed
    assert done["id"] in cli("corrections")
    assert done["id"] in cli("show", id)
    for arguments in (["list", "--state", "corrected"], ["search", QUESTION]):
        assert TEA in cli(*arguments)
        assert "Paris" not in cli(*arguments)
    cli("corrections", done["id"], "--scope", "bo", code=3)

    assert "undone" in cli("undo", "last")
    assert [one["text"] for one in cli("search", QUESTION, "--json")["items"]] == [NOTE]


def test_the_policy_makes_it_wait(cli, monkeypatch):
    cli("remember", NOTE)
    first = cli("correct", CORRECTION, "--propose", "--json")
    assert first["id"] in cli("review")
    assert cli("reject", first["id"], "--json")["status"] == "rejected"
    cli("approve", first["id"], code=4)

    monkeypatch.setenv("MECLEAR_POLICY", "propose")
    assert "until it is approved" in cli("correct", CORRECTION)
    assert "Paris" in cli("search", QUESTION)
    assert cli("approve", "last", "--json")["status"] == "applied"
    assert "Paris" not in cli("search", QUESTION)


def test_a_repair_without_replays_says_so(cli):
    cli("remember", NOTE)
    cli("ask", QUESTION)
    done = cli("correct", CORRECTION, "--answer", "last", "--json")
    printed = cli("show", done["repair_id"])
    assert "no replay was needed" in printed
    assert f"+ {TEA}." in printed


def test_what_corrects_nothing_exits_with_1(cli):
    cli("remember", NOTE)
    assert "corrects nothing" in cli("correct", "Thanks!", code=1)
    cli("correct", " ", code=2)


def test_commit_shows_the_diff_and_writes_it(cli):
    id = cli("remember", NOTE, "--json")["memory"]["id"]
    cli("correct", CORRECTION)
    assert f"- {NOTE}" in cli("commit", "last", "--dry-run")
    cli("commit", "last", "--digest", "stale", code=4)
    digest = cli("commit", "last", "--dry-run", "--json")["digest"]
    assert "Written" in cli("commit", "last", "--digest", digest)
    assert FALSE not in cli("show", id, "--json")["memory"]["text"]


def test_edit_needs_no_model(cli, monkeypatch):
    id = cli("remember", NOTE, "--json")["memory"]["id"]
    monkeypatch.setenv("MECLEAR_MODEL", "openai:without-a-key")
    assert "by hand" in cli("edit", id[:8], f"User lives in Rome. {TEA}.")
    cli("edit", id, f"User lives in Rome. {TEA}.", code=1)
    assert cli("list", "--json")["items"][0]["corrected"] == f"User lives in Rome. {TEA}."


def test_impact_lists_the_answers_given_on_a_claim(cli):
    id = cli("remember", NOTE, "--json")["memory"]["id"]
    assert cli("impact", id, "--json")["total"] == 0
    cli("ask", QUESTION)
    done = cli("correct", CORRECTION, "--json")
    for one in (id, done["id"]):
        assert "Paris" in cli("impact", one)
    cli("impact", id, "--scope", "bo", code=3)
