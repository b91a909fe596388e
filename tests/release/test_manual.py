"""The released manual's examples run unchanged. `manual-0004.txt` is a copy: never edit it."""

import re
from pathlib import Path

import pytest
from langsmith.utils import get_env_var

from meclear_guard import LocalChatModel
from tests.collector import collector
from tests.fakes import FakeModel, search_first
from tests.hosted import BASE_URL, openai_api
from tests.test_docs import first_memory

MANUAL = Path(__file__).with_name("manual-0004.txt")
TEXT = MANUAL.read_text("utf-8")
PARTS = {m[1]: m for m in re.finditer(r"^#### (\S+)\n(.*?)(?=^#### |\Z)", TEXT, re.S | re.M)}

pytestmark = pytest.mark.models


def run(name, **given):
    padding = "\n" * TEXT.count("\n", 0, PARTS[name].start(2))  # A failure then names its line.
    exec(compile(padding + PARTS[name][2], str(MANUAL), "exec"), {"__name__": "__main__", **given})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scripted_services(monkeypatch):
    """The local chat model, OpenAI and LangSmith. The local judge and embedder stay real."""
    model = FakeModel()
    monkeypatch.setattr(LocalChatModel, "_generate", lambda _, *a, **k: model._generate(*a, **k))
    monkeypatch.setenv("OPENAI_BASE_URL", BASE_URL)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("LANGSMITH_API_KEY", "none")
    with collector() as langsmith, openai_api(search_first("search_memory")):
        monkeypatch.setenv("LANGSMITH_ENDPOINT", langsmith.url)
        get_env_var.cache_clear()
        yield
    get_env_var.cache_clear()


@pytest.mark.parametrize("page", [name for name in PARTS if name.endswith(".md")])
def test_a_released_page_runs(page):
    run(page, model=FakeModel(respond=first_memory), tools=[])


@pytest.mark.usefixtures("scripted_services")
@pytest.mark.parametrize("script", [name for name in PARTS if name.endswith(".py")])
def test_a_released_example_goes_from_paris_to_oslo(script, capsys):
    run(script)
    first, *_, last = capsys.readouterr().out.splitlines()
    assert first.rstrip(".").endswith("Paris")
    assert last.rstrip(".").endswith("Oslo")
