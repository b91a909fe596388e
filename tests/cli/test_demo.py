"""`meclear-guard demo` and `meclear-guard diagnose`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from meclear_cli.app import app
from tests.fakes import name_a_city
from tests.hosted import BASE_URL, openai_api

EXAMPLE = Path(__file__).parents[2] / "examples" / "case.json"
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
    blamed = [story["memories"][id] for id in story["blamed"]]
    (also,) = set(story["quarantined"]) - set(story["blamed"])

    assert ("Paris" in story["before"], "Oslo" in story["after"]) == (True, True)
    assert ["Paris" in text for text in blamed] == [True, True]
    assert story["memories"][also].startswith("Summary")
    screen = run("demo").stdout.splitlines()
    assert len(screen) <= 30
    assert max(map(len, screen)) <= 80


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
        ({"memories": [7]}, "memory 1: expected an object"),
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
