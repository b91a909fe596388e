"""`meclear-guard demo` and `meclear-guard diagnose`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from meclear_cli.app import app
from meclear_cli.cases import read_case
from meclear_cli.failures import Exit
from tests.fakes import name_a_city
from tests.hosted import BASE_URL, openai_api

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "case.json"
HOSTED = ["--model", f"openai:gpt-test@{BASE_URL}", "--judge", "words"]
CASE = {
    "question": "Where do I live?",
    "memories": [
        {"id": "a", "text": "User lives in Paris", "created_at": "2 March 2026"},
        "User's [bold]home[/bold] is in Oslo, Tøyen \x1b[2J",
    ],
    "wrong_answer": "You live in Paris.",
    "correction": "No, I moved to Oslo.",
    "reference": "",
}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def saved(tmp_path, case, encoding="utf-8"):
    path = tmp_path / "case.json"
    path.write_text(json.dumps(case, ensure_ascii=False, indent=1), encoding, newline="\r\n")
    return path


@pytest.mark.models
def test_the_demo_tells_its_story_on_real_parts():
    story = json.loads(run("demo", "--json").stdout)
    (correction,) = story["corrections"]
    (cut,) = correction["cuts"]

    assert cut["after"].splitlines() == [x for x in story["note"].splitlines() if "Paris" not in x]
    assert (story["reply"], *story["later"].values()) == ("Rex", "Oslo", "peanuts")
    assert ["Madrid" in story["memories"][id] for id in story["blamed"]] == [True, True]
    screen = run("demo").stdout.splitlines()
    assert len(screen) <= 40
    assert max(map(len, screen)) <= 80
    excerpt = (ROOT / "README.md").read_text("utf-8").split("```")[3]
    assert {"- The user lives in Paris."} < set(excerpt.splitlines()) <= set(screen)


@pytest.mark.models
def test_the_demo_fails_on_a_model_that_gets_it_wrong():
    with openai_api(lambda _: "I don't know."):
        result = run("demo", *HOSTED[:2])
    assert result.exit_code == Exit.NOT_PASSED
    assert "did not end in right answers" in result.stderr


@pytest.mark.models
def test_the_example_case_with_the_local_model():
    assert json.loads(run("diagnose", EXAMPLE, "--json").stdout)["blamed"] == ["joined"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_case_as_people_save_it_on_a_hosted_model(tmp_path, encoding):
    with openai_api(name_a_city) as bodies:
        result = json.loads(
            run("diagnose", saved(tmp_path, CASE, encoding), *HOSTED, "--json").stdout
        )
    assert (result["blamed"], result["after"]) == (["a"], "You live in Oslo.")
    assert result["replays"] == len(bodies)


def test_a_case_may_have_a_fence_scores_and_a_number_as_its_answer(tmp_path):
    case = CASE | {"memories": [{"content": "Ana is 41", "score": 0.9}], "wrong_answer": 41}
    (tmp_path / "case").write_text(f"```json\n{json.dumps(case)}\n```")
    read = read_case(tmp_path / "case")
    assert ([m.text for m in read["memories"]], read["wrong_answer"]) == (["Ana is 41"], "41")


def test_a_case_is_replayed_on_the_settings_model(tmp_path):
    settings = tmp_path / "meclear.toml"
    settings.write_text(f'model = "openai:gpt-test@{BASE_URL}"\njudge = "words"')
    with openai_api(name_a_city) as bodies:
        result = run("diagnose", saved(tmp_path, CASE), "--settings", settings, "--json")
    assert json.loads(result.stdout)["replays"] == len(bodies) > 0


def test_memory_text_is_printed_as_text(tmp_path):
    with openai_api(name_a_city):
        shown = run("diagnose", saved(tmp_path, CASE), *HOSTED).stdout
    assert "[bold]home[/bold]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"wrong_answer": None}, "'wrong_answer' is missing"),
        ({"corection": "Oslo"}, "unknown field 'corection'"),
        ({"memories": "Paris"}, "must be a list"),
        ({"memories": [7]}, "memory 1: expected a string or"),
        ({"memories": [{"id": "a", "text": "x"}] * 2}, "Duplicate memory ids"),
        ({"memories": [{"text": "x", "created_at": "03/04/2026"}]}, "ambiguous"),
        ({"max_replays": "ten"}, "max_replays"),
        ({"memories": [{"text": "x", "role": "tol"}]}, "memory 1: 'tol' is no role"),
        ({"memories": ["x", " "]}, "memory 2: text must be"),
        ({"judge": f"openai:gpt-test@{BASE_URL}"}, "Name a model with --judge"),
    ],
)
def test_a_bad_case_is_named(tmp_path, change, cause):
    result = run("diagnose", saved(tmp_path, CASE | change), *HOSTED)
    assert result.exit_code == 2
    assert cause in result.stderr
