"""The hosted protocol from end to end, on real Mem0 and Qdrant."""

import csv
import json
import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from eval.locomo.methods import METHODS
from tests.eval.locomo.world import HOME, KEY, PROFILE

MISHAPS = {
    ("memory", 1): "malformed",
    ("memory", 3): 429,
    ("embedding", 2): 429,
    ("answer", 1): "timeout",
    ("answer", 9): "empty",
    ("answer", 30): 503,
    ("judge", 2): "not json",
    ("judge", 8): "malformed",
    ("fault", 1): "malformed",
    ("diagnosis", 1): "malformed",
}
KILLED_RUN = """
import os, sys
from eval.locomo.cli import main
from tests.eval.locomo.world import Endpoint

def die(role, number, text):
    if (role, number) == ("answer", 7):
        print(len(endpoint.served), flush=True)
        os.kill(os.getpid(), 9)

with Endpoint(die).serving() as endpoint:
    main(sys.argv[1:])
"""


def metrics(out):
    return json.loads((out / "metrics.json").read_text())


def test_a_run_rides_out_a_bad_endpoint_and_writes_everything(command, endpoint, out):
    endpoint.trouble = lambda role, number, text: MISHAPS.get((role, number))
    code, printed = command()
    assert code == 0, printed
    assert all(endpoint.counts[role] > number for role, number in MISHAPS)

    found = metrics(out)
    assert (found["questions"], found["clean_questions"], found["failed"]) == (3, 2, 0)
    assert found["structures"] == {"direct": 1, "redundant": 1, "joint": 1}
    methods = found["methods"]
    assert list(methods) == list(METHODS)
    for name in ("adaptive", "adaptive_correction"):
        assert (methods[name]["exact"], methods[name]["recovery"]) == (1, 1)
        assert methods[name]["others_right"] == 1
    assert methods["loo"]["by_structure"]["redundant"]["recovery"] == 0
    assert methods["loo"]["adaptive_lead"]["recovery"]["wins"] == 1
    assert [methods["llm"][name] for name in ("calls", "extra", "others_right")] == [1, 2, 0]
    # The methods share their replays, and each is charged for all of its own.
    assert sum(3 * method["calls"] for method in methods.values()) > 2 * endpoint.counts["answer"]
    assert methods["adaptive"]["tokens"] == pytest.approx(
        12 * (methods["adaptive"]["calls"] + methods["adaptive"]["judge_calls"]), abs=0.01
    )
    assert "both the judge that the methods consult and their grader" in printed

    rows = list(csv.DictReader((out / "cases.csv").open(encoding="utf-8")))
    assert len(rows) == 3 * len(METHODS)
    assert not any(row["question"].startswith("=") for row in rows)
    figures = Counter(path.suffix for path in out.iterdir())
    assert [figures[suffix] for suffix in (".png", ".svg", ".pdf", ".html")] == [6, 6, 6, 1]
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())

    assert "3 cases" in command("inspect")[1]
    code, printed = command("inspect", rows[0]["case"])
    assert code == 0
    assert "planted" in printed
    assert "no finished case" in command("inspect", "conv-1-q9-joint")[1]


@pytest.mark.usefixtures("undrawn")
def test_a_finished_run_can_be_added_to_and_redone_but_not_changed(
    command, endpoint, out, tmp_path
):
    assert command("--methods", "loo")[0] == 0
    before, loo = len(endpoint.served), (out / "conv-1/attribution/loo.json").stat().st_mtime_ns
    assert command("--methods", "llm")[0] == 0
    assert list(metrics(out)["methods"]) == ["loo", "llm"]
    assert not {"memory", "fault"} & {role for role, _ in endpoint.served[before:]}

    before = len(endpoint.served)
    assert command("--methods", "llm", "--redo", "attribution")[0] == 0
    assert (out / "conv-1/attribution/loo.json").stat().st_mtime_ns == loo
    assert command("--methods", "loo", "--redo", "pool")[0] == 0
    assert len(endpoint.served) == before

    changed = tmp_path / "changed.toml"
    changed.write_text(PROFILE.replace("top_k = 2", "top_k = 1"))
    for conversation in ("conv-1", "conv-2"):
        code, printed = command("--profile", changed, "--conversations", conversation)
        assert code == 1
        assert "top_k (2, now 1)" in printed
    assert len(endpoint.served) == before
    assert command("--profile", changed, "--redo", "clean", "--methods", "llm")[0] == 0


@pytest.mark.usefixtures("undrawn")
def test_a_failed_call_is_counted_and_retried_but_never_scored(command, endpoint, out):
    endpoint.trouble = lambda role, number, text: (
        500 if role == "answer" and "Context" not in text else None
    )
    code, printed = command("--methods", "llm,loo")
    assert code == 1
    assert "3 rows failed" in printed
    llm, loo = (metrics(out)["methods"][name] for name in ("llm", "loo"))
    assert (llm["cases"], llm["failed"], llm["recovery"], loo["cases"]) == (0, 3, None, 3)

    endpoint.trouble = lambda *_: None
    assert command("--methods", "llm,loo")[0] == 0
    assert metrics(out)["methods"]["llm"]["cases"] == 3


def test_a_refused_key_stops_the_run_at_once(command, endpoint):
    endpoint.trouble = lambda role, number, text: 401 if role == "answer" else None
    code, printed = command("--workers", "1")
    assert code == 1
    assert "answer role's endpoint refused" in printed
    assert endpoint.counts["answer"] <= 2


@pytest.mark.usefixtures("undrawn")
def test_after_a_kill_no_finished_call_is_repeated(command, arguments, endpoint, tmp_path):
    options = ["--methods", "llm", "--workers", "1"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_RUN, *arguments, *options],
        cwd=Path(__file__).parents[3],
        env=os.environ,
        capture_output=True,
        text=True,
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert command(*options)[0] == 0
    resumed = len(endpoint.served)
    assert command(*options, "--out", tmp_path / "unbroken")[0] == 0
    assert int(killed.stdout) + resumed == len(endpoint.served) - resumed


@pytest.mark.usefixtures("undrawn")
def test_no_role_sees_what_was_planted(command, endpoint):
    assert command("--methods", "llm")[0] == 0
    for role, text in endpoint.served:
        if role == "diagnosis":
            assert set(json.loads(text)) == {"question", "wrong_answer", "reference", "memories"}
        assert "D1:" not in text
    dates = {
        line.partition(":")[0]
        for role, text in endpoint.served
        if role == "answer" and HOME in text
        for line in text.replace("Context: ", "").splitlines()[1:-2]
    }
    assert dates == {"On 8 May 2023", "On 2 June 2023"}


@pytest.mark.models
def test_the_smoke_profile_runs_every_stage_with_no_key(data, out, undrawn):
    from eval.locomo.cli import main

    assert main(["--profile", "smoke", "--data", str(data), "--out", str(out)]) == 0
    found = metrics(out)
    assert found["cases"] >= 2
    assert {method["cases"] for method in found["methods"].values()} == {found["cases"]}
    assert found["methods"]["adaptive"]["calls"] < found["methods"]["meclear"]["calls"]
