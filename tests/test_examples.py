"""Each example tells the same story: first Paris, and in the end Oslo."""

import runpy
from pathlib import Path

import pytest

from tests.collector import collector
from tests.fakes import name_a_city, search_first
from tests.hosted import BASE_URL, openai_api

EXAMPLES = Path(__file__).parents[1] / "examples"


def check_story(name, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    first, *_, last = capsys.readouterr().out.splitlines()
    assert first.rstrip(".").endswith("Paris")
    assert last.rstrip(".").endswith("Oslo")


@pytest.mark.models
@pytest.mark.parametrize(
    "name", ["create_agent", "hand_built_graph", "approval", "plain_mem0", "markdown_folder"]
)
def test_an_example_on_the_local_model(name, capsys):
    check_story(name, capsys)


@pytest.mark.models
def test_the_langsmith_example(monkeypatch, capsys):
    from langsmith.utils import get_env_var

    with collector() as got:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", got.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "none")
        get_env_var.cache_clear()
        check_story("langsmith_feedback", capsys)
    get_env_var.cache_clear()
    assert [note["key"] for note in got.feedback] == ["correctness", "meclear_verdict"]


def test_the_langmem_example(monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", BASE_URL)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with openai_api(search_first("search_memory")):
        check_story("langmem_tools", capsys)


@pytest.mark.models
def test_the_langmem_profile_example(monkeypatch, capsys):
    from tests.corrections.test_langmem import patching

    monkeypatch.setenv("OPENAI_BASE_URL", BASE_URL)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with openai_api(patching("/drink", "tea")):
        check_story("langmem_profile", capsys)


def test_the_deep_agent_example(monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", BASE_URL)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with openai_api(name_a_city):
        check_story("deep_agent", capsys)
